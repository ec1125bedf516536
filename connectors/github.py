"""A GitHub repository's issues and pull requests, through the REST API."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial

from pydantic import Field

from connectors.base import Connector, Item, Page, Variable
from connectors.history import Since, latest
from connectors.visit import Visit
from connectors.web import Address, Api, Json
from extraction.documents import Entry, StatedClaim
from extraction.files.file import tidy, trim
from graph.claims import SourceKind

PAGE = 100
_TEAM = ("OWNER", "MEMBER", "COLLABORATOR")
_HIDDEN = re.compile(r"<!--.*?-->|~~.+?~~ ?", re.DOTALL)


class GitHub(Connector):
    """Issues, pull requests and their comments. REPOSITORY is OWNER/NAME."""

    repository: str = Field(pattern=r"^\w[\w-]*/[\w.-]*\w[\w.-]*$")
    since: Since = None
    token_env: Variable = "ERSTWHILE_GITHUB_TOKEN"
    api_url: Address = "https://api.github.com"

    @property
    def place(self) -> str:
        return self.repository

    def pages(self, visit: Visit) -> Iterator[Page]:
        headers = {
            "Authorization": f"Bearer {visit.secret(self.token_env)}",
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": "2022-11-28",
            "User-Agent": "erstwhile",
        }
        with closing(Api(visit, "GitHub", self.api_url, self.token_env, headers)) as api:
            reading = _Repository(visit, api, self)
            yield from reading.listed("issues", reading.issue, state="all")
            yield from reading.listed("issues/comments", reading.comment)
            yield from reading.listed("pulls/comments", reading.comment)


class _Repository:
    def __init__(self, visit: Visit, api: Api, settings: GitHub) -> None:
        self._visit, self._api, self._settings = visit, api, settings
        about = api.json(f"repos/{settings.repository}")
        # The id outlasts a renaming.
        self._id, self._path, self._private = about["id"], about["full_name"], about["private"]
        self._closed = visit.is_personal("a private repository" if self._private else None)

    def listed(
        self, path: str, items_of: Callable[[str, Json], list[Item]], **query: str
    ) -> Iterator[Page]:
        """The last updated first: what changes meanwhile moves to the front, and hides nothing."""
        name, since = f"{self._id}/{path}", self._settings.since
        pages = partial(self._pages, path, sort="updated", direction="desc", **query)
        found = latest(self._visit, name, pages(), partial(_time, "updated_at"), since, PAGE)
        yield Page(
            name,
            [item for each in found.records for item in items_of(name, each)],
            complete=True,
            after=found.after,
            # A deletion during the listing does move one past us.
            again=lambda: (
                i.key for page in pages() for each in page for i in items_of(name, each)
            ),
            cursors=found.cursor(name),
        )

    def _pages(self, path: str, **query: str) -> Iterator[list[Json]]:
        response = self._api.get(f"repos/{self._path}/{path}", per_page=PAGE, **query)
        yield response.json()
        while following := response.links.get("next"):
            yield (response := self._api.get(following["url"])).json()

    def issue(self, _: str, issue: Json) -> list[Item]:
        key, updated = f"{self._id}#{issue['number']}", _time("updated_at", issue)
        said = (issue["title"], issue.get("body"), _state(issue), self._closed)
        items = [Item(key, said, partial(self._read_issue, key, issue), updated)]
        if "pull_request" in issue:
            read = partial(self._read_reviews, key, issue["number"])
            items.append(Item(f"{key}/reviews", (issue["updated_at"], self._closed), read, updated))
        return items

    def comment(self, collection: str, comment: Json) -> list[Item]:
        number = (comment.get("issue_url") or comment["pull_request_url"]).rpartition("/")[2]
        key, thread = f"{collection}/{comment['id']}", f"{self._id}#{number}"
        read = partial(self._said, key, thread, comment, comment["body"], "created_at")
        return [Item(key, (comment["body"], self._closed), read, _time("updated_at", comment))]

    def _read_issue(self, key: str, issue: Json) -> Iterator[Entry]:
        text = f"# {issue['title']}\n\n{issue.get('body') or ''}"
        for entry in self._said(key, key, issue, text, "created_at"):
            yield entry
            subject = f"{self._settings.repository}#{issue['number']}"
            yield replace(
                entry,
                text="",
                claim=StatedClaim(subject=subject, predicate="status", value=_state(issue)),
                kind=SourceKind.SYNC,
                author="GitHub",
                stated_at=_time("closed_at" if issue.get("closed_at") else "updated_at", issue),
                external_id=f"{key}/status",
            )

    def _read_reviews(self, thread: str, number: int) -> Iterator[Entry]:
        for review in (each for page in self._pages(f"pulls/{number}/reviews") for each in page):
            if review["state"] not in ("PENDING", "DISMISSED"):
                key = f"{thread}/reviews/{review['id']}"
                yield from self._said(key, thread, review, review["body"], "submitted_at")

    def _said(self, key: str, thread: str, said: Json, text: str, time: str) -> Iterator[Entry]:
        """An edit keeps the first time, so mending a typo says nothing anew."""
        if not (text := trim(tidy(_HIDDEN.sub("", text or "")))):
            return
        if self._closed:
            self._visit.notices.personal("what is said in a private repository")
        yield Entry(
            text=text,
            kind=self._kind(said),
            author=(said.get("user") or {}).get("login", "ghost"),
            system="github",
            stated_at=_time(time, said),
            external_id=key,
            url=said["html_url"],
            thread=thread,
            personal=self._closed,
        )

    def _kind(self, said: Json) -> SourceKind:
        if (said.get("user") or {}).get("type") == "Bot":
            return SourceKind.AGENT
        if not self._private and said.get("author_association") not in _TEAM:
            self._visit.notices.guessed("outsiders, who may be anyone, speak as agents")
            return SourceKind.AGENT
        return self._visit.options.kind or SourceKind.PERSON


def _state(issue: Json) -> str:
    return "merged" if issue.get("pull_request", {}).get("merged_at") else str(issue["state"])


def _time(name: str, record: Json) -> datetime:
    return datetime.fromisoformat(record[name])
