"""Kills the service and Neo4j while several clients write, and audits what they were told."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx

from benchmarks.soak.ledger import Ledger
from benchmarks.soak.victims import PATIENCE_SECONDS, Victims
from benchmarks.soak.writes import generated
from tests.api.service.processes import eventually
from tests.harness import Refused, Space

WRITERS = 2
KILLS_A_WORKSPACE = 10
"""So that one page holds a workspace's whole belief."""


class Kills:
    def __init__(self, victims: Victims, seed: int, report: Callable[[str], None]) -> None:
        self._victims, self._seed, self._report = victims, seed, report
        self._rng, self._numbers = Random(seed), itertools.count()
        self._ledgers: list[Ledger] = []
        self.counts = Counter[str]()

    def faults(self, kills: int, of_neo4j: int, minutes: float) -> Iterator[str]:
        """Every other kill of Neo4j takes the service with it."""
        plan = [("Neo4j", "both")[number % 2] for number in range(of_neo4j)]
        plan += ["the service"] * (kills - of_neo4j)
        self._rng.shuffle(plan)
        deadline = time.monotonic() + 60 * minutes
        self._victims.revive()
        for number, victim in enumerate(plan):
            if time.monotonic() > deadline:
                self._report(f"Out of time after {number} of {kills} kills")
                break
            if number % KILLS_A_WORKSPACE == 0:
                self._ledgers.append(Ledger(Space.new(self._victims.url)))
            ledger = self._ledgers[-1]
            yield from self._kill_under_writes(ledger, victim)
            cut = len(ledger.unanswered)
            self.counts.update({f"Kills of {victim}": 1, "Writes that got no answer": cut})
            self._revive()
            yield from ledger.faults_after_kill()
            self._report(f"Kill {number + 1} of {kills}: {victim}, with {cut} writes under way")
        yield from self._faults_at_end()

    def _revive(self) -> None:
        self._victims.revive()
        for ledger in self._ledgers:
            ledger.space.url = self._victims.url

    def _kill_under_writes(self, ledger: Ledger, victim: str) -> Iterator[str]:
        enough, killed = len(ledger.acknowledged) + self._rng.randint(1, 2), threading.Event()
        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(self._write, ledger, killed) for _ in range(WRITERS)]
            try:
                eventually(
                    lambda: len(ledger.acknowledged) >= enough or any(w.done() for w in writers),
                    PATIENCE_SECONDS,
                )
                ledger.note_answer()
                time.sleep(self._rng.uniform(0, 0.2))
            finally:
                killed.set()
                if victim != "the service":
                    self._victims.kill_neo4j()
                if victim != "Neo4j":
                    self._victims.kill_service()
        yield from filter(None, (writer.result() for writer in writers))

    def _write(self, ledger: Ledger, killed: threading.Event) -> str | None:
        """A write may fail only because of the kill, and must then say so."""
        while not killed.is_set():
            write = generated(self._seed, next(self._numbers))
            try:
                ledger.acknowledged.append((write, write.send(ledger.space)))
            except (Refused, httpx.TransportError) as error:
                ledger.unanswered.append(write)
                if not killed.is_set() or getattr(error, "code", "UNAVAILABLE") != "UNAVAILABLE":
                    return f"The write {write.mark} failed: {error!r}"
        return None

    def _faults_at_end(self) -> Iterator[str]:
        for ledger in self._ledgers:
            # What a killed service was judging waits until its lease runs out.
            deadline = time.monotonic() + PATIENCE_SECONDS
            while ledger.backlog() and time.monotonic() < deadline:
                time.sleep(1)
            yield from ledger.faults_at_end()
            self.counts.update(
                {
                    "Unanswered writes that had been committed": ledger.found_whole,
                    "Writes acknowledged": len(ledger.acknowledged),
                    "Acknowledged writes of text": sum(
                        not write.typed for write, _ in ledger.acknowledged
                    ),
                    "Past answers asked again": len(ledger.answers),
                }
            )
