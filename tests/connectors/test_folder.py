import json
import os
from datetime import UTC, datetime
from pathlib import Path

from connectors.folder import Folder
from tests.connectors.linking import NOTHING
from tests.extraction.files.samples import mail, slack_export
from tests.harness import assert_clean, claim

FEE, NEW_FEE = "The Acme fee is $5,000.", "The Acme fee is $6,000."


def save(path, text, day=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if day:
        os.utime(path, (datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp(),) * 2)


def fee(amount):
    return claim("Acme", "fee", value=amount)


def test_files_are_added_changed_renamed_and_removed(link, space, tmp_path):
    save(file := tmp_path / "terms/fee.md", FEE, "2026-01-05")
    folder = link(Folder(path=tmp_path))
    assert folder.sync() == (1, 0, 0)
    first = space.call("{ workspace { lastWrite } }")["workspace"]["lastWrite"]
    folder.assert_idle()
    file.touch()
    assert folder.sync() == NOTHING
    save(file, NEW_FEE)
    assert folder.sync() == (0, 1, 0)
    assert [space.verdict(fee(a)) for a in ("$5,000", "$6,000")] == ["STALE", "CURRENT"]
    file = file.rename(tmp_path / "price.md")
    assert folder.sync() == (1, 0, 1)
    assert space.verdict(fee("$6,000")) == space.verdict(NEW_FEE) == "CURRENT"
    file.unlink()
    assert folder.sync() == (0, 0, 1)
    assert space.verdict(fee("$6,000")) == space.verdict(NEW_FEE) == "STALE"
    assert space.verdict(fee("$5,000"), as_of=first) == "CURRENT"
    save(file, NEW_FEE, "2026-01-05")
    assert folder.sync() == (1, 0, 0)
    assert space.verdict(fee("$6,000")) == "CURRENT"
    assert_clean(space)


def test_a_file_put_back_from_a_backup_is_the_latest_edition(link, space, tmp_path):
    folder = link(Folder(path=tmp_path))
    for text, day in ((FEE, "2026-01-05"), (NEW_FEE, "2026-02-05"), (FEE, "2026-01-05")):
        save(tmp_path / "fee.md", text, day)
        folder.sync()
    assert [space.verdict(text) for text in (FEE, NEW_FEE)] == ["CURRENT", "STALE"]


def test_only_the_cells_that_change_are_written(link, tmp_path):
    save(tmp_path / "t.csv", "Task,Status\nAudit,Open\nBilling,Open\nHiring,Open\n")
    folder = link(Folder(path=tmp_path))
    assert folder.sync() == (3, 0, 0)
    save(tmp_path / "t.csv", "Task,Status\nHiring,Open\nAudit,Done\nTravel,Open\n")
    assert folder.sync() == (1, 1, 1)


def test_a_mail_in_two_files_goes_with_the_last(link, tmp_path):
    for name in ("a.eml", "b.eml"):
        save(tmp_path / name, mail(FEE))
    save(tmp_path / "forged.eml", mail(NEW_FEE, From="eve@b.example"))
    folder = link(Folder(path=tmp_path))
    folder.sync()
    assert folder.sources() == [FEE, NEW_FEE]
    (tmp_path / "a.eml").unlink()
    assert folder.sync() == NOTHING
    for name in ("b.eml", "forged.eml"):
        (tmp_path / name).unlink()
    folder.sync()
    assert folder.sources() == []


def test_what_is_taken_and_what_is_not(link, tmp_path):
    save(tmp_path / "outside.md", "The secret is 7.")
    root = tmp_path / "team"
    for name in ("a.md", "docs/b.md", "docs/old/c.md", ".git/d.md", "~$e.md", "f.py", "g.txt"):
        save(root / name, f"This is {name}.")
    (root / "link.md").symlink_to(tmp_path / "outside.md")
    (root / "docs/up").symlink_to(tmp_path)
    folder = link(Folder(path=root, exclude=("docs/old/", "*.txt")))
    folder.sync()
    assert folder.sources() == ["This is a.md.", "This is docs/b.md."]
    assert folder.report.notices == {"Left out: files of other formats.": 1}


def test_private_parts_of_an_export_are_left_out_or_personal(link, tmp_path):
    for name, content in slack_export().items():
        save(tmp_path / "export" / name, content)
    folder = link(Folder(path=tmp_path))
    folder.sync()
    shared = folder.sources("scope", "text")
    assert {scope for scope, _ in shared} == {"shared"}
    assert "names no user" in json.dumps(folder.report.notices)
    link(Folder(path=tmp_path), name="owned", user="ann").sync()
    assert {scope for scope, _ in set(folder.sources("scope", "text")) - set(shared)} == {
        "user:ann"
    }


def test_a_file_that_cannot_be_read_keeps_its_edition_and_stops_no_other(link, tmp_path):
    save(tmp_path / "a.json", json.dumps({"author": "Dana", "text": FEE}))
    folder = link(Folder(path=tmp_path))
    folder.sync()
    save(tmp_path / "a.json", '{"author": "Da')
    save(tmp_path / "b.md", "Oak uses Atlas.")
    assert (folder.sync(), folder.sync()) == ((1, 0, 0), NOTHING)
    [problem] = folder.report.problems.values()
    assert problem.code == "UNREADABLE_FILE" and "a.json" in problem.message
    save(tmp_path / "a.json", json.dumps({"author": "Dana", "text": NEW_FEE}))
    assert (folder.sync(), folder.report.problems) == ((0, 1, 0), {})


def test_a_folder_that_is_away_or_closed_withdraws_nothing(link, tmp_path, monkeypatch):
    save(tmp_path / "team/inner/fee.md", FEE)
    folder = link(Folder(path=tmp_path / "team"))
    folder.sync()
    (tmp_path / "team").rename(tmp_path / "away")
    assert folder.failure()[0] == "NOT_FOUND"
    (tmp_path / "away").rename(tmp_path / "team")
    listing = Path.iterdir

    def closed(path):
        if path.name == "inner":
            raise PermissionError(13, "Permission denied", str(path))
        return listing(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "iterdir", closed)
        assert folder.failure() == ("FORBIDDEN", f"{tmp_path}/team/inner: Permission denied.")
    assert (folder.sync(), folder.sources()) == (NOTHING, [FEE])
