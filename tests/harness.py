"""Drives the service through GraphQL, as its users do."""

import hashlib
import json
import socket
import threading
import time
import uuid
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import httpx
import uvicorn

from graph.claims import SourceKind
from graph.records import Key
from memory.admin.keys import PREFIX, hash_of

_http = httpx.Client(timeout=120)

RECEIPT = """recordedAt duplicates sources { id } added { id content } confirmed { id content }
    ended { id content } revised { id content } contested { id content } overruled { id }
    repeated { id } held { id reason } notUnderstood { span { text } } pending { id }"""
VERDICT = """verdict action reason memory { id content independentSources }
    replacement { id content claim { subject object value } }"""


@contextmanager
def serving(app):
    """Serves an ASGI application on a free loopback port, and gives its address."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while not server.started:
        assert thread.is_alive(), "the server did not start"
        time.sleep(0.01)
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def closed_port():
    """A loopback address that refuses connections, held so that nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class GivenKeys:
    """Keys for `create_app(service, keys=...)`. Stored ones would lock out every other test."""

    def __init__(self):
        self._keys = {}

    def add(self, user, role="WRITE", workspaces=None, highest_kind="PERSON"):
        """Gives the secret. `workspaces` is None for all."""
        secret = f"{PREFIX}{uuid.uuid4().hex}"
        self._keys[hash_of(secret)] = Key(
            id=secret[-12:],
            sha256=hash_of(secret),
            user=user,
            role=role,
            highest_kind=SourceKind(highest_kind),
            all_workspaces=workspaces is None,
            workspaces=tuple(workspaces or ()),
            created_at=datetime.now(UTC),
        )
        return secret

    def revoke(self, secret):
        sha256 = hash_of(secret)
        self._keys[sha256] = replace(self._keys[sha256], revoked_at=datetime.now(UTC))

    def required(self):
        return True

    def find(self, sha256):
        return self._keys.get(sha256)


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error.get("extensions", {}).get("code")
        self.argument = error.get("extensions", {}).get("argument")


def source(kind="PERSON", author="Dana", system="chat", **more):
    return {"kind": kind, "author": author, "system": system, **more}


def claim(subject, predicate, object=None, *, value=None):
    return {"subject": subject, "predicate": predicate, "object": object, "value": value}


class Space:
    """One workspace. `at` is when a write is both stated and recorded."""

    def __init__(self, url, name, key=None):
        self.url, self.name = url, name
        self.headers = {"X-Workspace": name} | ({"Authorization": f"Bearer {key}"} if key else {})

    @classmethod
    def new(cls, url, timezone=None, key=None):
        space = cls(url, f"test-{uuid.uuid4().hex[:12]}", key)
        space.call(
            "mutation ($n: String!, $z: String) {createWorkspace(name: $n, timezone: $z) {name}}",
            n=space.name,
            z=timezone,
        )
        return space

    def post(self, document, /, **variables):
        body = {"query": document, "variables": variables}
        return _http.post(f"{self.url}/graphql", json=body, headers=self.headers).json()

    def call(self, document, /, **variables):
        answer = self.post(document, **variables)
        if answer.get("errors"):
            raise Refused(answer["errors"][0])
        return answer["data"]

    def ingest(self, messages, at=None):
        document = "mutation ($m: [MessageInput!]!, $t: Moment)"
        document += f"{{ ingest(messages: $m, recordedAt: $t) {{ {RECEIPT} }} }}"
        return self.call(document, m=messages, t=at)["ingest"]

    def assert_claims(self, assertions, at=None):
        document = "mutation ($a: [AssertionInput!]!, $t: Moment)"
        document += f"{{ assertClaims(assertions: $a, recordedAt: $t) {{ {RECEIPT} }} }}"
        return self.call(document, a=assertions, t=at)["assertClaims"]

    def say(self, text, at=None, **origin):
        return self.ingest([{"text": text, "source": source(**origin)}], at)

    def state(self, claim, at=None, by=None, **fields):
        """`fields` are those of AssertionInput, such as stance and validFrom."""
        return self.assert_claims([{"claim": claim, "source": by or source(), **fields}], at)

    def verify(self, what, as_of=None, valid_at=None):
        """A statement if given a string, else a claim."""
        document = "query ($s: String, $c: ClaimInput, $t: Moment, $v: Moment)"
        document += f"{{ verify(statement: $s, claim: $c, asOf: $t, validAt: $v) {{ {VERDICT} }} }}"
        given = {"s" if isinstance(what, str) else "c": what}
        return self.call(document, **given, t=as_of, v=valid_at)["verify"]

    def verdict(self, what, as_of=None, valid_at=None):
        return self.verify(what, as_of, valid_at)["verdict"]

    def edge(self, claim, as_of=None, valid_at=None):
        """LIVE, ENDED or ABSENT."""
        entity = self.call(
            """query ($n: String, $p: String, $t: Moment, $v: Moment) {
              entity(name: $n, asOf: $t, validAt: $v) {
                relationships(predicate: $p, includeEnded: true) { nodes { ended object { name } } }
              }
            }""",
            n=claim["subject"],
            p=claim["predicate"],
            t=as_of,
            v=valid_at,
        )["entity"]
        nodes = entity["relationships"]["nodes"] if entity else []
        ended = [node["ended"] for node in nodes if node["object"]["name"] == claim["object"]]
        return "ABSENT" if not ended else "ENDED" if all(ended) else "LIVE"


def everything_stored(database, workspace):
    """Every node and relationship of a workspace as text, to compare or to search."""
    rows = database.read(
        """MATCH (n) WHERE n.workspace = $name OR (n:Workspace AND n.name = $name)
        RETURN labels(n), n {.*, embedding: null},
            [(n)-[r]->(m) | [type(r), properties(r), m.id]]""",
        name=workspace,
    )
    return sorted(
        repr((sorted(labels), sorted(node.items()), sorted(map(repr, links))))
        for labels, node, links in rows
    )


def assert_clean(space):
    assert space.call("{ check { problems { part id detail } } }")["check"]["problems"] == []


def exported(space):
    answer = _http.get(f"{space.url}/export", headers=space.headers)
    assert answer.status_code == 200, answer.text
    return answer.content


def with_checksum(rows):
    """An export of these rows, the header first."""
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows)
    body = "".join(f"{line}\n" for line in lines).encode()
    return body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode()


def restored(url, content, name=None):
    """A new workspace that holds an export."""
    space = Space(url, name or f"test-{uuid.uuid4().hex[:12]}")
    answer = _http.post(f"{url}/restore", content=content, headers=space.headers).json()
    if "errors" in answer:
        raise Refused(answer["errors"][0])
    return space
