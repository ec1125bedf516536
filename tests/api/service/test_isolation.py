"""Every field, tool and door, tried by the wrong user and from the wrong workspace.

Two workspaces get the same shared history, and one also gets Ann's personal memories. Bob, an admin
of both, must get the same answer from each: so not even a count, a verdict or an error differs.
"""

import json
import re
from types import SimpleNamespace

import httpx
import openai
import pytest
from websockets.sync.client import connect

from api.app import create_app
from api.settings import Settings
from memory.recall import uses
from tests.api.agents.doors import ToolFailed, chat, mcp_tools
from tests.api.agents.upstream import ScriptedUpstream
from tests.api.service.walk import ROOTS, every_field, operation
from tests.harness import Space, assert_clean, claim, serving, source

PERSONAL_MARK, SHARED_MARK = "ZEBRA77", "OKAPI31"
"""In stored text only, never in a question, so that an echo is not taken for a leak."""
STATEMENT = "Mara works at Quillon."
JOB = claim("Mara", "works_at", "Quillon")
CALL = {"tool": "pay", "arguments": '{"product": "Atlas", "price": "7k"}'}
# What follows the wall clock, and the time of the last write, which docs/access.md owns up to.
UNCOMPARED = re.compile(
    r'"(lastWrite|milliseconds|score|cursor|endCursor)": [^,}]+'
    r"|test-[0-9a-f]{12}|20(?!25)\d\d-\d\d-\d\d[T\d:.+]*"
)


def tell_shared(space):
    said = f"{SHARED_MARK} says so."
    space.say(f"Mara works at Acme. {said}", "2025-01-10")
    space.state(claim("Atlas", "price", value="5k"), "2025-01-11", text=said)
    yield
    space.state(claim("Atlas", "price", value="6k"), "2025-03-10", source(author="Eli"))
    space.state(claim("Atlas", "price", value="1k"), "2025-03-11", source("AGENT"))
    space.state(claim("Jon", "uses", "Atlas"), "2025-03-12")


def tell_personal(ann):
    days = (f"2025-02-{day:02}" for day in range(1, 28))

    def state(what, kind="PERSON", author="Ann", **fields):
        origin = source(kind, author, visibility="PERSONAL")
        ann.state(what, next(days), origin, text=f"{PERSONAL_MARK} {what['subject']}", **fields)

    ann.say(f"Mara works at Acme. {PERSONAL_MARK} says so.", next(days), visibility="PERSONAL")
    state(JOB, stance="CHANGES")
    state(claim("Mara", "works_at", "Acme"), "SYNC")
    state(claim("Quillon", "uses", "Atlas"))
    state(claim("Atlas", "price", value="7k"))
    state(claim("Atlas", "price", value="8k"), author="Ann's manager")
    state(claim("Atlas", "price", value="9k"), "AGENT")


@pytest.fixture(scope="module")
def model():
    scripted = ScriptedUpstream()
    with serving(scripted.app) as address:
        scripted.url = f"{address}/v1"
        yield scripted


@pytest.fixture(scope="module")
def world(service, keys, model):
    settings = Settings(llm_url=model.url, llm_model="scripted", mcp_writes=True)
    with serving(create_app(service, settings, keys)) as url:
        founder = keys.add("dana", "ADMIN")
        mixed, control, other = (Space.new(url, key=founder) for _ in range(3))
        ann = Space(url, mixed.name, keys.add("ann", "ADMIN", [mixed.name]))
        list(tell_shared(control))
        for _ in tell_shared(mixed):
            tell_personal(ann)
        bob = keys.add("bob", "ADMIN", [mixed.name, control.name])
        # The same user as Ann: it is the workspace alone that must stop this key.
        outsider = keys.add("ann", "ADMIN", [other.name])
        yield SimpleNamespace(
            ann=ann,
            bob=Space(url, mixed.name, bob),
            control=Space(url, control.name, bob),
            intruder=Space(url, mixed.name, outsider),
            guesser=Space(url, other.name, outsider),
            ids=_personal_ids(ann),
        )


