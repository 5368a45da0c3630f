"""The armies and the ruleset that a command's arguments name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from campaigns.rosters import read_army_input
from campaigns.rosters.ruleset_files import read_ruleset_file
from rules.core.profiles import Army
from rules.core.ruleset import STANDARD, Ruleset

from .console import CommandError, reading


def ruleset_beside(path: str | None, armies: Sequence[str]) -> Ruleset:
    """Returns the ruleset in that file, or the standard one. `armies` are the command's other files."""
    if [*armies, path].count("-") > 1:
        raise CommandError("standard input can hold one army or the ruleset, but no more")
    if path is None:
        return STANDARD
    with reading(path) as content:
        return read_ruleset_file(content).ruleset


@contextmanager
def reading_army(path: str) -> Iterator[Army]:
    """Yields the army in that file. An error in the block names the file."""
    with reading(path) as content:
        yield read_army_input("" if path == "-" else path, content).army
