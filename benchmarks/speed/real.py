"""Real documents and chat: their import, their judging, and the reads beside both."""

import itertools
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import spacy

from benchmarks.speed.history import LATER, History
from benchmarks.speed.queries import RECALL, VERIFY
from benchmarks.speed.served import Served
from benchmarks.speed.timing import Figures, percentiles, seconds
from extraction.files import FileOptions, read_file
from extraction.models.download import spacy_model
from extraction.models.embedding import embed_afresh
from extraction.models.judge.pairs import Pair, Scores
from extraction.models.judge.running import LocalJudge, appoint, judge, judge_model
from graph.store.database import Database
from memory.access import Caller
from memory.judging.working import backlog, judging
from memory.service import Service
from memory.writing.importing import import_files
from memory.writing.passages import LONGEST_PASSAGE
from memory.writing.uploads import ImportOptions, Upload

PARTS = 4
"""To warm up, to time, to read beside, and to judge."""


@dataclass(frozen=True)
class Corpus:
    name: str
    parts: list[list[Path]]

    @classmethod
    def sampled(cls, name: str, folder: Path, kilobytes: int) -> "Corpus":
        """Each part has about that much, and no file is in two."""
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        if len(files) < PARTS:
            raise ValueError(f"{folder} must hold at least {PARTS} files.")
        random.Random(1).shuffle(files)
        return cls(name, [_first(files[part::PARTS], 1000 * kilobytes) for part in range(PARTS)])


def _first(files: list[Path], size: int) -> list[Path]:
    before = itertools.accumulate((file.stat().st_size for file in files), initial=0)
    return [file for file, taken in zip(files, before, strict=False) if taken < size]


def measure(served: Served, database: Database, history: History, corpus: Corpus) -> Figures:
    warm, timed, beside, judged = corpus.parts
    size = sum(file.stat().st_size for file in timed) / 1000
    _import_and_settle(served, warm)
    alone = _models_alone(timed)
    figures = {"import KB/s": size / seconds(partial(served.upload_files, timed))}
    served.settle()
    figures["spaCy and embedding alone KB/s"] = size / alone
    figures |= _reads_beside(served, history, partial(_import_and_settle, served, beside))
    with served.worker_paused():
        figures |= _judging(Service(database), judged)
    return {f"{corpus.name}: {name}": figure for name, figure in figures.items()}


def _import_and_settle(served: Served, files: list[Path]) -> None:
    served.upload_files(files)
    served.settle()


def _models_alone(files: list[Path]) -> float:
    """Seconds to parse each text, and to embed each of its sentences and each of its passages."""
    options, pipeline = FileOptions(stated_at=LATER), spacy.load(spacy_model())
    texts = [e.text for file in files for e in read_file(file.name, file.read_bytes(), options)]
    pipeline("Warm.")
    embed_afresh(["Warm."])
    start = time.perf_counter()
    sentences = [sentence.text for parsed in pipeline.pipe(texts) for sentence in parsed.sents]
    cuts = ((text, at) for text in texts for at in range(0, len(text), LONGEST_PASSAGE))
    embed_afresh([*{*sentences, *(text[at : at + LONGEST_PASSAGE] for text, at in cuts)}])
    return time.perf_counter() - start


def _reads_beside(served: Served, history: History, work: Callable[[], None]) -> Figures:
    """Recall in the same workspace, and every tenth time a judged verdict in another."""
    other, recalls, verdicts = served.new_workspace(), list[float](), list[float]()
    facts = history.sample(20, 9)
    other.ingest([fact.sentence for fact in facts[:10]])
    other.settle()
    questions = itertools.cycle(history.questions(10_000, random.randrange(1_000_000)))
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            recalls += (seconds(partial(served.call, RECALL, q=next(questions))) for _ in range(10))
            # With a new number in it, so that the judge has not met it before.
            said = f"{facts[len(verdicts) % 20].sentence[:-1]}, says note {len(verdicts)}."
            verdicts.append(seconds(partial(other.call, VERIFY, s=said)))
        working.result()
    slowest = {"slowest verdict in another workspace ms": 1000 * max(verdicts)}
    return percentiles("recall during import and judging", recalls) | slowest


class _Noting:
    """The judge, keeping each pair that it is asked about."""

    def __init__(self) -> None:
        self._judge = judge()
        self.name, self.pairs = self._judge.name, dict[Pair, None]()

    def __call__(self, pairs: Sequence[Pair]) -> list[Scores]:
        self.pairs |= dict.fromkeys(pairs)
        return self._judge(pairs)


def _judging(service: Service, files: list[Path]) -> Figures:
    """In this process, where the pairs can be seen and given to a fresh model."""
    session, uploads = service.session(Caller()), [Upload(str(f), f.read_bytes) for f in files]
    list(import_files(session, uploads, ImportOptions(shared=True, stated_at=LATER)))
    statements, noting, start = backlog(session.view()), _Noting(), time.perf_counter()
    appoint(noting)
    with judging(service):
        while backlog(service.session(Caller()).view()):
            time.sleep(0.1)
        took = time.perf_counter() - start
    appoint(None)
    alone = seconds(partial(LocalJudge(judge_model()), list(noting.pairs)))
    return {
        "judged statements/s": statements / took,
        "pairs for 100 statements": 100 * len(noting.pairs) / statements,
        "judging / the model alone": alone / took,
    }
