"""ZIP archives: a Slack export, or any other files."""

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from extraction.documents import Entry
from extraction.files import slack
from extraction.files.exports import NOTION_PART, sort_out
from extraction.files.file import File, check_size, check_unpacked_size
from graph.errors import BadInput, UnreadableFile


def read(file: File) -> Iterator[Entry]:
    if file.depth:
        # Each layer could unpack to the limit again.
        raise file.unreadable("An archive inside an archive is not opened. Import it by itself.")
    with open_zip(file.name, io.BytesIO(file.data)) as archive:
        parts = list(filter(NOTION_PART.fullmatch, archive.namelist()))
        yield from _members(file, archive, set(archive.namelist()) - set(parts))
        unpacked = _unpacked_size(archive)
        for name in parts:
            part = file.inner(name, member(file.name, archive, name))
            with open_zip(part.name, io.BytesIO(part.data)) as inner:
                unpacked += _unpacked_size(inner)
                check_unpacked_size(file.name, unpacked)
                yield from _members(part, inner, inner.namelist())


def _members(file: File, archive: ZipFile, names: Iterable[str]) -> Iterator[Entry]:
    found = sort_out(names)
    for name, why in found.left_out.items():
        file.notices.left_out(why, [name])
    for root, needed in found.slack.items():
        yield from slack.read_export(file, root, needed, partial(member, file.name, archive))
    for name in sorted(found.files):
        try:
            yield from file.read(file.inner(name, member(file.name, archive, name)))
        except BadInput as error:
            file.skip(error)


def _unpacked_size(archive: ZipFile) -> int:
    return sum(info.file_size for info in archive.infolist())


def open_zip(name: str, source: IO[bytes] | Path) -> ZipFile:
    try:
        archive = ZipFile(source)
    except BadZipFile:
        raise UnreadableFile("It is damaged, or not what its name says.", argument=name) from None
    # No member is unpacked past the size that it declares.
    check_unpacked_size(name, _unpacked_size(archive))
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
