"""Slack channels, through the Web API and the official SDK."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Self

from pydantic import Field

from connectors.base import Connector, Item, Page, Variable
from connectors.history import OVERLAP, Since, latest
from connectors.slack_api import SlackApi
from connectors.visit import Visit
from connectors.web import Address, Json
from extraction.documents import Entry
from extraction.files import slack
from graph.errors import NotFound

_ID = re.compile(r"[CGD][A-Z0-9]{2,}")
_WORDS = ("subtype", "text", "blocks", "attachments")


class Slack(Connector):
    """Slack channels, by name or id, with their threads, edits and deletions."""

    channels: tuple[str, ...] = Field(min_length=1)
    since: Since = None
    token_env: Variable = "ERSTWHILE_SLACK_TOKEN"
    api_url: Address = "https://slack.com/api"
    names: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return ", ".join(self.names or self.channels)

    def checked(self, visit: Visit) -> Self:
        """A channel keeps its id when it is renamed."""
        api = SlackApi(visit, self.api_url, self.token_env)
        ids = [each if _ID.fullmatch(each) else api.channel_id(each) for each in self.channels]
        found = {id_: api.channel(id_) for id_ in ids}
        names = [f"#{each['name']}" if "name" in each else id_ for id_, each in found.items()]
        return self.model_copy(update={"channels": tuple(found), "names": tuple(names)})

    def pages(self, visit: Visit) -> Iterator[Page]:
        api = SlackApi(visit, self.api_url, self.token_env)
        for id_, name in zip(self.channels, self.names or self.channels, strict=True):
            with visit.apart(name):
                yield from _Channel(visit, api, id_).pages(self)


class _Channel:
    def __init__(self, visit: Visit, api: SlackApi, id_: str) -> None:
        self._visit, self._api, self._id = visit, api, id_
        about = api.channel(id_)
        direct = about.get("is_im") or about.get("is_mpim")
        private = about.get("is_private") or about.get("is_group")
        why = "a direct conversation" if direct else "a private channel" if private else None
        closed = visit.is_personal(why, may_share=not direct)
        self._channel = slack.Channel(id_, True, slack.PRIVATE if closed else None)
        self._limited = False

    def pages(self, settings: Slack) -> Iterator[Page]:
        found = latest(self._visit, self._id, self._history(), _time, settings.since)
        if self._limited:  # older messages are hidden by the plan, and not deleted
            found.after = _time(found.records[0]) if found.records else self._visit.now
        # A reply that was also sent to the channel is taken with its thread.
        roots = [each for each in found.records if each.get("thread_ts") in (None, each["ts"])]
        yield found.page(self._id, [self._item(each) for each in roots])
        for root in roots[-3:] if self._visit.glance else roots:
            yield from self._thread(root)
        older = {each.get("thread_ts") for each in found.records} - {e["ts"] for e in roots}
        for stamp in sorted(filter(None, older)):
            if found.after and _time({"ts": stamp}) < found.after:
                yield self._replies(stamp, {})
        yield Page(self._id, cursors=found.cursor(self._id))

    def _history(self) -> Iterator[list[Json]]:
        for answer in self._api.pages("conversations.history", channel=self._id):
            self._limited |= bool(answer.get("is_limited"))
            yield answer["messages"]

    def _thread(self, root: Json) -> Iterator[Page]:
        """A root shows new and deleted replies, but no edit of one."""
        name, newest = f"{self._id}/{root['ts']}", root.get("latest_reply", root["ts"])
        state = f"{root['reply_count']} {newest}" if root.get("reply_count") else ""
        lively = self._visit.thorough or _time({"ts": newest}) > self._visit.now - OVERLAP
        if state != (self._visit.cursor(name) or "") or (state and lively):
            yield self._replies(root["ts"], {name: state})

    def _replies(self, root: str, cursors: dict[str, str]) -> Page:
        answers = self._api.pages("conversations.replies", channel=self._id, ts=root)
        try:
            replies = [each for answer in answers for each in answer["messages"]]
        except NotFound as error:
            if "thread_not_found" not in str(error):
                raise
            replies = []
        items = [self._item(each) for each in sorted(replies, key=_time) if each["ts"] != root]
        return Page(f"{self._id}/{root}", items, complete=True, cursors=cursors)

    def _item(self, message: Json) -> Item:
        revision = [message.get(name) for name in _WORDS], self._channel.closed
        read = partial(self._read, message)
        return Item(f"{self._id}/{message['ts']}", revision, read, _time(message))

    def _read(self, message: Json) -> Iterator[Entry]:
        """An edit keeps the message's time, so mending a typo says nothing anew."""
        file = self._visit.as_file(self._id)
        return slack.entries(file, self._channel, [message], self._api.user)


def _time(message: Json) -> datetime:
    return datetime.fromtimestamp(float(message["ts"]), UTC)
