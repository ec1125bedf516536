"""Shorthand for the recall tests."""

from tests.harness import claim, source

HIT = "text tag score memory { id } source { author } explanation { signal score }"


def recall(space, query, first=10, fields=HIT, **arguments):
    document = f"""query ($query: String!, $first: Int!, $filter: RecallFilter, $asOf: Moment,
        $validAt: Moment, $orderBy: RecallOrder! = RELEVANCE,
        $direction: Direction! = DESCENDING) {{
      recall(query: $query, first: $first, filter: $filter, asOf: $asOf, validAt: $validAt,
        orderBy: $orderBy, direction: $direction) {{ {fields} }} }}"""
    return space.call(document, query=query, first=first, **arguments)["recall"]


def texts(space, query, first=10, **arguments):
    return [hit["text"] for hit in recall(space, query, first, "text", **arguments)]


def signals(hit):
    return {part["signal"]: part["score"] for part in hit["explanation"]}


def facts(space, *triples, at=None, **origin):
    """A third part that starts with `=` is a value."""
    claims = [
        claim(s, p, value=o[1:]) if o.startswith("=") else claim(s, p, o) for s, p, o in triples
    ]
    return space.assert_claims([{"claim": c, "source": source(**origin)} for c in claims], at)


def chatter(space, *turns, at=None, **origin):
    """Each turn is a text, or an author and a text."""
    pairs = [("Dana", turn) if isinstance(turn, str) else turn for turn in turns]
    messages = [{"text": text, "source": source(author=who, **origin)} for who, text in pairs]
    return space.ingest(messages, at)
