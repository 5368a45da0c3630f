"""Units on the table: the working copies that an action changes while it is played out."""

from collections.abc import Iterable, Sequence

from .effects import Effect, EffectName
from .profiles import Facing, Model, Unit, Weapon
from .ruleset import Ruleset
from .special import Traits, traits_of
from .unit_types import TYPES, rules_in_play


class Figure:
    """One model. `wounds` are those it has left; a vehicle's are hull points."""

    __slots__ = ("full", "index", "is_gun", "is_vehicle", "model", "rules", "traits", "troop", "wounds")

    def __init__(
        self, troop: "Troop", index: int, model: Model, rules: tuple[str, ...], traits: Traits, full: int
    ) -> None:
        self.troop = troop
        self.index = index
        self.model = model
        self.rules = rules
        self.traits = traits
        self.full = self.wounds = full
        self.is_vehicle: bool = troop.is_vehicle
        self.is_gun: bool = traits.gun and troop.unit.type == "artillery"

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def is_character(self) -> bool:
        return self.traits.look_out_on <= 6

    @property
    def av(self) -> int:
        return 0 if self.is_vehicle else self.model.av or 0

    @property
    def iv(self) -> int:
        """Of several sources, the best one."""
        return max(self.model.iv, self.traits.iv)

    @property
    def initiative(self) -> int:
        return 1 if self.has("concussed") else self.model.i or 0

    def armour(self, facing: Facing) -> int:
        return getattr(self.model, facing) or 0

    def has(self, name: EffectName) -> bool:
        effects = self.troop.effects
        return bool(effects) and any(e.name == name and e.model in (None, self.index) for e in effects)

    def gain(self, name: EffectName, until: int | None = None, value: int = 0) -> None:
        self.troop.gain(name, until, value, self.index)

    def weapons(self) -> list[tuple[int, Weapon]]:
        """(position, weapon) of those not destroyed or used up. All profiles of a weapon go together."""
        listed = self.model.weapons
        if not self.troop.effects:
            return list(enumerate(listed))
        gone = {
            effect.value
            for effect in self.troop.effects
            if effect.name in ("weapon_destroyed", "weapon_spent")
            and effect.model in (None, self.index)
            and effect.value < len(listed)
        }
        mounts = {self.mount(position) for position in gone}
        return [(position, w) for position, w in enumerate(listed) if self.mount(position) not in mounts]

    def mount(self, position: int) -> tuple[str, int]:
        """The same for all profiles of one weapon, and different for a second copy of it."""
        listed = self.model.weapons
        weapon = listed[position]
        if weapon.profile_of is None:
            return ("", position)
        return (weapon.profile_of, listed[:position].count(weapon))


def full_wounds(unit: Unit, model: Model) -> int:
    return (model.hp if unit.is_vehicle else model.w) or 1


def fresh_wounds(unit: Unit) -> tuple[int, ...]:
    return tuple(full_wounds(unit, model) for model in unit.models for _ in range(model.count))


