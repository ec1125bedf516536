"""ZIP archives: a Slack export, or any other files."""

import io
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from extraction.documents import Entry
from extraction.files import slack
from extraction.files.exports import sort_out
from extraction.files.file import File, check_size, check_unpacked_size
from graph.errors import BadInput, UnreadableFile


def read(file: File) -> Iterator[Entry]:
    if file.depth:
        # Each layer could unpack to the limit again.
        raise file.unreadable("An archive inside an archive is not opened. Import it by itself.")
    with open_zip(file.name, io.BytesIO(file.data)) as archive:
        found = sort_out(archive.namelist())
        for name, why in found.left_out.items():
            file.notices.left_out(why, [name])
        for root, names in found.slack.items():
            yield from slack.read_export(file, root, names, partial(member, file.name, archive))
        for name in sorted(found.files):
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
