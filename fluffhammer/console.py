"""What the commands share: reading a file, and failing in one line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedReader
from typing import cast

from campaigns.sizes import MAX_UPLOAD_BYTES, size_in_words
from rules.errors import BadInput, Refusal


class CommandError(Exception):
    """Ends the command with exit status 2, and each of its messages on a line of standard error."""


def one_line(text: str) -> str:
    """Returns text from a file in a form that is safe to print: no line breaks or escape sequences."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


@contextmanager
def file_errors(name: str, verb: str) -> Iterator[None]:
    """Turns an error in the block into a CommandError that names the file. `verb` is "read" or "written"."""
    try:
        yield
    except BadInput as error:
        raise CommandError(*(f"{name}: {fault}" for fault in error.faults)) from None
    except Refusal as error:
        raise CommandError(f"{name}: {error}") from None
    except OSError as error:
        raise CommandError(f"{name}: cannot be {verb}: {(error.strerror or str(error)).lower()}") from None


@contextmanager
def opened(path: str) -> Iterator[BufferedReader]:
    """Yields the open file, or standard input for `-`. An error in the block names the file."""
    with (
        file_errors("standard input" if path == "-" else path, "read"),
        nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file,
    ):
        yield cast(BufferedReader, file)


@contextmanager
def reading(path: str) -> Iterator[bytes]:
    """Yields all the bytes of a file that `opened` opens, and refuses one that is too large."""
    with opened(path) as file:
        content = file.read(MAX_UPLOAD_BYTES + 1)
        if len(content) > MAX_UPLOAD_BYTES:
            raise BadInput("", f"is past the limit of {size_in_words(MAX_UPLOAD_BYTES)}")
        yield content