class Troop:
    """One unit of a roster. `unit` already has the ruleset's conversions applied."""

    def __init__(self, unit_id: str, side: int, unit: Unit, ruleset: Ruleset) -> None:
        self.id = unit_id
        self.side = side
        self.unit = unit
        self.type = TYPES[unit.type]
        self.is_vehicle = unit.is_vehicle
        self.effects: list[Effect] = []
        self.figures: list[Figure] = []
        self.absent = 0
        """How many of its figures were lost before this battle."""
        for model in unit.models:
            rules = rules_in_play(unit.type, unit.rules + model.rules, ruleset)
            traits, full = traits_of(rules), full_wounds(unit, model)
            for index in range(len(self.figures), len(self.figures) + model.count):
                self.figures.append(Figure(self, index, model, rules, traits, full))

    @property
    def name(self) -> str:
        return self.unit.name

    @property
    def living(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.wounds]

    def has(self, name: EffectName) -> bool:
        """On the unit as a whole."""
        return bool(self.effects) and any(e.name == name and e.model is None for e in self.effects)

    def value(self, name: EffectName) -> int:
        return max((effect.value for effect in self.effects if effect.name == name), default=0)

    def gain(
        self, name: EffectName, until: int | None = None, value: int = 0, model: int | None = None
    ) -> None:
        """A repeated effect does not compound: it lasts to the later of its two ends."""
        for position, old in enumerate(self.effects):
            if (old.name, old.model, old.value) == (name, model, value):
                later = None if None in (old.until, until) else max(old.until or 0, until or 0)
                self.effects[position] = Effect(name=name, until=later, model=model, value=value)
                return
        self.effects.append(Effect(name=name, until=until, model=model, value=value))

    def lose(self, *names: EffectName) -> None:
        self.effects = [effect for effect in self.effects if effect.name not in names]

    def tally(self, name: EffectName, more: int, until: int) -> None:
        total = self.value(name) + more
        self.lose(name)
        self.gain(name, until, total)

    def abandon_guns(self) -> None:
        """Artillery's guns are lost with the last crewman."""
        if self.unit.type != "artillery" or all(figure.is_gun for figure in self.figures):
            return
        if all(figure.is_gun for figure in self.living):
            for figure in self.figures:
                figure.wounds = 0


def majority(values: Iterable[int]) -> int:
    """The commonest value; of a tie, the higher."""
    listed = list(values)
    return max(sorted(set(listed), reverse=True), key=listed.count, default=0)


class Squad:
    """What an attack meets: a unit with any characters who have joined it, nearest model first."""

    def __init__(
        self,
        troops: Sequence[Troop],
        figures: Sequence[Figure] | None = None,
        champion: Figure | None = None,
    ) -> None:
        self.troops = list(troops)
        self.figures = list(figures) if figures is not None else [f for t in troops for f in t.figures]
        self.champion = champion
        """In a duel, the model whose own WS and Toughness count."""

    @property
    def lead(self) -> Troop:
        return self.troops[0]

    @property
    def name(self) -> str:
        return self.lead.name

    @property
    def living(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.wounds]

    @property
    def is_vehicle(self) -> bool:
        return self.troops[0].is_vehicle

    @property
    def zooming(self) -> bool:
        return self.lead.unit.type == "flyer" and not self.has("hovering")

    def only(self, figures: Sequence[Figure]) -> "Squad":
        return Squad(self.troops, figures)

    def crew(self) -> "Squad":
        """Melee never strikes an artillery gun."""
        return Squad(self.troops, [f for f in self.figures if not f.is_gun], self.champion)

    def has(self, name: EffectName) -> bool:
        return any(troop.has(name) for troop in self.troops if troop.effects)

    def gain(self, name: EffectName, until: int | None = None, value: int = 0) -> None:
        for troop in self.troops:
            troop.gain(name, until, value)

    def lose(self, *names: EffectName) -> None:
        for troop in self.troops:
            troop.lose(*names)

    def anyone(self, trait: str) -> bool:
        return any(getattr(figure.traits, trait) for figure in self.figures if figure.wounds)

    def everyone(self, trait: str) -> bool:
        return all(getattr(figure.traits, trait) for figure in self.living)

    @property
    def measured(self) -> list[Figure]:
        """The models that majority values are taken from."""
        return [self.champion] if self.champion and self.champion.wounds else self.living

    @property
    def toughness(self) -> int:
        measured = self.measured
        guns = [figure for figure in measured if figure.is_gun]
        return majority([figure.model.t or 0 for figure in guns or measured])

    @property
    def leadership(self) -> int:
        return max((figure.model.ld or 0 for figure in self.living), default=0)

    @property
    def initiative(self) -> int:
        return max((figure.initiative for figure in self.living), default=0)

    @property
    def may_go_to_ground(self) -> bool:
        return all(f.troop.type.goes_to_ground for f in self.living) and not self.anyone("fearless")

    @property
    def may_jink(self) -> bool:
        return self.everyone("jink") and not any(figure.has("immobilised") for figure in self.living)
