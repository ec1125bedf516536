"""The reads that are timed."""

RECALL = """query ($q: String!, $t: Moment) {
    recall(query: $q, asOf: $t) { text tag source { id } } }"""
VERIFY = "query ($s: String) { verify(statement: $s) { verdict reason replacement { content } } }"
VERIFY_CLAIM = "query ($c: ClaimInput) { verify(claim: $c) { verdict replacement { content } } }"
PAGE = """query ($n: String) { entity(name: $n) { name aliases
    relationships(first: 20) { nodes { predicate ended subject { name } object { name } } } } }"""
EXPLORE = """query ($n: String!, $t: Moment) {
    explore(entity: $n, hops: 2, asOf: $t) { truncated relationships { id } } }"""
