"""Armies, units, models and weapons, as an army file spells them. None is a stat that is missing."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_MODELS = 2000
MAX_UNITS = 500
MAX_NAME = 200
MAX_RULES = 200
MAX_RULE_TEXTS = 2000
MAX_RULE_TEXT = 10_000
MAX_WEAPONS = 60
MAX_INCHES = 1000
MAX_WOUNDS = 100
MAX_POINTS = 1_000_000

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Short = Annotated[str, Meta(min_length=1, max_length=40)]
Stat = Annotated[int, Meta(ge=0, le=10)]
Wounds = Annotated[int, Meta(ge=1, le=MAX_WOUNDS)]
Facing = Literal["front", "side", "rear"]
OldSave = Literal["-", "6+", "5+", "4+", "3+", "2+"]
VehicleArmour = Annotated[int, Meta(ge=1, le=20)]
Inches = Annotated[int, Meta(ge=0, le=MAX_INCHES)]
Rules = Annotated[tuple[Name, ...], Meta(max_length=MAX_RULES)]
RuleTexts = Annotated[
    dict[Name, Annotated[str, Meta(max_length=MAX_RULE_TEXT)]], Meta(max_length=MAX_RULE_TEXTS)
]
Points = (
    Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]
    | Annotated[float, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]
)
UnitType = Literal[
    "infantry",
    "jump_infantry",
    "jet_pack_infantry",
    "monstrous_creature",
    "jump_monstrous_creature",
    "jet_pack_monstrous_creature",
    "artillery",
    "cavalry",
    "beast",
    "bike",
    "jetbike",
    "vehicle",
    "walker",
    "flyer",
]
VEHICLE_TYPES = frozenset({"vehicle", "walker", "flyer"})


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable data. Defaults are left out when stored, so a released default never changes."""


class Weapon(Record, frozen=True, kw_only=True):
    name: Name
    type: Short | None = None
    """Such as "Rapid Fire", "Heavy D3", "Salvo 2/4", "Melee" ..."""
    range: Inches | Literal["Template"] | None = None
    min_range: Inches = 0
    s: Stat | Short | None = None
    """A number or "D"; also "User", "+N", "-N" or "xN" of the bearer's, or dice such as "D6+2"."""
    pen: Stat | None = 0
    ap: Annotated[int, Meta(ge=1, le=6)] | Literal["-"] | None = None
    """The old AP, kept so that a ruleset's table applies while nobody has edited `pen`."""
    rules: Rules = ()
    profile_of: Name | None = None
    """Weapons of one model that name the same thing here are profiles of which one fires."""


class Model(Record, frozen=True, kw_only=True):
    name: Name
    count: Annotated[int, Meta(ge=1, le=MAX_MODELS)] = 1
    ws: Stat | None = None
    bs: Stat | None = None
    s: Stat | None = None
    t: Annotated[int, Meta(ge=1, le=10)] | None = None
    w: Wounds | None = None
    i: Stat | None = None
    a: Annotated[int, Meta(ge=0, le=100)] | Short | None = None
    ld: Stat | None = None
    av: Stat | None = None
    iv: Annotated[int, Meta(ge=0, le=4)] = 0
    armour: Name | None = None
    save: OldSave | None = None
    """The old armour save, kept like a weapon's `ap`."""
    invulnerable: OldSave | None = None
    front: VehicleArmour | None = None
    side: VehicleArmour | None = None
    rear: VehicleArmour | None = None
    hp: Wounds | None = None
    move: Inches | None = None
    capacity: Annotated[int, Meta(ge=0, le=MAX_MODELS)] | None = None
    """How many models a transport carries."""
    rules: Rules = ()
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=MAX_WEAPONS)] = ()

    @property
    def is_gun(self) -> bool:
        """An artillery piece, as against its crew."""
        return any(rule.casefold() == "gun" for rule in self.rules)


class Unit(Record, frozen=True, kw_only=True):
    name: Name
    type: UnitType
    points: Points | None = None
    rules: Rules = ()
    models: Annotated[tuple[Model, ...], Meta(min_length=1, max_length=MAX_MODELS)]

    @property
    def size(self) -> int:
        return sum(model.count for model in self.models)

    @property
    def is_vehicle(self) -> bool:
        return self.type in VEHICLE_TYPES

    def rule_names(self) -> Iterator[str]:
        """Yields every rule that is listed on it, its models or their weapons, with any repeats."""
        yield from self.rules
        for model in self.models:
            yield from model.rules
            yield from (rule for weapon in model.weapons for rule in weapon.rules)

    def entry_of_each_model(self) -> list[int]:
        """Returns, for each single model, the position of its entry in `models`."""
        return [entry for entry, model in enumerate(self.models) for _ in range(model.count)]

    def stats_of(self, model: Model) -> tuple[str, ...]:
        """The stats that this model needs before it can fight."""
        if self.type == "walker":
            return ("ws", "bs", "s", "front", "side", "rear", "i", "a", "hp")
        if self.is_vehicle:
            return ("bs", "front", "side", "rear", "hp")
        if self.type == "artillery" and model.is_gun:
            return ("t", "w", "av")
        return ("ws", "bs", "s", "t", "w", "i", "a", "ld", "av")

    def missing_stats(self) -> list[tuple[int, str]]:
        """(model's position, stat) for each gap. A unit with any is incomplete, and cannot fight."""
        return [
            (position, stat)
            for position, model in enumerate(self.models)
            for stat in self.stats_of(model)
            if getattr(model, stat) is None
        ]


class Army(Record, frozen=True, kw_only=True):
    name: Name
    points: Points | None = None
    """As its list states it, which can be more than its units add up to."""
    units: Annotated[tuple[Unit, ...], Meta(max_length=MAX_UNITS)]
    rule_texts: RuleTexts = {}
    """What the list says about a rule, by its name. It is the user's text, so no event may hold it."""

    def __hash__(self) -> int:
        return hash((self.name, self.points, self.units))

    @property
    def size(self) -> int:
        return sum(unit.size for unit in self.units)

    @property
    def total_points(self) -> int | float:
        return sum(unit.points or 0 for unit in self.units) if self.points is None else self.points

    @property
    def counted_points(self) -> int | float:
        """What counts against a limit: at least what its units cost, none of them below 0."""
        return max(self.total_points, round(sum(max(0, unit.points or 0) for unit in self.units), 6))
