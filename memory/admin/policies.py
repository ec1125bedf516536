"""Changes a workspace's policy. What it affects is resolved again at a new stamp."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graph.clocks import Moment
from graph.errors import BadInput
from graph.policy import NOTE, Policy, Predicate, RankRule, ReviewMode
from graph.records import SHARED, PolicyVersion
from graph.store import scans
from graph.terms import POLICY_JSON
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt, receipt_for
from memory.limits import LONGEST_NAME, check_batch, check_text
from memory.reading.stated_claims import predicate_name
from memory.session import Session
from memory.view import View

HIGHEST_RANK = 100
# It becomes a relationship type, which audits write without quotes.
_PREDICATE = re.compile(r"[a-z][a-z0-9_]{0,63}")


def policy_version(view: View) -> PolicyVersion | None:
    return next((p for p in view.present.history.policies if p.believed_at(view.snapshot.at)), None)


def set_policy(
    session: Session,
    *,
    predicates: Sequence[Predicate] | None = None,
    ranks: Sequence[RankRule] | None = None,
    review: ReviewMode | None = None,
    trust_model: bool | None = None,
    recorded_at: Moment | None = None,
) -> Receipt:
    """Each part that is given takes the place of the old one; the others stay."""
    session.caller.require(Role.ADMIN, "Changing the policy")
    check_batch(len(predicates or ()), "predicates")
    check_batch(len(ranks or ()), "ranks")
    own = tuple(_predicate(p, f"predicates[{i}]") for i, p in enumerate(predicates or ()))
    rules = tuple(_rank(rule, f"ranks[{i}]") for i, rule in enumerate(ranks or ()))

    def change(write: PendingWrite) -> Receipt:
        old = write.terms.policy
        new = Policy(
            predicates=old.predicates if predicates is None else own,
            ranks=old.ranks if ranks is None else rules,
            review=review or old.review,
            trust_model=old.trust_model if trust_model is None else trust_model,
        )
        if new != old:
            live = next((p for p in write.history.policies if p.believed_at(write.stamp)), None)
            write.change_terms(list(_affected(write, old, new)), _version(write, new), live)
        return receipt_for(write)

    return session.write(change, recorded_at)


def _version(write: PendingWrite, policy: Policy) -> PolicyVersion:
    return PolicyVersion(
        scope=SHARED,
        id="policy",
        recorded_at=write.stamp,
        settings=POLICY_JSON.dump_json(policy).decode(),
        actor=write.caller.user,
    )


def _affected(write: PendingWrite, old: Policy, new: Policy) -> Iterator[tuple[str, str]]:
    if (old.predicates, old.ranks) == (new.predicates, new.ranks):
        return
    for sample, slots in scans.speakers(write.snapshot):
        was, now = (policy.vocabulary.get(sample.claim.predicate) for policy in (old, new))
        if was != now or old.rank(sample) != new.rank(sample):
            yield from slots


def _predicate(predicate: Predicate, argument: str) -> Predicate:
    name = predicate_name(predicate.name)
    if not _PREDICATE.fullmatch(name) or name == NOTE:
        raise BadInput(
            f"Use up to 64 ASCII letters, digits and underscores, a letter first; not {NOTE}.",
            argument=f"{argument}.name",
        )
    check_batch(len(predicate.phrases), f"{argument}.phrases")
    for phrase in predicate.phrases:
        check_text(phrase, f"{argument}.phrases", LONGEST_NAME)
    return replace(predicate, name=name)


def _rank(rule: RankRule, argument: str) -> RankRule:
    if not 0 <= rule.rank <= HIGHEST_RANK:
        raise BadInput(f"Give a rank from 0 to {HIGHEST_RANK}.", argument=f"{argument}.rank")
    for name in ("system", "author", "predicate"):
        check_text(getattr(rule, name), f"{argument}.{name}", LONGEST_NAME)
    if not (rule.kind or rule.system or rule.author or rule.predicate):
        raise BadInput(
            "Give at least one of kind, system, author and predicate.", argument=argument
        )
    return replace(rule, predicate=rule.predicate and predicate_name(rule.predicate))
