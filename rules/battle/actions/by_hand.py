"""What the players settle by hand: turns that nobody logged, points, Night Fighting and taught rules."""

from msgspec.structs import replace

from ...errors import BadInput, Impossible
from ...special.teaching import merged, with_rule
from ...system.squads import Squad
from ..commands import MAX_POINTS, AddPoints, CatchUp, NightFighting, Teach
from ..play import Play
from ..restrictions import deployment_is_over
from .losses import check_loss, take_loss
from .pregame import mark_settled
from .turn import advance
from .wrecks import clear_wrecks

MAX_TAUGHT = 100


def catch_up(play: Play, action: CatchUp) -> None:
    """No test is taken for the turns skipped: the players took them on the table."""
    play.without_dice = play.entered_casualties = True
    squads: dict[str, Squad] = {}
    for position, loss in enumerate(action.losses):
        if loss.unit in squads:
            raise BadInput(f"losses[{position}].unit", "name each unit once")
        squads[loss.unit] = Squad([play.unit(loss.unit)])
        try:
            check_loss(squads[loss.unit], loss)
        except BadInput as error:
            raise error.inside(f"losses[{position}]") from None
    for loss in action.losses:
        take_loss(play, squads[loss.unit].lead, squads[loss.unit], loss, "")
    clear_wrecks(play)
    play.tidy()
    if action.turns:
        advance(play, play.clock.at("movement") + 3 * action.turns, tests=False)


def add_points(play: Play, action: AddPoints) -> None:
    points = list(play.outcome.points)
    points[action.side] += action.points
    if not 0 <= points[action.side] <= MAX_POINTS:
        raise BadInput("points", f"would leave {points[action.side]}; a side has from 0 to {MAX_POINTS:,}")
    play.outcome = replace(play.outcome, points=(points[0], points[1]))


def night_fighting(play: Play, action: NightFighting) -> None:
    if (mission := play.battle.setup.mission) and not deployment_is_over(play):
        fixed = mission.night_fighting == ("never" if action.on else "always")
        play.forbid(fixed, "mission", "This mission decides whether the battle begins at night.")
        mark_settled(play, "night_fighting")
    play.night = action.on


def teach(play: Play, action: Teach) -> None:
    in_force = play.rulebook.ruleset.special_rules
    if with_rule(in_force, action.rule, play.rulebook.revision) == in_force:
        raise Impossible("no_change", f"This battle already plays {action.rule.name} that way.")
    play.taught = merged(play.taught, (action.rule,))
    if len(play.taught) > MAX_TAUGHT:
        raise BadInput("rule", f"would be past the limit of {MAX_TAUGHT} rules taught during one battle")
