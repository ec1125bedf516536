"""Scores a running server on tool calls: a team's messages in, then calls that are stale or not.

    python -m benchmarks.calls [FILE ...] [--url URL] [--misses]

Each team gets a new workspace, so use a server with a scratch data folder. The calls in
benchmarks/data are model-written and model-labelled.
"""

import argparse
import json
import statistics
import time
import uuid
from collections import Counter
from pathlib import Path
from typing import Any

from erstwhile_client import Erstwhile
from erstwhile_client.protocol import Operation

from api.cli import operations as ops

DATA = Path(__file__).with_name("data")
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
    parser.add_argument("files", nargs="*", type=Path, default=[DATA / "calls-test.jsonl"])
    parser.add_argument("--url")
    parser.add_argument("--misses", action="store_true", help="A set is no longer unseen after it.")
    given = parser.parse_args()
    actions: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    seconds = []
    for line in (line for file in given.files for line in file.read_text("utf-8").splitlines()):
        team = json.loads(line)
        client = told(given.url, team["messages"])
        for call in team["calls"]:
            started = time.perf_counter()
            found = client.verify_call(
                call["tool"], call["arguments"], description=call["description"], valid_at=CALLED_ON
            )
            seconds.append(time.perf_counter() - started)
            actions[call["stale"]][found["action"]] += 1
            if given.misses and found["action"] != ("BLOCK" if call["stale"] else "ALLOW"):
                print(found["action"], json.dumps(call, ensure_ascii=False))
    print("| Calls | BLOCK | REVIEW | ALLOW |\n|---|---|---|---|")
    for name, counts in (("stale", actions[True]), ("harmless", actions[False])):
        cells = " | ".join(str(counts[action]) for action in ("BLOCK", "REVIEW", "ALLOW"))
        print(f"| {counts.total()} {name} | {cells} |")
    print(f"Median: {1000 * statistics.median(seconds):.0f} ms a call.")


if __name__ == "__main__":
    main()
