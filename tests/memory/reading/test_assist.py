import json
import socket
from datetime import UTC, datetime

import pytest

from extraction.candidates import Mention, Message, ValueType
from extraction.claims.assist import Assistant
from extraction.context import Context
from extraction.values import literal
from graph.claims import EntityKind, SourceKind, Stance
from graph.errors import Unavailable
from tests.scripted_model import ScriptedModel

AT = datetime(2026, 3, 2, 9, tzinfo=UTC)
TEXT = "Quick one. Mara hopped over to Borealis on 9 February. I pinned the Atlas fee at $48k."
JOB = {
    "quote": "Mara hopped over to Borealis on 9 February.",
    "subject": "Mara",
    "subject_kind": "person",
    "predicate": "Works At",
    "object": "Borealis",
    "stance": "changes",
    "since": "9 February",
}
FEE = {
    "quote": "I pinned the Atlas fee at $48k.",
    "subject": "Atlas",
    "predicate": "fee",
    "value": "$48k",
}


@pytest.fixture(scope="module")
def server():
    with ScriptedModel() as model:
        assistant = Assistant(model.url, "tiny", "secret-key", 5)
        yield model, assistant
        assistant.close()


@pytest.fixture
def upstream(server):
    server[0].reset()
    return server[0]


@pytest.fixture
def read(server, upstream):
    def read(*claims, text=TEXT, context=None):
        if claims:
            upstream.say(json.dumps({"claims": claims}))
        message = Message(
            text=text, kind=SourceKind.PERSON, author="Jon Ek <jon@a.example>", stated_at=AT
        )
        return server[1].read(message, context or Context())

    return read


def test_claims_are_tied_to_their_words_and_marked_as_a_models(read, upstream):
    job, fee = read(JOB, FEE)
    assert job.span.of(TEXT) == JOB["quote"]
    assert (job.subject.name, job.predicate, job.object.name) == ("Mara", "works_at", "Borealis")
    assert (job.subject.kind, job.stance) == (EntityKind.PERSON, Stance.CHANGES)
    assert job.valid_from == datetime(2026, 2, 9, tzinfo=UTC)
    assert fee.value.type == ValueType.MONEY
    assert fee.value.key == literal("48,000 dollars", AT.date()).key
    assert all(each.by_model for each in (job, fee))
    [request] = upstream.requests
    assert (request.path, request.authorization) == ("/v1/chat/completions", "Bearer secret-key")
    assert request.body["model"] == "tiny"


@pytest.mark.parametrize(
    "invented",
    [
        JOB | {"quote": "Mara works at Borealis."},
        JOB | {"quote": "."},
        JOB | {"subject": "Mara Lind"},
        JOB | {"subject": "Jon Ek"},
        JOB | {"object": "Acme"},
        JOB | {"object": "Bore"},
        JOB | {"value": "9 February"},
        JOB | {"stance": "MAYBE"},
        JOB | {"predicate": "?"},
        FEE | {"value": "$84k"},
        FEE | {"value": "8k"},
        FEE | {"value": "9 February"},
        FEE | {"value": None},
        {"subject": "Mara"},
        "Mara works at Borealis",
    ],
)
def test_what_is_not_in_the_text_is_dropped_and_the_rest_kept(read, invented):
    assert [each.predicate for each in read(invented, FEE | {"predicate": "cost"})] == ["cost"]


def test_an_invented_date_is_left_out(read):
    assert read(JOB | {"since": "1 January"})[0].valid_from is None


def test_quoted_words_are_neither_sent_nor_accepted(read, upstream):
    assert read(FEE, text=f"No idea.\n> {FEE['quote']}") == ()
    assert "48k" not in json.dumps(upstream.requests[0].body)


def test_first_person_and_short_names_resolve(read):
    mara = Mention("Mara Lind", EntityKind.PERSON, known_id="m")
    mine = FEE | {"subject": "I", "predicate": "owns", "object": "Atlas", "value": None}
    job, owns = read(JOB | {"subject": "Mara Lind"}, mine, context=Context(entities=(mara,)))
    assert (job.subject.id, owns.subject.name) == ("m", "Jon Ek")


def test_the_model_does_not_choose_between_namesakes(read):
    context = Context(entities=(Mention("Mara Lind"), Mention("Mara Voss")))
    assert read(JOB | {"subject": "Mara Lind"}, context=context) == ()


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        (f"<think>{{hm}}</think>Here:\n```json\n{json.dumps([FEE, FEE])}\n```", 1),
        ("I cannot help with that.", 0),
        ('{"claims": [{"quote": ', 0),
        ('{"claims": null}', 0),
        (None, 0),
    ],
)
def test_untidy_answers(read, upstream, answer, count):
    upstream.say(answer)
    assert len(read()) == count


def test_a_server_that_refuses_the_response_format_is_asked_plainly(read, upstream):
    upstream.reply(400, {"error": "unknown field"})
    assert len(read(FEE)) == 1
    assert ["response_format" in each.body for each in upstream.requests] == [True, False]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(401, {"error": "secret-key is wrong"}, "status 401"), (200, {"ok": 1}, "chat completions")],
)
def test_no_answer_is_unavailable(read, upstream, status, body, cause):
    upstream.reply(status, body)
    with pytest.raises(Unavailable, match=cause) as raised:
        read()
    assert "secret-key" not in str(raised.value)


def test_a_silent_server_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assistant = Assistant(f"http://127.0.0.1:{silent.getsockname()[1]}/v1", "tiny", None, 0.1)
        message = Message(text=TEXT, kind=SourceKind.PERSON, author="Jon", stated_at=AT)
        with pytest.raises(Unavailable, match="ReadTimeout"):
            assistant.read(message, Context())
