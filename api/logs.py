"""Logs as lines of JSON that hold no memory text and no key.

Libraries quote queries and values in their messages, and so does any exception. So only this
project's own messages are written out; of the rest, only where they came from.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

OWN_PACKAGES = ("api", "memory", "connectors", "extraction", "graph")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        if record.name.partition(".")[0] in OWN_PACKAGES:
            line |= {"message": record.getMessage(), **getattr(record, "fields", {})}
        else:
            line["at"] = f"{record.pathname}:{record.lineno}"
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _causes(record.exc_info[1])
        return json.dumps(line, default=str)


def _causes(error: BaseException | None) -> list[dict[str, Any]]:
    causes: list[dict[str, Any]] = []
    while error and len(causes) < 5:
        frames = traceback.walk_tb(error.__traceback__)
        stack = [f"{f.f_code.co_filename}:{line} {f.f_code.co_name}" for f, line in frames]
        causes.append({"type": type(error).__name__, "stack": stack[-20:]})
        inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = inner or error.__cause__ or error.__context__
    return causes


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # The driver's failures reach us as errors; its own account would only repeat them.
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)
    for package in OWN_PACKAGES:
        logging.getLogger(package).setLevel(level.upper())
