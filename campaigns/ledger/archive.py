"""A campaign's archive: a zip of its log, its pictures and a list of all that is outside the chain."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from campaigns.sizes import MEGABYTE, size_in_words
from rules.errors import BadInput

LOG = "campaign.jsonl"
CONTENTS = "archive.json"
MAX_FILES = 10_000
ZIP = b"PK\x03\x04"

_LISTED_FILE = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_DAMAGED = "is a zip archive that is cut off or damaged. Download it again"


def picture_name(picture_id: str) -> str:
    return f"pictures/{picture_id}.webp"


class Archive:
    """Reads an archive, even one zipped again inside a folder. It never writes a file to disk."""

    def __init__(self, file: IO[bytes]) -> None:
        # Counted first, because opening it reads the whole list of files into memory.
        file.seek(0)
        if sum(piece.count(_LISTED_FILE) for piece in iter(partial(file.read, MEGABYTE), b"")) > MAX_FILES:
            raise BadInput("", f"is past the limit of {MAX_FILES:,} files")
        try:
            self._zip = zipfile.ZipFile(file)
        except (*_DAMAGE, ValueError, OSError):
            raise BadInput("", _DAMAGED) from None
        self._files = {one.filename.replace("\\", "/"): one for one in self._zip.infolist()}
        lists = [name for name in self._files if name.rpartition("/")[2] == CONTENTS]
        if len(lists) != 1:
            raise BadInput(
                "",
                "is not one campaign's archive. Send an archive, or a .jsonl file, which may be gzipped",
            )
        self._folder = lists[0].removesuffix(CONTENTS)

    @contextmanager
    def open(self, name: str, limit: int | None = None) -> Iterator[io.BufferedReader]:
        """Gives one file, which yields no more than the size that it states."""
        info = self._files.get(self._folder + name)
        if info is None:
            raise BadInput(name, "is missing from the archive")
        if limit is not None and info.file_size > limit:
            raise BadInput(name, f"is past the limit of {size_in_words(limit)}, unpacked")
        if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput(name, "has a password, or an unusual compression. Send the archive as it came")
        if info.header_offset < 0:
            raise BadInput("", _DAMAGED)
        try:
            with self._zip.open(info) as file:
                yield io.BufferedReader(file)  # type: ignore[arg-type]
        except _DAMAGE:
            raise BadInput("", _DAMAGED) from None

    def read(self, name: str, limit: int) -> bytes:
        with self.open(name, limit) as file:
            return b"".join(iter(partial(file.read, MEGABYTE), b""))
