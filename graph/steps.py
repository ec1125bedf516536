"""Names what happened to a memory between two of its versions."""

from graph.clocks import FOREVER
from graph.records import Step, Version
from graph.terms import Terms

_PLAIN = Terms()


def step_between(old: Version | None, new: Version, terms: Terms = _PLAIN) -> Step | None:
    """The weightiest difference, if there is one that a reader would care about."""
    if old is None:
        return Step.RECORDED
    if old.period != new.period and terms.claim(old.claim) != terms.claim(new.claim):
        return Step.UPDATED
    if new.revised:
        return None if old.revised else Step.REVISED
    if old.revised or old.valid_to < new.valid_to == FOREVER:
        return Step.RESTORED
    if new.valid_to < old.valid_to and (old.valid_to == FOREVER or not old.closed_by):
        return Step.ENDED
    if old.valid != new.valid:
        return Step.REDATED
    if bool(old.rivals) != bool(new.rivals):
        return Step.CONTESTED if new.rivals else Step.SETTLED
    if old.trusted != new.trusted:
        return Step.VOUCHED if new.trusted else Step.DOUBTED
    return None
