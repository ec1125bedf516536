"""The leave rule: the moments at which people leave a job and have no other."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from graph.clocks import FOREVER
from graph.rules.outcome import Rule
from graph.rules.tenure import Closure, Tenure
from graph.rules.timeline import Timeline


def departures(jobs: Iterable[Tenure]) -> dict[str, list[Closure]]:
    """By person. They come from the final belief, so an ending that was undone leaves none."""
    careers: dict[str, list[Tenure]] = defaultdict(list)
    for job in jobs:
        careers[job.claim.subject].append(job)
    return {person: _departures(career) for person, career in careers.items()}


def _departures(career: list[Tenure]) -> list[Closure]:
    employed: Timeline[Tenure] = Timeline()
    for job in career:
        for piece in job.pieces if job.trusted else ():
            employed.add(piece, job)
    found = []
    for job in career:
        for at in (piece.end for piece in job.pieces if piece.end < FOREVER):
            closure = job.closure_at(at)
            # That only an agent named the job does not matter if a trusted source says it ended.
            known = job.trusted or (job.ending and job.ending.at == at and job.ending.trusted)
            others = employed.at(at)[1]
            if known and closure.trusted and not any(_runs_past(o, job, at) for o in others):
                # Whoever ended the job did not end the role, so it is not theirs to take back.
                found.append(replace(closure, at=at, rule=Rule.LEAVE, origins=frozenset()))
    return found


def _runs_past(other: Tenure, job: Tenure, at: datetime) -> bool:
    """Whether a job that holds at that moment is more than the one that took over."""
    known_before = not other.start_stated and other.first_stated < job.first_stated
    piece = other.piece_at(at)
    return other.claim == job.claim or known_before or bool(piece and piece.start < at)
