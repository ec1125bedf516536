"""Slack, Discord and GitHub as their documentation describes them, with pages of two."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "a-secret-token"
PAGE = 2


def ago(days):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(days=days)


class StandIn:
    def __init__(self):
        self.calls, self.token, self.url = [], TOKEN, None
        self.mishaps = []
        """Answers that come first, each as a part of a path, a status, a body and headers."""

    def respond(self, path, query, headers):
        self.calls.append(path)
        if self.mishaps and self.mishaps[0][0] in path:
            return self.mishaps.pop(0)[1:]
        if headers["Authorization"] != f"{self.scheme} {self.token}":
            return self.refusal
        return self.answer(path, query, headers)


@contextmanager
def served(service):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            query = dict(parse_qsl(address.query) + parse_qsl(form))
            status, body, headers = service.respond(address.path[5:], query, self.headers)
            self.send_response(status)
            kind = "text/html" if isinstance(body, str) else "application/json"
            for name, value in ({"Content-Type": kind} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}/api"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield service
        server.shutdown()


class Slack(StandIn):
    scheme, refusal = "Bearer", (200, {"ok": False, "error": "token_expired"}, {})

    def __init__(self):
        super().__init__()
        self.channels = {
            "C01": {"id": "C01", "name": "general", "is_private": False},
            "C02": {"id": "C02", "name": "board", "is_private": True},
            "D01": {"id": "D01", "is_im": True},
        }
        self.messages = {id_: [] for id_ in self.channels}
        self.hidden_before = ""

    def post(self, text, days, channel="C01", under=None, **more):
        stamp = f"{ago(days).timestamp():.0f}.{len(self.messages[channel]):06}"
        message = {"type": "message", "user": "U01", "text": text, "ts": stamp, **more}
        self.messages[channel].append(message | ({"thread_ts": under["ts"]} if under else {}))
        return self.messages[channel][-1]

    def answer(self, path, query, _):
        if path == "users.info":
            known = query["user"] == "U01"
            user = {"id": "U01", "is_bot": False, "profile": {"real_name": "Dana Holt"}}
            return self._ok(user=user) if known else self._error("user_not_found")
        if path == "conversations.list":
            if "private" in query["types"]:
                return self._error("missing_scope", needed="groups:read")
            return self._page("channels", [self.channels["C01"]], query)
        if query["channel"] not in self.channels:
            return self._error("channel_not_found")
        if path == "conversations.info":
            return self._ok(channel=self.channels[query["channel"]])
        every = sorted(self.messages[query["channel"]], key=lambda each: each["ts"])
        if path == "conversations.replies":
            thread = [m for m in every if query["ts"] in (m["ts"], m.get("thread_ts"))]
            return (
                self._page("messages", thread, query) if thread else self._error("thread_not_found")
            )
        assert path == "conversations.history"
        own = [m for m in every if "thread_ts" not in m or m.get("subtype") == "thread_broadcast"]
        shown = [self._as_root(m, every) for m in reversed(own) if m["ts"] >= self.hidden_before]
        return self._page("messages", shown, query, is_limited=len(shown) < len(own))

    def _as_root(self, message, every):
        if replies := [each["ts"] for each in every if each.get("thread_ts") == message["ts"]]:
            thread = {"reply_count": len(replies), "latest_reply": replies[-1]}
            return message | thread | {"thread_ts": message["ts"]}
        return message

    def _page(self, name, found, query, **more):
        """The first is empty, as any but the last may be."""
        pages = [[], *(found[start : start + PAGE] for start in range(0, len(found), PAGE))]
        number = int(query.get("cursor", 0))
        following = {"next_cursor": str(number + 1) if pages[number + 1 :] else ""}
        return self._ok(**{name: pages[number]}, response_metadata=following, **more)

    def _ok(self, **body):
        return 200, {"ok": True, **body}, {}

    def _error(self, code, **more):
        return 200, {"ok": False, "error": code, **more}, {}


class Discord(StandIn):
    scheme, refusal = "Bot", (401, {"message": "401: Unauthorized", "code": 0}, {})
    VIEW = "1024"

    def __init__(self):
        super().__init__()
        self.flags, self.may_read_history = 1 << 19, True
        hidden = [{"id": "1", "type": 0, "allow": "0", "deny": self.VIEW}]
        self.channels = {
            "10": {"id": "10", "guild_id": "1", "type": 0, "name": "general"},
            "11": {"id": "11", "guild_id": "1", "type": 0, "permission_overwrites": hidden},
        }
        self.messages = {"10": [], "11": []}

    def _id(self, days):
        made = sum(map(len, self.messages.values())) + len(self.channels)
        return str((int(ago(days).timestamp()) - 1_420_070_400) * 1000 << 22 | made)

    def post(self, text, days, channel="10", **author):
        who = {"id": "5", "username": "dana", "global_name": "Dana Holt"} | author
        said = {"type": 0, "content": text, "timestamp": ago(days).isoformat(), "author": who}
        self.messages[channel].append(message := {"id": self._id(days), **said})
        self.channels[channel]["last_message_id"] = message["id"]
        return message

    def thread(self, days, *, archived=False, type_=11, parent="10"):
        state = {"archived": archived, "archive_timestamp": ago(days).isoformat()}
        id_, own = self._id(days), {"type": type_, "parent_id": parent, "thread_metadata": state}
        self.channels[id_], self.messages[id_] = {"id": id_, "guild_id": "1", **own}, []
        return id_

    def answer(self, path, query, headers):
        assert headers["User-Agent"].startswith("DiscordBot (")
        threads = [each for each in self.channels.values() if "thread_metadata" in each]
        archived = {each["id"]: each for each in threads if each["thread_metadata"]["archived"]}
        match path.split("/"):
            case ["applications", "@me"]:
                return 200, {"flags": self.flags}, {}
            case ["guilds", "1", "roles"]:
                return 200, [{"id": "1", "permissions": self.VIEW}], {}
            case ["guilds", "1", "threads", "active"]:
                return 200, {"threads": [t for t in threads if t["id"] not in archived]}, {}
            case ["channels", id_, *_] if id_ not in self.channels:
                return 404, {"message": "Unknown Channel", "code": 10003}, {}
            case ["channels", id_]:
                return 200, self.channels[id_], {}
            case ["channels", id_, "threads", "archived", "public"]:
                own = [t for t in archived.values() if (t["parent_id"], t["type"]) == (id_, 11)]
                times = {t["thread_metadata"]["archive_timestamp"]: t for t in own}
                found = [times[at] for at in sorted(times)[::-1] if at < query.get("before", "9")]
                return 200, {"threads": found[:PAGE], "has_more": len(found) > PAGE}, {}
            case ["channels", id_, "messages"]:
                assert 1 <= int(query["limit"]) <= 100
                every = sorted(self.messages[id_], key=lambda each: -int(each["id"]))
                found = [m for m in every if int(m["id"]) < int(query.get("before", 2**64))]
                return 200, found[:PAGE] if self.may_read_history else [], {}
            case ["channels", _, "messages", _] if not self.may_read_history:
                return 403, {"message": "Missing Access", "code": 50001}, {}
        return 404, {"message": "Unknown Message", "code": 10008}, {}


class GitHub(StandIn):
    scheme, refusal = "Bearer", (401, {"message": "Bad credentials"}, {})

    def __init__(self):
        super().__init__()
        self.about = {"id": 7, "full_name": "team/depot", "private": False}
        self.lists = {"issues": [], "issues/comments": [], "pulls/comments": []}
        self.before_page = lambda path, number: None

    def add(self, path, body, days, **more):
        own, at = self.lists.setdefault(path, []), f"{ago(days):%Y-%m-%dT%H:%M:%SZ}"
        number = max((each["id"] for each in own), default=0) + 1
        record = {"id": number, "body": body, "created_at": at, "updated_at": at}
        record |= {"user": {"login": "dana", "type": "User"}, "author_association": "MEMBER"}
        record["html_url"] = f"https://github.example/{path}/{number}"
        if path == "issues":
            record |= {"number": number, "title": f"Task {number}", "state": "open"}
        elif path.endswith("reviews"):
            record |= {"submitted_at": at, "state": "APPROVED"}
        else:
            link = "issue_url" if path.startswith("issues") else "pull_request_url"
            record[link] = f"{self.url}/repos/team/depot/issues/1"
        own.append(record | more)
        return own[-1]

    def edit(self, record, **fields):
        record.update(fields, updated_at=f"{ago(0):%Y-%m-%dT%H:%M:%SZ}")

    def answer(self, path, query, headers):
        assert headers["X-GitHub-Api-Version"] and headers["User-Agent"]
        if path == "repos/team/old-name":
            return 301, {"message": "Moved Permanently"}, {"Location": "/api/repos/team/depot"}
        if not path.startswith("repos/team/depot"):
            return 404, {"message": "Not Found"}, {}
        if not (name := path.removeprefix("repos/team/depot").lstrip("/")):
            return 200, self.about, {}
        self.before_page(name, number := int(query.get("page", 1)))
        found = self.lists.get(name, [])
        if name == "issues" and query.get("state") != "all":
            found = [each for each in found if each["state"] == "open"]
        if query.get("sort") == "updated":
            backwards = query["direction"] == "desc"
            found = sorted(found, key=lambda each: each["updated_at"], reverse=backwards)
        following = f'<{self.url}/{path}?{urlencode(query | {"page": number + 1})}>; rel="next"'
        links = {"Link": following} if found[number * PAGE :] else {}
        return 200, found[(number - 1) * PAGE : number * PAGE], links
