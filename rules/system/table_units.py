"""Units and models on the table: the working copies that an action changes while it is played out."""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from ..core.dice import parse_amount
from ..core.effects import Effect, EffectName
from ..core.profiles import Facing, Model, Unit, Weapon
from ..core.rule_shapes import RuleEffect, SpecialRule
from ..rulebook import Rulebook
from ..special.changes import Applied, Changes, applied, aura_effects
from ..special.conditions import Circumstances
from ..special.library import Library
from .stages import system_in
from .unit_types import TYPES

MODIFIER = "Modifier"
"""The name under which a working lists an attack's own effects."""
_PROFILE_STATS = {"ws", "bs", "s", "t", "i", "ld", "av", "iv", "front", "side", "rear"}


class Figure:
    """One model. `wounds` are those it has left; a vehicle's are hull points."""

    __slots__ = (
        "changes", "full", "index", "is_gun", "is_vehicle", "listed", "model", "rules", "traits", "unit",
        "wounds",
    )  # fmt: skip

    def __init__(
        self,
        unit: "TableUnit",
        index: int,
        listed: Model,
        rules: tuple[str, ...],
        changes: Changes,
        full: int,
    ) -> None:
        self.unit = unit
        self.index = index
        self.listed = listed
        """Its profile before any effect."""
        self.model = listed
        """Its profile with the effects that have no condition. An attack works out the rest."""
        self.rules = rules
        self.changes = changes
        self.traits = changes.traits
        self.full = self.wounds = full
        self.is_vehicle: bool = unit.is_vehicle
        self.is_gun: bool = self.traits.gun and unit.profile.type == "artillery"

    def stat(self, name: str, changes: Changes) -> int:
        """Returns the stat after these changes. Of several sources of IV, the best one counts."""
        if name == "iv":
            return changes.stat(name, max(self.listed.iv, changes.traits.iv))
        listed: int | None = getattr(self.listed, name)
        return 0 if listed is None or (name == "av" and self.is_vehicle) else changes.stat(name, listed)

    def changes_with(
        self,
        weapon: Weapon | None,
        extra: tuple[Applied, ...] = (),
        now: Circumstances | None = None,
        *,
        shooting: bool = False,
    ) -> Changes:
        """Returns the effects on it as it attacks with this weapon."""
        unit, special = self.unit, self.special
        rules = special.for_shots(self.rules) if shooting else self.rules
        changes: Changes = special.changes(
            rules + (weapon.rules if weapon else ()), unit.extra + extra, unit.switched, now
        )
        return changes

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def weapons_fired(self) -> int | None:
        """How many it fires in one attack. None is all of them."""
        usual = self.unit.type.weapons
        return None if usual is None else max(usual, self.traits.weapons_fired)

    @property
    def special(self) -> Library:
        return self.unit.rulebook.special

    @property
    def is_zooming(self) -> bool:
        return self.unit.profile.type == "flyer" and not self.has("hovering")

    @property
    def is_character(self) -> bool:
        return self.traits.look_out_on <= 6

    @property
    def is_transport(self) -> bool:
        return bool(self.model.capacity) or self.traits.transport

    @property
    def av(self) -> int:
        return 0 if self.is_vehicle else self.model.av or 0

    @property
    def iv(self) -> int:
        return self.stat("iv", self.changes)

    @property
    def initiative(self) -> int:
        return 1 if self.has("concussed") else self.model.i or 0

    def armour(self, facing: Facing) -> int:
        return getattr(self.model, facing) or 0

    def has(self, name: EffectName) -> bool:
        effects = self.unit.effects
        return bool(effects) and any(e.name == name and e.model in (None, self.index) for e in effects)

    def gain(self, name: EffectName, until: int | None = None, value: int = 0) -> None:
        self.unit.gain(name, until, value, self.index)

    def weapons(self) -> list[tuple[int, Weapon]]:
        """(position, weapon) of those not destroyed or used up. All profiles of a weapon go together."""
        listed = self.model.weapons
        gone = {
            effect.value
            for effect in self.unit.effects
            if effect.name in ("weapon_destroyed", "weapon_spent")
            and effect.model in (None, self.index)
            and effect.value < len(listed)
        }
        if not gone:
            return list(enumerate(listed))
        mounts = {self.mount(position) for position in gone}
        return [(position, w) for position, w in enumerate(listed) if self.mount(position) not in mounts]

    def mount(self, position: int) -> tuple[str, int]:
        """Returns a key that all profiles of one weapon share, and a second copy of it does not."""
        listed = self.model.weapons
        weapon = listed[position]
        if weapon.profile_of is None:
            return ("", position)
        return (weapon.profile_of, listed[:position].count(weapon))


