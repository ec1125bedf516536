"""What a workspace tells of a moment, in fields whose meaning no release may change."""

_BELIEF = """query ($t: Moment) {
  memories(asOf: $t, first: 500) { nodes {
    id content type visibility validFrom validTo recordedAt independentSources } }
  sources(asOf: $t, first: 500) { nodes { id sha256 author statedAt externalId visibility } }
  entities(asOf: $t, first: 500) { nodes { id name aliases } }
  inbox(asOf: $t) { nodes { id } }
  contradictions(asOf: $t) { nodes { id status } }
}"""


def beliefs(space, stamps):
    return {stamp: space.call(_BELIEF, t=stamp) for stamp in stamps}
