"""What recall finds, and by which signal."""

import pytest

from tests.api.agents.doors import mcp_tools
from tests.harness import Refused, Space, claim, source
from tests.memory.recall.asking import chatter, facts, recall, signals, texts

FILLER = [f"Anyone up for {dish} at noon?" for dish in ("soup", "tacos", "noodles", "curry")]


def test_finds_by_meaning_without_a_shared_word(space):
    chatter(space, "Ugh, my puppy chewed the sofa again!", *FILLER)
    top = recall(space, "dog damaging furniture")[0]
    assert "puppy" in top["text"]
    assert "MEANING" in signals(top) and "WORDS" not in signals(top)
    assert sum(signals(top).values()) == pytest.approx(top["score"])


def test_an_irregular_verb_meets_its_other_forms(space):
    chatter(space, "Guess who bought one?", *FILLER)
    assert signals(recall(space, "buy")[0])["WORDS"] == 1


def test_a_reply_is_found_by_the_turn_before_it(space):
    asked, answer = "Where did you hide the spare projector cable?", "Behind the fridge, I think."
    chatter(space, *FILLER, ("Ivo", asked), ("Una", answer), thread="office")
    chatter(space, "Under the stairs, I think.", thread="elsewhere")
    found = texts(space, "spare projector cable")
    assert set(found[:2]) == {asked, answer}


def test_the_named_author_comes_before_someone_who_greets_them(space):
    chatter(space, ("Ivo", "Thanks, Una! Kayaking was such fun!"), ("Una", "Kayaking, such fun!"))
    top = recall(space, "What did Una say about kayaking?")[0]
    assert top["source"]["author"] == "Una" and "AUTHOR" in signals(top)


def test_a_question_reaches_the_neighbour_of_the_entity_it_names(space):
    others = [(f"Person {n}", "works_at", f"Firm {n}") for n in range(60)]
    facts(space, ("Ines Roth", "leads", "Customs"), ("Ines Roth", "works_at", "Halcyon"), *others)
    found = recall(space, "Where does the head of Customs work?", 2)
    (far,) = [hit for hit in found if hit["text"] == "Ines Roth works at Halcyon."]
    assert "NEIGHBOUR" in signals(far)


def test_roles_are_not_swapped(space):
    facts(space, ("Ada", "reports_to", "Bram"), ("Cleo", "reports_to", "Ada"))
    assert texts(space, "Who is Ada's manager?", 1) == ["Ada reports to Bram."]
    assert texts(space, "Who reports to Ada?", 1) == ["Cleo reports to Ada."]


def test_a_date_in_the_question_picks_what_was_said_then(space):
    for day, place in [("2026-03-04", "lake"), ("2026-05-12", "coast"), ("2026-07-20", "hills")]:
        chatter(space, f"What a hike by the {place} yesterday!", at=day)
    assert "coast" in texts(space, "Which hike was on 11 May 2026?")[0]
    assert "lake" in texts(space, "hike in March 2026")[0]


def test_a_date_or_a_known_event_picks_what_held_then(space):
    space.state(claim("Ada", "leads", "Billing"), "2026-01-05")
    chatter(space, "Phew, the migration is done!", at="2026-04-01")
    change = {"stance": "CHANGES", "validFrom": "2026-04-02"}
    space.state(claim("Bram", "leads", "Billing"), "2026-04-02", **change)
    assert texts(space, "Who leads Billing?", 1) == ["Bram leads Billing."]
    assert texts(space, "Who led Billing in February 2026?", 1) == ["Ada leads Billing."]
    assert texts(space, "Who led Billing before the migration?", 1) == ["Ada leads Billing."]
    assert texts(space, "Who led Billing after the migration?", 1) == ["Bram leads Billing."]


@pytest.mark.parametrize(
    "query",
    [
        "/api C++ (v2",
        "AND",
        '"',
        "space:* OR search_text:[a TO z]~ \\",
        "\x00 İ 🙂",
        "before the 9999-12-31 thing since 0001-01-01 on 31 December 9999",
        " ".join(f"word{n}" for n in range(600)),
    ],
    ids=range(7),
)
def test_punctuation_is_text(space, query):
    chatter(space, "Is the /api client in C++ (v2) any good?")
    assert texts(space, query) == ["Is the /api client in C++ (v2) any good?"]


def test_bad_arguments_are_refused_by_name(space):
    backwards = {"created": {"from": "2026-05-01", "to": "2026-04-01"}}
    for arguments, name in [
        ({"query": "x" * 20_001}, "query"),
        ({"query": "x", "first": -1}, "first"),
        ({"query": "x", "filter": backwards}, "filter.created"),
        ({"query": "x", "filter": {"changed": {"to": "July"}}}, "filter.changed.to"),
    ]:
        with pytest.raises(Refused) as refused:
            recall(space, **arguments)
        assert refused.value.argument == name
    assert recall(space, "nothing was written yet") == []


