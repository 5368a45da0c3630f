"""Shooting, charging, fighting and ramming."""

from typing import Annotated, Literal

from msgspec import Meta

from ...core.profiles import MAX_WEAPONS, MAX_WOUNDS, Facing, Inches, Name, Record, Stat
from ...core.rule_shapes import Modifiers, RuleEffect, RuleEffects
from ...scenario import UnderMarker, WeaponChoices
from .base import (
    Action,
    Id,
    Ids,
    Loss,
    Losses,
    Models,
    Penetrations,
    Results,
)

MAX_PATH = 50

RamResponse = Literal["dodge", "death_or_glory", "neither"]


class Attack(Action, frozen=True, kw_only=True):
    attacker: Id
    target: Id
    order: Ids = ()
    """The target's models, nearest first. Any left out follow as listed."""
    facing: Facing = "front"
    look_out: bool | None = None
    chris_save: Stat | None = None
    modifiers: Modifiers | None = None


class Direct(Attack, frozen=True, kw_only=True):
    """An attack on one unit. With any of `casualties`, `wounds` or `results`, no dice are asked for."""

    casualties: Models | None = None
    wounds: Annotated[int, Meta(ge=0, le=MAX_WOUNDS)] | None = None
    results: Results | None = None
    penetrations: Penetrations | None = None
    weapons: WeaponChoices | None = None

    @property
    def loss(self) -> Loss | None:
        if self.casualties is None and self.wounds is None and self.results is None and not self.penetrations:
            return None
        return Loss(
            unit=self.target,
            casualties=self.casualties or 0,
            wounds=self.wounds or 0,
            results=self.results or (),
            penetrations=self.penetrations,
        )


class Shoot(Direct, frozen=True, kw_only=True, tag="shoot"):
    range: Inches
    moved: bool = False
    distance: Inches | None = None
    visual_cover: Stat | None = None
    """Cover stays on the target until it is given again."""
    protective_cover: Stat | None = None
    gone_to_ground: bool | None = None
    jink: bool | None = None
    under_marker: UnderMarker | None = None
    split_fire: Id | None = None
    """The one model that fires. The rest of its unit may then shoot at another target."""


class Strike(Direct, frozen=True, kw_only=True, tag="strike"):
    """One unit's blows, after any quicker ones. A `fight` then plays the rest, and the result."""

    charged: bool = False


class Charge(Attack, frozen=True, kw_only=True, tag="charge"):
    distance: Inches
    also: Annotated[tuple[Id, ...], Meta(max_length=10)] = ()
    """Further targets, which make it a disordered charge."""
    difficult_terrain: bool = False
    pack: bool = False
    unseen: bool = False
    overwatch: bool | None = None
    succeeded: bool | None = None
    """The result, if the charge is not rolled here."""


class Sweep(Record, frozen=True, kw_only=True):
    model: Id
    sweeps: Annotated[int, Meta(ge=1, le=100)] = 1
    contact: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=100)]


class Orders(Record, frozen=True, kw_only=True):
    """How one unit fights."""

    unit: Id
    target: Id | None = None
    weapons: Annotated[tuple[Name, ...], Meta(max_length=MAX_WEAPONS)] = ()
    fighters: Models | None = None
    """How many models are near enough to strike, from the top of its list."""
    touching: Models | None = None
    """How many chargers reached base contact, for Hammer of Wrath."""
    order: Ids = ()
    look_out: bool | None = None
    chris_save: Stat | None = None
    modifiers: RuleEffects = ()


class Fight(Action, frozen=True, kw_only=True, tag="fight"):
    """A round of the whole combat that `unit` is in."""

    unit: Id
    orders: Annotated[tuple[Orders, ...], Meta(max_length=50)] = ()
    sweeps: Annotated[tuple[Sweep, ...], Meta(max_length=20)] = ()
    challenger: Id | None = None
    rival: Id | None = None
    """The model who accepts the duel, or "refuse"."""
    losses: Losses | None = None
    """What each unit lost, if the blows are not rolled here."""


class InPath(Record, frozen=True, kw_only=True):
    unit: Id
    distance: Inches
    """From where the ram began."""
    models: Annotated[tuple[Id, ...], Meta(max_length=50)] = ()
    """By default, the nearest one."""
    facing: Facing = "front"
    response: RamResponse | None = None
    weapon: Name | None = None
    """For Death or Glory. By default, the likeliest to get through."""


class Ram(Action, frozen=True, kw_only=True, tag="ram"):
    """Give a `path`, or one `target` with its `distance` and `facing`."""

    attacker: Id
    path: Annotated[tuple[InPath, ...], Meta(max_length=MAX_PATH)] = ()
    target: Id | None = None
    distance: Inches | None = None
    facing: Facing = "front"


def modifiers_of(action: Action) -> list[tuple[str, tuple[RuleEffect, ...]]]:
    """Each unit that the action modifies, with its effects."""
    given = []
    if isinstance(action, Attack) and action.modifiers:
        given = [(action.attacker, action.modifiers.attacker), (action.target, action.modifiers.target)]
    elif isinstance(action, Fight):
        given = [(orders.unit, orders.modifiers) for orders in action.orders]
    return [(unit, effects) for unit, effects in given if effects]
