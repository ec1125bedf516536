"""One exchange with a language model: memory goes in, and what was said is learned from."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from extraction.candidates import Span
from graph.clocks import Moment
from graph.errors import ErstwhileError
from graph.records import Proposal
from memory.access import Role
from memory.agents.learning import Conversation, Turn, learn_from_model, learn_from_user
from memory.agents.upstream import Json, spoken, text_of
from memory.committing.receipts import Receipt
from memory.guard.verifying import Verification, verify_statement
from memory.limits import LONGEST_FIELD, LONGEST_NAME, LONGEST_QUERY, check_text
from memory.recall import BUDGET, context, count_use
from memory.session import Session

log = logging.getLogger(__name__)

_INSTRUCTING = ("system", "developer")
_FOLLOW_UP_WORDS = 8
_GUIDE = (
    "Use the team's memory below where it bears on the conversation. What is marked ENDED no "
    "longer holds. If you rely on anything marked disputed or unreviewed, say that it is in doubt."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    as_of: Moment | None = None
    valid_at: Moment | None = None
    budget: int = BUDGET
    verify: bool = False
    learn: bool = True
    share: bool = False
    author: str | None = None
    conversation: str | None = None


@dataclass
class Learned:
    receipt: Receipt | None = None
    """For the user's words."""
    proposed: list[Proposal] = field(default_factory=list)
    """From the model's."""
    skipped: str | None = None
    """Why some or all of it was not learned."""


class Exchange:
    """Making one recalls. Nothing is stored before `accepted`."""

    def __init__(self, session: Session, messages: Sequence[Json], options: Options) -> None:
        check_text(options.author, "author", LONGEST_NAME)
        check_text(options.conversation, "conversation", LONGEST_NAME)
        self._session, self._messages, self._options = session, messages, options
        self._conversation = Conversation(
            turns=[Turn(m["role"], text_of(m)) for m in messages if m["role"] not in _INSTRUCTING],
            name=options.conversation,
            author=options.author,
            share=options.share,
        )
        self.view = session.view(options.as_of, options.valid_at)
        self.block = context(self.view, _question(self._conversation.turns), options.budget)
        self.learned = Learned(skipped=self._reason_not_to_learn())
        self._learns = self.learned.skipped is None
        self.verification: Verification | None = None

    @property
    def messages(self) -> list[Json]:
        """The memory joins the client's system message, since many models allow only one."""
        first, *rest = self._messages
        memory = f"{_GUIDE}\n\n{self.block.text}"
        if first["role"] not in _INSTRUCTING:
            return [{"role": "system", "content": memory}, first, *rest]
        if isinstance(parts := first.get("content"), list):
            return [first | {"content": [*parts, {"type": "text", "text": memory}]}, *rest]
        return [first | {"content": f"{text_of(first)}\n\n{memory}"}, *rest]

    def accepted(self) -> None:
        """The model has begun to answer."""
        count_use(self._session, self.view, self.block.hits)
        if self._learns:
            with self._keeping_the_answer():
                self.learned.receipt = learn_from_user(self._session, self.view, self._conversation)

    def answered(self, model: str, answer: str) -> None:
        """The verdict goes by memory as it was recalled, so a prompt cannot vouch for its echo."""
        answer = spoken(answer)
        if self._options.verify and len(answer) > LONGEST_QUERY:
            self.verification = Verification(answer, (), (Span(0, len(answer)),))
        elif self._options.verify and answer:
            self.verification = verify_statement(self.view, answer)
        if self._learns:
            with self._keeping_the_answer():
                self.learned.proposed = learn_from_model(
                    self._session, self.view, self._conversation, model, answer
                )

    def _reason_not_to_learn(self) -> str | None:
        if self._options.as_of or self._options.valid_at:
            return "The request is pinned to another time."
        if not self._options.learn:
            return "The request turned learning off."
        return None if self._session.caller.has(Role.WRITE) else "This key may only read."

    @contextmanager
    def _keeping_the_answer(self) -> Iterator[None]:
        try:
            yield
        except ErstwhileError as error:
            log.warning("A chat turn was not learned (%s).", error.code)
            self.learned.skipped = str(error)


def _question(turns: Sequence[Turn]) -> str:
    """The user's last words. A short follow-up leans on the turn before for its subject."""
    said = [turn.text for turn in turns if turn.role == "user" and turn.text.strip()]
    short = bool(said) and len(said[-1].split(maxsplit=_FOLLOW_UP_WORDS)) <= _FOLLOW_UP_WORDS
    text, half = "\n".join(said[-2:] if short else said[-1:]), LONGEST_FIELD // 2
    # Around a long paste, the question stands first or last.
    return text if len(text) <= LONGEST_FIELD else f"{text[:half]}\n{text[-half:]}"
