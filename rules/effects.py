"""Everything that lasts on a unit or one of its models, from "has moved" to "immobilised"."""

from typing import Annotated, Literal

from msgspec import Meta

from .profiles import MAX_INCHES, MAX_MODELS, Record

EffectName = Literal[
    "gone_to_ground",
    "falling_back",
    "jinking",
    "hovering",
    "concussed",
    "evaded",
    "weapon_damaged",
    "weapon_destroyed",
    "weapon_spent",
    "drive_damaged",
    "immobilised",
    "crew_compromised",
    "moved",
    "arrived",
    "delayed",
    "embarked",
    "disembarked",
    "pack_move",
    "pack_shooting",
    "pack_assault",
    "ran",
    "fired",
    "cannot_charge",
    "overwatched",
    "declared_charge",
    "charged",
    "was_charged",
    "slowed",
    "disordered",
    "struck",
    "fought",
    "tried_hit_and_run",
    "duelling",
    "lost_models",
    "combat_score",
]

LABELS: dict[EffectName, str] = {
    "gone_to_ground": "Gone to ground",
    "falling_back": "Falling back",
    "jinking": "Jinking",
    "hovering": "Hovering",
    "concussed": "Concussed",
    "evaded": "Evasion spent",
    "weapon_damaged": "Weapon Damaged",
    "weapon_destroyed": "Weapon Destroyed",
    "weapon_spent": "One-use weapon fired",
    "drive_damaged": "Drive Damaged",
    "immobilised": "Immobilised",
    "crew_compromised": "Crew Compartment Compromised",
    "moved": "Moved",
    "arrived": "Arrived from reserve",
    "delayed": "Delayed in reserve",
    "embarked": "Embarked this turn",
    "disembarked": "Got out",
    "pack_move": "Pack used in Movement",
    "pack_shooting": "Pack used in Shooting",
    "pack_assault": "Pack used in Assault",
    "ran": "Ran",
    "fired": "Fired",
    "cannot_charge": "Cannot charge",
    "overwatched": "Fired Overwatch",
    "declared_charge": "Declared a charge",
    "charged": "Charged",
    "was_charged": "Was charged",
    "slowed": "Charged through difficult terrain",
    "disordered": "Disordered charge",
    "struck": "Has struck",
    "fought": "Has fought",
    "tried_hit_and_run": "Tried Hit & Run",
    "duelling": "In a duel",
    "lost_models": "Models lost this phase",
    "combat_score": "Wounds dealt this round",
}
BOOKKEEPING: frozenset[EffectName] = frozenset({"lost_models", "combat_score", "declared_charge", "struck"})
"""The engine's own tallies, which a unit's card need not show."""
HANDICAPS = frozenset(LABELS) - {
    "gone_to_ground",
    "jinking",
    "hovering",
    "duelling",
    "charged",
    "was_charged",
    "fought",
    "combat_score",
}
"""Effects that can only hurt, so a player may add them to their own unit without asking."""


class Effect(Record, frozen=True, kw_only=True):
    name: EffectName
    until: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    """The last tick of the clock at which it holds. None lasts until something ends it."""
    model: Annotated[int, Meta(ge=0, lt=MAX_MODELS)] | None = None
    """A position among the unit's models, from 0. None is the whole unit."""
    value: Annotated[int, Meta(ge=0, le=MAX_INCHES * MAX_MODELS)] = 0
    """Inches for a move, a weapon's position in its model's list, a charge's facing from 0, or a tally."""
