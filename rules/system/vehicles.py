"""Penetrating a vehicle's armour, and the damage table."""

from itertools import product
from typing import Literal, NamedTuple

from ..core.dice import FACES, half
from ..core.effects import EffectName
from ..core.traits import Traits
from ..rulebook import Rulebook

NOTHING = -1
GLANCE = 0
"""A hit's margin over the armour: NOTHING, GLANCE, or from 1 up a penetration."""
MAX_MARGIN = 3
"""A wider margin adds no more to the damage roll."""

WEAPON_DAMAGED, WEAPON_DESTROYED, DRIVE_DAMAGED, DRIVE_DESTROYED, CREW_COMPROMISED = range(1, 6)
WRECKED, DETONATION, MAJOR_DETONATION = range(6, 9)
SUPER_HEAVY_BLOW = 3
"""The hull points that a super-heavy loses to a result that would destroy another vehicle."""
CRASHES_UP_TO = 2
"""A zooming flyer that loses its drive crashes on a D6 of this or less."""


class Damage(NamedTuple):
    name: str
    effect: str
    hull_points: int = 0


DAMAGE_TABLE = {
    1: Damage("Weapon Damaged", "only snap shots, through its next turn"),
    2: Damage("Weapon Destroyed", "one weapon, picked at random, is gone; result 4 if it has none", 1),
    3: Damage("Drive Damaged", "one third speed, through its next turn"),
    4: Damage("Drive Destroyed", "immobilised for the game", 1),
    5: Damage("Crew Compartment Compromised", "only snap shots and one third speed, for good", 1),
    6: Damage("Crew Compartment Destroyed", "wrecked"),
    7: Damage("Detonation", 'wrecked, with hits on passengers and on units within 3"'),
    8: Damage("Major Detonation", 'removed, with harder hits on passengers and on units within 3+D6"'),
}


class Penetration(NamedTuple):
    """One hit against one facing."""

    strength: int
    armour: int
    method: Literal["one", "sum", "higher", "haywire", "graviton"] = "one"
    six_adds_d3: bool = False
    six_glances: bool = False
    rerolls: bool = False

    @property
    def dice(self) -> int:
        return 2 if self.method in ("sum", "higher") else 1

    def extra_dice(self, faces: tuple[int, ...]) -> int:
        """How many D3 Rending adds."""
        return faces.count(6) if self.six_adds_d3 else 0

    def margin(self, faces: tuple[int, ...], extra_faces: tuple[int, ...] = ()) -> int:
        if self.method == "haywire":
            return {1: NOTHING, 6: 1}.get(faces[0], GLANCE)
        if self.method == "graviton":
            return 1 if faces[0] == 6 else NOTHING
        rolled = max(faces) if self.method == "higher" else sum(faces)
        margin = self.strength + rolled + sum(map(half, extra_faces)) - self.armour
        return max(margin, GLANCE if self.six_glances and 6 in faces else NOTHING)

    @property
    def margins(self) -> set[int]:
        """Every margin by which it can glance or penetrate."""
        throws = product(FACES, repeat=self.dice)
        return {
            self.margin(faces, extra)
            for faces in throws
            for extra in product(FACES, repeat=self.extra_dice(faces))
        } - {NOTHING}

    @property
    def best_margin(self) -> int:
        sixes = (6,) * self.dice
        return self.margin(sixes, (6,) * self.extra_dice(sixes))


def pen_modifier(pen: int) -> int:
    return pen - 4 if pen < 4 else (pen >= 6) + (pen >= 10)


def damage_modifier(margin: int, pen: int, rulebook: Rulebook, *, open_topped: bool) -> int:
    return (
        min(MAX_MARGIN, margin) - 1 + pen_modifier(pen) + (open_topped and rulebook.ruleset.open_topped_bonus)
    )


