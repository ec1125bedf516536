"""The `erstwhile` object of an answer: what was recalled, the verdict, and what was learned."""

from api.results import Memory, Result, Verification, moment
from memory.agents.chat import Exchange
from memory.agents.upstream import Json


class Learned(Result):
    turns: int
    added: list[str]
    inbox: list[str]
    skipped: str | None = None


class Report(Result):
    as_of: str | None = None
    valid_at: str | None = None
    notice: str | None = None
    memories: list[Memory]
    verification: Verification | None = None
    learned: Learned


def report(exchange: Exchange) -> Json:
    view, learned, receipt = exchange.view, exchange.learned, exchange.learned.receipt
    waiting = [*receipt.held, *receipt.proposed] if receipt else []
    return Report(
        as_of=moment(view.zone, view.as_of),
        valid_at=moment(view.zone, view.true_on),
        notice=view.notice,
        memories=Memory.hits(view, list(exchange.block.hits)),
        verification=exchange.verification and Verification.of(view, exchange.verification),
        learned=Learned(
            turns=len(receipt.sources) - receipt.duplicates if receipt else 0,
            added=[version.content for version in receipt.added] if receipt else [],
            inbox=[said.content for said in (*waiting, *learned.proposed)],
            skipped=learned.skipped,
        ),
    ).model_dump(mode="json", exclude_none=True)
