"""Sizes of files, as people say them."""

from rules.errors import BadInput

KILOBYTE = 1024
MEGABYTE = 1024 * KILOBYTE
MAX_UPLOAD_BYTES = 20 * MEGABYTE
"""For a file that is uploaded or given to a command, unless its kind has a limit of its own."""


def size_in_words(size: int) -> str:
    """Returns bytes in the largest unit that they fill: "64 KB", "1.5 MB"."""
    for unit, name in ((1024 * MEGABYTE, "GB"), (MEGABYTE, "MB"), (KILOBYTE, "KB")):
        if size >= unit:
            return f"{round(size / unit, 1):g} {name}"
    return f"{size} byte{'' if size == 1 else 's'}"


def check_size(file: bytes, limit: int = MAX_UPLOAD_BYTES) -> None:
    if len(file) > limit:
        raise BadInput("", f"the file is larger than the limit of {size_in_words(limit)}")
