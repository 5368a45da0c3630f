"""What the commands share: reading a file, and failing in one line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from campaigns.sizes import MEGABYTE, size_in_words
from rules.errors import BadInput, Refusal

MAX_FILE_BYTES = 20 * MEGABYTE


class CommandError(Exception):
    """Ends the command with exit status 2, and each of its messages on a line of standard error."""


def one_line(text: str) -> str:
    """Text from a file, made safe for a terminal: no line breaks and no escape sequences."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


@contextmanager
def reading(path: str, *, limit: int = MAX_FILE_BYTES) -> Iterator[bytes]:
    """The bytes of a file, or of standard input for `-`. Bad input within the block is blamed on the file."""
    name = "standard input" if path == "-" else path
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise CommandError(f"{name}: cannot be read: {(error.strerror or str(error)).lower()}") from None
    if len(content) > limit:
        raise CommandError(f"{name}: is past the limit of {size_in_words(limit)}")
    try:
        yield content
    except BadInput as error:
        raise CommandError(*(f"{name}: {fault}" for fault in error.faults)) from None
    except Refusal as error:
        raise CommandError(f"{name}: {error}") from None