def full_wounds(unit: Unit, model: Model) -> int:
    return (model.hp if unit.is_vehicle else model.w) or 1


def fresh_wounds(unit: Unit) -> tuple[int, ...]:
    return tuple(full_wounds(unit, model) for model in unit.models for _ in range(model.count))


class TableUnit:
    """One unit of a roster. `profile` already has the ruleset's conversions applied."""

    def __init__(self, unit_id: str, side: int, profile: Unit, rulebook: Rulebook) -> None:
        self.id = unit_id
        self.side = side
        self.profile = profile
        self.rulebook = rulebook
        self.system = system_in(rulebook)
        self.type = TYPES[profile.type]
        self.is_vehicle = profile.is_vehicle
        self.effects: list[Effect] = []
        self.figures: list[Figure] = []
        self.army = 0
        """Which of its side's armies it belongs to."""
        self.absent = 0
        """How many of its figures were lost before this battle."""
        self.away: frozenset[int] = frozenset()
        """The positions of its figures that are in other parts of a unit that has split."""
        self._auras: Container[str] | None = None
        self.extra: tuple[Applied, ...] = ()
        """Effects from outside its list: modifiers, abilities in force and auras."""
        self.switched: frozenset[str] = frozenset()
        self.modifiers: tuple[RuleEffect, ...] = ()
        self.varies = False
        """Whether an attack has more to read from its rules than their traits."""
        special = rulebook.special
        for model in profile.models:
            rules = self.system.rules_in_play(profile.type, profile.rules + model.rules, rulebook)
            changes, full = special.changes(rules), full_wounds(profile, model)
            for index in range(len(self.figures), len(self.figures) + model.count):
                self.figures.append(Figure(self, index, model, rules, changes, full))
            if special.varies(rules) or any(special.varies(w.rules) for w in model.weapons if w.rules):
                self.varies = True
        if any(figure.changes.stats for figure in self.entries()):
            self.refresh()

    @property
    def is_timed(self) -> bool:
        """Whether any rule that its list names rolls by itself."""
        return any(rule.timed for first in self.entries() for rule in first.changes.rules)

    def entries(self) -> Iterator[Figure]:
        """The first figure of each entry in its list."""
        index = 0
        for model in self.profile.models:
            yield self.figures[index]
            index += model.count

    def refresh(self, auras: Container[str] | None = None) -> None:
        """Works its models out again, after a change of modifiers, abilities or switches.

        An aura counts only if it is among `auras`, those whose bearers are still there.
        """
        special, extra = self.rulebook.special, list(applied(MODIFIER, self.modifiers))
        self._auras = self._auras if auras is None else auras
        self.switched = frozenset(e.rule for e in self.effects if e.name == "switch" and e.rule)
        for effect in self.effects:
            rule = special.find(effect.rule) if effect.rule else None
            if rule and effect.name == "ability":
                extra += applied(rule.name, rule.effects)
            elif (
                rule
                and effect.name == "switch"
                and rule.aura
                and (self._auras is None or rule.name in self._auras)
            ):
                extra += aura_effects(rule)
        self.extra, self.varies = tuple(extra), self.varies or bool(extra)
        for first in self.entries():
            changes = special.changes(first.rules, self.extra, self.switched)
            stats = {
                name: first.stat(name, changes)
                for name in changes.stats & _PROFILE_STATS
                if getattr(first.listed, name) is not None
            }
            if "a" in changes.stats and first.listed.a is not None:
                attacks = changes.amount("a", parse_amount(first.listed.a))
                stats["a"] = str(attacks) if attacks.dice else attacks.plus  # type: ignore[assignment]
            model = replace(first.listed, **stats) if stats else first.listed
            for figure in self.figures[first.index : first.index + first.listed.count]:
                figure.changes, figure.traits, figure.model = changes, changes.traits, model

    def afresh(self) -> "TableUnit":
        """The same unit at full strength, with only its modifiers and switches."""
        unit = TableUnit(self.id, self.side, self.profile, self.rulebook)
        if self.modifiers or self.switched:
            unit.modifiers, unit.effects = self.modifiers, [e for e in self.effects if e.name == "switch"]
            unit.refresh()
        return unit

    def possible_rules(self) -> tuple[SpecialRule, ...]:
        """Returns the rules of its models and their weapons, with all that those could ever grant."""
        of_models = (rule for first in self.entries() for rule in first.rules)
        return self.rulebook.special.reachable(tuple(dict.fromkeys((*of_models, *self.profile.rule_names()))))

    def listed_rules(self) -> frozenset[str]:
        """Returns the names by which an enemy's rule can ask about it. Its weapons' rules are left out."""
        listed = (rule for model in self.profile.models for rule in self.profile.rules + model.rules)
        return frozenset(map(self.rulebook.special.name_of, listed))

    def rules_in_force(self, *, weapons: bool = False) -> list[SpecialRule]:
        """Returns the rules of its living models; with `weapons`, those of their weapons too."""
        kinds = {id(figure.model): figure for figure in self.figures if figure.wounds}.values()
        carried = {w.rules: 0 for figure in kinds for _, w in figure.weapons() if w.rules} if weapons else ()
        changes = [*(figure.changes for figure in kinds), *map(self.rulebook.special.changes, carried)]
        return list(dict.fromkeys(rule for one in changes for rule in one.rules))

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def living(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.wounds]

    @property
    def members(self) -> list[Figure]:
        """Its own figures, living or not."""
        return [figure for figure in self.figures if figure.index not in self.away]

    def has(self, name: EffectName) -> bool:
        """Whether the unit as a whole has this effect."""
        return bool(self.effects) and any(e.name == name and e.model is None for e in self.effects)

    def value(self, name: EffectName) -> int:
        return max((effect.value for effect in self.effects if effect.name == name), default=0)

    def gain(
        self,
        name: EffectName,
        until: int | None = None,
        value: int = 0,
        model: int | None = None,
        rule: str | None = None,
    ) -> None:
        """Adds an effect. If the unit has it already, it lasts to the later of the two ends."""
        for position, old in enumerate(self.effects):
            if (old.name, old.model, old.value, old.rule) == (name, model, value, rule):
                later = None if None in (old.until, until) else max(old.until or 0, until or 0)
                self.effects[position] = replace(old, until=later)
                return
        self.effects.append(Effect(name=name, until=until, model=model, value=value, rule=rule))

    def lose(self, *names: EffectName) -> None:
        self.effects = [effect for effect in self.effects if effect.name not in names]

    def expire(self, tick: int) -> None:
        """Drops the effects that no longer hold at this tick."""
        if self.effects:
            self.effects = [effect for effect in self.effects if effect.holds_at(tick)]
            if self.extra:
                self.refresh()

    def tally(self, name: EffectName, more: int, until: int) -> None:
        total = self.value(name) + more
        self.lose(name)
        self.gain(name, until, total)

    def abandon_guns(self) -> None:
        """Removes an artillery unit's guns if its last crewman is dead."""
        if self.profile.type != "artillery" or all(figure.is_gun for figure in self.figures):
            return
        if all(figure.is_gun for figure in self.living):
            for figure in self.figures:
                figure.wounds = 0