def _personal_ids(ann):
    found = ann.call("""{
        entity(name: "Quillon") { id relationships { nodes { id memory { source { id } } } } }
        contradictions { nodes { id sides { visibility } } }
        inbox { nodes { id source { visibility } } } }""")

    def personal(field):
        return next(node["id"] for node in found[field]["nodes"] if "PERSONAL" in str(node))

    edge = found["entity"]["relationships"]["nodes"][0]
    return SimpleNamespace(
        entity=found["entity"]["id"],
        memory=edge["id"],
        source=edge["memory"]["source"]["id"],
        contradiction=personal("contradictions"),
        item=personal("inbox"),
    )


def questions(kind, name, ids):
    """Arguments that aim a root field at Ann's memories. A new field needs its own here."""
    origin = source(statedAt="2025-04-01")
    message = {"text": "She now works at Quill.", "source": origin}
    memory, edit = {"id": ids.memory}, {"id": ids.memory, "source": origin}
    subjects = [{}, {"entity": "Quillon"}, {"entity": "Mara"}]
    known = {
        "entity": [{"name": "Mara"}, {"name": "Quillon"}, {"id": ids.entity}],
        "entitiesLike": [{"text": "Quil"}],
        "verify": [{"statement": STATEMENT}, {"statement": "Mara works at Acme."}, {"claim": JOB}],
        "diff": [{"since": "2025-01-15", **subject} for subject in subjects],
        "changes": [{"since": "2025-01-01"}] if kind == "query" else [{"after": ids.cursor}],
        "timeline": subjects,
        "explore": [{"entity": e, "hops": 2, "limit": 9} for e in ("Mara", ids.entity)],
        "contradiction": [{"id": ids.contradiction}],
        "source": [{"id": ids.source}],
        "erasurePreview": [{k: getattr(ids, k)} for k in ("source", "memory", "entity")],
        "whatIf": [{"withhold": [ids.source]}, {"messages": [message]}],
        "preview": [{"message": message}],
        "protectedRun": [{"task": "Mara works at Acme.", "useModel": False}],
        "verifyAndLog": [{"statement": STATEMENT, "agent": "bot"}],
        "verifyCall": [CALL],
        "verifyCallAndLog": [{**CALL, "agent": "bot"}],
        "eraseSource": [{"id": ids.source}],
        "settle": [{"id": ids.contradiction, "bothHold": True}],
        "remember": [message],
        "updateMemory": [{**edit, "text": "Mara works at Borealis."}],
        "updatePreview": [{**edit, "value": "Borealis"}],
        "undoChange": [{"source": ids.source}],
        "overrule": [
            {"source": ids.source, "start": 0, "end": 12, "statement": STATEMENT, "label": "SAYS"}
        ],
        "sources": [{}, {"matching": "quillon"}],
        "policyPreview": [{"predicates": [{"name": "price", "cardinality": "MANY"}]}],
        "consolidate": [{"ids": [ids.memory, ids.item], "source": origin, "text": "One."}],
        "updateEntity": [{"id": ids.entity, "name": "Renamed"}],
        "mergeEntities": [{"id": ids.entity, "into": ids.shared_entity}],
        "retryPending": [{"ids": [ids.source]}],
        "createKey": [{"user": "ann", "allWorkspaces": True}],
        "revokeKey": [{"id": "0"}],
        "createWorkspace": [{"name": "not-for-this-key"}],
        "deleteWorkspace": [{"name": "not-for-this-key", "confirm": "not-for-this-key"}],
        "ingest": [{"messages": [{**message, "text": STATEMENT}]}],
        "assertClaims": [{"assertions": [{"claim": JOB, "source": origin, "stance": "DENIES"}]}],
        "setPolicy": [{"predicates": [{"name": "price", "cardinality": "MANY"}]}],
        **{name: [{"query": "Mara Quillon Atlas"}] for name in ("recall", "context")},
        **{name: [memory] for name in ("memory", "evidence", "versions", "eraseMemory")},
        **{name: [edit] for name in ("endMemory", "retractMemory", "endPreview", "retractPreview")},
        **{name: [{"id": ids.entity}] for name in ("eraseEntity", "unmergeEntity")},
        **{name: [{"ids": [ids.item]}] for name in ("approve", "reject", "reopen")},
    }.get(name, [{}])
    takes = ROOTS[kind].fields[name].args
    known = [{"first": 20, **arguments} if "first" in takes else arguments for arguments in known]
    then = kind == "query" and "asOf" in takes and name not in ("diff", "whatIf")
    return [*known, {**known[0], "asOf": "2025-02-20"}] if then else known


