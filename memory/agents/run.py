"""A protected run: a task is drafted, and may be acted on only once the guard has passed it."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, replace
from enum import StrEnum

from anyio.to_thread import run_sync

from graph.claims import Verdict
from graph.clocks import Moment
from graph.errors import BadInput, ErstwhileError
from graph.records import Version
from memory.agents.rewording import reworded
from memory.agents.upstream import ModelFailed, Upstream
from memory.guard.verifying import STATEMENT, Verification, verify_statement
from memory.limits import LONGEST_QUERY, check_text
from memory.recall import Block, context, count_use
from memory.session import Session
from memory.view import View

CORRECTIONS = 2
MOST_CORRECTIONS = 5

_BRIEF = (
    "You draft an action for a task, using the memory below. Answer with the action alone, as one "
    "or two plain sentences that name each person, system, date and amount it relies on. Rely on "
    "nothing marked ENDED, disputed or unreviewed."
)


class Stage(StrEnum):
    RECALL = "RECALL"
    DRAFT = "DRAFT"
    VERIFY = "VERIFY"
    BLOCK = "BLOCK"
    REPLACE = "REPLACE"
    CORRECT = "CORRECT"
    FINISH = "FINISH"


class Outcome(StrEnum):
    PASSED = "PASSED"
    CORRECTED = "CORRECTED"
    REVIEW = "REVIEW"
    BLOCKED = "BLOCKED"


@dataclass(frozen=True, slots=True)
class Replacement:
    stale: Version
    current: Version


@dataclass(frozen=True, slots=True)
class Step:
    view: View
    stage: Stage
    summary: str
    text: str | None = None
    model: str | None = None
    context: Block | None = None
    verification: Verification | None = None
    replacements: tuple[Replacement, ...] = ()
    outcome: Outcome | None = None


class Run:
    """Writes nothing. With no upstream, or one that fails, the task itself is the draft."""

    def __init__(
        self,
        session: Session,
        task: str,
        upstream: Upstream | None,
        corrections: int = CORRECTIONS,
        as_of: Moment | None = None,
        valid_at: Moment | None = None,
    ) -> None:
        check_text(task, "task", LONGEST_QUERY)
        if not 0 <= corrections <= MOST_CORRECTIONS:
            cause = f"{corrections} is out of range. Give 0 to {MOST_CORRECTIONS}."
            raise BadInput(cause, argument="maxCorrections")
        self._session, self._task, self._upstream = session, task.strip(), upstream
        self._corrections, self._moments = corrections, (as_of, valid_at)
        self._ran: str | None = None
        self._why_not = "None was asked for."

    async def steps(self) -> AsyncGenerator[Step, None]:
        yield (recalled := await run_sync(self._recall))
        assert recalled.context
        brief = f"{_BRIEF}\n\n{recalled.context.text}"
        yield (draft := await self._draft(recalled.view, brief))
        for made in range(self._corrections + 1):
            view, asked, result = await run_sync(self._verify, draft.text or "")
            # A model that quietly steers round a stale task has not made the task sound.
            if not made and asked.worst.verdict == Verdict.STALE != result.worst.verdict:
                result = asked
            told = f"{result.worst.verdict}: {result.worst.reason}"
            yield (checked := Step(view, Stage.VERIFY, told, verification=result))
            if result.worst.verdict != Verdict.STALE:
                yield self._conclude(checked, asked, draft)
                return
            yield replace(checked, stage=Stage.BLOCK, summary=_blocked(result))
            if not (replacements := _replacements(result)):
                yield self._finish(checked, Outcome.BLOCKED, "Nothing is known to replace it.")
                return
            yield Step(view, Stage.REPLACE, _instead(replacements), replacements=replacements)
            if made == self._corrections:
                cause = f"It is still stale at the limit of {_counted(made, 'correction')}."
                yield self._finish(checked, Outcome.REVIEW, cause)
                return
            # The last correction is not spent on a model that has already had one.
            last = draft.model and 0 < made == self._corrections - 1
            overruled = await run_sync(self._overrule, view, asked, result) if last else None
            draft = overruled or await self._correct(view, brief, result)
            if draft.text == result.statement and draft.model is None:
                cause = "The stale part could not be found in its words, so it needs rewriting."
                yield self._finish(checked, Outcome.BLOCKED, cause)
                return
            yield draft

    def _recall(self) -> Step:
        view = self._session.view(*self._moments)
        block = context(view, self._task)
        count_use(self._session, view, block.hits)
        summary = view.notice or f"Recalled {_counted(len(block.hits), 'item')} from memory."
        return Step(view, Stage.RECALL, summary, context=block)

    async def _draft(self, view: View, brief: str) -> Step:
        if text := await self._ask(brief, f"Task: {self._task}"):
            return Step(view, Stage.DRAFT, f"{self._ran} drafted an action.", text, self._ran)
        summary = f"No model ran, so the task itself is verified. {self._why_not}"
        return Step(view, Stage.DRAFT, summary, self._task)

    def _verify(self, draft: str) -> tuple[View, Verification, Verification]:
        """The task's verdict and the draft's. Memory may have changed while the model wrote."""
        self._session.refresh()
        view = self._session.view(*self._moments)
        asked = verify_statement(view, self._task)
        return view, asked, asked if draft == self._task else verify_statement(view, draft)

    async def _correct(self, view: View, brief: str, stale: Verification) -> Step:
        swapped = await run_sync(reworded, view, stale)
        # A small model copies what it read last, so the stale words come first.
        question = (
            f"Task: {self._task}\nBlocked as out of date: {stale.statement}\n"
            f"{_instead(_replacements(stale))}\nWrite the action again, using what holds now."
        )
        question += f" For example:\n{swapped}" if swapped != stale.statement else ""
        if text := await self._ask(brief, question):
            return Step(view, Stage.CORRECT, f"{self._ran} wrote it again.", text, self._ran)
        why = f"The model did not correct it. {self._why_not}" if self._ran else "No model ran."
        summary = f"What holds now was put in place of the stale words. {why}"
        return Step(view, Stage.CORRECT, summary, swapped)

    def _overrule(self, view: View, task: Verification, draft: Verification) -> Step | None:
        """The task is reworded if it is stale itself, since a weak model's words may be junk."""
        name, stale = ("task", task) if _replacements(task) else ("draft", draft)
        if (swapped := reworded(view, stale)) == stale.statement:
            return None
        summary = (
            f"{self._ran} did not correct it, so what holds now was put in place of the stale "
            f"words of the {name}. This correction is not the model's."
        )
        return Step(view, Stage.CORRECT, summary, swapped)

    async def _ask(self, brief: str, question: str) -> str | None:
        """A model that has failed once is not waited for again."""
        if self._upstream is None:
            return None
        messages = [{"role": "system", "content": brief}, {"role": "user", "content": question}]
        try:
            if not (answer := await self._upstream.answer(messages)):
                raise ModelFailed("The language model's answer was empty.")
            check_text(answer, "The language model's answer", LONGEST_QUERY)
        except ErstwhileError as error:
            self._upstream, self._why_not = None, str(error)
            return None
        self._ran = self._upstream.model
        return answer

    def _conclude(self, checked: Step, asked: Verification, draft: Step) -> Step:
        result = checked.verification
        assert result
        if result.worst.verdict != Verdict.CURRENT:
            return self._finish(checked, Outcome.REVIEW, result.worst.reason)
        if self._ran and (doubt := _doubt_in(asked)):
            cause = f"The draft holds, but the task is {doubt.worst.verdict}. {doubt.worst.reason}"
            return self._finish(replace(checked, verification=doubt), Outcome.REVIEW, cause)
        if self._ran and not _answers(result, asked):
            cause = "The draft holds, but it is not about what the task relies on."
            return self._finish(checked, Outcome.REVIEW, cause)
        outcome = Outcome.CORRECTED if draft.stage == Stage.CORRECT else Outcome.PASSED
        whose = " The correction is not the model's." if self._ran and not draft.model else ""
        step = self._finish(checked, outcome, f"Every claim in it is current.{whose}")
        return replace(step, text=result.statement)

    def _finish(self, checked: Step, outcome: Outcome, cause: str) -> Step:
        lead = "Stopped for review" if outcome == Outcome.REVIEW else outcome.capitalize()
        summary = f"{lead}. {cause}{'' if self._ran else ' No model ran.'}"
        return replace(
            checked, stage=Stage.FINISH, summary=summary, model=self._ran, outcome=outcome
        )


