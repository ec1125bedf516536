"""Imported once by the process from which each service is forked, so that a start is cheap."""

import os
from datetime import UTC, datetime
from importlib import import_module

from extraction import reader
from extraction.context import Context
from extraction.models.embedding import embed_afresh
from extraction.models.judge.running import judge

os.environ["TOKENIZERS_PARALLELISM"] = "false"  # threads do not survive a fork
for name in ("api.cli.serve", "api.app", "api.warming", "api.worker.background", "uvicorn"):
    import_module(name)
judge()
reader.read_statement("Ada Voss works at Elmgate.", datetime.now(UTC), Context())
embed_afresh(["warm"])