class PenetratingHit(NamedTuple):
    """An unsaved penetration, as the damage roll sees it."""

    margin: int
    pen: int
    open_topped: bool
    haywire: bool
    bonus: int
    """From special rules."""


def table_modifier(hit: PenetratingHit, rulebook: Rulebook) -> int:
    if hit.haywire:
        return 0
    return damage_modifier(hit.margin, hit.pen, rulebook, open_topped=hit.open_topped) + hit.bonus


def glance_result(face: int) -> int:
    """Returns result 1, 3 or 5, by a D3 with no modifiers."""
    return 2 * half(face) - 1


def penetration_result(face: int, modifier: int) -> int:
    return max(WEAPON_DAMAGED, min(MAJOR_DETONATION, face + modifier))


def damage_row(margin: int, face: int, modifier: int) -> int:
    return glance_result(face) if margin == GLANCE else penetration_result(face, modifier)


def hull_points_lost(result: int, rulebook: Rulebook) -> int:
    """Returns the hull points that a result of 1-5 costs. The rest destroy the vehicle."""
    table = DAMAGE_TABLE[result].hull_points
    return {"table": table, "every_hit": 1, "both": 1 + table}[rulebook.ruleset.hull_points]


class Harm(NamedTuple):
    """What one row of the damage table does to a vehicle."""

    result: int
    """The row that it turned out to be."""
    hull_points: int
    effect: EffectName | None
    """What the vehicle gains if it survives."""
    destroys: bool = False
    may_crash: bool = False
    """On a D6 of `CRASHES_UP_TO` or less it is wrecked, in place of gaining the effect."""

    @property
    def wears_off(self) -> bool:
        """Whether the effect ends with the vehicle's next turn."""
        return self.effect in ("weapon_damaged", "drive_damaged")


_EFFECTS: dict[int, EffectName] = {
    WEAPON_DAMAGED: "weapon_damaged",
    WEAPON_DESTROYED: "weapon_destroyed",
    DRIVE_DAMAGED: "drive_damaged",
    DRIVE_DESTROYED: "immobilised",
    CREW_COMPROMISED: "crew_compromised",
}


class VehicleCondition(NamedTuple):
    """The state of a vehicle just before a damage result."""

    armed: bool
    zooming: bool
    immobilised: bool


def harm_of(result: int, traits: Traits, condition: VehicleCondition, rulebook: Rulebook) -> Harm:
    """Returns what one row of the table does, for both the resolver and the odds."""
    if traits.super_heavy:
        return Harm(
            result, SUPER_HEAVY_BLOW if result >= WRECKED else hull_points_lost(result, rulebook), None
        )
    if result >= WRECKED:
        return Harm(result, 0, None, destroys=True)
    if result == DRIVE_DAMAGED and traits.extra_armour:
        result = WEAPON_DAMAGED
    if result == WEAPON_DAMAGED and traits.unshaken:
        return Harm(result, hull_points_lost(result, rulebook), None)
    if result == WEAPON_DESTROYED and not condition.armed:
        result = DRIVE_DESTROYED
    may_crash = condition.zooming and result == DRIVE_DESTROYED
    effect = _EFFECTS[DRIVE_DAMAGED if may_crash else result]
    return Harm(result, hull_points_lost(result, rulebook), effect, may_crash=may_crash)


class ExplosionHit(NamedTuple):
    strength: int
    pen: int


CRASH_ON_PASSENGERS = ExplosionHit(10, 0)
"""With no armour save."""
CRASH_ON_BYSTANDERS = ExplosionHit(6, 0)


def blast_on_passengers(result: int, *, open_topped: bool) -> ExplosionHit:
    return ExplosionHit(5, 4) if result == MAJOR_DETONATION else ExplosionHit(3 if open_topped else 4, 3)


def blast_on_bystanders(result: int, *, within_three: bool) -> ExplosionHit:
    return ExplosionHit(4 if result == MAJOR_DETONATION and within_three else 3, 3)
