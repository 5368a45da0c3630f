"""An attack, played out one weapon at a time, through to casualties."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..dice import Need
from ..squad import Figure, Squad, Troop
from ..vehicles import GLANCE
from .hits import roll_to_hit
from .hull import Hull
from .impact import impact
from .referee import Referee, describe
from .volley import Engagement, Exposure, Volley, Wound, ordinary_wound, to_wound, wound_on_a_six
from .working import Tally
from .wounds import Allocation

VEHICLE_STAYS_COOL_FROM = 4


def resolve(referee: Referee, engagement: Engagement) -> bool:
    """Changes the target, and any firer whose gun gets hot. Returns whether it forces a Pinning test."""
    overheated: list[Figure] = []
    pins = False
    for volley in engagement.volleys:
        if engagement.target.living:
            tally = resolve_volley(referee, volley, engagement.target, engagement.exposure, overheated)
            pins |= volley.traits.pinning and bool(tally.unsaved)
    for firer in overheated:
        _gets_hot(referee, firer)
    return pins


@contextmanager
def tallied(referee: Referee, attacker: Troop, target: Squad, weapon: str) -> Iterator[dict[str, Any]]:
    """Records what the target loses inside the block, with whatever figures the block adds."""
    everyone = [figure for troop in target.troops for figure in troop.living]
    before = sum(figure.wounds for figure in everyone)
    figures: dict[str, Any] = {}
    yield figures
    lost = before - sum(figure.wounds for figure in everyone)
    figures = {"score": lost, "lost": lost, "casualties": sum(not f.wounds for f in everyone)} | figures
    referee.tallies.append(Tally(attacker=attacker.id, target=target.lead.id, weapon=weapon, **figures))


def resolve_volley(
    referee: Referee,
    volley: Volley,
    target: Squad,
    exposure: Exposure,
    overheated: list[Figure] | None = None,
    *,
    stays_on_models: bool = False,
) -> Tally:
    """With `stays_on_models`, the hits are shared evenly among the target's models and none passes on."""
    attacker = volley.shots[0].bearers[0].troop
    with tallied(referee, attacker, target, volley.weapon) as figures:
        rolled = [roll_to_hit(referee, volley, shots, target) for shots in volley.shots]
        hits = sum(pool.hits for pool in rolled)
        figures.update(shots=sum(pool.shots for pool in rolled), hits=hits)
        if overheated is not None:
            overheated += [firer for pool in rolled for firer in pool.overheated]
        if hits and volley.strength_dice.dice:
            extra = referee.amount("strength", attacker, volley.strength_dice, "Strength", volley.weapon)
            volley = volley.with_rolled_strength(extra, referee.ruleset)
        if target.is_vehicle:
            hull = Hull(referee, volley, target, exposure)
            hull.take(hits)
            figures.update(
                wounds=hull.telling, unsaved=hull.unsaved, score=hull.score, results=tuple(hull.results)
            )
        else:
            living = target.living
            struck = [living[hit % len(living)] for hit in range(hits)] if stays_on_models else None
            figures["wounds"], figures["unsaved"] = _wound(referee, volley, hits, target, exposure, struck)
    return referee.tallies[-1]


def _wound(
    referee: Referee,
    volley: Volley,
    hits: int,
    target: Squad,
    exposure: Exposure,
    struck: Sequence[Figure] | None,
) -> tuple[int, int]:
    attacker = volley.shots[0].bearers[0].troop
    need, why = to_wound(volley, target)
    if hits and not need.possible:
        referee.certain("wound", volley.weapon, 0, describe("wound", need, why))
        referee.note(attacker, describe("wound", need, why), "wound", volley.weapon)
        return 0, 0
    ordinary, special = ordinary_wound(volley), wound_on_a_six(volley)
    tested = referee.test(
        "wound", attacker, hits, need, why, volley.weapon, also=("sixes",) if special != ordinary else ()
    )
    kinds = {ordinary: [die for die in tested.successes if special == ordinary or die not in tested.sixes]}
    if special != ordinary:
        kinds[special] = list(tested.sixes)
    unsaved = 0
    for wound, dice in kinds.items():
        pinned = None if struck is None else [struck[die] for die in dice]
        unsaved += Allocation(referee, volley, wound, len(dice), target, exposure, pinned).resolve()
    return tested.passed, unsaved


def _gets_hot(referee: Referee, firer: Figure) -> None:
    if firer.is_gun:
        firer = next((crewman for crewman in firer.troop.living if not crewman.is_gun), firer)
    if not firer.wounds:
        return
    troop, volley = firer.troop, impact("Gets Hot", firer, 0, 0)
    alone = Squad([troop], [firer])
    referee.note(troop, f"The gun of {firer.name} gets hot", weapon=volley.weapon)
    with tallied(referee, troop, alone, volley.weapon):
        if not firer.is_vehicle:
            Allocation(referee, volley, Wound(0), 1, alone, Exposure()).resolve()
        elif not referee.test(
            "gets_hot", troop, 1, Need(VEHICLE_STAYS_COOL_FROM), "Unharmed", volley.weapon
        ).passed:
            Hull(referee, volley, alone, Exposure()).suffer([GLANCE])
