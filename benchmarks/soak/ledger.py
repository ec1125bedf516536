"""What one workspace has acknowledged and answered, to hold it to later."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.soak.writes import CLAIMS, Write
from tests.harness import Space

# The live answer and its stamp come in one request, which reads one committed state.
_ANSWER = """query ($t: Moment, $a: ClaimInput, $b: ClaimInput) {
  workspace { lastWrite }
  a: verify(claim: $a, asOf: $t, validAt: "2025-06-01") { ...verdict }
  b: verify(claim: $b, asOf: $t, validAt: "2025-12-01") { ...verdict }
  memories(first: 500, asOf: $t, validAt: "2025-12-01") {
    nodes { id content validFrom validTo trusted disputed independentSources } }
}
fragment verdict on Verification { verdict replacement { content } }"""
_SOURCES = """query ($after: String) { sources(first: 500, after: $after) {
  nodes { id thread } pageInfo { hasNextPage endCursor } } }"""
_RECALL = "query ($q: String!) { recall(query: $q, first: 3) { text } }"
_STATE = """{ system { backlog } pendingSources(first: 1) { nodes { __typename } }
  check { problems { part id detail } } }"""


class Ledger:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.acknowledged: list[tuple[Write, dict]] = []
        self.unanswered: list[Write] = []
        self.answers: list[tuple[str, dict]] = []
        self.found_whole = 0
        """How many unanswered writes had been committed all the same."""

    def note_answer(self) -> None:
        self.answers.append(self._answer(len(self.answers), None))

    def faults_after_kill(self) -> Iterator[str]:
        """Then each unanswered write is sent again, as its client would."""
        stored = self._sources()
        yield from self._lost(stored)
        counts = Counter(stored.values())
        while self.unanswered:
            write = self.unanswered[-1]
            if counts[write.mark] not in (0, len(write.parts)):
                yield f"Only part of the write {write.mark} is stored."
            self.acknowledged.append((write, write.send(self.space)))
            self.found_whole += bool(counts[self.unanswered.pop().mark])

    def faults_at_end(self) -> Iterator[str]:
        yield from self._lost(self._sources())
        for write, _ in self.acknowledged:
            if write.typed and write.mark not in str(self.space.call(_RECALL, q=write.mark)):
                yield f"Recall does not find the write {write.mark}."
        for number, (stamp, then) in enumerate(self.answers):
            now = self._answer(number, stamp)[1]
            if changed := [part for part in then if now[part] != then[part]]:
                yield f"The answer as of {stamp} has changed, in {', '.join(changed)}."
        state = self.space.call(_STATE)
        if state["system"]["backlog"] or state["pendingSources"]["nodes"]:
            yield "Some sources were never read or judged."
        for problem in state["check"]["problems"]:
            yield "The integrity check fails on {part} {id}: {detail}".format(**problem)

    def backlog(self) -> int:
        return self.space.call("{ system { backlog } }")["system"]["backlog"]

    def _lost(self, stored: dict[str, str]) -> Iterator[str]:
        counts = Counter(stored.values())
        for write, receipt in self.acknowledged:
            if any(source["id"] not in stored for source in receipt["sources"]):
                yield f"The acknowledged write {write.mark} is lost."
            elif counts[write.mark] != len(write.parts):
                yield f"The write {write.mark} is not stored exactly once."

    def _answer(self, number: int, stamp: str | None) -> tuple[str, dict]:
        a, b = (CLAIMS[(number + step) % len(CLAIMS)] for step in (0, 4))
        found = self.space.call(_ANSWER, t=stamp, a=a, b=b)
        found["memories"] = sorted(map(repr, found["memories"]["nodes"]))
        return found.pop("workspace")["lastWrite"], found

    def _sources(self) -> dict[str, str]:
        """The thread of each, by id."""
        found, page = {}, {"hasNextPage": True, "endCursor": None}
        while page["hasNextPage"]:
            sources = self.space.call(_SOURCES, after=page["endCursor"])["sources"]
            found |= {node["id"]: node["thread"] for node in sources["nodes"]}
            page = sources["pageInfo"]
        return found
