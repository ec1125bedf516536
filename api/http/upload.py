"""`POST /import`: files or pasted text in, a report of what came of them out."""

import json
import logging
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import chain
from tempfile import TemporaryFile
from typing import Annotated, Any

from anyio import to_thread
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from api.http.connections import caller_of, workspace_of
from api.http.receiving import receive
from extraction.candidates import Candidate, Span
from graph.claims import SourceKind, Visibility
from graph.clocks import parse_moment
from graph.errors import BadInput, ErstwhileError
from graph.policy import Policy
from memory.access import Role
from memory.committing.assertions import review_reason
from memory.session import Session
from memory.writing.importing import Previewed, Progress, import_files, preview_files
from memory.writing.uploads import ImportOptions, Upload

log = logging.getLogger(__name__)

LINES = "application/x-ndjson"
Json = dict[str, Any]
_upper = BeforeValidator(str.upper)


class Parameters(BaseModel):
    # A misspelt "preview" must not write.
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")

    workspace: str | None = None
    name: str | None = None
    preview: bool = False
    first: int = 50
    replay: bool = False
    kind: Annotated[SourceKind, _upper] | None = None
    author: str | None = None
    system: str | None = None
    stated_at: str | None = None
    day_first: bool | None = None
    visibility: Annotated[Visibility, _upper] | None = None
    keep_both: bool = False

    @classmethod
    def of(cls, request: Request) -> "Parameters":
        try:
            return cls.model_validate(dict(request.query_params))
        except ValidationError as error:
            first = error.errors()[0]
            cause = "No such parameter" if first["type"] == "extra_forbidden" else first["msg"]
            raise BadInput(f"{cause}.", argument=f"{first['loc'][0]:.80}") from None

    def options(self) -> ImportOptions:
        return ImportOptions(
            kind=self.kind,
            author=self.author,
            system=self.system,
            stated_at=parse_moment(self.stated_at, "statedAt") if self.stated_at else None,
            day_first=self.day_first,
            personal=self.visibility == Visibility.PERSONAL,
            shared=self.visibility == Visibility.SHARED,
            keep_both=self.keep_both,
        )


async def import_route(request: Request) -> Response:
    session = request.app.state.service.session(caller_of(request), workspace_of(request))
    given = Parameters.of(request)
    # Before the body is taken in.
    session.caller.require_workspace(session.name)
    if not given.preview:
        session.caller.require(Role.WRITE, "Importing")
    with TemporaryFile() as disk:
        uploads = await receive(request, given.name, disk)
        streamed = LINES in request.headers.get("accept", "")
        return await to_thread.run_sync(_answer, session, uploads, given, streamed)


def _answer(session: Session, uploads: list[Upload], given: Parameters, streamed: bool) -> Response:
    if given.preview:
        progress, shown = preview_files(session, uploads, given.options(), given.first)
        policy = session.view().terms.policy
        return _whole(progress, sources=[source_json(previewed, policy) for previewed in shown])
    steps = import_files(session, uploads, given.options(), replay=given.replay)
    progress = next(steps)
    if streamed and progress.total:
        # A client that goes away stops the import after the batch under way.
        return StreamingResponse(_lines(chain([progress], steps)), media_type=LINES)
    return _whole([progress, *steps][-1])


def _whole(progress: Progress, **more: object) -> Response:
    report = _report(progress) | more
    if progress.total or not progress.problems:
        return JSONResponse(report)
    errors = [_error(f"{each.file}: {each.message}", each.code) for each in progress.problems]
    return JSONResponse(report | {"errors": errors}, 422)


def _lines(steps: Iterator[Progress]) -> Iterator[str]:
    try:
        for progress in steps:
            yield json.dumps(_report(progress)) + "\n"
    except ErstwhileError as error:
        yield json.dumps({"errors": [_error(str(error), error.code)]}) + "\n"
    except Exception as error:
        # The status has gone out already. An exception's message may quote a source.
        log.error("An import failed with %s", type(error).__name__)
        failure = _error(f"Erstwhile failed with {type(error).__name__}.", "INTERNAL")
        yield json.dumps({"errors": [failure]}) + "\n"


def _error(message: str, code: str) -> Json:
    return {"message": message, "extensions": {"code": code}}


def _report(progress: Progress) -> Json:
    report = {to_camel(name): value for name, value in asdict(progress).items()}
    return report | {"recordedAt": _moment(progress.recorded_at)}


def source_json(previewed: Previewed, policy: Policy) -> Json:
    item, source, reading = previewed.item, previewed.item.source, previewed.reading
    return {
        "file": item.file,
        "status": previewed.status,
        "text": source.text,
        "kind": source.kind,
        "author": source.author,
        "system": source.system,
        "statedAt": _moment(source.stated_at) if item.entry.stated_at else None,
        "externalId": source.external_id,
        "url": source.url,
        "thread": source.thread,
        "visibility": Visibility.PERSONAL if item.entry.personal else Visibility.SHARED,
        "candidates": [_candidate(each, source.text, policy) for each in reading.candidates],
        "statements": [_candidate(each, source.text, policy) for each in reading.statements],
        "unread": [_span(span, source.text) for span in reading.unread],
    }


def _candidate(candidate: Candidate, text: str, policy: Policy) -> Json:
    return {
        "claim": {
            "subject": candidate.subject.name,
            "predicate": candidate.predicate,
            "object": candidate.object.name if candidate.object else None,
            "value": candidate.value.text if candidate.value else None,
        },
        "content": candidate.content,
        "stance": candidate.stance,
        "type": candidate.type,
        "span": _span(candidate.span, text),
        "validFrom": _moment(candidate.valid_from),
        "validTo": _moment(candidate.valid_to),
        "doubt": review_reason(candidate, policy),
        "byModel": candidate.by_model,
    }


def _span(span: Span, text: str) -> Json:
    return {"start": span.start, "end": span.end, "text": span.of(text)}


def _moment(instant: datetime | None) -> str | None:
    return instant.astimezone(UTC).isoformat().replace("+00:00", "Z") if instant else None
