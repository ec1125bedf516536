"""Whether each thing that the service depends on really answers, found by asking it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

import httpx

from extraction import reader
from extraction.context import Context
from extraction.models import reranking
from extraction.models.embedding import embed_afresh
from extraction.models.judge.pairs import Pair
from extraction.models.judge.running import judge
from graph.errors import ErstwhileError, Unavailable
from graph.network import client_for
from graph.store import health
from graph.store.database import Database

_SENTENCE = "Ada Byron works at Analytical Engines."
LLM_SECONDS = 5


class State(StrEnum):
    OK = "OK"
    FAILING = "FAILING"
    OFF = "OFF"


@dataclass(frozen=True)
class Check:
    name: str
    state: State
    detail: str
    milliseconds: float = 0.0


def check_store(database: Database) -> list[Check]:
    return [
        _ask("neo4j", lambda: "Neo4j {} ({}).".format(*health.server_version(database))),
        _ask("indexes", lambda: _indexes(database)),
    ]


def check_models() -> list[Check]:
    needed = [_ask("language", _language), _ask("embedding", _embedding), _ask("judge", _judge)]
    if not reranking.is_on():
        return [*needed, Check("reranker", State.OFF, "ERSTWHILE_RERANKING is false.")]
    return [*needed, _ask("reranker", _reranker)]


def check_llm(url: str, model: str | None, key: str | None) -> Check:
    if model is None:
        return Check("llm", State.OFF, "Optional. Set ERSTWHILE_LLM_MODEL to use one.")
    return _ask("llm", lambda: _llm(url, model, key))


def _ask(name: str, question: Callable[[], str]) -> Check:
    started = time.perf_counter()
    try:
        state, detail = State.OK, question()
    except ErstwhileError as error:
        state, detail = State.FAILING, str(error)
    except Exception as error:
        state, detail = State.FAILING, f"It failed with {type(error).__name__}."
    return Check(name, state, detail, round((time.perf_counter() - started) * 1000, 1))


def _indexes(database: Database) -> str:
    states = health.index_states(database)
    if bad := [f"{name} is {state.lower()}" for name, state in states.items() if state != "ONLINE"]:
        raise Unavailable(f"The index {', '.join(bad)}.")
    return f"All {len(states)} are online."


def _language() -> str:
    if not reader.read_statement(_SENTENCE, datetime.now(UTC), Context()).candidates:
        raise Unavailable("It found no claim in a test sentence.")
    return "It read a test sentence."


def _embedding() -> str:
    return f"It gave {embed_afresh([_SENTENCE]).shape[1]} dimensions for a test sentence."


def _judge() -> str:
    loaded = judge()
    if loaded([Pair("", _SENTENCE, _SENTENCE)])[0].says < 0.5:
        raise Unavailable("It did not find that a test sentence says itself.")
    return f"{loaded.name} judged a test sentence."


def _reranker() -> str:
    if reranking.reranker()("Where does Ada Byron work?", [_SENTENCE])[0] < 0:
        raise Unavailable("It did not find that a test sentence answers a question.")
    return "It scored a test sentence."


def _llm(url: str, model: str, key: str | None) -> str:
    """Lists the models, which costs nothing, where a completion would be billed."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        with client_for(url, headers=headers, timeout=LLM_SECONDS) as http:
            response = http.get(f"{url.rstrip('/')}/models")
    except httpx.HTTPError as error:
        raise Unavailable(f"ERSTWHILE_LLM_URL does not answer ({type(error).__name__}).") from None
    if response.is_error:
        raise Unavailable(f"ERSTWHILE_LLM_URL answered with status {response.status_code}.")
    offered = {entry["id"].removesuffix(":latest") for entry in response.json()["data"] or ()}
    if model.removesuffix(":latest") not in offered:
        raise Unavailable(f"The endpoint answers, but does not list the model {model!r}.")
    return f"The endpoint offers {model!r}."
