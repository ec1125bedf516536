"""ZIP archives: a Slack export, or any other files."""

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from posixpath import dirname
from typing import IO
from zipfile import BadZipFile, ZipFile

from extraction.documents import Entry
from extraction.files import slack
from extraction.files.file import File, check_size, check_unpacked_size
from graph.errors import BadInput, UnreadableFile

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "node_modules", "__pycache__")


def read(file: File) -> Iterator[Entry]:
    if file.depth:
        # Each layer could unpack to the limit again.
        raise file.unreadable("An archive inside an archive is not opened. Import it by itself.")
    with open_zip(file.name, io.BytesIO(file.data)) as archive:
        exports, others = sort_out(archive.namelist())
        for root, names in exports.items():
            yield from slack.read_export(file, root, names, partial(member, file.name, archive))
        for name in others:
            try:
                yield from file.read(file.inner(name, member(file.name, archive, name)))
            except BadInput as error:
                file.skip(error)


def open_zip(name: str, source: IO[bytes] | Path) -> ZipFile:
    try:
        archive = ZipFile(source)
    except BadZipFile:
        raise UnreadableFile("It is damaged, or not what its name says.", argument=name) from None
    # No member is unpacked past the size that it declares.
    check_unpacked_size(name, sum(info.file_size for info in archive.infolist()))
    return archive


def member(archive_name: str, archive: ZipFile, name: str) -> bytes:
    info, full_name = archive.getinfo(name), f"{archive_name}/{name}"
    check_size(full_name, info.file_size)
    if info.flag_bits & 1:
        raise UnreadableFile("It is encrypted. Unpack the archive first.", argument=full_name)
    try:
        with archive.open(info) as packed:
            return packed.read(info.file_size + 1)
    except (BadZipFile, NotImplementedError, EOFError, zlib.error) as error:
        raise UnreadableFile(f"It cannot be unpacked ({error}).", argument=full_name) from None


def is_clutter(part: str) -> bool:
    return part.startswith((".", "~$")) or part in _CLUTTER


def sort_out(paths: Iterable[str]) -> tuple[dict[str, set[str]], list[str]]:
    """The Slack exports among some paths, by their folders, and the other files worth reading."""
    files = {
        path
        for path in paths
        if not path.endswith("/") and not any(is_clutter(p) for p in path.split("/") if p != ".")
    }
    exports = {}
    for marker in sorted(files):
        root = f"{dirname(marker)}/".removeprefix("/")
        if marker not in (f"{root}users.json", f"{root}chat.html"):
            continue
        inside = {path.removeprefix(root) for path in files if path.startswith(root)}
        if slack.is_export(inside):
            exports[root] = set(filter(slack.is_needed, inside))
            files -= {root + name for name in inside if name.endswith(".json")}
        elif marker.endswith("chat.html") and any(map(_is_chatgpt_log, inside)):
            # The rest of a ChatGPT export is the same conversations as a page, and settings.
            files -= {root + name for name in inside if not _is_chatgpt_log(name)}
    return exports, sorted(files)


def _is_chatgpt_log(name: str) -> bool:
    return name.startswith("conversations") and name.endswith(".json")
