"""What is kept of a chat: the user's words as theirs, and the model's only for review."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.candidates import Candidate, Reading
from extraction.documents import Entry
from graph.claims import SourceKind, Verdict, digest
from graph.clocks import day_of
from graph.records import Proposal, Source
from memory.committing.assertions import evidence_for, in_doubt
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt
from memory.guard.verdicts import finding_for
from memory.limits import LONGEST_MESSAGE, LONGEST_NAME
from memory.session import Session
from memory.view import View
from memory.writing import ingest, sources

SYSTEM = "chat"
_DOUBT = "A language model said it in a chat."

_ASK = (
    r"(?:please |(?:can|could) you (?:please )?)?"
    r"(?:share(?: this| that| it)? with|(?:remember|save|note) (?:this|that|it) for) "
    r"(?:everyone|everybody|(?:the|my|our) (?:whole )?(?:team|workspace))(?:,? please)?"
)
# Only as a message's first or last words: in the middle, it is likelier part of something pasted.
_ASKS_FIRST = re.compile(rf"(?:/share\b:?|{_ASK}(?:[:.!?]| that\b))\s+", re.IGNORECASE)
_ASKS_LAST = re.compile(rf"(?<=[.!?\n])\s*{_ASK}[.!?]?\Z", re.IGNORECASE)
_LONGEST_ASK = 120


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversation:
    """Clients give a conversation no id, so a turn is known by the day and the turns before it."""

    turns: Sequence[Turn]
    """The user's, the model's and the tools'. System prompts vary too much to tell turns by."""
    name: str | None = None
    author: str | None = None
    share: bool = False

    def thread(self, view: View) -> str:
        day = day_of(view.present.now, view.zone)
        opening = self.turns[0].text if self.turns else ""
        return f"chat-{digest(view.caller.user, day, self.name or opening)}"

    def turn_ids(self, view: View) -> list[str]:
        """One for each turn, then one for the answer."""
        ids = [self.thread(view)]
        for turn in self.turns:
            ids.append(digest(ids[-1], turn.role, turn.text))
        return [*ids[1:], digest(ids[-1])]

    @property
    def unanswered(self) -> range:
        """Earlier turns were learned in their own request, or were pinned and must not be."""
        start = len(self.turns)
        while start and self.turns[start - 1].role == "user":
            start -= 1
        return range(start, len(self.turns))


def learn_from_user(session: Session, view: View, conversation: Conversation) -> Receipt:
    caller, ids, entries = session.caller, conversation.turn_ids(view), []
    for place in conversation.unanswered:
        text, asked = _without_request_to_share(conversation.turns[place].text.strip())
        entry = Entry(
            text=text,
            kind=SourceKind.PERSON
            if caller.highest_kind == SourceKind.PERSON
            else SourceKind.AGENT,
            author=conversation.author or caller.user,
            system=SYSTEM,
            external_id=ids[place],
            thread=conversation.thread(view),
            personal=not (asked or conversation.share),
        )
        entries += [entry] if text else []
    return ingest.ingest(session, entries, edits=False)


def learn_from_model(
    session: Session, view: View, conversation: Conversation, model: str, answer: str
) -> list[Proposal]:
    """Whatever the policy, it supports nothing and is not recalled, or it would come back as fact.

    It stays personal even in a shared chat, since the model may repeat personal memories.
    """
    if not answer:
        return []
    entry = Entry(
        text=answer[:LONGEST_MESSAGE],
        kind=SourceKind.AGENT,
        author=model[:LONGEST_NAME],
        system=SYSTEM,
        external_id=conversation.turn_ids(view)[-1],
        thread=conversation.thread(view),
        personal=True,
    )
    present = session.view()
    _, reading = ingest.preview(present, entry)
    candidates = reading.candidates if isinstance(reading, Reading) else ()
    if not (news := [c for c in candidates if not _is_known(present, c)]):
        return []

    def propose(write: PendingWrite) -> list[Proposal]:
        source = sources.new_source(entry, write.caller, view.zone, write.stamp)
        if write.snapshot.within(source.scope).find(Source, "record", [source.record or ""]):
            return []
        proposals = (in_doubt(evidence_for(c, source, by_model=True), _DOUBT) for c in news)
        distinct = list({proposal.id: proposal for proposal in proposals}.values())
        write.add(source, *distinct)
        return distinct

    return session.write(propose)


def _is_known(view: View, candidate: Candidate) -> bool:
    """Mostly the model repeats what it was given, stale or not, which nobody needs to review."""
    return finding_for(view, candidate).verdict != Verdict.UNSUPPORTED


def _without_request_to_share(text: str) -> tuple[str, bool]:
    if found := _ASKS_FIRST.match(text):
        return text[found.end() :], True
    if found := _ASKS_LAST.search(text, max(0, len(text) - _LONGEST_ASK)):
        return text[: found.start()].strip(), True
    return text, False
