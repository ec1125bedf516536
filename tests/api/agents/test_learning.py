"""What a chat leaves in the memory."""

import threading
import time

import pytest

from tests.api.agents.doors import MODEL, chat, user
from tests.api.agents.upstream import chunk
from tests.harness import Space, assert_clean

FACT = "Noor Haddad works at Acme."
OTHER = "Mika Oyelaran works at Borealis."
GUESS = "Sam Ferreira works at Globex."


def assistant(text):
    return {"role": "assistant", "content": text}


def sources(space):
    found = space.call("{ sources { nodes { text kind author visibility } } }")["sources"]
    return [tuple(node.values()) for node in reversed(found["nodes"])]


def inbox(space):
    return space.call("{ inbox { nodes { id content } } }")["inbox"]["nodes"]


@pytest.fixture
def team(space, keyed_agent_url, keys):
    return [Space(keyed_agent_url, space.name, keys.add(name)) for name in ("ann", "bob")]


@pytest.mark.parametrize("stream", [False, True])
def test_the_users_words_are_theirs_alone(team, model, stream):
    ann, bob = team
    model.say("Noted.", "Yes.", "No idea.")
    answer = chat(ann, FACT, {}, stream=stream)
    learned = (list(answer)[-1] if stream else answer).erstwhile["learned"]
    assert (learned["turns"], learned["added"]) == (1, [FACT])
    assert sources(ann) == [(FACT, "PERSON", "ann", "PERSONAL")]
    assert (ann.verdict(FACT), bob.verdict(FACT)) == ("CURRENT", "UNSUPPORTED")
    chat(ann, "Where does Noor Haddad work?")
    assert "Acme" in model.prompt
    chat(bob, "Where does Noor Haddad work?")
    assert "Acme" not in model.prompt


@pytest.mark.parametrize(
    ("text", "ours", "shared"),
    [
        (FACT, {"share": True}, True),
        (f"/share {FACT}", None, True),
        (f"Remember this for the team: {FACT}", None, True),
        (f"{FACT} Please share this with everyone.", None, True),
        (f"{FACT} Don't share this with the team.", None, False),
        (f"{FACT} Should I share this with the team?", None, False),
        (f"Share this with the team only after Friday. {FACT}", None, False),
        (f"He wrote this. Share this with the team. {FACT}", None, False),
    ],
)
def test_words_are_shared_only_on_request(team, model, text, ours, shared):
    ann, bob = team
    model.say("Noted.")
    chat(ann, text, ours)
    assert sources(bob) == ([(FACT, "PERSON", "ann", "SHARED")] if shared else [])
    assert len(sources(ann)) == 1


def test_each_turn_is_learned_once(space, model):
    model.say("Noted.", "Noted.", "Noted.", "Noted.", "Done.")
    second = [user(FACT), assistant("Noted."), user(OTHER)]
    looked_up = [assistant(None), {"role": "tool", "tool_call_id": "1", "content": GUESS}]
    clock = {"role": "system", "content": "It is 10:02. Jo Marsh works at Initech."}
    for messages in (second[:1], second, second[:1], [clock, *second], second + looked_up):
        chat(space, messages)
    assert [text for text, *_ in sources(space)] == [FACT, OTHER]
    assert_clean(space)


def test_the_same_words_count_again_later_on_or_in_another_conversation(space, model):
    model.say(*["Noted."] * 3)
    chat(space, FACT)
    chat(space, [user(FACT), assistant("Noted."), user(FACT)])
    chat(space, FACT, {"conversation": "another"})
    assert len(sources(space)) == 3


def test_a_pinned_turn_is_not_learned_when_it_is_sent_again_as_history(space, model):
    model.say("Noted.", "Noted.")
    chat(space, FACT, {"as_of": "2026-03-01"})
    chat(space, [user(FACT), assistant("Noted."), user(OTHER)])
    assert [text for text, *_ in sources(space)] == [OTHER]


def test_the_models_words_only_wait_for_review(space, model):
    space.say(FACT)
    space.call("mutation { setPolicy(review: NOTHING, trustModel: true) { recordedAt } }")
    model.say(f"{FACT} {GUESS}", OTHER, "Nobody.")
    answer = chat(space, "Who works where?", {"share": True})
    chat(space, "Who works where?", {"share": True})
    [item] = inbox(space)
    assert [item["content"]] == answer.erstwhile["learned"]["inbox"] == [GUESS]
    assert sources(space)[-1] == (f"{FACT} {GUESS}", "AGENT", MODEL, "PERSONAL")
    assert space.verify(FACT)["memory"]["independentSources"] == 1
    assert space.verdict(GUESS) == "UNSUPPORTED"
    chat(space, "Who is at Globex?")
    assert "Ferreira" not in model.prompt

    space.call("mutation ($id: ID!) { approve(ids: [$id]) { recordedAt } }", id=item["id"])
    assert space.verdict(GUESS) == "CURRENT"
    assert_clean(space)


def test_a_stale_memory_that_the_model_repeats_is_not_put_up_for_review(space, model):
    space.say(FACT, "2026-01-05T09:00:00Z")
    space.say("Noor Haddad has left Acme.", "2026-02-05T09:00:00Z")
    model.say(FACT)
    answer = chat(space, "Where does Noor Haddad work?", {"verify": True})
    assert (answer.erstwhile["verification"]["verdict"], inbox(space)) == ("STALE", [])


def test_a_prompt_cannot_vouch_for_its_own_echo(space, model):
    model.say(FACT)
    answer = chat(space, FACT, {"verify": True})
    assert answer.erstwhile["verification"]["verdict"] == "UNSUPPORTED"


def test_an_order_or_a_question_does_not_revive_what_has_ended(space, model):
    space.say(FACT, "2026-01-05T09:00:00Z")
    space.say("Noor Haddad has left Acme.", "2026-02-05T09:00:00Z")
    model.say("Fine.", "Fine.")
    chat(space, "Does Noor Haddad work at Acme?")
    chat(space, "Check whether Noor Haddad works at Acme.")
    assert space.verdict(FACT) == "STALE"


def test_an_agents_key_cannot_speak_as_a_person(space, model, keyed_agent_url, keys):
    bot = Space(keyed_agent_url, space.name, keys.add("bot", highest_kind="AGENT"))
    model.say("Noted.")
    chat(bot, FACT, {"share": True, "author": "Dana"})
    assert sources(space) == [(FACT, "AGENT", "Dana", "SHARED")]
    assert space.verdict(FACT) == "UNSUPPORTED"


def test_the_answer_is_kept_when_the_turn_cannot_be(space, model):
    model.say("That is long.")
    answer = chat(space, "word " * 50_000)
    assert answer.choices[0].message.content == "That is long."
    assert "length limit" in answer.erstwhile["learned"]["skipped"]


def test_stopping_the_answer_does_not_lose_the_users_words(space, model):
    model.stream(chunk(content=GUESS), threading.Event())
    with chat(space, FACT, stream=True) as stream:
        next(stream)
    deadline = time.monotonic() + 30
    while not sources(space) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert [text for text, *_ in sources(space)] == [FACT]
