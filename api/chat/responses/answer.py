"""Builds a response, and the events that tell of it, from a completion or its chunks."""

import copy
import secrets
import time
from itertools import count
from typing import Any

from memory.agents.upstream import Json, choices, text_of

_ECHOED: Json = {
    **dict.fromkeys(("instructions", "max_output_tokens", "temperature", "top_p", "reasoning")),
    "metadata": {},
    "parallel_tool_calls": True,
    "text": {"format": {"type": "text"}},
    "tool_choice": "auto",
    "tools": [],
}
_CUT_SHORT = {"length": "max_output_tokens", "content_filter": "content_filter"}
_WORDS = {"output_text": "text", "refusal": "refusal"}
"""Where each type of part has its words."""


class Answer:
    """Each method returns the events that it gave rise to."""

    def __init__(self, request: Json, model: str) -> None:
        self._output: list[Json] = []
        self._places: dict[object, int] = {}
        self._cut_short: str | None = None
        self._events: list[Json] = []
        self._numbers = count()
        self._response: Json = {
            **{name: request.get(name, default) for name, default in _ECHOED.items()},
            **dict.fromkeys(("error", "incomplete_details", "previous_response_id", "usage")),
            "id": _id("resp"),
            "object": "response",
            "created_at": int(time.time()),
            "model": model,
            "status": "in_progress",
            "store": False,
            "output": self._output,
        }
        for name in ("created", "in_progress"):
            self._tell(name, response=self._response)

    def take(self, chunk: Json) -> list[Json]:
        choice = next((each for each in choices(chunk) if not each.get("index")), {})
        said = _object(choice.get("message") or choice.get("delta"))
        self._say("output_text", text_of(said))
        self._say("refusal", said.get("refusal") or "")
        for place, call in enumerate(map(_object, said.get("tool_calls") or ())):
            self._call(call, call.get("index", call.get("id", place)))
        self._cut_short = _CUT_SHORT.get(str(choice.get("finish_reason")), self._cut_short)
        if usage := _object(chunk.get("usage")):
            self._response["usage"] = _usage(usage)
        return self._told()

    def finish(self, more: Json) -> list[Json]:
        status = "incomplete" if self._cut_short else "completed"
        for place, item in enumerate(self._output):
            where = {"item_id": item["id"], "output_index": place}
            for index, part in enumerate(item.get("content", ())):
                words = {name: part[name] for name in part.keys() - {"type", "annotations"}}
                self._tell(f"{part['type']}.done", **where, content_index=index, **words)
                self._tell("content_part.done", **where, content_index=index, part=part)
            if item["type"] == "function_call":
                whole = {"name": item["name"], "arguments": item["arguments"]}
                self._tell("function_call_arguments.done", **where, **whole)
            item["status"] = status
            self._tell("output_item.done", output_index=place, item=item)
        details = {"reason": self._cut_short} if self._cut_short else None
        ending = {"status": status, "incomplete_details": details}
        self._tell(status, response=self._response | ending | more)
        return self._told()

    def fail(self, error: Json) -> list[Json]:
        """The second event is what makes OpenAI's clients raise."""
        failure = {"code": "server_error", "message": error["message"]}
        self._tell("failed", response=self._response | {"status": "failed", "error": failure})
        last = {"type": "error", "error": error, "sequence_number": next(self._numbers)}
        return [*self._told(), error | last]

    def _say(self, kind: str, words: str) -> None:
        if not words:
            return
        new = {"type": "message", "id": _id("msg"), "role": "assistant", "content": []}
        item, where = self._item("message", new)
        extra: Json = {"logprobs": []} if kind == "output_text" else {}
        opens = not item["content"] or item["content"][-1]["type"] != kind
        if opens:
            annotated: Json = {"annotations": []} if extra else {}
            item["content"].append({"type": kind, _WORDS[kind]: "", **extra, **annotated})
        part, where["content_index"] = item["content"][-1], len(item["content"]) - 1
        if opens:
            self._tell("content_part.added", **where, part=part)
        part[_WORDS[kind]] += words
        self._tell(f"{kind}.delta", **where, delta=words, **extra)

    def _call(self, call: Json, key: object) -> None:
        function = _object(call.get("function"))
        new = {
            "type": "function_call",
            "id": _id("fc"),
            "call_id": call.get("id") or _id("call"),
            "name": function.get("name") or "",
            "arguments": "",
        }
        # Some endpoints give every call the index 0, and tell them apart by id.
        earlier = self._output[self._places[key]] if key in self._places else new
        if call.get("id") and call["id"] != earlier["call_id"]:
            del self._places[key]
        item, where = self._item(key, new)
        item["name"] = item["name"] or new["name"]
        if more := function.get("arguments"):
            item["arguments"] += more
            self._tell("function_call_arguments.delta", **where, delta=more)

    def _item(self, key: object, new: Json) -> tuple[Json, Json]:
        """The item under a key, and the fields by which an event points at it."""
        if key not in self._places:
            self._places[key] = len(self._output)
            self._output.append(new | {"status": "in_progress"})
            self._tell("output_item.added", output_index=self._places[key], item=self._output[-1])
        item = self._output[place := self._places[key]]
        return item, {"item_id": item["id"], "output_index": place}

    def _tell(self, name: str, /, **fields: Any) -> None:
        head = {"type": f"response.{name}", "sequence_number": next(self._numbers)}
        self._events.append(head | copy.deepcopy(fields))

    def _told(self) -> list[Json]:
        told, self._events = self._events, []
        return told


def _usage(usage: Json) -> Json:
    prompt, completion = (
        _object(usage.get(f"{k}_tokens_details")) for k in ("prompt", "completion")
    )
    cached = {name: prompt.get(name) or 0 for name in ("cached_tokens", "cache_write_tokens")}
    return {
        "input_tokens": usage.get("prompt_tokens") or 0,
        "input_tokens_details": cached,
        "output_tokens": usage.get("completion_tokens") or 0,
        "output_tokens_details": {"reasoning_tokens": completion.get("reasoning_tokens") or 0},
        "total_tokens": usage.get("total_tokens") or 0,
    }


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"