def test_another_workspace_and_another_user_see_nothing(url, keyed_url, keys, space):
    ann, bob = (Space(keyed_url, space.name, keys.add(n, "WRITE", [space.name])) for n in "ab")
    chatter(bob, "Anyone seen my umbrella?", thread="t")
    chatter(ann, "Psst, my umbrella hides a zither!", thread="t", visibility="PERSONAL")
    other = Space.new(url)
    chatter(other, "Lunch?")
    assert "personal" in recall(ann, "zither")[0]["tag"]
    assert texts(bob, "zither umbrella") == ["Anyone seen my umbrella?"]
    assert texts(other, "zither umbrella") == ["Lunch?"]


class TestFilters:
    @pytest.fixture(scope="class")
    @classmethod
    def space(cls, url):
        """Sixty close matches from the CRM hide whatever is not filtered before the cut."""
        space = Space.new(url)
        facts(space, ("Elm", "price", "=7"), at="2026-01-10", system="Mail")
        facts(space, ("Oak", "price", "=8"), at="2026-02-10", system="wiki")
        near = [(f"Plan {n}", "list_price", f"={n}") for n in range(60)]
        facts(space, *near, at="2026-03-10", system="crm")
        chatter(space, "Is Elm any cheaper, I wonder?", at="2026-03-31T15:00:00Z")
        space.state(claim("Elm", "price", value="7"), "2026-04-10", source(), stance="ENDS")
        return space

    ELM, OAK = "The price of Elm is 7.", "The price of Oak is 8."
    PASSAGE = "Is Elm any cheaper, I wonder?"

    @pytest.mark.parametrize("query", ["list price of a plan", ""])
    @pytest.mark.parametrize(
        ("only", "expected"),
        [
            ({"systems": ["mail", "wiki"]}, {ELM, OAK}),
            ({"entity": "elm"}, {ELM, PASSAGE}),
            ({"entity": "Elm", "types": ["FACT"]}, {ELM}),
            ({"entity": "Nobody"}, set()),
            ({"created": {"to": "2026-02-10"}}, {ELM, OAK}),
            ({"changed": {"from": "2026-03-11", "to": "2026-03-31"}}, {PASSAGE}),
        ],
    )
    def test_filters_apply_before_the_cut(self, space, query, only, expected):
        assert set(texts(space, query, 3, filter=only)) == expected

    def test_both_clocks_apply_before_the_cut(self, space):
        assert texts(space, "list price of a plan", asOf="2026-01-31") == [self.ELM]
        assert self.ELM in texts(space, "price of Elm")
        assert self.ELM not in texts(space, "price of Elm", validAt="2026-05-01")

    @pytest.mark.parametrize("query", ["price", ""])
    def test_orders(self, space, query):
        oldest = {"direction": "ASCENDING"}
        assert texts(space, query, 2, orderBy="CREATED", **oldest) == [self.ELM, self.OAK]
        assert texts(space, query, 1, orderBy="CHANGED", **oldest) == [self.OAK]
        assert texts(space, query, 1, orderBy="CHANGED") == [self.ELM]

    def test_the_command(self, space, cli):
        shown = cli("recall", "price", "--system", "wiki", "--explain").output.splitlines()
        assert shown[0] == f"[2026-02-10 · shared · wiki · 1 source] {self.OAK}"
        assert "words +1.00" in shown[1]
        block = cli("recall", "Elm", "--context", "--as-of", "2026-01-31").output
        assert block.startswith("# Memory as of 2026-01-31\n") and self.ELM in block
        assert cli("recall", "Elm", "--as-of", "July").exit_code == 2


def test_a_word_is_found_inside_a_script_that_does_not_set_words_apart(space):
    notes = {
        "倉庫": "大阪の倉庫は来月閉鎖されます。",
        "犬": "事務所に犬を連れてこないでください。",
        "サーバー": "新しいメールサーバーは金曜日に届きます。",
        "예약": "회의실예약은 금요일까지 해주세요.",
        "合同": "新的供应商合同已经签署。",
        "ประชุม": "ห้องประชุมปิดวันศุกร์",
    }
    # More than the search by meaning gives, to which all of these look alike.
    others = [f"{word} {n}" for word in ("점심 메뉴", "東京の天気", "감사") for n in range(8)]
    chatter(space, *notes.values(), *others)
    assert {word: texts(space, word, 1)[0] for word in notes} == notes
    assert texts(space, "倉庫はいつ閉鎖？", 1) == [notes["倉庫"]]


@pytest.mark.parametrize("question", ["zzqx vlorp kangaroo", "best sourdough recipe", "qwrt"])
def test_what_only_comes_nearest_is_marked_and_kept_out_of_prompts(demo, cli, question):
    hits = recall(demo, question, fields="weak tag")
    assert hits and all(hit["weak"] and "weak match" in hit["tag"] for hit in hits)
    assert "weak match" in cli("recall", question, "-w", demo.name).stdout
    block = demo.call("query ($q: String!) { context(query: $q) { text } }", q=question)
    assert block["context"]["text"].endswith("Nothing is known about this.")
    with mcp_tools(demo) as tools:
        assert "weak match" in tools("recall", query=question)["memories"][0]["tag"]
        assert tools("current", topic=question)["memories"] == []


def test_meaning_alone_is_a_match(demo):
    best = recall(demo, "endpoint response delay", fields="weak text")[0]
    assert "latency" in best["text"] and not best["weak"]
