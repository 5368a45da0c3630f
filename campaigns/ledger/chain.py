"""The hashes that tie each event to the one before, and the receipts that pin them down."""

import hashlib
import re
from typing import NamedTuple

from rules.errors import BadInput

GENESIS = "0" * 64

_RECEIPT = re.compile(r"([\w-]{1,64}):([1-9]\d{0,9}):([0-9a-fA-F]{64})", re.ASCII)
# Long enough at the front that a chat's timestamps are not taken for receipts.
_RECEIPT_LIKE = re.compile(r"(?<![\w-])[A-Za-z0-9]{8,64}:\d+:\w*", re.ASCII)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def note_digest(salt: str, text: str) -> str:
    """Salted, so that once the text is erased nobody can confirm a guess at it."""
    return digest(f"{salt}:{text}".encode())


class Receipt(NamedTuple):
    """Whoever keeps one can later show that the log up to `seq` has not been rewritten."""

    stream: str
    seq: int
    hash: str

    def __str__(self) -> str:
        return f"{self.stream}:{self.seq}:{self.hash}"


def read_receipt(text: str) -> Receipt:
    """Returns the receipt in this text, ignoring spaces, quotes and punctuation around it."""
    found = _RECEIPT.fullmatch("".join(text.split()).strip("`\"'<>.,"))
    if not found:
        raise BadInput("receipt", f'"{text[:120]}" is not STREAM:SEQ:HASH, with a hash of 64 hex digits')
    return Receipt(found[1], int(found[2]), found[3].lower())


def receipts_in(chat: str) -> list[str]:
    """Returns whatever looks like a receipt, so that one cut short is refused and not skipped."""
    found = list(dict.fromkeys(_RECEIPT_LIKE.findall(chat)))
    return found or ([chat] if chat.strip() else [])