def _replacements(result: Verification) -> tuple[Replacement, ...]:
    findings = (checked.finding for checked in result.claims)
    pairs = (Replacement(f.memory, f.replacement) for f in findings if f.memory and f.replacement)
    return tuple(dict.fromkeys(pairs))


def _doubt_in(task: Verification) -> Verification | None:
    """The task's claims that no rewording can make sound. Its unread words are the model's job."""
    doubtful = tuple(
        checked
        for checked in task.claims
        if checked.finding.verdict != Verdict.CURRENT and not checked.finding.replacement
        if checked.finding.memory or checked.candidate.predicate != STATEMENT
    )
    return replace(task, claims=doubtful, unread=()) if doubtful else None


def _answers(draft: Verification, task: Verification) -> bool:
    """Whether it rests on something that the task does, or on what has replaced that."""
    wanted = (checked.finding.replacement or checked.finding.memory for checked in task.claims)
    # By their words, since one sentence may be remembered as several claims.
    words = {memory.wording for memory in wanted if memory}
    relied = {checked.finding.memory.wording for checked in draft.claims if checked.finding.memory}
    return not words or not words.isdisjoint(relied)


def _blocked(result: Verification) -> str:
    stale = (c.finding for c in result.claims if c.finding.verdict == Verdict.STALE)
    told = (f"{f.memory.content} {f.reason}" for f in stale if f.memory)
    return f"Stale: {' '.join(dict.fromkeys(told))}"


def _instead(replacements: tuple[Replacement, ...]) -> str:
    return f"What holds now: {' '.join(dict.fromkeys(r.current.content for r in replacements))}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
