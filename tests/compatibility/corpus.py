"""Reading the frozen files."""

import gzip
from functools import cache
from pathlib import Path

FROZEN = Path(__file__).with_name("frozen")


def unpacked(path):
    return gzip.decompress(path.read_bytes())


@cache
def logs_in(path):
    """Returns the lines of each log in a file."""
    lines = unpacked(path).splitlines()
    starts = [place for place, line in enumerate(lines) if line.startswith(b'{"format"')]
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
