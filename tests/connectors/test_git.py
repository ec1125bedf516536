import os
import subprocess

import pytest

from connectors.git import Git
from graph.errors import BadInput, Conflict
from memory.syncing import steps
from memory.syncing.entries import folder_of
from tests.connectors.linking import NOTHING
from tests.connectors.test_folder import FEE, NEW_FEE, fee, save
from tests.connectors.test_syncing import Killed
from tests.harness import assert_clean

ANN, BO = "Ann Ode <ann@a.example>", "Bo Li <bo@a.example>"
ATLAS = "Oak uses Atlas."


class Handbook:
    def __init__(self, path):
        self.path = path
        self.git("init", "-b", "trunk")

    def git(self, *arguments, day="2026-06-01", by=ANN):
        name, address = by.removesuffix(">").split(" <")
        who = {"NAME": name, "EMAIL": address, "DATE": f"{day}T09:00:00Z"}
        own = {f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in who.items()}
        own |= {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
        subprocess.run(["git", *arguments], cwd=self.path, env=own, check=True, capture_output=True)

    def commit(self, day, files, by=ANN):
        for name, text in files.items():
            (self.path / name).unlink() if text is None else save(self.path / name, text)
        self.git("add", "--all")
        self.git("commit", "-m", "Change", day=day, by=by)


@pytest.fixture
def handbook(tmp_path):
    """The fee changes on a branch in February, is merged in March, and moves in April."""
    book = Handbook(tmp_path)
    book.commit("2026-01-05", {"fée: a*.md": FEE, "tools.md": ATLAS, "requirements.txt": "numpy"})
    book.git("checkout", "-b", "rise")
    book.commit("2026-02-05", {"fée: a*.md": NEW_FEE}, BO)
    book.git("checkout", "trunk")
    book.commit("2026-02-10", {"build.py": "pass"})
    book.git("merge", "--no-ff", "rise", day="2026-03-05")
    book.commit("2026-04-05", {"tools.md": None})
    return book


def test_a_replay_reads_as_of_any_day_even_if_it_is_killed(link, space, handbook, monkeypatch):
    git, commit = link(Git(repository=str(handbook.path)), replay=True), steps.commit

    def dying(*given):
        commit(*given)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(steps, "commit", dying)
        git.sync()
    assert git.sync() == (0, 1, 1)
    days = ("2026-01-04", "2026-02-20", "2026-03-06")
    assert [space.verdict(fee("$5,000"), day) for day in days] == [
        "UNSUPPORTED",
        "CURRENT",
        "STALE",
    ]
    assert [space.verdict(ATLAS, day) for day in ("2026-04-04", "2026-04-06")] == [
        "CURRENT",
        "STALE",
    ]
    assert git.sources("text", "author") == [(NEW_FEE, BO)]
    git.assert_idle()
    assert_clean(space)


def test_it_starts_at_the_tip_and_then_takes_each_commit(link, space, handbook):
    handbook.commit("2026-04-06", {"guide.rst": ATLAS})
    git = link(Git(repository=str(handbook.path)))
    assert git.sync() == (1, 0, 0)
    assert git.report.notices == {"Left out: files of other formats.": 1}
    assert str(git.sources("stated_at")[0]).startswith("2026-02-05")
    handbook.commit("2026-05-01", {"tools.md": ATLAS})
    handbook.commit("2026-04-20", {"tools.md": "Oak uses Nova."}, BO)  # as after a rebase
    save(handbook.path / "tools.md", "Not committed.")
    assert git.sync() == (1, 1, 0)
    assert git.sources("text", "author") == [("Oak uses Nova.", BO), (NEW_FEE, BO)]
    handbook.git("reset", "--hard", "trunk~5")
    assert git.sync() == (0, 2, 0)
    assert [space.verdict(text) for text in (FEE, NEW_FEE)] == ["CURRENT", "STALE"]


def test_a_remote_is_fetched_into_a_copy_that_goes_with_it(link, handbook):
    (handbook.path / "link.md").symlink_to("tools.md")
    handbook.commit("2026-05-01", {"docs/a.csv": "Task,Status\nAudit,Open\n", "docs/b.md": ATLAS})
    remote = Git(repository=handbook.path.as_uri(), include=("*.csv", "link.md"))
    git = link(remote)
    assert git.sync() == (1, 0, 0)
    handbook.commit("2026-05-02", {"docs/a.csv": "Task,Status\nAudit,Done\n"})
    assert (git.sync(), git.sync()) == ((0, 1, 0), NOTHING)
    handbook.git("branch", "-m", "other")
    assert "trunk" in git.failure()[1] and len(git.sources()) == 1
    assert (copy := folder_of(git.stored)).exists()
    git.registry.remove(git.name)
    assert not copy.exists()


def test_refusals(link, space, handbook):
    (handbook.path / "docs").mkdir()
    with pytest.raises(BadInput, match="--include 'docs/'"):
        link(Git(repository=str(handbook.path / "docs")))
    space.say(ATLAS)
    with pytest.raises(Conflict, match="empty workspace"):
        link(Git(repository=str(handbook.path)), replay=True)
