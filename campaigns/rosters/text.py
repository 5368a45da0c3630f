"""Turns an uploaded file into plain text, or says why it cannot."""

import codecs

from campaigns.charsets import reading_of
from rules.errors import BadInput

_NOT_TEXT = {b"%PDF": "a PDF", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture", b"GIF8": "a picture"}
_END_OF_FILE = b"\x1a"


def decode(data: bytes) -> str:
    """Returns the text, with plain line ends and no byte-order mark."""
    return with_plain_line_ends(as_utf8(data))


def with_plain_line_ends(utf8: bytes) -> str:
    return utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode()


def as_utf8(data: bytes) -> bytes:
    """Returns the text as UTF-8 bytes. As a string, one emoji would make it four times the size."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise BadInput("", f"the file is {kind}, not text")
    data = str(reading_of(data)).encode().removeprefix(codecs.BOM_UTF8).rstrip(b"\x00" + _END_OF_FILE)
    if b"\x00" in data:
        raise BadInput("", "the file is not text")
    if not data or data.isspace():
        raise BadInput("", "the file is empty")
    return data
