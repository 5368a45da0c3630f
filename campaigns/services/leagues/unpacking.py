"""An uploaded export, plain or gzipped, as a file of a size that the server will read."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from rules.errors import BadInput

MEGABYTE = 1024 * 1024
MAX_BYTES = 500 * MEGABYTE
"""Both as sent and as unpacked. It is room for a season of 100,000 events."""
MAX_LINES = 500_000
_BEST_DEFLATE_RATIO = 1032

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"


def _claims_too_much(file: IO[bytes]) -> bool:
    """A gzip file ends with its unpacked size. The count while unpacking catches one that lies."""
    packed = file.seek(0, io.SEEK_END)
    file.seek(max(0, packed - 4))
    return MAX_BYTES < int.from_bytes(file.read(4), "little") <= packed * _BEST_DEFLATE_RATIO


@contextmanager
def unpacked(file: IO[bytes]) -> Iterator[Path]:
    """On disk, to be read more than once, and measured before any of it is parsed."""
    start = file.read(len(_ZIP))
    if start == _ZIP:
        raise BadInput("", "is a zip archive. Send the .jsonl file inside it, as it is or gzipped")
    too_large = BadInput("", f"is past the limit of {MAX_BYTES // MEGABYTE} MB, unpacked")
    if start[:2] == _GZIP and _claims_too_much(file):
        raise too_large
    file.seek(0)
    source: IO[bytes] | io.BufferedIOBase = (
        gzip.GzipFile(fileobj=file, mode="rb") if start[:2] == _GZIP else file
    )
    with TemporaryDirectory(prefix="fluffhammer-") as folder:
        path, feeds, returns = Path(folder, "campaign.jsonl"), 0, 0
        with path.open("wb") as copy:
            try:
                for piece in iter(partial(source.read, MEGABYTE), b""):
                    feeds, returns = feeds + piece.count(b"\n"), returns + piece.count(b"\r")
                    if copy.tell() + len(piece) > MAX_BYTES:
                        raise too_large
                    if max(feeds, returns) > MAX_LINES:
                        raise BadInput("", f"is past the limit of {MAX_LINES:,} lines")
                    copy.write(piece)
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise BadInput("", "is a gzip file that is cut off or damaged. Download it again") from None
        yield path
