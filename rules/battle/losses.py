"""Casualties that are entered without their dice."""

from ..attack.hull import apply_result, lose_hull_points
from ..attack.resolve import tallied
from ..attack.volley import Engagement
from ..errors import BadInput
from ..squad import Squad, Troop
from .commands import Loss
from .play import Play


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
            "wounds", f"the nearest survivor can lose {most} at most; count any more as a casualty"
        )


def check_within_reach(play: Play, engagement: Engagement, loss: Loss) -> None:
    """No more casualties than there could have been hits."""
    pools = [(volley, shots) for volley in engagement.volleys for shots in volley.shots]
    if any(shots.aim == "marker" and volley.under_marker is None for volley, shots in pools):
        return
    most = sum(
        shots.amount.most
        * (volley.under_marker or 0 if shots.aim == "marker" else 1 + shots.extra_hits_on_six)
        for volley, shots in pools
    )
    message = f"This attack can score {most} hits at most, so it cannot cause {loss.casualties} casualties."
    play.forbid(loss.casualties > most, "too_many_casualties", message)


def take_loss(play: Play, attacker: Troop, squad: Squad, loss: Loss, weapons: str) -> None:
    referee, living = play.referee, squad.living
    play.entered_casualties = True
    with tallied(referee, attacker, squad, weapons) as figures:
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
        for troop in squad.troops:
            troop.abandon_guns()
