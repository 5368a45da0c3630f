"""Bytes into text, however an editor saved them."""

import codecs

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
_END_OF_FILE = "\x1a"


def check_size(data: bytes) -> None:
    if len(data) > MAX_UPLOAD_BYTES:
        raise BadInput("", f"the file is larger than the limit of {MAX_UPLOAD_BYTES // MEGABYTE} MB")


def decode(data: bytes) -> str:
    """The text, with plain line ends and no byte-order mark."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise BadInput("", f"the file is {kind}, not text")
    encoding = _declared_encoding(data)
    if encoding in (None, "utf-8"):
        # As text, one emoji makes every later copy four times the size.
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise BadInput(f"byte {error.start + 1}", f"is not {encoding.upper()} text") from None
        text = data.decode("cp1252", errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x00" + _END_OF_FILE)
    if "\x00" in text:
        raise BadInput("", "the file is not text")
    if not text or text.isspace():
        raise BadInput("", "the file is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _declared_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Every file that we read is mostly ASCII, which UTF-16 pads with a zero byte.
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) * 4 < len(data[:2000]) or min(even, odd) * 8 >= max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
