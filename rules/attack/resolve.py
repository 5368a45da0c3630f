"""An attack, played out one weapon at a time, through to casualties."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..core.dice import Need
from ..core.effects import Effect
from ..system.squads import Squad
from ..system.table_units import Figure, TableUnit
from ..system.vehicles import GLANCE
from .hits import roll_to_hit
from .hull import VehicleHits
from .impact import impact
from .needs import to_wound
from .referee import Referee, describe
from .volley import (
    Engagement,
    Exposure,
    FollowUp,
    Volley,
    Wound,
    follow_up,
    notes_on,
    ordinary_wound,
    wound_on_a_six,
)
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
        gets_hot(referee, firer)
    return pins


@contextmanager
def tallied(
    referee: Referee, attacker: TableUnit, target: Squad, weapon: str, only: Figure | None = None
) -> Iterator[dict[str, Any]]:
    """Records what the target loses inside the block, with whatever figures the block adds.

    `only` is the one model that can come to harm, which saves counting a large unit for each of its own.
    """
    everyone = [only] if only else [figure for unit in target.units for figure in unit.living]
    before = sum(figure.wounds for figure in everyone)
    figures: dict[str, Any] = {}
    wrecked = len(referee.wrecks)
    yield figures
    referee.wrecks[wrecked:] = [wreck._replace(by=attacker.id) for wreck in referee.wrecks[wrecked:]]
    for figure in everyone:
        if figure.changes.returns and not figure.wounds:
            figure.unit.effects.append(
                Effect(name="fallen", until=referee.clock.tick, model=figure.index, by=attacker.id)
            )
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
    attacker = volley.shots[0].bearers[0].unit
    referee.name_rules(attacker, notes_on(volley, target), volley.weapon)
    with tallied(referee, attacker, target, volley.weapon) as figures:
        rolled = [roll_to_hit(referee, volley, shots, target) for shots in volley.shots]
        hits = sum(pool.hits for pool in rolled)
        figures.update(shots=sum(pool.shots for pool in rolled), hits=hits)
        if overheated is not None:
            overheated += [firer for pool in rolled for firer in pool.overheated]
        if hits and volley.strength_dice.dice:
            extra = referee.amount("strength", attacker, volley.strength_dice, "Strength", volley.weapon)
            volley = volley.with_rolled_strength(extra, referee.rulebook)
        if target.is_vehicle:
            hull = VehicleHits(referee, volley, target, exposure)
            hull.take(hits)
            figures.update(
                wounds=hull.harming, unsaved=hull.unsaved, score=hull.score, results=tuple(hull.results)
            )
        else:
            living = target.living
            struck = [living[hit % len(living)] for hit in range(hits)] if stays_on_models else None
            before = sum(figure.wounds for figure in living)
            wounds, unsaved = _wound(referee, volley, hits, target, exposure, struck)
            if (more := follow_up(volley)) and target.living and not stays_on_models:
                again = _more_hits(referee, more, attacker, before - sum(figure.wounds for figure in living))
                wounded, through = (
                    _wound(referee, more.volley, again, target, exposure, None) if again else (0, 0)
                )
                wounds, unsaved = wounds + wounded, unsaved + through
            figures.update(wounds=wounds, unsaved=unsaved)
        for rule in volley.inflicting:
            if rule.inflicts and figures["hits" if rule.inflicts.after == "hit" else "unsaved"]:
                referee.inflicted[target.lead.id, rule] = Squad(target.units)
    return referee.tallies[-1]


def _more_hits(referee: Referee, more: FollowUp, attacker: TableUnit, lost: int) -> int:
    weapon = more.volley.weapon
    if more.on > 1:
        lost = referee.test(
            "follow_up", attacker, lost, Need(more.on), "Each wound cuts deeper", weapon
        ).passed
    hits = referee.amount("shots", attacker, more.each.times(lost), "More wounds", weapon)
    if hits:
        referee.note(attacker, f"The wounds lost bring {hits} more", weapon=weapon)
    return hits


def _wound(
    referee: Referee,
    volley: Volley,
    hits: int,
    target: Squad,
    exposure: Exposure,
    struck: Sequence[Figure] | None,
) -> tuple[int, int]:
    attacker = volley.shots[0].bearers[0].unit
    need, why = to_wound(volley, target)
    if hits and not need.possible:
        referee.certain("wound", volley.weapon, 0, describe("wound", need, why))
        referee.note(attacker, describe("wound", need, why), "wound", volley.weapon)
        return 0, 0
    ordinary, special = ordinary_wound(volley), wound_on_a_six(volley)
    if need.first <= 1:
        return hits, Allocation(referee, volley, ordinary, hits, target, exposure).resolve()
    tested = referee.test(
        "wound", attacker, hits, need, why, volley.weapon, also=("sixes",) if special != ordinary else ()
    )
    kinds = {ordinary: [die for die in tested.successes if special == ordinary or die not in tested.sixes]}
    if special != ordinary:
        kinds[special] = list(tested.sixes)
    unsaved = 0
    for wound, dice in kinds.items():
        assigned = None if struck is None else [struck[die] for die in dice]
        unsaved += Allocation(referee, volley, wound, len(dice), target, exposure, assigned).resolve()
    return tested.passed, unsaved


def gets_hot(referee: Referee, firer: Figure) -> None:
    """Plays one roll of 1 by this firer."""
    if firer.is_gun:
        firer = next((crewman for crewman in firer.unit.living if not crewman.is_gun), firer)
    if not firer.wounds:
        return
    unit, volley = firer.unit, impact("Gets Hot", firer, 0, 0)
    alone = Squad([unit], [firer])
    referee.note(unit, f"The gun of {firer.name} gets hot", weapon=volley.weapon)
    # A wreck may explode among its squadron, and guns are lost with their crew.
    spreads = firer.is_vehicle or unit.profile.type == "artillery"
    with tallied(referee, unit, alone, volley.weapon, None if spreads else firer):
        if not firer.is_vehicle:
            Allocation(referee, volley, Wound(0), 1, alone, Exposure()).resolve()
        elif not referee.test(
            "gets_hot", unit, 1, Need(VEHICLE_STAYS_COOL_FROM), "Unharmed", volley.weapon
        ).passed:
            VehicleHits(referee, volley, alone, Exposure()).suffer([GLANCE])
