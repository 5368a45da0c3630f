"""Casualties that are entered without their dice."""

from collections.abc import Sequence
from math import ceil

from ...attack.reach import Claim, OutOfReach, fewest_hits
from ...attack.resolve import tallied
from ...attack.vehicle_damage import apply_result, lose_hull_points
from ...attack.volley import Engagement, Exposure, Volley
from ...core.dice import FACES
from ...errors import BadInput
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import TableUnit
from ...system.vehicles import CREW_COMPROMISED, glance_result, hull_points_lost
from ..commands import Loss
from ..play import Play

TOO_MANY = "too_many_casualties"
_GLANCE_ROWS = {glance_result(face) for face in FACES}


def check_loss(squad: Squad, loss: Loss) -> None:
    living = squad.living
    if loss.casualties > len(living):
        raise BadInput(
            "casualties", f"{squad.name} has only {len(living)} left, so it cannot lose {loss.casualties}"
        )
    survivor = living[loss.casualties :][:1]
    if loss.results and not (squad.is_vehicle and survivor):
        raise BadInput(
            "results", "damage results are for a vehicle that is not already counted as a casualty"
        )
    most = survivor[0].wounds - 1 if survivor else 0
    if loss.wounds > most:
        raise BadInput(
            "wounds", f"the nearest survivor can lose {most} at most. If it lost more, enter it as a casualty"
        )
    fewest, most = _certain_penetrations(loss), len(loss.results)
    if loss.penetrations is not None and not fewest <= loss.penetrations <= most:
        cause = "there is one damage result for each, and a glance gives only 1, 3 or 5"
        raise BadInput("penetrations", f"must be from {fewest} to {most}: {cause}")


def _certain_penetrations(loss: Loss) -> int:
    return sum(row not in _GLANCE_ROWS for row in loss.results)


def hits_needed(play: Play, volleys: Sequence[Volley], target: Squad, exposure: Exposure, loss: Loss) -> int:
    """Returns the fewest hits that explain the loss. One that no dice explain needs an override."""
    claim = Claim(loss.casualties, loss.wounds, loss.results, loss.penetrations or 0)
    try:
        return fewest_hits(volleys, target, exposure, claim)
    except OutOfReach as cause:
        play.forbid(True, TOO_MANY, str(cause))
        return 0


def check_within_reach(play: Play, engagement: Engagement, loss: Loss) -> None:
    """Forbids a loss that the attack could not have caused. Revision 1 only counts the hits."""
    if play.rulebook.has(Fix.LOSSES_WITHIN_REACH):
        hits_needed(play, engagement.volleys, engagement.target, engagement.exposure, loss)
        return
    pools = [(volley, shots) for volley in engagement.volleys for shots in volley.shots]
    if any(shots.aim == "marker" and volley.under_marker is None for volley, shots in pools):
        return
    most = sum(
        shots.amount.most
        * (volley.under_marker or 0 if shots.aim == "marker" else 1 + shots.extra_hits_on_six)
        for volley, shots in pools
    )
    message = f"This attack can score {most} hits at most, so it cannot cause {loss.casualties} casualties."
    play.forbid(loss.casualties > most, TOO_MANY, message)


def _hull_score(play: Play, squad: Squad, loss: Loss) -> int:
    """Returns 1 a glance and 2 a penetration. What has no damage result scores the least that it could."""
    a_glance = hull_points_lost(CREW_COMPROMISED, play.rulebook)
    wrecks = sum(min(2, ceil(vehicle.wounds / a_glance)) for vehicle in squad.living[: loss.casualties])
    penetrations = loss.penetrations or _certain_penetrations(loss)
    return wrecks + ceil(loss.wounds / a_glance) + len(loss.results) + penetrations


def take_loss(play: Play, attacker: TableUnit, squad: Squad, loss: Loss, weapons: str) -> None:
    referee, living = play.referee, squad.living
    play.entered_casualties = True
    with tallied(referee, attacker, squad, weapons) as figures:
        if squad.is_vehicle and play.rulebook.has(Fix.ENTERED_HULL_SCORE):
            figures["score"] = _hull_score(play, squad, loss)
        for figure in living[: loss.casualties]:
            if squad.is_vehicle:
                lose_hull_points(referee, figure, figure.wounds)
            figure.wounds = 0
        for survivor in living[loss.casualties :][:1]:
            survivor.wounds -= loss.wounds
            figures["results"] = tuple(
                apply_result(referee, next(iter(squad.living), survivor), row, attacker)
                for row in loss.results
            )
        for unit in squad.units:
            unit.abandon_guns()
