import pytest

from tests.harness import Refused, Space, assert_clean, claim, source
from tests.memory.history.stories import AT_ACME, AT_BOREALIS, OMAR

FIELDS = """id status openedAt settledAt outcome settledBy { author text kind }
    sides { id wording disputed source { author } } upheld { claim { value } }"""


def discount(value):
    return claim("Acme", "discount", value=value)


def listed(space, arguments="first: 9"):
    found = space.call(f"{{ contradictions({arguments}) {{ nodes {{ {FIELDS} }} }} }}")
    return found["contradictions"]["nodes"]


def clash(space, **dates):
    # A later word on a start still to come would be news, and replace the other.
    omar = OMAR | {"statedAt": "2026-06-09"} if dates else OMAR
    space.state(discount("12%"), "2026-06-09", text="We gave them 12%.", **dates)
    space.state(discount("8%"), "2026-06-11", omar, text="It is 8%.", **dates)
    return listed(space)[0]


def settle(space, found, arguments):
    document = f'mutation {{ settle(id: "{found["id"]}", {arguments})'
    return space.call(f"{document} {{ contradiction {{ {FIELDS} }} }} }}")["settle"][
        "contradiction"
    ]


def verdicts(space, **when):
    return [space.verdict(discount(value), **when) for value in ("12%", "8%", "10%")]


def test_an_open_contradiction_has_both_sides_words(space):
    found = clash(space)
    assert (found["status"], found["openedAt"][:10], found["outcome"]) == (
        "OPEN",
        "2026-06-11",
        None,
    )
    assert [(side["source"]["author"], side["wording"]) for side in found["sides"]] == [
        ("Dana", "We gave them 12%."),
        ("Omar", "It is 8%."),
    ]
    assert listed(space, 'asOf: "2026-06-10"') == listed(space, "status: SETTLED") == []
    space.state(discount("9%"), by=source(author="Lena"))
    (wider,) = listed(space, 'entity: "Acme"')
    assert (wider["id"], len(wider["sides"])) == (found["id"], 3)


@pytest.mark.parametrize(
    "dates",
    [{}, {"validFrom": "2026-06-01", "validTo": "2026-08-01"}, {"validFrom": "2099-06-01"}],
    ids=["present", "over", "to come"],
)
@pytest.mark.parametrize(
    ("how", "outcome", "expected"),
    [
        ('winner: "{}"', "ONE_SIDE", ["STALE", "CURRENT", "UNSUPPORTED"]),
        ('value: "10%"', "NEW_VALUE", ["STALE", "STALE", "CURRENT"]),
        ("bothHold: true", "BOTH_HOLD", ["CURRENT", "CURRENT", "UNSUPPORTED"]),
    ],
)
def test_settling_is_evidence_and_leaves_the_past(space, dates, how, outcome, expected):
    found = clash(space, **dates)
    how = (
        how.format(next(s["id"] for s in found["sides"] if s["wording"] == "It is 8%."))
        + ', author: "Lena", reason: "See the contract."'
    )
    settled = settle(space, found, how)
    assert (settled["status"], settled["outcome"]) == ("SETTLED", outcome)
    assert settled["settledBy"] == {"author": "Lena", "text": "See the contract.", "kind": "PERSON"}
    assert settled["sides"] == found["sides"]
    disputed = {"valid_at": dates.get("validFrom")}
    assert verdicts(space, **disputed) == expected
    assert not dates or "CURRENT" not in verdicts(space)
    assert listed(space, 'asOf: "2026-07-01"') == [found]
    assert_clean(space)


def test_later_evidence_settles_it_too_and_a_new_clash_is_another(space):
    first = clash(space)
    space.state(discount("15%"), "2026-07-01", stance="CORRECTS")
    space.state(discount("20%"), "2026-08-01", source(author="Lena"))
    second, settled = listed(space)
    assert (second["status"], settled["id"], settled["outcome"]) == (
        "OPEN",
        first["id"],
        "NEW_VALUE",
    )
    assert settled["upheld"] == [{"claim": {"value": "15%"}}]
    with pytest.raises(Refused, match="settled already"):
        settle(space, first, "bothHold: true")


def test_a_relationship_is_settled_for_a_new_object(space):
    space.state(AT_ACME)
    space.state(AT_BOREALIS, by=OMAR)
    assert settle(space, listed(space)[0], 'value: "Acorn"')["outcome"] == "NEW_VALUE"
    assert space.verify(AT_ACME)["replacement"]["claim"]["object"] == "Acorn"


def test_only_a_reviewer_who_may_speak_as_a_person_settles(space, keyed_url, keys):
    found = clash(space)
    for key in (keys.add("ann", "WRITE"), keys.add("bot", "REVIEW", [space.name], "AGENT")):
        with pytest.raises(Refused) as refusal:
            settle(Space(keyed_url, space.name, key), found, "bothHold: true")
        assert refusal.value.code == "FORBIDDEN"
    for arguments in ('winner: "nothing"', 'value: "1%", bothHold: true', "bothHold: false"):
        with pytest.raises(Refused) as refusal:
            settle(space, found, arguments)
        assert refusal.value.argument == "winner"
    reviewer = Space(keyed_url, space.name, keys.add("rita", "REVIEW"))
    assert settle(reviewer, found, 'value: "8%"')["settledBy"]["author"] == "rita"
