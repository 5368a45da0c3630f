"""The sum of one model's rules: its traits, and the changes to its stats and rolls."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from ..core.dice import UNCHANGED, Amount, RollChange, better_reroll
from ..core.rule_shapes import RuleEffect, SpecialRule, When
from ..core.traits import LOWER_IS_BETTER, AttackTraits, Traits
from .conditions import Circumstances, holds

if TYPE_CHECKING:
    from .library import Library

_BOUNDS = {"t": (1, 10), "iv": (0, 4), "front": (1, 20), "side": (1, 20), "rear": (1, 20)}
_UNBOUNDED = ("a", "move", "weapon_range", "weapon_shots")
LEADERSHIP_TESTS = ("morale", "pinning", "regroup", "fear", "order")


class Applied(NamedTuple):
    """An effect, with the rule that it is from. Equal ones count once, however often they reach a model."""

    source: str
    place: int
    effect: RuleEffect
    imposed: bool = False
    """It comes from the other unit, and its conditions have been checked there."""


def applied(source: str, effects: Sequence[RuleEffect]) -> tuple[Applied, ...]:
    return tuple(Applied(source, place, effect) for place, effect in enumerate(effects))


class Changes:
    """The effects on one model. These are cached and never changed, so they are compared by identity."""

    def __init__(self, effects: Iterable[Applied], rules: Iterable[SpecialRule] = ()) -> None:
        held = tuple(dict.fromkeys(effects))
        self.rules = tuple(rules)
        """Those in force, granted ones included."""
        self.own = tuple(one for one in held if one.imposed or not one.effect.enemy)
        self.projected = tuple(
            one for one in held if not one.imposed and (one.effect.enemy or one.effect.unit_wide)
        )
        """Those that reach other models: the rest of the unit, or the enemy."""
        self.stats = {one.effect.stat for one in self.own if one.effect.stat}
        self.rolls = {one.effect.roll for one in self.own if one.effect.roll}
        self.traits = _traits(one.effect for one in self.own)
        self.attack_traits = AttackTraits(
            **{n: getattr(self.traits, n) for n in AttackTraits.__struct_fields__}
        )
        self.inflicting = tuple(rule for rule in self.rules if rule.inflicts and not rule.ability)
        returning = (rule for rule in self.rules if rule.timed and rule.timed.does == "return_models")
        self.returns = max(returning, key=lambda rule: bool(rule.timed and rule.timed.alone), default=None)
        """The rule by which its bearer may get up again."""

    def stat(self, name: str, listed: int) -> int:
        """Returns the stat after `set`, then `at_least`, then every `add`."""
        if name not in self.stats:
            return listed
        value = self.before_adding(name, listed) + self.added(name)
        least, most = _BOUNDS.get(name, (0, 10))
        return max(least, value if name in _UNBOUNDED else min(most, value))

    def before_adding(self, name: str, listed: int) -> int:
        effects = [one.effect for one in self.own if one.effect.stat == name]
        value = max((effect.set for effect in effects if effect.set is not None), default=listed)
        return max([value, *(effect.at_least for effect in effects if effect.at_least is not None)])

    def added(self, name: str) -> int:
        return sum(one.effect.add or 0 for one in self.own if one.effect.stat == name)

    def amount(self, name: str, listed: Amount) -> Amount:
        """Returns changed Attacks or shots. A rolled amount keeps its dice, unless a number is set."""
        if name not in self.stats:
            return listed
        if not listed.dice or self.stat(name, 0) == self.stat(name, listed.most) != 0:
            return Amount(self.stat(name, listed.plus))
        return listed._replace(plus=max(0, listed.plus + self.added(name)))

    def roll(self, name: str) -> RollChange:
        names = (name, "leadership") if name in LEADERSHIP_TESTS else (name,)
        change = UNCHANGED
        for effect in (one.effect for one in self.own if one.effect.roll in names) if self.rolls else ():
            change = RollChange(
                change.add + (effect.add or 0),
                better_reroll(change.reroll, effect.reroll or "none"),
                max(change.extra_dice, effect.extra_dice or 0),
            )
        return change


def _traits(effects: Iterable[RuleEffect]) -> Traits:
    values: dict[str, Any] = {}
    for effect in effects:
        if trait := effect.trait:
            value, better = (
                True if effect.set is None else effect.set,
                min if trait in LOWER_IS_BETTER else max,
            )
            values[trait] = better(value, values.get(trait, value))
    return Traits(**values)


def changes_of(
    library: "Library",
    listed: tuple[str, ...],
    extra: tuple[Applied, ...] = (),
    switched: frozenset[str] = frozenset(),
    now: Circumstances | None = None,
    attacking: bool = True,
) -> Changes:
    """Returns the changes from the `listed` rules and `extra` effects, with the `switched` rules on.

    With no circumstances, only effects that have no condition hold.
    """
    met: frozenset[When] = frozenset()
    if now is not None:
        conditions = library.conditions(listed, extra)
        met = frozenset(when for when in conditions if holds(when, now, library, attacking=attacking))
    changes: Changes = library.changes_if(listed, extra, switched, met)
    return changes


def conditions_in(library: "Library", listed: tuple[str, ...], extra: tuple[Applied, ...]) -> frozenset[When]:
    """Every condition that could bear on these rules and effects."""
    rules = library.reachable((*listed, *(one.effect.grant for one in extra if one.effect.grant)))
    effects = (*(effect for rule in rules for effect in rule.effects), *(one.effect for one in extra))
    return frozenset(effect.when for effect in effects if effect.when)


def changes_if(
    library: "Library",
    listed: tuple[str, ...],
    extra: tuple[Applied, ...],
    switched: frozenset[str],
    met: frozenset[When],
) -> Changes:
    """As `changes_of`, from the conditions that are met. Attacks that meet the same share a result."""
    changes = _gathered(library, listed, extra, switched, met, set())
    denied = {library.name_of(one.effect.deny) for one in changes.own if one.effect.deny}
    return _gathered(library, listed, extra, switched, met, denied) if denied else changes


def _gathered(
    library: "Library",
    listed: tuple[str, ...],
    extra: tuple[Applied, ...],
    switched: frozenset[str],
    met: frozenset[When],
    denied: set[str],
) -> Changes:
    rules: dict[SpecialRule, None] = {}
    effects: list[Applied] = []

    def take(one: Applied) -> None:
        if one.imposed or one.effect.when is None or one.effect.when in met:
            effects.append(one)
            if one.effect.grant and (one.imposed or not one.effect.enemy):
                bear(one.effect.grant)

    def bear(spelling: str) -> None:
        rule = library.find(spelling)
        if rule is None or rule in rules or library.name_of(spelling) in denied:
            return
        rules[rule] = None
        for one in _bearer_effects(rule, switched):
            take(one)

    for spelling in listed:
        bear(spelling)
    for one in extra:
        take(one)
    return Changes(effects, rules)


def _bearer_effects(rule: SpecialRule, switched: frozenset[str]) -> tuple[Applied, ...]:
    """The effects that a rule gives whoever lists it."""
    if rule.aura:
        return aura_effects(rule) if rule.aura == "friends" else ()
    return (
        ()
        if rule.ability or (rule.question and rule.name not in switched)
        else applied(rule.name, rule.effects)
    )


def aura_effects(rule: SpecialRule) -> tuple[Applied, ...]:
    """An aura's effects on a unit that is in its reach."""
    return applied(rule.name, [replace(effect, unit_wide=True) for effect in rule.effects])
