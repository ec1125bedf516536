"""The check of what is stored against its evidence."""

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from memory.admin import integrity
from memory.admin.integrity import Part

strawberry.enum(Part, name="CheckedPart", description="What kind of thing disagrees.")


@strawberry.type(description="Something stored that disagrees with the evidence.")
class Disagreement(Timed):
    part: Part = doc("What kind of thing it is.")
    id: strawberry.ID = doc("Its id. An edge goes by its memory's.")
    detail: str = doc("What is wrong.")

    def identity(self) -> tuple[Part, str]:
        return self.part, self.id


@strawberry.type(description="The result of resolving all the evidence again.")
class IntegrityReport(Timed):
    always_exists = True
    clean: bool = doc("Whether everything agrees.")
    problems: list[Disagreement] = doc("Whatever does not.")
    sources: int = doc("How many sources were checked.")
    assertions: int = doc("How many assertions were resolved.")
    memories: int = doc("How many memories were compared.")


@strawberry.type
class IntegrityQuery(Root):
    @field
    def check(self) -> IntegrityReport:
        """Compares the shared memory and the caller's own with their evidence. Needs admin."""
        report = integrity.check(self.view)
        return IntegrityReport(
            clean=not report.problems,
            problems=[
                Disagreement(part=p.part, id=strawberry.ID(p.id), detail=p.detail)
                for p in report.problems
            ],
            sources=report.sources,
            assertions=report.assertions,
            memories=report.memories,
        )
