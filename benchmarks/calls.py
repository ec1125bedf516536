"""Scores a running server on tool calls: a team's messages in, then calls that are stale or not.

    python -m benchmarks.calls FILE ... [--url URL] [--misses]

Each team gets a new workspace, so use a server with a scratch data folder. A file has one JSON
object a line for each team: `messages`, oldest first, with day, kind, author and text, and `calls`,
with tool, description, arguments and whether it is `stale` on 4 May 2026.
"""

import argparse
import json
import sys
import uuid
from collections import Counter
from pathlib import Path
from typing import Any

from erstwhile_client import Erstwhile
from erstwhile_client.protocol import Operation

from api.cli import operations as ops

CALLED_ON = "2026-05-04"
_INGEST = """mutation ($message: MessageInput!, $at: Moment) {
  ingest(messages: [$message], recordedAt: $at) { recordedAt } }"""


def told(url: str | None, messages: list[dict[str, Any]]) -> Erstwhile:
    name = f"calls-{uuid.uuid4().hex[:12]}"
    Erstwhile(url).run(ops.create_workspace(name=name))
    client = Erstwhile(url, workspace=name, timeout=300)
    for minute, message in enumerate(messages):
        at = f"{message['day']}T09:{minute:02}:00Z"
        source = {"kind": message["kind"], "author": message["author"], "system": "chat"}
        stated = {"text": message["text"], "source": source | {"statedAt": at}}
        client.run(Operation(_INGEST, {"message": stated, "at": at}, reads=False))
    return client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--url")
    parser.add_argument("--misses", action="store_true", help="A set is no longer unseen after it.")
    given = parser.parse_args()
    actions: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for line in (line for file in given.files for line in file.read_text("utf-8").splitlines()):
        team = json.loads(line)
        client = told(given.url, team["messages"])
        for call in team["calls"]:
            found = client.verify_call(
                call["tool"], call["arguments"], description=call["description"], valid_at=CALLED_ON
            )
            actions[call["stale"]][found["action"]] += 1
            if given.misses and found["action"] != ("BLOCK" if call["stale"] else "ALLOW"):
                print(found["action"], json.dumps(call, ensure_ascii=False))
        print(f"{sum(map(Counter.total, actions.values()))} calls checked", file=sys.stderr)
    print("| Calls | BLOCK | REVIEW | ALLOW |\n|---|---|---|---|")
    for name, counts in (("stale", actions[True]), ("harmless", actions[False])):
        cells = " | ".join(str(counts[action]) for action in ("BLOCK", "REVIEW", "ALLOW"))
        print(f"| {counts.total()} {name} | {cells} |")


if __name__ == "__main__":
    main()
