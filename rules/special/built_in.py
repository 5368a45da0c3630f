"""The built-in special rules, which are the TOML files in each revision's folder."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

import msgspec

from ..core.rule_shapes import SpecialRule
from ..revisions import REVISION, Fix
from .library import Library

_UNIVERSAL = ("revision_1/base_game.toml", "revision_2/mechanics.toml", "revision_2/universal.toml")


def _rules_in(path: str) -> tuple[SpecialRule, ...]:
    """Those of one file, such as "revision_2/universal.toml"."""
    listed = tomllib.loads((files(__package__) / path).read_text("utf-8"))["rules"]
    return msgspec.convert(listed, tuple[SpecialRule, ...])


@cache
def brought_by(revision: int) -> tuple[SpecialRule, ...]:
    """The rules that this revision adds or replaces."""
    folder = f"revision_{revision}"
    names = sorted(file.name for file in (files(__package__) / folder).iterdir())
    return tuple(rule for name in names if name.endswith(".toml") for rule in _rules_in(f"{folder}/{name}"))


@cache
def names_in_books() -> frozenset[str]:
    """The names of the built-in rules that are not universal, but one army's or one piece of wargear's."""
    every = {rule.name for revision in range(1, REVISION + 1) for rule in brought_by(revision)}
    return frozenset(every.difference(rule.name for file in _UNIVERSAL for rule in _rules_in(file)))


@lru_cache(maxsize=64)
def library_of(revision: int, taught: tuple[SpecialRule, ...]) -> Library:
    """The rules that this revision of the engine plays, with those that players have taught it."""
    built_in = (rule for earlier in range(1, min(revision, REVISION) + 1) for rule in brought_by(earlier))
    return Library((*built_in, *taught), lenient=revision >= Fix.NAMES_AS_LISTED.revision)
