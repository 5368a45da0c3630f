"""Bytes into text, however an editor saved them."""

import codecs
import io

from rules.errors import BadInput

MEGABYTE = 1024 * 1024
MAX_UPLOAD_BYTES = 20 * MEGABYTE

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {b"%PDF": "a PDF", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture", b"GIF8": "a picture"}
_END_OF_FILE = b"\x1a"


def check_size(data: bytes) -> None:
    if len(data) > MAX_UPLOAD_BYTES:
        raise BadInput("", f"the file is larger than the limit of {MAX_UPLOAD_BYTES // MEGABYTE} MB")


def decode(data: bytes) -> str:
    """The text, with plain line ends and no byte-order mark."""
    return as_utf8(data).replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode()


def as_utf8(data: bytes) -> bytes:
    """Still bytes, because one emoji makes a whole string four times the size."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise BadInput("", f"the file is {kind}, not text")
    encoding = _declared_encoding(data)
    try:
        data = _recoded(data, encoding or "utf-8")
    except UnicodeError:
        if encoding:
            raise BadInput("", f"the file starts as {encoding.upper()} text, but is damaged") from None
        data = _recoded(data, "cp1252", errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF8).rstrip(b"\x00" + _END_OF_FILE)
    if b"\x00" in data:
        raise BadInput("", "the file is not text")
    if not data or data.isspace():
        raise BadInput("", "the file is empty")
    return data


def _recoded(data: bytes, encoding: str, errors: str = "strict") -> bytes:
    pieces = (data[start : start + MEGABYTE] for start in range(0, len(data), MEGABYTE))
    recoded = io.BytesIO()
    for text in codecs.iterdecode(pieces, encoding, errors):
        recoded.write(text.encode())
    return recoded.getvalue()


def _declared_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Every file that we read is mostly ASCII, which UTF-16 pads with a zero byte.
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) * 4 < len(data[:2000]) or min(even, odd) * 8 >= max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
