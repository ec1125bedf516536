"""A request for a response, as a request for a chat completion."""

from collections.abc import Iterator
from contextlib import contextmanager

from api.chat.request import Asked
from graph.errors import BadInput
from memory.agents.upstream import Json, text_of

_KEPT_THERE = ("previous_response_id", "conversation", "prompt", "background")
_TRANSLATED = ("input", "instructions", "tools", "tool_choice", "text", "reasoning")
_WITHOUT_EFFECT = ("store", "metadata", "include", "truncation", "stream_options", "max_tool_calls")
_STATELESS = "Erstwhile keeps no responses. Send the whole conversation as input."


class ResponsesRequest(Asked):
    input: str | list[Json]
    instructions: str | None = None
    tools: list[Json] | None = None
    tool_choice: str | Json | None = None
    text: Json | None = None
    reasoning: Json | None = None


def as_chat(asked: ResponsesRequest, body: Json) -> Json:
    """What it does not know is passed on, for the model's endpoint to judge."""
    if kept := next((name for name in _KEPT_THERE if body.get(name)), None):
        raise BadInput(_STATELESS, argument=kept)
    dropped = (*_KEPT_THERE, *_TRANSLATED, *_WITHOUT_EFFECT, "max_output_tokens")
    chat = {name: value for name, value in body.items() if name not in dropped} | {
        "messages": _messages(asked),
        "max_tokens": body.get("max_output_tokens"),
        "reasoning_effort": (asked.reasoning or {}).get("effort"),
        "stream_options": {"include_usage": True} if asked.stream else None,
    }
    with _naming("text.format"):
        chat["response_format"] = _format((asked.text or {}).get("format") or {"type": "text"})
    if asked.tools:
        chat["tools"] = [_function(tool, f"tools[{n}]") for n, tool in enumerate(asked.tools)]
        choice = asked.tool_choice
        chat["tool_choice"] = (
            _function(choice, "tool_choice") if isinstance(choice, dict) else choice
        )
    else:
        chat.pop("parallel_tool_calls", None)
    return {name: value for name, value in chat.items() if value is not None}


@contextmanager
def _naming(argument: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise BadInput(f"It lacks {error}.", argument=argument) from None
    except (TypeError, AttributeError):
        raise BadInput("A part of it has the wrong type.", argument=argument) from None
    except BadInput as error:
        raise BadInput(str(error), argument=argument) from None


def _messages(asked: ResponsesRequest) -> list[Json]:
    items = (
        [{"role": "user", "content": asked.input}] if isinstance(asked.input, str) else asked.input
    )
    messages: list[Json] = []
    for place, item in enumerate(items):
        with _naming(f"input[{place}]"):
            _add(item, messages)
    if not messages:
        raise BadInput("It is empty. Give a text or some messages.", argument="input")
    # Many models allow only one system message.
    leading = [asked.instructions] if asked.instructions else []
    while messages and messages[0]["role"] == "system":
        leading.append(text_of(messages.pop(0)))
    return [{"role": "system", "content": "\n\n".join(leading)}] * bool(leading) + messages


def _add(item: Json, messages: list[Json]) -> None:
    match item.get("type") or "message":
        case "message":
            if (role := item["role"]) not in ("user", "assistant", "system", "developer"):
                raise BadInput("Its role must be user, assistant, system or developer.")
            role = role.replace("developer", "system")
            messages.append({"role": role, "content": _content(item["content"])})
        case "function_call":
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": None})
            function = {"name": item["name"], "arguments": item["arguments"]}
            call = {"id": item["call_id"], "type": "function", "function": function}
            messages[-1].setdefault("tool_calls", []).append(call)
        case "function_call_output":
            content = _content(item["output"])
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": content})
        case "reasoning":
            pass  # A chat completion has no place for it.
        case "item_reference":
            raise BadInput(_STATELESS)
        case other:
            raise BadInput(f"An item of type {other!r:.80} cannot be passed on.")


def _content(content: str | list[Json]) -> str | list[Json]:
    """As one text where it can be, since some endpoints take no list."""
    if isinstance(content, str):
        return content
    parts = list(map(_part, content))
    return "\n".join(p["text"] for p in parts) if all("text" in p for p in parts) else parts


def _part(part: Json) -> Json:
    match part["type"]:
        case "input_text" | "output_text" | "refusal":
            return {"type": "text", "text": part.get("refusal") or part["text"]}
        case "input_image":
            image = {"url": part["image_url"], "detail": part.get("detail") or "auto"}
            return {"type": "image_url", "image_url": image}
        case "input_file":
            file = {"file_data": part["file_data"], "filename": part.get("filename")}
            return {"type": "file", "file": file}
    raise BadInput(f"Content of type {part['type']!r:.80} cannot be passed on.")


def _function(tool: Json, argument: str) -> Json:
    if tool.get("type") != "function":
        raise BadInput("Only function tools can be passed on.", argument=argument)
    named = ("name", "description", "parameters", "strict")
    return {"type": "function", "function": {k: tool[k] for k in named if tool.get(k) is not None}}


def _format(given: Json) -> Json | None:
    if given["type"] != "json_schema":
        return None if given["type"] == "text" else given
    return {"type": "json_schema", "json_schema": {k: v for k, v in given.items() if k != "type"}}
