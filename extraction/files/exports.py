"""Sorts the paths of a folder or an archive, and knows the products' exports among them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from posixpath import basename, dirname

from extraction.files import slack

NOTION_NAME = re.compile(r"(?P<title>.+) (?P<id>[0-9a-f]{32})(_all)?(?P<suffix>\.(md|csv|html))")
NOTION_PART = re.compile(r".*Export[\w-]+-Part-\d+\.zip")

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".heic", ".mp3", ".mp4", ".mov")
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "node_modules", "__pycache__")
_BESIDE_CHATS = "the settings and other files of an export"
_ATTACHED = "attached files"
_CLAUDE_EXTRAS = {"users.json", "projects.json", "memories.json"}


@dataclass
class Sorted:
    files: set[str]
    """Each is read by itself."""
    slack: dict[str, set[str]] = field(default_factory=dict)
    """The files of each Slack export, by its folder."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by path."""

    def inside(self, root: str) -> set[str]:
        return {path.removeprefix(root) for path in self.files if path.startswith(root)}

    def leave_out(self, root: str, names: Iterable[str], why: str) -> None:
        paths = sorted(root + name for name in names)
        self.left_out |= dict.fromkeys(paths, why)
        self.files.difference_update(paths)


def is_clutter(part: str) -> bool:
    return part.startswith((".", "~$")) or part in _CLUTTER


def sort_out(paths: Iterable[str]) -> Sorted:
    found = Sorted({path for path in paths if not path.endswith("/") and not _is_hidden(path)})
    markers = {*slack.LISTS, "org_users.json", "users.json", "chat.html"}
    roots = {f"{dirname(p)}/" if dirname(p) else "" for p in found.files if basename(p) in markers}
    for root in sorted(roots):
        _sort_export(found, root)
    _sort_notion(found)
    return found


def _sort_notion(found: Sorted) -> None:
    """A database comes whole as `_all.csv`, and once more as its present view shows it."""
    pages = {path for path in found.files if NOTION_NAME.fullmatch(basename(path))}
    views = [path for path in pages if path.removesuffix(".csv") + "_all.csv" in pages]
    found.leave_out("", views, "views of a Notion database that is also there in full")
    if pages:
        folders = tuple({dirname(path) for path in pages})
        media = [p for p in found.files if p.startswith(folders) and p.lower().endswith(_MEDIA)]
        found.leave_out("", media, "pictures and recordings")


def _is_hidden(path: str) -> bool:
    return any(is_clutter(part) for part in path.split("/") if part != ".")


def _sort_export(found: Sorted, root: str) -> None:
    inside = found.inside(root)
    logs = {name for name in inside if name.startswith("conversations") and name.endswith(".json")}
    if slack.is_export(inside):
        needed = found.slack[root] = set(filter(slack.is_needed, inside))
        found.files -= {root + name for name in needed}
        found.leave_out(root, filter(_is_slacks_own, inside - needed), _BESIDE_CHATS)
        folders = {dirname(name) for name in needed} - {""}
        # Tools that fetch a conversation's files put them in its folder, and it may be private.
        within = tuple(f"{folder}/" for folder in folders)
        found.leave_out(root, (n for n in found.inside(root) if n.startswith(within)), _ATTACHED)
    elif logs and "chat.html" in inside:
        # The rest of a ChatGPT export is the same conversations as a page, and settings.
        found.leave_out(root, inside - logs, _BESIDE_CHATS)
    elif logs and "users.json" in inside:
        extras = (n for n in inside if n in _CLAUDE_EXTRAS or n.startswith("projects/"))
        found.leave_out(root, extras, _BESIDE_CHATS)


def _is_slacks_own(name: str) -> bool:
    return name.endswith(".json") or name.startswith("__uploads/")
