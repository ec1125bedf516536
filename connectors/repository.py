"""The `git` program, asked about one repository. A remote one is first fetched into a copy."""

import base64
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from connectors.visit import Visit
from extraction.files.file import check_size, decode, person
from graph.errors import BadInput, ErstwhileError, NotFound, Unauthenticated, Unavailable
from graph.network import stays_here

Tree = dict[str, str]
"""Each file's blob, by its path."""

LONGEST_CALL = 1800
# Not links, which may point anywhere, and not submodules.
_FILES = ("100644", "100755")
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_SETTINGS = {
    "protocol.ext.allow": "never",
    "log.showSignature": "false",
    "log.follow": "false",
    "gc.autoDetach": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
}
_REFUSED = re.compile(r"Authentication failed|could not read Username|Permission denied|: 40[13]")


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    at: datetime
    changes: Tree = field(default_factory=dict)
    """A file that is gone has an empty blob."""


def is_remote(where: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+]*://|[\w.-]+@[\w.-]+:", where))


class Repository:
    def __init__(self, visit: Visit, where: str, token: str | None) -> None:
        self._visit, self._where, self._remote = visit, where, is_remote(where)
        self._folder = visit.folder if self._remote else Path(where)
        settings = dict(_SETTINGS)
        if token:
            login = visit.hide(base64.b64encode(f"x-access-token:{token}".encode()).decode())
            settings[f"http.{where}.extraHeader"] = f"Authorization: Basic {login}"
            settings["http.followRedirects"] = "false"
        self._environment = _environment(settings, direct=stays_here(where))
        if self._remote:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._git("init", "--quiet", "--bare")
        elif not self._folder.is_dir():
            raise NotFound(f"There is no repository {where}. Nothing was withdrawn.")

    def check_is_top(self) -> None:
        if inside := self._text("rev-parse", "--show-prefix"):
            raise BadInput(f"Name the repository's top folder, and add --include '{inside}'.")

    def default_branch(self) -> str:
        listed = self._text("ls-remote", "--symref", "--", self._where, "HEAD")
        if not (found := re.match(r"ref: refs/heads/(\S+)", listed)):
            raise NotFound("The repository has no default branch with a commit. Give --branch.")
        return found[1]

    def tip(self, branch: str) -> str:
        if self._remote:
            for stale in self._folder.glob("refs/heads/*.lock"):  # of a fetch that was killed
                stale.unlink()
            wanted, branch = f"+refs/heads/{branch}:refs/heads/copy", "refs/heads/copy"
            self._git("fetch", "--quiet", "--no-tags", "--", self._where, wanted)
        try:
            return self._text("rev-parse", "--verify", "--end-of-options", f"{branch}^{{commit}}")
        except Unavailable as error:
            if "single revision" not in str(error):
                raise
            raise NotFound(f"There is no branch {branch!r:.80}. Nothing was withdrawn.") from None

    def mainline(self, tip: str) -> list[str]:
        return self._text("rev-list", "--first-parent", tip, "--").split()

    def tree(self, commit: str) -> Tree:
        listed = self._git("ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")
        rows = (os.fsdecode(line).split("\t", 1) for line in filter(None, listed))
        return {path: about.split()[2] for about, path in rows if about.startswith(_FILES)}

    def commits(self, after: str, tip: str) -> Iterator[Commit]:
        """Those that the branch has pointed at, oldest first. A merge brings all its changes."""
        span = f"{after}..{tip}" if after else tip
        how = ("--first-parent", "-m", "--reverse", "--root", "--raw", "--no-renames", "-z")
        log = self._git("log", *how, "--no-abbrev", "--format=%H %at %ct", span, "--")
        fields, commit = map(os.fsdecode, log.split(b"\0")), None
        for words in filter(None, (each.split() for each in fields)):
            if commit and words[0].startswith(":"):
                commit.changes[next(fields)] = words[3] if words[1] in _FILES else ""
                continue
            if commit:
                yield commit
            commit = Commit(words[0], _earliest(words[1:]))
        if commit:
            yield commit

    def last_change(self, commit: str, path: str) -> tuple[str, datetime]:
        form = "--format=%aN%n%aE%n%at %ct"
        told = decode(self._git("log", "-1", form, commit, "--", f":(top,literal){path}"))
        name, address, times = told.split("\n")[:3]
        return person(name, address) or "unknown", _earliest(times.split())

    def blob(self, id_: str, path: str) -> bytes:
        check_size(path, int(self._git("cat-file", "-s", id_)))
        return self._git("cat-file", "blob", id_)

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self._git(*arguments)).strip()

    def _git(self, *arguments: str) -> bytes:
        self._visit.wait()
        try:
            done = subprocess.run(
                ["git", "-C", self._folder, *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=LONGEST_CALL,
                start_new_session=True,  # so that SSH finds no terminal to ask at
            )
        except FileNotFoundError:
            raise Unavailable("The program git is not installed, or not on the path.") from None
        except subprocess.TimeoutExpired:
            raise Unavailable(f"git {arguments[0]} did not end in half an hour.") from None
        if done.returncode:
            raise _failure(" ".join(decode(done.stderr).split())[:500])
        return done.stdout


def _failure(said: str) -> ErstwhileError:
    if _REFUSED.search(said):
        return Unauthenticated(f"Git was refused, so check its token or key: {said}")
    return Unavailable(f"Git failed: {said}")


def _environment(settings: dict[str, str], *, direct: bool) -> dict[str, str]:
    """Settings go here, since any user of the machine can read a command's arguments."""
    found = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY}
    first = int(found.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings.items(), first):
        found |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    found |= {"GIT_CONFIG_COUNT": str(first + len(settings)), "GIT_TERMINAL_PROMPT": "0"}
    return found | {"LC_ALL": "C"} | ({"no_proxy": "*", "NO_PROXY": "*"} if direct else {})


def _earliest(seconds: list[str]) -> datetime:
    """Of the author's time and the committer's: nothing is written after it is committed."""
    return datetime.fromtimestamp(min(map(int, seconds), default=0), UTC)