def subscribed(space, document, variables):
    """The first events. They are history, so they come at once."""
    address = f"{space.url.replace('http', 'ws')}/graphql"
    options = {"subprotocols": ["graphql-transport-ws"], "additional_headers": space.headers}
    with connect(address, **options) as socket:
        socket.send(json.dumps({"type": "connection_init"}))
        socket.recv(30)
        payload = {"query": document, "variables": variables}
        socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
        events = [json.loads(socket.recv(60))]
        while events[-1]["type"] == "next" and len(events) < 3:
            events.append(json.loads(socket.recv(60)))
    return events


def ask(space, kind, name, arguments, **options):
    # Use counts are saved a moment after a recall, which would favour whoever asks second.
    uses.flush()
    document = operation(kind, name, arguments, **options)
    if kind == "subscription":
        return json.dumps(subscribed(space, document, arguments))
    return json.dumps(space.post(document, **arguments))


def assert_same(seen, expected):
    assert PERSONAL_MARK not in seen
    assert UNCOMPARED.sub("", seen).split(", ") == UNCOMPARED.sub("", expected).split(", ")


def fields_of(*kinds):
    return [(kind, name) for kind in kinds for name in ROOTS[kind].fields]


@pytest.fixture(scope="module")
def ids(world):
    found = world.control.call("""{ entity(name: "Mara") { id }
        changes(since: "2025-01-01", first: 1) { pageInfo { endCursor } } }""")
    cursor = found["changes"]["pageInfo"]["endCursor"]
    return SimpleNamespace(**vars(world.ids), shared_entity=found["entity"]["id"], cursor=cursor)


def test_the_walk_names_every_field(ids):
    asked = set()
    for kind, name in fields_of(*ROOTS):
        operation(kind, name, questions(kind, name, ids)[0], asked=asked)
    assert asked == every_field()


@pytest.mark.parametrize(("kind", "name"), fields_of("query", "subscription"))
def test_reads(world, ids, kind, name):
    for arguments in questions(kind, name, ids):
        seen = ask(world.bob, kind, name, arguments)
        assert not re.search("BAD_QUERY|LIMIT_EXCEEDED|INTERNAL", seen)
        assert_same(seen, ask(world.control, kind, name, arguments))
    refused = ask(world.intruder, kind, name, arguments, deep=name == "system")
    assert "FORBIDDEN" in refused and world.control.name not in refused
    if kind == "query":
        refused += ask(world.guesser, kind, name, arguments)
    assert not re.search(f"{PERSONAL_MARK}|{SHARED_MARK}", refused)


@pytest.mark.parametrize(
    "name",
    [
        "verifyCall",
        *("entity", "verify", "recall", "context", "memory", "source", "evidence", "versions"),
        *("timeline", "diff", "changes", "explore", "contradiction", "inbox", "whatIf"),
    ],
)
def test_the_same_questions_do_show_ann_her_own(world, ids, name):
    assert PERSONAL_MARK in ask(world.ann, "query", name, questions("query", name, ids)[0])


