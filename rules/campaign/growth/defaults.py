"""The tables that a campaign starts with. They are copied into its log, so they are free to change."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec

from ..commands import ListedEntry


@cache
def default_entries() -> tuple[ListedEntry, ...]:
    listed = tomllib.loads((files(__package__) / "defaults.toml").read_text("utf-8"))["entries"]
    return msgspec.convert(listed, tuple[ListedEntry, ...])
