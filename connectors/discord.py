"""Discord channels and threads, through a bot and the HTTP API."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from functools import partial
from typing import Annotated, Self

from pydantic import Field

from connectors.base import Connector, Item, Page, Variable
from connectors.history import OVERLAP, Since, latest
from connectors.visit import Visit
from connectors.web import Address, Api, Json
from extraction.documents import Entry
from extraction.files import discord
from graph.errors import BadInput, Forbidden, NotFound

PAGE = 100
_VIEW_CHANNEL = 1 << 10
_MESSAGE_CONTENT = 1 << 18 | 1 << 19
_TEXT, _CATEGORY, _ANNOUNCEMENTS, _PRIVATE_THREAD = 0, 4, 5, 12
_PUBLIC_THREADS, _FORUMS = (10, 11), (15, 16)
_EPOCH = 1_420_070_400


class Discord(Connector):
    """Discord channels and threads, by id. A channel brings its public threads."""

    channels: tuple[Annotated[str, Field(pattern=r"^\d{1,20}$")], ...] = Field(min_length=1)
    since: Since = None
    token_env: Variable = "ERSTWHILE_DISCORD_TOKEN"
    api_url: Address = "https://discord.com/api/v10"
    names: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return ", ".join(self.names or self.channels)

    def checked(self, visit: Visit) -> Self:
        with closing(self._api(visit)) as api:
            found = {id_: api.json(f"channels/{id_}") for id_ in self.channels}
        if any(each["type"] == _CATEGORY for each in found.values()):
            raise BadInput("One of them is a category. Give the ids of its channels.")
        names = [f"#{each['name']}" if each.get("name") else id_ for id_, each in found.items()]
        return self.model_copy(update={"channels": tuple(found), "names": tuple(names)})

    def pages(self, visit: Visit) -> Iterator[Page]:
        with closing(self._api(visit)) as api:
            # Without it every message comes empty, and would be taken for emptied.
            if not api.json("applications/@me").get("flags", 0) & _MESSAGE_CONTENT:
                raise Forbidden("Turn on the bot's Message Content intent, in Discord's portal.")
            for id_, name in zip(self.channels, self.names or self.channels, strict=True):
                with visit.apart(name):
                    yield from _Channel(visit, api, id_, self.since).pages()

    def _api(self, visit: Visit) -> Api:
        headers = {
            "Authorization": f"Bot {visit.secret(self.token_env)}",
            "User-Agent": "DiscordBot (erstwhile, 1)",
        }
        return Api(visit, "Discord", self.api_url, self.token_env, headers)


class _Channel:
    def __init__(self, visit: Visit, api: Api, id_: str, since: date | None) -> None:
        self._visit, self._api, self._since = visit, api, since
        self._about: Json = api.json(f"channels/{id_}")
        self._server: str | None = self._about.get("guild_id")
        self._closed = visit.is_personal(self._why_closed(), may_share=bool(self._server))

    def _why_closed(self) -> str | None:
        about = self._about
        if not self._server:
            return "a direct conversation"
        if about["type"] == _PRIVATE_THREAD:
            return "a private thread"
        if about["type"] in _PUBLIC_THREADS:
            about = self._api.json(f"channels/{about['parent_id']}")
        # The role @everyone has the server's id.
        roles = self._api.json(f"guilds/{self._server}/roles")
        rights = next(int(role["permissions"]) for role in roles if role["id"] == self._server)
        overwrites = about.get("permission_overwrites", ())
        for own in (each for each in overwrites if each["id"] == self._server):
            rights = rights & ~int(own["deny"]) | int(own["allow"])
        barred = any(int(e["deny"]) & _VIEW_CHANNEL for e in overwrites if e["id"] != self._server)
        return None if rights & _VIEW_CHANNEL and not barred else "closed to some of the server"

    def pages(self) -> Iterator[Page]:
        about = self._about
        if about["type"] not in _FORUMS:
            yield from self._messages(about, {})
        if about["type"] not in (_TEXT, _ANNOUNCEMENTS, *_FORUMS):
            return
        threads = sorted(self._threads().values(), key=lambda thread: int(thread["id"]))
        # A thread is an item with no words, so that its messages go when it does.
        yield Page(
            f"{about['id']}/threads",
            [Item(thread["id"], "") for thread in threads],
            complete=self._visit.thorough,
            again=self._threads,
        )
        for thread in threads[-3:] if self._visit.glance else threads:
            name, last = f"{thread['id']}/state", thread.get("last_message_id") or thread["id"]
            state = f"{thread.get('message_count')} {last}"
            lively = self._visit.thorough or _time({"id": last}) > self._visit.now - OVERLAP
            if lively or state != self._visit.cursor(name):
                with suppress(NotFound):  # deleted this minute
                    yield from self._messages(thread, {name: state})

    def _threads(self) -> dict[str, Json]:
        active = self._api.json(f"guilds/{self._server}/threads/active")["threads"]
        return {
            thread["id"]: thread
            for thread in (*self._archived(), *active)
            if thread["parent_id"] == self._about["id"] and thread["type"] in _PUBLIC_THREADS
        }

    def _archived(self) -> Iterator[Json]:
        """The last archived first, back to before the newest that is known."""
        path, before = f"channels/{self._about['id']}/threads/archived/public", None
        while threads := (answer := self._api.json(path, limit=PAGE, before=before))["threads"]:
            yield from threads
            known = not self._visit.thorough and self._visit.cursor(f"{threads[-1]['id']}/state")
            if known or self._visit.glance or not answer["has_more"]:
                return
            before = threads[-1]["thread_metadata"]["archive_timestamp"]

    def _messages(self, channel: Json, cursors: dict[str, str]) -> Iterator[Page]:
        id_ = channel["id"]
        found = latest(self._visit, id_, self._history(channel), _time, self._since)
        items = [
            Item(
                f"{id_}/{each['id']}",
                (each["content"], each.get("embeds"), self._closed),
                partial(self._read, id_, each),
                _time(each),
            )
            for each in found.records
        ]
        yield found.page(id_, items)
        yield Page(id_, cursors=found.cursor(id_) | cursors)

    def _history(self, channel: Json) -> Iterator[list[Json]]:
        path, before = f"channels/{channel['id']}/messages", None
        while messages := self._api.json(path, limit=PAGE, before=before):
            yield messages
            before = min((each["id"] for each in messages), key=int)
        if before is None and (last := channel.get("last_message_id")):
            # A bot that may not read the history is given an empty list. This call is refused.
            with suppress(NotFound):
                self._api.get(f"{path}/{last}")

    def _read(self, channel: str, message: Json) -> Iterator[Entry]:
        exported = message | {
            "author": _user(message["author"]),
            "mentions": [_user(each) for each in message.get("mentions", ())],
        }
        closed = "private channels, private threads and direct messages" if self._closed else None
        file = self._visit.as_file(channel)
        return discord.entries(file, self._server or "0", channel, [exported], closed)


def _user(user: Json) -> Json:
    """As an export has it."""
    names = {"name": user["username"], "nickname": user.get("global_name")}
    return {"id": user["id"], "isBot": user.get("bot", False), **names}


def _time(message: Json) -> datetime:
    """An id holds the time of its making."""
    return datetime.fromtimestamp(_EPOCH + (int(message["id"]) >> 22) / 1000, UTC)
