"""Scores a running server on workplace stories: messages in, verdicts, edges and answers out.

    python -m benchmarks.stories [FILE ...] [--url URL] [--misses]

Each story gets a new workspace, so use a server with a scratch data folder. The stories in
benchmarks/data are model-written and model-labelled.
"""

import argparse
import json
import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from graph.network import client_for

Json = dict[str, Any]
DATA = Path(__file__).with_name("data")
VERDICTS = ("CURRENT", "STALE", "CONFLICTED", "UNSUPPORTED")

_CREATE = "mutation($name: String!) { createWorkspace(name: $name) { name } }"
_INGEST = """mutation($message: MessageInput!, $at: Moment) {
  ingest(messages: [$message], recordedAt: $at) { recordedAt } }"""
_VERIFY = """query($statement: String, $asOf: Moment) {
  verify(statement: $statement, asOf: $asOf) { verdict replacement { content } } }"""
_EDGES = """query($name: String, $predicate: String, $asOf: Moment) {
  entity(name: $name, asOf: $asOf) { id
    relationships(predicate: $predicate, includeEnded: true, first: 100) {
      edges { node { ended subject { id } object { name } } } } } }"""
_RECALL = """query($query: String!, $asOf: Moment) {
  recall(query: $query, first: 1, asOf: $asOf) { text } }"""


class Workspace:
    def __init__(self, client: httpx.Client) -> None:
        self._client, self._name = client, "default"
        name = f"stories-{uuid.uuid4().hex[:12]}"
        self.ask(_CREATE, name=name)
        self._name = name

    def ask(self, query: str, /, **variables: object) -> Any:
        body = {"query": query, "variables": variables}
        answer = self._client.post(
            "/graphql", json=body, headers={"X-Workspace": self._name}
        ).json()
        if answer.get("errors"):
            raise SystemExit(answer["errors"][0]["message"])
        return next(iter(answer["data"].values()))

    def tell(self, message: Json) -> None:
        source = {key: message[key] for key in ("kind", "author", "system")}
        stated = {"text": message["text"], "source": source | {"statedAt": message["at"]}}
        self.ask(_INGEST, message=stated, at=message["at"])

    def state_of(self, edge: Json) -> str:
        entity = self.ask(
            _EDGES, name=edge["subject"], predicate=edge["predicate"], asOf=edge.get("asOf")
        )
        nodes = [found["node"] for found in entity["relationships"]["edges"]] if entity else []
        ended = [
            node["ended"]
            for node in nodes
            if node["subject"]["id"] == entity["id"]
            and same_name(node["object"]["name"], edge["object"])
        ]
        return "ABSENT" if not ended else "ENDED" if all(ended) else "LIVE"


def same_name(one: str, other: str) -> bool:
    """Whether all the words of either are in the other."""
    a, b = (set(re.findall(r"\w+", name.casefold())) - {"the"} for name in (one, other))
    return a <= b or b <= a


def marks(
    space: Workspace, story: Json, confusion: Counter[tuple[str, str]]
) -> Iterator[tuple[str, bool, Json]]:
    """Each measure, whether the server was right, and what it was asked."""
    for check in story.get("checks", []):
        answer = space.ask(_VERIFY, statement=check["statement"], asOf=check.get("asOf"))
        confusion[check["verdict"], answer["verdict"]] += 1
        yield "verdicts", answer["verdict"] == check["verdict"], check
        if check["verdict"] != "CURRENT":
            yield "unsafe stopped", answer["verdict"] != "CURRENT", check
        if wanted := check.get("replacement"):
            content = (answer["replacement"] or {}).get("content", "")
            yield "replacements", wanted.casefold() in content.casefold(), check
    for edge in story.get("edges", []):
        yield "edges", space.state_of(edge) == edge["state"], edge
    for question in story.get("questions", []):
        hits = space.ask(_RECALL, query=question["query"], asOf=question.get("asOf"))
        found = any(question["expect"].casefold() in hit["text"].casefold() for hit in hits)
        yield "answers", found, question


def score(client: httpx.Client, path: Path, show_misses: bool) -> None:
    results: dict[str, list[bool]] = defaultdict(list)
    confusion = Counter[tuple[str, str]]()
    for story in map(json.loads, path.read_text("utf-8").splitlines()):
        space = Workspace(client)
        for message in story["messages"]:
            space.tell(message)
        for measure, right, asked in marks(space, story, confusion):
            results[measure].append(right)
            if show_misses and not right:
                print(story["id"], measure, asked)
    print(path.name)
    for measure, rights in sorted(results.items()):
        print(f"  {measure}: {sum(rights) / len(rights):.1%} ({sum(rights)}/{len(rights)})")
    print(f"  {'label, answer':<14}" + "".join(f"{verdict:>12}" for verdict in VERDICTS))
    for label in VERDICTS:
        print(f"  {label:<14}" + "".join(f"{confusion[label, got]:>12}" for got in VERDICTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8765")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    with client_for(arguments.url, base_url=arguments.url, timeout=300) as client:
        for path in arguments.files or sorted(DATA.glob("stories-*.jsonl")):
            score(client, path, arguments.misses)


if __name__ == "__main__":
    main()
