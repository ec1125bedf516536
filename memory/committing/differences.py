"""How one set of beliefs differs from another, memory by memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from graph.claims import Verdict
from graph.records import Lapse, Version
from graph.rules import judge


@dataclass(frozen=True, slots=True)
class Difference:
    before: Version | None
    after: Version | None
    verdict_before: Verdict
    verdict_after: Verdict


def differences(
    before: Iterable[Version], after: Iterable[Version], at: datetime
) -> list[Difference]:
    """The memories whose verdict at world time `at`, validity or being revised is not the same."""
    old, new = ({v.id: v for v in side if v.lapse != Lapse.DISPLACED} for side in (before, after))
    pairs = [(old.get(id_), new.get(id_)) for id_ in old | new]
    return [
        Difference(was, now, _verdict(was, at), _verdict(now, at))
        for was, now in pairs
        if _state(was, at) != _state(now, at)
    ]


def _verdict(version: Version | None, at: datetime) -> Verdict:
    return judge([version] if version else [], at)[0]


def _state(version: Version | None, at: datetime) -> object:
    return version and (_verdict(version, at), version.claim_key, version.valid, version.revised)