def tool_calls(space, ids, *, writing):
    values = {"id": ids.memory, "entity": "Mara", "query": "Mara Quillon Atlas", "text": STATEMENT}
    values |= {"statement": STATEMENT, "workspace": space.name}
    values |= {"tool": CALL["tool"], "arguments": json.loads(CALL["arguments"])}
    answers = {}
    with mcp_tools(space) as tools:
        for name, tool in tools.listed().items():
            if bool(tool.annotations.read_only_hint) != writing:
                takes = tool.input_schema["properties"]
                try:
                    answers[name] = tools(name, **{k: v for k, v in values.items() if k in takes})
                except ToolFailed as failure:
                    answers[name] = str(failure)
    return answers


def test_mcp_tools_that_read(world, ids):
    ann, bob, control, intruder, guesser = (
        tool_calls(space, ids, writing=False)
        for space in (world.ann, world.bob, world.control, world.intruder, world.guesser)
    )
    assert_same(json.dumps(bob), json.dumps(control))
    for name in ann.keys() - {"list_workspaces"}:
        assert ann[name] != bob[name]
        assert "not for the workspace" in intruder[name]
    assert not re.search(f"{PERSONAL_MARK}|{SHARED_MARK}|{world.ann.name}", json.dumps(guesser))


def test_chat(world, model):
    def exchange(space):
        model.say(STATEMENT)
        answer = chat(space, "Where does Mara work?", {"as_of": "2025-12-31", "verify": True})
        return model.prompt + answer.model_dump_json()

    exchange(world.ann)
    assert "Quillon" in model.prompt
    assert_same(exchange(world.bob), exchange(world.control))
    assert "Acme" not in exchange(world.guesser)
    model.reset()
    with pytest.raises(openai.PermissionDeniedError):
        exchange(world.intruder)
    assert not model.requests


def test_export_and_import(world):
    def call(space, method, path, **options):
        return httpx.request(method, space.url + path, headers=space.headers, timeout=60, **options)

    def preview(space):
        return call(space, "POST", "/import?preview=true&statedAt=2025-04-01", content=STATEMENT)

    assert PERSONAL_MARK in call(world.ann, "GET", "/export").text
    assert not re.search(f"{PERSONAL_MARK}|Quillon", call(world.bob, "GET", "/export").text)
    assert_same(preview(world.bob).text, preview(world.control).text)
    assert call(world.intruder, "GET", "/export").status_code == 403
    assert preview(world.intruder).status_code == 403


def test_writes_neither_show_nor_change_what_is_anns(world, ids):
    """Last, since it changes the shared history."""

    def anns():
        found = world.ann.call("""{ memories { nodes { id visibility content validTo revised } }
            sources { nodes { visibility text } } inbox { nodes { id source { visibility } } } }""")
        return [
            node for page in found.values() for node in page["nodes"] if "PERSONAL" in str(node)
        ]

    before = anns()
    # Those aimed at Ann's ids go first, while no shared entity has the name of hers.
    creating = ("remember", "ingest", "assertClaims", "setPolicy")
    for name in sorted(ROOTS["mutation"].fields, key=creating.__contains__):
        [arguments] = questions("mutation", name, ids)
        assert "FORBIDDEN" in ask(world.intruder, "mutation", name, arguments, deep=False), name
        if name == "setPolicy":  # which rightly resolves everyone's memories again
            assert anns() == before
        seen = ask(world.bob, "mutation", name, arguments)
        assert not re.search("BAD_QUERY|LIMIT_EXCEEDED|INTERNAL", seen), name
        assert_same(seen, ask(world.control, "mutation", name, arguments))
    before = anns()
    for space in (world.bob, world.intruder):
        assert PERSONAL_MARK not in json.dumps(answers := tool_calls(space, ids, writing=True))
    assert answers and all("not for the workspace" in answer for answer in answers.values())
    assert anns() == before != []
    assert_clean(world.ann)
