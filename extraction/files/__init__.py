"""Files in, entries out. One reader per format; none of them reads a clock or a database."""

from extraction.files.file import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, FileOptions
from extraction.files.formats import read_file, read_pasted
from extraction.files.walking import Unit, walk

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_UNPACKED_BYTES",
    "FileOptions",
    "Unit",
    "read_file",
    "read_pasted",
    "walk",
]
