"""Measures the safety net by blinding the reader to changes that it would have understood.

    python -m benchmarks.suspicions [FILE ...] [--misses]

For each message that ends or replaces a known fact, the message is read again with a part of the
reader switched off. The net has held if the fact is put in doubt. No server is needed.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from benchmarks.believing import after
from extraction import reader
from extraction.candidates import Candidate, Message
from extraction.context import Context, KnownFact, Standing
from extraction.vocabulary.lexicon import CUES
from graph.claims import SourceKind, Stance

DATA = Path(__file__).with_name("data")
_OVER = (Stance.ENDS, Stance.DENIES)
_NEWS = ("change", "change_verbs", "announcement", "correction", "parting", "stops", "succession")
_NO_NEWS = {
    first: [entry for entry in entries if entry[1] not in _NEWS]
    for first, entries in CUES._by_first.items()
}
_NO_SLOT = patch("extraction.claims.literals.matches", return_value=[])
_NO_CLAIM = patch("extraction.dispatch._read")
_NO_GUESS = patch("extraction.changes.elimination._replace")
_NO_CUE = patch.object(CUES, "_by_first", _NO_NEWS)
BLINDFOLDS = {
    "no slot is found": (_NO_SLOT, _NO_GUESS),
    "no claim is read": (_NO_CLAIM, _NO_GUESS),
    "no claim is read, no word of change is known": (_NO_CLAIM, _NO_GUESS, _NO_CUE),
}


def displaced(context: Context, candidates: Sequence[Candidate]) -> list[KnownFact]:
    """The facts that held, and that these candidates end or compete with."""
    slot = context.policy.slot
    sure = [candidate for candidate in candidates if not candidate.doubt]
    return [
        fact
        for fact in context.facts
        if fact.standing == Standing.HOLDS
        and any(
            slot(c.claim) == slot(fact.claim) and (c.claim == fact.claim) == (c.stance in _OVER)
            for c in sure
        )
    ]


def readings(path: Path) -> Iterator[tuple[Message, Context, tuple[Candidate, ...]]]:
    """Each message of a person or a document, with what was known and what was read."""
    for story in map(json.loads, path.read_text("utf-8").splitlines()):
        context = Context()
        for told in story["messages"]:
            kind, at = SourceKind(told["kind"]), datetime.fromisoformat(told["at"])
            if kind == SourceKind.AGENT or (kind == SourceKind.SYNC and context.earlier[3:]):
                continue  # Neither changes belief, which `after` would assume.
            message = Message(text=told["text"], kind=kind, author=told["author"], stated_at=at)
            candidates = reader.read(message, context).candidates
            if kind != SourceKind.SYNC:
                yield message, context, candidates
            context = after(context, message, candidates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    results: dict[str, list[bool]] = defaultdict(list)
    for path in arguments.files or sorted(DATA.glob("stories-*.jsonl")):
        for message, context, candidates in readings(path):
            results["messages that raise a doubt"].append(any(c.doubt for c in candidates))
            changed = displaced(context, candidates)
            for name, patches in BLINDFOLDS.items() if changed else ():
                with ExitStack() as stack:
                    for blindfold in patches:
                        stack.enter_context(blindfold)
                    blind = reader.read(message, context).candidates
                doubted = {candidate.claim for candidate in blind if candidate.doubt}
                for fact in (f for f in changed if f not in displaced(context, blind)):
                    results[f"held when {name}"].append(fact.claim in doubted)
                    if arguments.misses and fact.claim not in doubted:
                        print(f"{name}: {fact.content} <- {message.text!r}")
    for measure, held in sorted(results.items()):
        print(f"{measure}: {sum(held) / len(held):.1%} ({sum(held)}/{len(held)})")


if __name__ == "__main__":
    main()
