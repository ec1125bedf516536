"""Sends one message, signed as Standard Webhooks specifies."""

import base64
import hmac
import html
import json
import time

import httpx

from graph.errors import Unavailable
from graph.network import client_for
from memory.alerts.destinations import Destination, Format
from memory.alerts.messages import Message, moment

TIMEOUT_SECONDS = 15


class Undelivered(Unavailable):
    """It never repeats the address or the answer's body. Anyone in the workspace may read it."""

    retry_after = 0


def send(destination: Destination, message: Message) -> None:
    body = _slack(message) if destination.format == Format.SLACK else _standard(message)
    content = json.dumps(body).encode()
    headers = {"Content-Type": "application/json", **_signed(destination, message.id, content)}
    try:
        with (
            client_for(destination.url, timeout=TIMEOUT_SECONDS) as http,
            # As a stream, so that its body is never read.
            http.stream("POST", destination.url, content=content, headers=headers) as response,
        ):
            if not response.is_success:
                raise _refusal(response)
    except httpx.TimeoutException:
        raise Undelivered(f"The receiver was silent for {TIMEOUT_SECONDS:g} s.") from None
    except httpx.HTTPError as error:
        raise Undelivered(f"The receiver did not answer ({type(error).__name__}).") from None


def _refusal(response: httpx.Response) -> Undelivered:
    moved = " A redirect is not followed." if response.is_redirect else ""
    error = Undelivered(f"The receiver answered with status {response.status_code}.{moved}")
    wait = response.headers.get("retry-after", "")
    error.retry_after = int(wait) if wait.isdecimal() and len(wait) < 10 else 0
    return error


def _signed(destination: Destination, id_: str, content: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    signed = f"{id_}.{now}.".encode() + content
    digests = (hmac.digest(secret, signed, "sha256") for secret in destination.secrets)
    signature = " ".join(f"v1,{base64.b64encode(digest).decode()}" for digest in digests)
    headers = {"webhook-id": id_, "webhook-timestamp": now}
    return headers | ({"webhook-signature": signature} if signature else {})


def _standard(message: Message) -> dict[str, object]:
    data = {"workspace": message.workspace, "summary": message.headline, **message.data}
    return {"type": message.type, "timestamp": moment(message.at), "data": data}


def _slack(message: Message) -> dict[str, object]:
    """Escaped, with markup off, so that a source's words cannot ping a channel or hide a link."""
    lines = [f"[{message.workspace}] {message.headline}", *(f"• {line}" for line in message.lines)]
    text = "\n".join(html.escape(" ".join(line.split()), quote=False) for line in lines)
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
