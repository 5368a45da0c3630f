"""A set of special rules, found by their names as players spell them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Literal

from msgspec.structs import replace

from ..core.rule_shapes import MAX_EFFECTS, MAX_SENTENCE, Moment, RuleEffect, SpecialRule
from ..core.traits import AttackTraits, Traits
from . import spelling as spelt
from .changes import Changes, changes_if, changes_of, conditions_in

MAX_GRANT_DEPTH = 8
_REMEMBERED = 4096
_MOST_STEPS = 20
"""How often a spelling may be simplified, or one rule's name followed to another's."""

Status = Literal["played", "reminder", "no_effect", "unknown"]


class Library:
    """The special rules in force. Any other stays visible as "not automated"."""

    def __init__(self, rules: Iterable[SpecialRule], *, lenient: bool = True) -> None:
        """A later rule replaces an earlier one of the same name. `lenient` reads names as real lists do."""
        named: dict[str, SpecialRule] = {}
        names: dict[str, str] = {}
        for rule in rules:
            named[key := spelt.key_of(rule.name)] = rule
            for name in (*rule.also, rule.name):
                names.pop(name, None)
                names[name] = key
        self.rules, self.lenient = tuple(named.values()), lenient
        self._exact = {spelt.key_of(name): named[key] for name, key in names.items()}
        self._loose = {spelt.loose_key_of(name): named[key] for name, key in names.items()} if lenient else {}
        self.has_timed_rules = any(rule.timed for rule in self.rules)
        self.find = lru_cache(_REMEMBERED)(self._find)
        self.changes = lru_cache(_REMEMBERED)(partial(changes_of, self))
        self.changes_if = lru_cache(_REMEMBERED)(partial(changes_if, self))
        self.conditions = lru_cache(_REMEMBERED)(partial(conditions_in, self))
        self.name_of = lru_cache(_REMEMBERED)(self._name_of)
        self.reachable = lru_cache(_REMEMBERED)(self._reachable)
        self.varies = lru_cache(_REMEMBERED)(self._varies)
        self.traits_of = lru_cache(_REMEMBERED)(self._traits_of)
        self.for_shots = lru_cache(_REMEMBERED)(self._for_shots)
        self._unknown = lru_cache(_REMEMBERED)(self._unknown_in)

    def entry(self, name: str) -> SpecialRule | None:
        """The rule that is written under this name, even if it only stands for another."""
        return self._exact.get(spelt.key_of(name)) or self._loose.get(spelt.loose_key_of(name))

    def _find(self, spelling: str) -> SpecialRule | None:
        return self._read(spelling, _MOST_STEPS)

    def _read(self, spelling: str, steps: int) -> SpecialRule | None:
        if not steps:
            return None
        if rule := self.entry(spelling):
            return self._read(rule.same_as, steps - 1) if rule.same_as else rule
        number = spelt.NUMBER.search(spelling)
        rule = (
            self._read(spelling[: number.start()], steps - 1)
            if number and self.entry(spelling[: number.start()])
            else None
        )
        if number and rule and (numbered := _with_number(rule, int(number[1]))):
            return numbered
        if rule and not self.lenient:
            return None
        rule = self.entry(spelt.MARKER_SIZE.sub("", spelling))
        if rule and any(effect.trait == "blast" for effect in rule.effects):
            return rule
        return self._read_loosely(spelling, steps - 1) if self.lenient else None

    def _read_loosely(self, spelling: str, steps: int) -> SpecialRule | None:
        if pair := spelt.bracketed(spelling):
            name, words = pair
            number = spelt.number_in(words)
            template = self.entry(f"{name} {spelt.ANY_BRACKET}")
            rule = template or self.entry(name)
            rule = self._read(rule.same_as, steps) if rule and rule.same_as else rule
            if rule and number is not None and (numbered := _with_number(rule, number)):
                return numbered
            if rule and template:
                return _filled(rule, words)
        if (plainer := spelt.bare(spelling)) not in ("", spelling) and (rule := self._read(plainer, steps)):
            return rule
        parts = spelt.parts_of(spelling)
        if 1 < len(parts) <= MAX_EFFECTS and all(self._read(part, steps // 2) for part in parts):
            return SpecialRule(name=spelling, effects=tuple(RuleEffect(grant=part) for part in parts))
        return None

    def _name_of(self, spelling: str) -> str:
        """Returns a key that is the same for every spelling and number of one rule, known or not."""
        rule = self.find(spelling)
        return spelt.key_of(rule.name if rule else spelling)

    def _reachable(self, spellings: tuple[str, ...]) -> tuple[SpecialRule, ...]:
        """These rules, and all that they could ever grant."""
        found: dict[SpecialRule, None] = {}
        waiting = list(spellings)
        for spelling in waiting:
            if (rule := self.find(spelling)) and rule not in found:
                found[rule] = None
                waiting += [effect.grant for effect in rule.effects if effect.grant]
        return tuple(found)

    def _varies(self, spellings: tuple[str, ...]) -> bool:
        """Whether an attack has more to read from these rules than their bearer's traits."""
        rules = (rule for rule in self.reachable(spellings) if not rule.ability)
        return any(rule.is_switch or not all(map(_is_plain, rule.effects)) for rule in rules)

    def _traits_of(self, spellings: tuple[str, ...]) -> Traits:
        changes: Changes = self.changes(spellings)
        return changes.traits

    def attack_traits_of(self, spellings: tuple[str, ...]) -> AttackTraits:
        changes: Changes = self.changes(spellings)
        return changes.attack_traits

    def _for_shots(self, spellings: tuple[str, ...]) -> tuple[str, ...]:
        """Those of a model's rules that carry over to its guns."""
        return tuple(
            spelling for spelling in spellings if (rule := self.find(spelling)) and not rule.melee_only
        )

    def status_of(self, spelling: str) -> Status:
        """Returns how far it is played. One that only grants others has the best status among them."""
        if self._unknown(spelling):
            return "unknown"
        rules = [rule for rule in self.reachable((spelling,)) if not _only_grants(rule)]
        return next(
            (s for s in ("played", "reminder") if any(rule.status == s for rule in rules)), "no_effect"
        )

    def _unknown_in(self, spelling: str) -> tuple[str, ...]:
        granted = (
            effect.grant for rule in self.reachable((spelling,)) for effect in rule.effects if effect.grant
        )
        return tuple(name for name in (spelling, *granted) if self.find(name) is None)

    def not_automated(self, spellings: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for spelling in spellings for name in self._unknown(spelling)))

    def reminders(self, spellings: Iterable[str], moment: Moment) -> Iterator[SpecialRule]:
        return (rule for rule in self.reachable(tuple(spellings)) if rule.reminder and moment in rule.at)


