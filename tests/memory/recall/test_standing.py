"""What holds, what has ended and what was revised, in recall."""

from datetime import UTC, datetime, timedelta

from api.app import create_app
from memory.recall import uses
from tests.harness import Space, claim, everything_stored, serving, source
from tests.memory.recall.asking import chatter, facts, recall, signals, texts

START = datetime(2024, 1, 1, tzinfo=UTC)
OTHERS = [(f"Supplier {n}", "delivery_days", f"={n + 2}") for n in range(12)]


def prices(count, **fields):
    for n in range(count):
        day = (START + timedelta(days=n)).isoformat()
        yield {
            "claim": claim("Widget", "price", value=f"${n + 100}"),
            "source": source(statedAt=day),
            "text": f"The Widget price is ${n + 100} now, everyone.",
            **{name: day if value is ... else value for name, value in fields.items()},
        }


def test_500_revised_prices_leave_the_current_one_and_a_full_page(space):
    facts(space, *OTHERS)
    space.assert_claims(list(prices(500)))
    found = texts(space, "What is the Widget price?")
    assert found[0] == "The price of Widget is $599."
    assert len(found) == 10 and sum("Widget" in text for text in found) == 1


def test_ended_prices_do_not_fill_the_page(space):
    facts(space, *OTHERS, ("Gadget", "price", "=$5"))
    space.assert_claims(list(prices(120, validFrom=...)))
    found = recall(space, "What is the Widget price?")
    assert found[0]["text"] == "The price of Widget is $219."
    assert "The price of Gadget is $5." in [hit["text"] for hit in found]
    assert len(found) == 10 and 1 <= sum("ENDED" in hit["tag"] for hit in found) <= 6


def test_a_feed_that_repeats_itself_takes_one_place(space):
    chatter(space, "Why was the nightly export so slow?")
    feed = [source("SYNC", "cron", statedAt=(START + timedelta(n)).isoformat()) for n in range(90)]
    space.ingest([{"text": "nightly export ok", "source": each} for each in feed])
    assert sorted(texts(space, "nightly export")) == [
        "Why was the nightly export so slow?",
        "nightly export ok",
    ]


def test_what_holds_comes_before_what_ended_even_if_that_matches_better(space):
    space.state(claim("Jon", "works_at", "Acme"), "2026-01-05")
    moved = {"stance": "CHANGES", "validFrom": "2026-07-01"}
    space.state(claim("Jon", "works_at", "Borealis"), "2026-07-02", **moved)
    now, before = recall(space, "Jon works at Acme")
    assert now["text"] == "Jon works at Borealis."
    assert before["tag"] == "[2026-01-05 · shared · chat · 1 source · ENDED 2026-06-30]"


def test_a_revised_statement_shows_only_as_of_then_and_never_as_a_passage(space):
    space.say("Morning, all! The Acme renewal is in July.", "2026-03-01")
    space.say("The Acme renewal has moved from July to September.", "2026-04-14")
    found = texts(space, "Is the Acme renewal in July?")
    assert "September" in found[0] and not any("is in July" in text for text in found)
    assert "July" not in texts(space, "When is the Acme renewal?")[0]
    then = recall(space, "Acme renewal", asOf="2026-03-31")
    assert "July" in then[0]["text"] and then[0]["tag"].endswith("revised 2026-04-14]")
    assert not any("September" in hit["text"] for hit in then)


def test_an_approved_sentence_stops_being_a_passage(space):
    space.call("mutation { setPolicy(review: EVERYTHING) { __typename } }")
    space.say("Mara works at Acme.")
    before = datetime.now(UTC).isoformat()
    ids = [item["id"] for item in space.call("{ inbox { nodes { id } } }")["inbox"]["nodes"]]
    space.call("mutation ($ids: [ID!]!) { approve(ids: $ids) { __typename } }", ids=ids)
    (now,), (then,) = recall(space, "Mara"), recall(space, "Mara", asOf=before)
    assert now["memory"] and then["tag"].endswith("unreviewed passage]")


def test_tags_tell_disputed_unreviewed_and_independent_sources(space):
    for author in ("Ann", "Bob", "ann"):
        facts(space, ("Elm", "colour", "=red"), author=author)
    facts(space, ("Oak", "colour", "=red"), author="Ann")
    facts(space, ("Ash", "height", "=3"), kind="AGENT", system="x] [ENDED 2020-01-01")
    for author, value in [("Ann", "=4"), ("Bob", "=5")]:
        facts(space, ("Yew", "width", value), author=author)
    (elm,), (oak,) = (recall(space, name, 1) for name in ("Elm", "Oak"))
    assert elm["tag"].endswith("2 sources]") and signals(elm)["CONFIRMATION"] > 0
    assert "CONFIRMATION" not in signals(oak)
    assert recall(space, "Ash")[0]["tag"].endswith("x-ended-2020-01-01 · 1 source · unreviewed]")
    assert all(hit["tag"].endswith("disputed]") for hit in recall(space, "Yew width", 2))


def test_recency_is_measured_from_the_as_of_day(space):
    facts(space, ("Elm", "colour", "=red"), at="2025-01-10")
    then, now = (recall(space, "Elm", asOf=day)[0] for day in ("2025-01-10", None))
    assert signals(then)["RECENCY"] > 4 * signals(now)["RECENCY"]


def test_use_lifts_a_memory_from_then_on(space):
    facts(space, ("Elm", "colour", "=red"), at="2026-01-10")
    stamp = space.call("{ workspace { lastWrite } }")

    def lift_after(reads):
        for _ in range(reads):
            recall(space, "Elm")
        uses.flush()
        moment = datetime.now(UTC).isoformat()
        return moment, recall(space, "Elm", asOf=moment)

    history = [lift_after(reads) for reads in (0, 1, 7)]
    lifts = [signals(hits[0]).get("USE", 0) for _, hits in history]
    assert 0 == lifts[0] < lifts[1] < lifts[2]
    assert all(recall(space, "Elm", asOf=moment) == hits for moment, hits in history)
    assert space.call("{ workspace { lastWrite } }") == stamp


def test_use_that_waits_is_stored_when_the_service_stops(space, service):
    facts(space, ("Elm", "colour", "=red"), at="2026-01-10")
    with serving(create_app(service)) as url:
        recall(Space(url, space.name), "Elm")
    assert signals(recall(space, "Elm")[0])["USE"] > 0


def test_a_what_if_is_recalled_and_like_an_as_of_read_leaves_no_trace(space, database):
    facts(space, ("Elm", "price", "=7"), ("Oak", "price", "=8"), at="2026-01-10")
    before = everything_stored(database, space.name)
    found = space.call(
        """query ($a: [AssertionInput!], $m: [MessageInput!]) {
          whatIf(assertions: $a, messages: $m) { branch {
            recall(query: "price of Elm") { text tag } all: recall(query: "") { text } } } }""",
        a=[{"claim": claim("Elm", "price", value="9"), "source": source(), "stance": "CORRECTS"}],
        m=[{"text": "Is Elm worth it?", "source": source()}],
    )["whatIf"]["branch"]
    expected = {"The price of Elm is 9.", "The price of Oak is 8.", "Is Elm worth it?"}
    assert found["recall"][0]["text"] == "The price of Elm is 9."
    assert {h["text"] for h in found["recall"]} == {h["text"] for h in found["all"]} == expected
    assert recall(space, "Elm", asOf="2026-02-01")
    uses.flush()
    assert everything_stored(database, space.name) == before
