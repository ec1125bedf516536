"""The repeat rule. It needs no belief, only what each origin has said."""

from collections.abc import Iterable, Iterator

from graph.claims import Assertion, Claim, SourceKind
from graph.policy import Policy
from graph.rules.statements import Origin, Statement, by_slot


def repeats(assertions: Iterable[Assertion], policy: Policy) -> set[str]:
    """Ids of the assertions that change nothing, and so need not be given to `resolve`."""
    return {repeat.id for slot in by_slot(assertions, policy) for repeat, _ in repeats_in(slot)}


def repeats_in(slot: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each repeat, with the statement that it repeats.

    A repeat leaves no mark here, so the others are classed the same with or without it.
    """
    last_said: dict[tuple[Origin, Claim], Statement] = {}
    last_affirmed: dict[Origin, Statement] = {}
    for statement in slot:
        if statement.assertion.kind is SourceKind.PERSON:
            continue
        origin = statement.assertion.origin
        earlier = last_said.get((origin, statement.claim))
        if (
            earlier
            and _content(earlier) == _content(statement)
            and not _took_back(earlier, last_affirmed.get(origin))
        ):
            yield statement, earlier
            continue
        last_said[origin, statement.claim] = statement
        if statement.affirms:
            last_affirmed[origin] = statement


def _content(statement: Statement) -> tuple[object, ...]:
    said = statement.assertion
    return (
        said.stance,
        said.valid_from,
        said.valid_to,
        said.successor,
        said.alongside,
        statement.rank,
    )


def _took_back(earlier: Statement, latest: Statement | None) -> bool:
    """Whether the origin has stated a rival since. Words with a start keep their place in time."""
    return (
        earlier.assertion.valid_from is None
        and latest is not None
        and latest.claim != earlier.claim
        and latest.turn > earlier.turn
    )
