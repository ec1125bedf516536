"""Free-text memories, and changes to a memory by its id."""

from datetime import date

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inputs import ClaimInput, SourceInput
from api.graphql.memories import Memory
from api.graphql.paging import PAGE, Connection, Edge, PageInfo, cursor_for, position_of
from api.graphql.timed import Timed
from api.graphql.writes import Receipt
from graph.claims import MemoryType
from graph.records import position
from memory.history import consolidating, undoing, writing
from memory.history.edits import Written
from memory.history.versions import latest_version
from memory.limits import check_page


@strawberry.type(description="What a write to one memory did.")
class MemoryWrite(Timed):
    always_exists = True
    memory_id: strawberry.Private[str | None]
    applied: bool = doc("False if the rules held it for review or overruled it: see the receipt.")
    receipt: Receipt = doc("All that followed from it.")

    @staticmethod
    def of(written: Written) -> "MemoryWrite":
        receipt = Receipt.of(written.receipt)
        return MemoryWrite(memory_id=written.memory_id, applied=written.applied, receipt=receipt)

    @field
    def memory(self) -> Memory | None:
        """The memory as it now is. Null for a new one that waits in the inbox."""
        return Memory.maybe(self.view.memory(self.memory_id)) if self.memory_id else None

    @field
    def version(self) -> int | None:
        """The number of its latest version, for the next expectedVersion."""
        return latest_version(self.view, self.memory_id) if self.memory_id else None


@strawberry.type
class MemoryMutation(Root):
    @field
    def remember(
        self,
        text: str,
        source: SourceInput,
        type: MemoryType = MemoryType.FACT,
        about: list[str] | None = None,
        valid_from: date | None = None,
        valid_to: date | None = None,
        recorded_at: date | None = None,
    ) -> MemoryWrite:
        """Stores a text as one memory, and the facts that can be read from it beside it.

        It is about the known entities that it names, and any named in `about`.
        """
        return MemoryWrite.of(
            writing.remember(
                self.session,
                source.entry(text),
                type=type,
                about=about or (),
                valid_from=valid_from,
                valid_to=valid_to,
                recorded_at=recorded_at,
            )
        )

    @field
    def update_memory(
        self,
        id: strawberry.ID,
        source: SourceInput,
        text: str | None = None,
        value: str | None = None,
        claim: ClaimInput | None = None,
        type: MemoryType | None = None,
        valid_from: date | None = None,
        expected_version: int | None = None,
        recorded_at: date | None = None,
    ) -> MemoryWrite:
        """Gives a memory a new text, a new value or object, or a whole new claim. It keeps its id.

        It is a correction, and the old version is revised. With a later validFrom it is a change,
        and the old version ends then. Beside value or claim, text is only the source's wording.
        """
        return MemoryWrite.of(
            writing.update(
                self.session,
                id,
                source.entry(text or "", claim.stated() if claim else None),
                value=value,
                type=type,
                valid_from=valid_from,
                expected=expected_version,
                recorded_at=recorded_at,
            )
        )

    @field
    def end_memory(
        self,
        id: strawberry.ID,
        source: SourceInput,
        valid_to: date | None = None,
        reason: str | None = None,
        expected_version: int | None = None,
        recorded_at: date | None = None,
    ) -> MemoryWrite:
        """Says that a memory is over, from validTo or from now. It stays believed, as ended."""
        return MemoryWrite.of(
            writing.end(
                self.session,
                id,
                source.entry(reason or ""),
                valid_to=valid_to,
                expected=expected_version,
                recorded_at=recorded_at,
            )
        )

    @field
    def retract_memory(
        self,
        id: strawberry.ID,
        source: SourceInput,
        reason: str | None = None,
        expected_version: int | None = None,
        recorded_at: date | None = None,
    ) -> MemoryWrite:
        """Says that a memory never held. Only history and as-of reads show it afterwards."""
        entry = source.entry(reason or "")
        return MemoryWrite.of(
            writing.retract(
                self.session, id, entry, expected=expected_version, recorded_at=recorded_at
            )
        )

    @field
    def undo_change(self, source: strawberry.ID) -> Receipt:
        """Takes back an update, ending or retraction, given the source in its receipt.

        The undoing is a source too. Another user's change needs the review role.
        """
        return Receipt.of(undoing.undo(self.session, source))

    @field
    def consolidate(
        self,
        ids: list[strawberry.ID],
        source: SourceInput,
        text: str | None = None,
        into: strawberry.ID | None = None,
        type: MemoryType | None = None,
        recorded_at: date | None = None,
    ) -> MemoryWrite:
        """Folds memories into a new one with this text, or into one that exists.

        They are revised and point to it, and it keeps every source of theirs.
        """
        entry = source.entry(text or "")
        return MemoryWrite.of(
            consolidating.consolidate(
                self.session, ids, entry, into=into, type=type, recorded_at=recorded_at
            )
        )


@strawberry.type(description="Two believed memories that seem to say the same.")
class NearDuplicate(Timed):
    memory: Memory = doc("The one that changed last.")
    other: Memory = doc("The likest of the earlier ones.")
    similarity: float = doc("The cosine of their vectors, up to 1.")

    def identity(self) -> str:
        return self.memory.id


@strawberry.type
class NearDuplicateQuery(Root):
    @field
    def near_duplicates(
        self, first: int | None = None, after: str | None = None
    ) -> Connection[NearDuplicate]:
        """Suggestions for `consolidate`, the newest first.

        A page looks at no more than 200 memories, so it can be short and still have a next one.
        """
        size = check_page(PAGE if first is None else first)
        before = position_of(after) if after else None
        pairs, onward = consolidating.near_duplicates(self.view, size, before)
        edges = [
            Edge(
                cursor=cursor_for(position(pair.memory)),
                node=NearDuplicate(
                    memory=Memory.of(pair.memory),
                    other=Memory.of(pair.other),
                    similarity=pair.similarity,
                ),
            )
            for pair in pairs
        ]
        last = cursor_for(onward) if onward else edges[-1].cursor if edges else after
        info = PageInfo(has_next_page=onward is not None, end_cursor=last)
        return Connection(edges=edges, nodes=[edge.node for edge in edges], page_info=info)
