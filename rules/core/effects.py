"""Everything that lasts on a unit or one of its models, from "has moved" to "immobilised"."""

from typing import Annotated, Literal

from msgspec import Meta

from .profiles import MAX_INCHES, MAX_MODELS, Name, Record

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
    "deep_struck",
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
    "fought_early",
    "tried_hit_and_run",
    "may_hit_and_run",
    "duelling",
    "lost_models",
    "combat_score",
    "in_round",
    "hammered",
    "blows_struck",
    "blows_owed",
    "carried",
    "regrouped",
    "shot_at",
    "split_fire",
    "fired_apart",
    "refused_duel",
    "ability",
    "switch",
    "used",
    "received",
    "fallen",
    "faced_fear",
    "tried_power",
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
    "deep_struck": "Came by Deep Strike",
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
    "fought_early": "Can still be charged",
    "tried_hit_and_run": "Tried Hit & Run",
    "may_hit_and_run": "May still Hit & Run",
    "duelling": "In a duel",
    "lost_models": "Models lost this phase",
    "combat_score": "Wounds dealt this round",
    "in_round": "In a round that has begun",
    "hammered": "Hammer of Wrath played",
    "blows_struck": "Has struck its blows",
    "blows_owed": "Still to strike at its own step",
    "carried": "Had passengers",
    "regrouped": "Regrouped",
    "shot_at": "Shot at a unit",
    "split_fire": "The rest may still fire",
    "fired_apart": "Fired at its own target",
    "refused_duel": "Refused a duel",
    "ability": "An ability in force",
    "switch": "A rule switched on",
    "used": "An ability used",
    "received": "Has had an order",
    "faced_fear": "Has tested for Fear",
    "tried_power": "Tried a psychic power",
    "fallen": "May get up again",
}
MID_ROUND: tuple[EffectName, ...] = ("in_round", "hammered", "blows_struck", "blows_owed")
"""How far strikes have played a round of combat."""
BOOKKEEPING: frozenset[EffectName] = frozenset(
    {
        *MID_ROUND,
        "carried",
        "deep_struck",
        "lost_models",
        "combat_score",
        "declared_charge",
        "struck",
        "shot_at",
        "fired_apart",
        "used",
        "received",
        "fallen",
        "faced_fear",
        "tried_power",
    }
)
"""The engine's own tallies, which a unit's card need not show."""
HANDICAPS = frozenset(LABELS) - {
    "gone_to_ground",
    "jinking",
    "hovering",
    "duelling",
    "charged",
    "was_charged",
    "fought",
    "fought_early",
    "may_hit_and_run",
    "combat_score",
    "in_round",
    "blows_owed",
    "shot_at",
    "split_fire",
    "ability",
    "switch",
    "fallen",
    "faced_fear",
}
"""Effects that can only hurt, so a player may add them to their own unit without asking."""


class Effect(Record, frozen=True, kw_only=True):
    name: EffectName
    until: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    """The last tick of the clock at which it holds. None lasts until something ends it."""
    model: Annotated[int, Meta(ge=0, lt=MAX_MODELS)] | None = None
    """A position among the unit's models, from 0. None is the whole unit."""
    value: Annotated[int, Meta(ge=0, le=MAX_INCHES * MAX_MODELS)] = 0
    """Inches for a move, the position from 0 of a weapon, a facing or a unit, or a tally."""
    rule: Name | None = None
    """The special rule that is in force or switched on, or the ability or pool that was used."""
    by: Annotated[str, Meta(max_length=20)] | None = None
    """The unit that felled this model."""

    def holds_at(self, tick: int) -> bool:
        return self.until is None or self.until >= tick
