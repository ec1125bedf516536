"""What must hold of any history, on colliding writes through the API."""

from datetime import UTC, datetime, timedelta

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from memory.recall import uses
from tests.harness import (
    Refused,
    Space,
    assert_clean,
    claim,
    everything_stored,
    exported,
    restored,
    source,
)

PEOPLE = ("Ada Voss", "Bo Li")
CLAIMS = [
    *(claim(person, "works_at", firm) for person in PEOPLE for firm in ("Elm", "Oak")),
    *(claim(person, "leads", "Ops") for person in PEOPLE),
    *(claim("Elm", "price", value=value) for value in ("10", "20")),
]
ORIGINS = [("PERSON", "A"), ("PERSON", "B"), ("DOCUMENT", "C"), ("SYNC", "D"), ("AGENT", "E")]
DAYS = ("2026-01-25", "2026-03-15", "2026-05-30")
BELIEF = "query ($t: Moment, {}) {{ {} {} }}".format(
    " ".join(f"$c{i}: ClaimInput" for i in range(len(CLAIMS))),
    " ".join(
        f'v{i}: verify(claim: $c{i}, asOf: $t, validAt: "{DAYS[1]}") {{ replacement {{ content }} '
        + " ".join(f'd{n}: verdict(validAt: "{day}")' for n, day in enumerate(DAYS))
        + "}"
        for i in range(len(CLAIMS))
    ),
    f'memories(asOf: $t, validAt: "{DAYS[1]}") {{ nodes {{ content validFrom validTo }} }}',
)

# Each example is many requests, so there are few, and a failure is shown as it was found.
quick = settings(max_examples=4, phases=[Phase.generate])


def days(first, last):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    return st.sampled_from([(start + timedelta(n)).isoformat() for n in range(first, last, 10)])


@st.composite
def assertions(draw):
    kind, author = draw(st.sampled_from(ORIGINS))
    stance = draw(
        st.sampled_from(["HOLDS"] * 4 + ["CHANGES", "CORRECTS", "ENDS", "ENDS", "DENIES"])
    )
    return {
        "claim": draw(st.sampled_from(CLAIMS)),
        "stance": stance,
        "source": source(kind, author, statedAt=draw(days(0, 120))),
        "validFrom": None if stance in ("ENDS", "DENIES") else draw(st.none() | days(0, 60)),
        "validTo": None if stance == "DENIES" else draw(st.none() | st.none() | days(60, 120)),
    }


histories = st.lists(assertions(), min_size=8, max_size=10, unique_by=repr)


def belief(space, as_of=None):
    found = space.call(BELIEF, t=as_of, **{f"c{i}": c for i, c in enumerate(CLAIMS)})
    return found | {"memories": sorted(map(repr, found["memories"]["nodes"]))}


def write_all(space, writes):
    return [space.assert_claims([write]) for write in writes]


@quick
@given(histories)
def test_no_later_write_changes_an_earlier_answer(url, writes):
    space, past = Space.new(url), {}
    for start in range(0, len(writes), 3):
        stamp = write_all(space, writes[start : start + 3])[-1]["recordedAt"]
        past[stamp] = belief(space)
    assert {stamp: belief(space, stamp) for stamp in past} == past


@quick
@given(histories, st.randoms())
def test_arrival_order_does_not_change_present_belief(url, writes, random):
    one_by_one, at_once = Space.new(url), Space.new(url)
    write_all(one_by_one, writes)
    at_once.assert_claims(random.sample(writes, len(writes)))
    assert belief(one_by_one) == belief(at_once)
    assert_clean(one_by_one)


@quick
@given(histories)
def test_an_as_of_read_leaves_the_database_as_it_was(url, database, writes):
    space = Space.new(url)
    stamp = space.assert_claims(writes)["recordedAt"]
    before = everything_stored(database, space.name)
    belief(space, stamp)
    space.call(
        """query ($t: Moment, $m: MessageInput!) {
          recall(query: "Ada Voss works at Elm", asOf: $t) { text }
          context(query: "price", asOf: $t) { text }
          verify(statement: "Bo Li leads Ops.", asOf: $t) { verdict }
          preview(message: $m, asOf: $t) { content }
        }""",
        t=stamp,
        m={"text": "Cy Dunn works at Fir.", "source": source()},
    )
    uses.flush()
    assert everything_stored(database, space.name) == before


@quick
@given(histories, st.data())
def test_an_erased_source_is_as_if_it_had_never_come(url, writes, data):
    erased, never = Space.new(url), Space.new(url)
    victim = data.draw(st.integers(0, len(writes) - 1))
    stamps = [f"2026-06-{day + 1:02}" for day in range(len(writes))]
    for place, (write, stamp) in enumerate(zip(writes, stamps, strict=True)):
        receipt = erased.assert_claims([write], stamp)
        if place == victim:
            source_id = receipt["sources"][0]["id"]
        else:
            never.assert_claims([write], stamp)
    erased.call("mutation ($id: ID!) { eraseSource(id: $id) { id } }", id=source_id)
    for moment in (stamps[victim], stamps[-2], None):
        assert belief(erased, moment) == belief(never, moment)
    assert_clean(erased)


def _some(space, what, pick):
    nodes = space.call(f"{{ {what} {{ nodes {{ id }} }} }}")[what]["nodes"]
    return nodes[pick % len(nodes)]["id"] if nodes else "none"


def _person(space, place):
    found = space.call("query ($n: String) { entity(name: $n) { id } }", n=PEOPLE[place])["entity"]
    return found["id"] if found else "none"


def _disturb(space, step, pick):
    by = 'source: {kind: PERSON, author: "F", system: "x"}'
    ada, bo = _person(space, 0), _person(space, 1)
    memory = _some(space, "memories", pick)
    field = {
        "update": f'updateMemory(id: "{memory}", value: "{pick}", {by})',
        "end": f'endMemory(id: "{memory}", {by})',
        "merge": f'mergeEntities(id: "{ada}", into: "{bo}", approve: true)',
        "unmerge": f'unmergeEntity(id: "{space.merged}")',
        "policy": f'setPolicy(ranks: [{{rank: {pick % 6}, author: "E"}}])',
        "erase source": f'eraseSource(id: "{_some(space, "sources", pick)}")',
        "erase memory": f'eraseMemory(id: "{memory}")',
        "erase entity": f'eraseEntity(id: "{_some(space, "entities", pick)}")',
    }[step]
    try:
        space.call(f"mutation {{ {field} {{ __typename }} }}")
        space.merged = ada if step == "merge" else space.merged
    except Refused as refusal:
        assert refusal.code in ("NOT_FOUND", "CONFLICT", "BAD_INPUT"), refusal


STEPS = [
    "update",
    "end",
    "merge",
    "unmerge",
    "policy",
    "erase source",
    "erase memory",
    "erase entity",
]


@quick
@given(histories, st.permutations(STEPS), st.integers(0, 50))
def test_check_is_clean_after_updates_merges_erasures_and_a_restore(url, writes, steps, pick):
    space = Space.new(url)
    space.merged = "none"
    stamp = space.assert_claims(writes[:5])["recordedAt"]
    for step, write in zip(steps[:5], writes[3:], strict=False):
        _disturb(space, step, pick)
        assert_clean(space)
        space.assert_claims([write])
    copy = restored(url, exported(space))
    assert_clean(copy)
    for moment in (stamp, None):
        assert belief(copy, moment) == belief(space, moment)
