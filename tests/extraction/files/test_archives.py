import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.files import FileOptions, file, read_file, walk
from extraction.files.formats import READERS
from graph.errors import BadInput, LimitExceeded, UnreadableFile
from tests.extraction.files.samples import read, slack_export, zipped


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_a_folder_gives_each_file_and_a_slack_export_whole(tmp_path):
    write(tmp_path / "slack", slack_export())
    write(tmp_path, {"a/n.txt": "A", "b/n.txt": "B", ".git/x": "", "~$n.docx": ""})
    write(tmp_path, {"c.zip": zipped({"n.txt": "C", "__MACOSX/._n.txt": ""})})
    wanted = [unit for unit in walk(tmp_path) if not unit.left_out]
    units = {unit.name.removeprefix(f"{tmp_path}/"): unit.load() for unit in wanted}
    assert list(units) == ["slack.zip", "a/n.txt", "b/n.txt", "c.zip/n.txt"]
    assert units["c.zip/n.txt"] == b"C"
    assert read("slack.zip", units["slack.zip"]) == read("other.zip", zipped(slack_export()))


def test_a_file_has_one_name_however_it_is_reached(tmp_path, monkeypatch):
    write(tmp_path, {"a/n.txt": "A"})
    monkeypatch.chdir(tmp_path / "a")
    paths = (tmp_path, tmp_path / "a/../a/n.txt", type(tmp_path)("n.txt"))
    assert len({unit.name for path in paths for unit in walk(path)}) == 1


def test_what_cannot_be_opened_fails_alone(tmp_path):
    write(tmp_path, {"bad.zip": "no", "good.txt": "A"})
    (tmp_path / "lost.txt").symlink_to(tmp_path / "nowhere")
    good, lost, bad = walk(tmp_path)
    assert good.load() == b"A"
    for unit, cause in ((lost, "lost.txt: No such file"), (bad, "bad.zip: It is damaged")):
        with pytest.raises(UnreadableFile, match=cause):
            unit.load()


def test_an_archive_names_its_bad_files_and_goes_on():
    files = {"a.pdf": "no", "b.txt": "B", "c.zip": zipped({"d.txt": "D"})}
    data = zipped(
        files | {f"s/{k}": v for k, v in slack_export().items()} | {"s/ops/2026-03-02.json": "{"}
    )
    skipped = []
    assert len(list(read_file("x.zip", data, FileOptions(), skipped.append))) == 4
    assert [error.argument for error in skipped] == [
        "x.zip/ops/2026-03-02.json",
        "x.zip/a.pdf",
        "x.zip/c.zip",
    ]
    with pytest.raises(UnreadableFile, match="Not valid JSON"):
        read("x.zip", data)


def test_limits_are_refused_by_name(monkeypatch, tmp_path):
    with (tmp_path / "big.txt").open("wb") as sparse:
        sparse.truncate(file.MAX_FILE_BYTES + 1)
    with pytest.raises(LimitExceeded, match="file size limit of 100 MB"):
        next(walk(tmp_path)).load()
    monkeypatch.setattr(file, "MAX_FILE_BYTES", 1_000_000)
    monkeypatch.setattr(file, "MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(LimitExceeded, match="file size limit of 1 MB"):
        read("a.txt", "x" * 1_000_001)
    for name in ("a.zip", "a.docx"):
        with pytest.raises(LimitExceeded, match="unpacked archive size limit of 2 MB"):
            read(name, zipped({"word/document.xml": "x" * 2_000_001}))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xls", "x", "Unknown format '.xls'. Save it as XLSX"),
        ("a.xlsx", "x", "damaged"),
        ("a.pptx", b"\xd0\xcf\x11\xe0", "encrypted.*Save it as PPTX"),
        ("a.ics", "Hello", "not iCalendar"),
        ("a.png", "x", "Unknown format '.png'"),
        ("a.txt", " \n", "empty"),
        ("a.csv", zipped({"a": "b"}), "not text"),
        ("a.pdf", "%PDF-1.4 cut", "damaged or cut off, or not a PDF.$"),
        ("a.docx", zipped({"a": "b"}), "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.vtt", "Hello", "not WebVTT"),
        ("a.mbox", "Hello", "not an mbox"),
        ("a.html", "<script>draw()</script>", "no text"),
    ],
)
def test_refusals(name, content, cause):
    with pytest.raises(UnreadableFile, match=f"^{name}: .*{cause}"):
        read(name, content)


PIECES = [
    "Jo: ",
    "[",
    "]",
    "13/03/2026",
    " 9:05",
    "\n",
    ",",
    '"',
    "text",
    "{",
    "}",
    "> ",
    "é",
    "x y z.",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(sorted(READERS)), st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_input_gives_distinct_entries_or_a_named_refusal(suffix, text):
    try:
        entries = read(f"a{suffix}", text)
    except BadInput as error:
        assert error.argument == f"a{suffix}"
        assert error.__cause__ is None
    else:
        assert len({entry.external_id for entry in entries if entry.text}) == len(entries) > 0
