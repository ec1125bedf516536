"""Slack's SDK with our waits and errors. Its own retries sleep, and could not be stopped."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from http.client import HTTPException
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from connectors.visit import Visit
from connectors.web import ATTEMPTS, TIMEOUT, Json, refused, seconds_in
from graph.errors import BadInput, ErstwhileError, Forbidden, NotFound, Unavailable
from graph.network import stays_here

PAGE = 200
_BAD_TOKEN = ("invalid_auth", "not_authed", "token_expired", "token_revoked", "account_inactive")
_PASSING = (
    "ratelimited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
)


class SlackApi:
    def __init__(self, visit: Visit, url: str, variable: str) -> None:
        try:
            from slack_sdk import WebClient
        except ImportError:
            raise Unavailable(
                "Slack needs its SDK. In a clone: uv tool install '.[slack]'."
            ) from None
        self._visit, self._variable = visit, variable
        self._client = WebClient(visit.secret(variable), url, TIMEOUT, retry_handlers=[])
        self._users: dict[str, Json] = {}
        if stays_here(url):
            self._client.proxy, parts = None, urlsplit(url)
            # The SDK calls through urllib, which has no other way past a proxy.
            if parts.scheme in getproxies() and not proxy_bypass(parts.netloc):
                raise BadInput(f"The token would go to a proxy. Add {parts.hostname} to NO_PROXY.")

    def channel(self, id_: str) -> Json:
        found: Json = self.call("conversations.info", channel=id_)["channel"]
        return found

    def channel_id(self, name: str) -> str:
        if not (found := self._ids.get(name.removeprefix("#"))):
            raise NotFound(
                f"Slack shows the app no channel {name!r:.80}. Invite it, or give the id."
            )
        return found

    @cached_property
    def _ids(self) -> dict[str, str]:
        def listed(types: str) -> dict[str, str]:
            answers = self.pages("conversations.list", types=types)
            return {each["name"]: each["id"] for page in answers for each in page["channels"]}

        with suppress(Forbidden):  # private channels take a scope that the app may not have
            return listed("public_channel,private_channel")
        return listed("public_channel")

    def user(self, id_: str) -> Json:
        if id_ and id_ not in self._users:
            self._users[id_] = {}
            with suppress(NotFound):  # someone of another organisation
                self._users[id_] = self.call("users.info", user=id_)["user"]
        return self._users.get(id_, {})

    def pages(self, method: str, **arguments: str) -> Iterator[Json]:
        """A page may be short or empty, and only the cursor tells the last."""
        cursor: dict[str, str] = {}
        while True:
            yield (answer := self.call(method, limit=str(PAGE), **arguments, **cursor))
            if not (following := (answer.get("response_metadata") or {}).get("next_cursor")):
                return
            cursor = {"cursor": following}

    def call(self, method: str, **arguments: str) -> Json:
        from slack_sdk.errors import SlackApiError

        pause = 0.0
        for attempt in range(ATTEMPTS):
            self._visit.wait(pause)
            try:
                return dict(self._client.api_call(method, params=arguments).data)  # type: ignore[arg-type]
            except SlackApiError as error:
                response = error.response
                cause, status = str(response.get("error")), response.status_code
                if cause not in _PASSING and status != 429 and status < 500:
                    raise self._refusal(cause, response.get("needed")) from None
                headers = {name.lower(): value for name, value in response.headers.items()}
                asked = seconds_in(headers.get("retry-after"))
                pause, cause = 2**attempt if asked is None else asked, f"HTTP {status}"
            except (OSError, HTTPException) as error:
                pause, cause = 2**attempt, type(error).__name__
        raise Unavailable(f"Slack does not answer as it should ({cause}).")

    def _refusal(self, code: str, needed: str | None) -> ErstwhileError:
        if code in _BAD_TOKEN:
            return refused("Slack", self._variable)
        if code == "missing_scope":
            return Forbidden(f"The Slack app lacks the scope {needed}.")
        if code in ("not_in_channel", "access_denied", "no_permission"):
            return Forbidden(f"Slack does not let the app read it ({code}). Invite the app there.")
        if code.endswith(("_not_found", "_not_visible")):
            return NotFound(f"Slack does not have it, or hides it from the app ({code}).")
        return Unavailable(f"Slack refused a request ({self._visit.without_secrets(code):.80}).")
