"""An uploaded export, plain, gzipped or an archive, as a file of a size that the server will read."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from campaigns.ledger import archive
from campaigns.sizes import MEGABYTE, size_in_words
from rules.errors import BadInput

MAX_BYTES = 500 * MEGABYTE
"""Both as sent and as unpacked. It is room for a season of 100,000 events."""
MAX_LINES = 500_000
_BEST_DEFLATE_RATIO = 1032

_GZIP = b"\x1f\x8b"


def _claims_too_much(file: IO[bytes]) -> bool:
    """Whether a gzip file says that it unpacks past the limit. A false size is caught while unpacking."""
    packed = file.seek(0, io.SEEK_END)
    file.seek(max(0, packed - 4))
    return MAX_BYTES < int.from_bytes(file.read(4), "little") <= packed * _BEST_DEFLATE_RATIO


def archive_in(file: IO[bytes]) -> archive.Archive | None:
    """Returns the archive that the file is, or None if it is only a log."""
    start = file.read(len(archive.ZIP))
    file.seek(0)
    return archive.Archive(file) if start == archive.ZIP else None


@contextmanager
def unpacked(file: IO[bytes], source: archive.Archive | None = None) -> Iterator[Path]:
    """Yields the path of the unpacked log, which can be read more than once. Its size has been checked."""
    with TemporaryDirectory(prefix="fluffhammer-") as folder:
        path = Path(folder, archive.LOG)
        with source.open(archive.LOG, MAX_BYTES) if source else nullcontext(_plain(file)) as log:
            _copy(log, path)
        yield path


def _too_large() -> BadInput:
    return BadInput("", f"is past the limit of {size_in_words(MAX_BYTES)}, unpacked")


def _plain(file: IO[bytes]) -> IO[bytes] | io.BufferedIOBase:
    gzipped = file.read(len(_GZIP)) == _GZIP
    if gzipped and _claims_too_much(file):
        raise _too_large()
    file.seek(0)
    return gzip.GzipFile(fileobj=file, mode="rb") if gzipped else file


def _copy(log: IO[bytes] | io.BufferedIOBase, path: Path) -> None:
    feeds = returns = 0
    with path.open("wb") as copy:
        try:
            for piece in iter(partial(log.read, MEGABYTE), b""):
                feeds, returns = feeds + piece.count(b"\n"), returns + piece.count(b"\r")
                if copy.tell() + len(piece) > MAX_BYTES:
                    raise _too_large()
                if max(feeds, returns) > MAX_LINES:
                    raise BadInput("", f"is past the limit of {MAX_LINES:,} lines")
                copy.write(piece)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            kind = "a gzip file" if isinstance(log, gzip.GzipFile) else "a zip archive"
            raise BadInput("", f"is {kind} that is cut off or damaged. Download it again") from None
