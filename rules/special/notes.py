"""Which of a model's rules change the numbers of one attack, for the working to name."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .changes import LEADERSHIP_TESTS, Changes
from .spelling import key_of
from .words import in_words


class Note(NamedTuple):
    rule: str
    change: str
    """Empty for a rule whose name says it."""
    on_target: bool


class AttackKind(NamedTuple):
    """What decides which stats, rolls and traits an attack reads."""

    melee: bool
    vehicle: bool
    charged: bool = False
    first_round: bool = False


def _read_from_attacker(kind: AttackKind) -> str:
    names = "hit weapon_s weapon_pen master_crafted rerolls_ones extra_hits_on_six destroyer no_armour_save"
    names += " no_invulnerable_save graviton sniper"
    if kind.vehicle:
        names += (
            " penetrate damage haywire melta armourbane lance six_adds_d3 six_glances rerolls_penetration"
        )
    else:
        names += " wound wounds_on rerolls_wounds six_wounds six_pen instant_death six_slays"
        names += " wounds_each deflagrate severing crushes entangles"
    if not kind.melee:
        return (
            f"{names} bs weapon_range weapon_shots twin_linked ignores_cover night_vision snap_bs snap_fires"
        )
    return (
        f"{names} ws s i a smash unwieldy rampage"
        + " furious_charge rage" * kind.charged
        + " hatred" * kind.first_round
    )


def _read_from_target(kind: AttackKind) -> str:
    names = "save iv " + (
        "front side rear extra_armour unshaken super_heavy"
        if kind.vehicle
        else "t av feel_no_pain shrug eternal_warrior"
    )
    return names + (" ws" if kind.melee else " i visual_cover protective_cover stealth shrouded illuminated")


@lru_cache(maxsize=4096)
def notes_of(changes: Changes, kind: AttackKind, on_target: bool) -> tuple[Note, ...]:
    read = set((_read_from_target if on_target else _read_from_attacker)(kind).split())
    felt = [one for one in changes.own if (one.effect.stat or one.effect.roll or one.effect.trait) in read]
    # A rule that grants one of those is named too, and so on back to the one that is listed.
    for one in felt:
        name = key_of(one.source)
        felt += [
            by for by in changes.own if key_of(by.effect.grant or "").startswith(name) and by not in felt
        ]
    felt += [one for one in changes.own if one.effect.deny]
    order = {one: place for place, one in enumerate(changes.own)}
    notes = (Note(one.source, in_words(one.effect), on_target) for one in sorted(felt, key=order.__getitem__))
    return tuple(dict.fromkeys(notes))


def notes_on_roll(changes: Changes, roll: str) -> list[Note]:
    """Returns the notes for a roll that is not part of an attack."""
    read = (roll, "leadership", "ld") if roll in LEADERSHIP_TESTS else (roll,)
    return [
        Note(one.source, in_words(one.effect), False)
        for one in changes.own
        if (one.effect.roll or one.effect.stat) in read
    ]


def sentences(notes: Iterable[Note]) -> dict[str, str]:
    """Returns a line for each rule, such as "Big Game Hunter: re-rolls failed rolls to wound"."""
    changes: dict[str, dict[str, None]] = {}
    for rule, change, on_target in notes:
        said = changes.setdefault(rule, {})
        if change:
            said[f"{change}{' (target)' * on_target}"] = None
    return {rule: f"{rule}: {', '.join(said)}" if said else rule for rule, said in changes.items()}
