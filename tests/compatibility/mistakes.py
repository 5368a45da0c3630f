"""Ways of getting the engine wrong, which an audit of the frozen logs must notice."""

from contextlib import contextmanager
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from msgspec.structs import replace

from campaigns.ledger.audit.export import audit
from rules.core.rule_shapes import RuleEffect, SpecialRule
from rules.revisions import Fix
from rules.special import spelling
from rules.special.built_in import library_of
from rules.special.library import Library

_KEYS = {name: cache(getattr(spelling, name)) for name in ("key_of", "loose_key_of")}
"""Working these out again would be most of the cost of each changed library."""
_NUMBERS = {
    "effect": ("add", "set", "at_least", "extra_dice"),
    "ability": ("on", "uses", "warp_charge"),
    "witchfire": ("range", "s", "pen"),
    "allowance": ("uses",),
    "timed": ("on", "s", "pen"),
    "inflicts": (),
}
_LEAST = {"add": -100, "extra_dice": 1, "on": 1, "uses": 1, "warp_charge": 1}
_MOST = {"on": 6, "uses": 20}
_OTHERWISE = {
    "reroll": {"ones": "fails", "fails": "ones"},
    "then": dict.fromkeys(("regroup", "go_to_ground", "regain_wound", "repair", "repair_drive")),
    "alone": {True: False},
    "until_failed": {True: False},
    "initiative_test": {True: False},
    "less_leadership": {True: False},
}
_IDLE = RuleEffect(trait="skyborne")
PARTS = tuple(part for part in _NUMBERS if part != "effect")
"""What a rule may have besides its effects."""


class Mistake(NamedTuple):
    told: str
    rule: SpecialRule
    """As it is with the mistake."""
    part: object
    """The effect, the ability or the like that is wrong, as it should be."""
    leaves_out: bool = False


def subject_of(effect):
    return effect.stat or effect.roll or effect.trait or effect.grant or effect.deny


def with_effect(rule, effect, *in_its_place):
    """Returns the rule with one effect replaced, or left out. The others keep their order."""
    effects = (new for one in rule.effects for new in (in_its_place if one is effect else [one]))
    return replace(rule, effects=tuple(effects))


def mistakes_in(rule, library):
    """Yields each way of leaving out one part of a rule, or of getting one of its numbers wrong by 1."""
    for effect in rule.effects:
        subject = subject_of(effect)
        if (effect.grant or effect.deny) and library.status_of(subject) != "played":
            continue  # A reminder leaves no mark in a log.
        # An ability with no effect at all is not put in force, which would show whatever the effect did.
        left = [_IDLE] if rule.ability else []
        yield Mistake(f"without {subject}", with_effect(rule, effect, *left), effect, leaves_out=True)
        for told, wrong in _wrong(effect, "effect"):
            yield Mistake(f"{subject} with {told}", with_effect(rule, effect, wrong), effect)
        if effect.when and effect.when.within:
            for inches in (effect.when.within - 1, effect.when.within + 1):
                wrong = replace(effect, when=replace(effect.when, within=inches))
                yield Mistake(f"{subject} within {inches}", with_effect(rule, effect, wrong), effect)
    for name in PARTS:
        if part := getattr(rule, name):
            if not (name == "ability" and rule.witchfire):
                yield Mistake(f"without its {name}", replace(rule, **{name: None}), part, leaves_out=True)
            for told, wrong in _wrong(part, name):
                yield Mistake(f"{name} with {told}", replace(rule, **{name: wrong}), part)


def _wrong(part, kind):
    for field in part.__struct_fields__:
        for value in _other_values(part, kind, field):
            try:
                wrong = replace(part, **{field: value})
            except ValueError:
                continue  # No rule can be written so.
            if field == "rules":
                yield f"no {(set(part.rules) - set(value)).pop()}", wrong
            else:
                yield f"{field} {value}", wrong


def _other_values(part, kind, field):
    value = getattr(part, field)
    if value in _OTHERWISE.get(field, ()):
        return [_OTHERWISE[field][value]]
    if kind == "timed" and field != "on" and part.does != "take_hits":
        return []
    if field in ("on", "uses") and getattr(part, "warp_charge", None):
        return []  # The psychic test and the pool decide these for a power.
    if field == "rules":
        return [tuple(one for one in value if one != left_out) for left_out in value]
    if field in ("type", "hits"):
        return [{"type": "Assault 2", "hits": 4}[field]]
    if field in _NUMBERS[kind] and isinstance(value, int):
        return [n for n in (value - 1, value + 1) if _LEAST.get(field, 0) <= n <= _MOST.get(field, 100)]
    return []


@contextmanager
def playing_by(revision, *changed, without=None):
    """That revision's built-in rules are played with these added, or in place of those of their names."""
    rules = [rule for rule in library_of(revision, ()).rules if rule is not without]
    with patch.multiple(spelling, **_KEYS):
        library = Library([*rules, *changed], lenient=revision >= Fix.NAMES_AS_LISTED.revision)
    with patch("rules.rulebook.library_of", lambda revision, taught: library):
        yield


@contextmanager
def playing_without(fix):
    """The fix is put off to a later revision."""
    library_of.cache_clear()
    with patch.object(fix, "revision", fix.revision + 1):
        yield
    library_of.cache_clear()


def plays_otherwise(log):
    """Returns whether the rules give another event, later than the opening."""
    return any(found.check == "rules" and found.seq > 1 for found in audit(log).findings)