def _is_plain(effect: RuleEffect) -> bool:
    if effect.when or effect.enemy or effect.unit_wide:
        return False
    return effect.trait not in (None, "night_vision", "illuminated") or effect.stat == "move"


def _only_grants(rule: SpecialRule) -> bool:
    grants = bool(rule.effects) and all(effect.grant for effect in rule.effects)
    return grants and not (rule.ability or rule.allowance or rule.timed or rule.inflicts or rule.reminder)


def _with_number(rule: SpecialRule, number: int) -> SpecialRule | None:
    """The rule as a name with this number means it, or None if it takes no number."""
    if not any(effect.numbered for effect in rule.effects) or number > 20:
        return None
    return replace(rule, effects=tuple(_numbered(effect, number) for effect in rule.effects))


def _numbered(effect: RuleEffect, number: int) -> RuleEffect:
    if not effect.numbered:
        return effect
    if effect.grant:
        return replace(effect, grant=f"{effect.grant} ({number})")
    given = {key: value for key in ("add", "set", "at_least") if (value := getattr(effect, key)) is not None}
    return replace(effect, **{key: -number if value < 0 else number for key, value in given.items()})


def _filled(rule: SpecialRule, words: str) -> SpecialRule:
    if not rule.name.endswith(spelt.ANY_BRACKET):
        return rule
    texts = {
        key: getattr(rule, key).replace("{X}", words)[:MAX_SENTENCE]
        for key in ("summary", "question", "reminder")
    }
    return replace(rule, name=f"{rule.name.removesuffix(spelt.ANY_BRACKET)}({words})", **texts)
