"""A memory's numbered versions, along its chain of replacements."""

from dataclasses import dataclass
from datetime import datetime

from graph.records import Step, Version
from memory.history.accounts import CLOSING, Account, accounts_of
from memory.history.families import family_of
from memory.view import View

_OF_SUBSTANCE = (Step.REDATED, Step.ENDED, Step.REVISED, Step.RESTORED)


@dataclass(frozen=True, slots=True)
class Numbered:
    number: int
    version: Version
    superseded_at: datetime | None
    """When belief in it, as it stands here, gave way."""

    @property
    def step(self) -> Step | None:
        return self.version.step


def versions(view: View, memory_id: str, *, every_state: bool = False) -> list[Numbered]:
    """Oldest first. With `every_state`, also the stored states that share a version's number."""
    if not (memory := view.memory(memory_id)):
        return []
    if (Version, memory_id) in view.present.unstored:
        return []
    family = family_of(view, memory)
    listed: list[Numbered] = []
    for account in accounts_of(view, family.members):
        number = listed[-1].number if listed else 0
        replaced = account.last.id in family.replaced
        listed += _numbered(account, number, replaced=replaced, every_state=every_state)
    return listed


def latest_version(view: View, memory_id: str) -> int:
    listed = versions(view, memory_id)
    return listed[-1].number if listed else 0


def _numbered(account: Account, last: int, *, replaced: bool, every_state: bool) -> list[Numbered]:
    shown: list[tuple[int, Version, bool]] = []
    for state in account.states:
        # Being replaced is no version of its own: the replacement is the next one.
        gives_way = replaced and state.step in CLOSING and _names_heir(state)
        counts = state is account.first or (state.step in _OF_SUBSTANCE and not gives_way)
        last += counts
        if counts or gives_way or every_state:
            shown.append((last, state, counts or every_state))
    closings = [state.recorded_at for _, state, _ in shown[1:]]
    return [
        Numbered(number, state, closed)
        for (number, state, listed), closed in zip(shown, [*closings, None], strict=True)
        if listed
    ]


def _names_heir(state: Version) -> bool:
    return bool(state.replaced_by or state.successor or state.lapse)
