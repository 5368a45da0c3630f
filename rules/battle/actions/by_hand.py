"""What the players settle by hand: adjustments, catching up, tests, points, and the end of the battle."""

from msgspec.structs import replace

from ...attack import leadership
from ...errors import BadInput, Impossible, NotYours
from ...revisions import Fix
from ...special.teaching import merged, with_rule
from ...system import morale
from ...system.squads import Squad
from ...system.table_units import TableUnit
from ..commands import MAX_POINTS, Abandon, AddPoints, Adjust, CatchUp, Finish, NightFighting, TakeTest, Teach
from ..play import Play
from ..restrictions import deployment_is_over
from ..state import Outcome
from ..table import locks
from ..victory.awards import note_ending, score_the_end
from .fight import flee
from .losses import check_loss, take_loss
from .placement import set_down
from .pregame import mark_settled
from .rolls import plain_test
from .turn import advance
from .wrecks import clear_wrecks

MAX_TAUGHT = 100


def _set_wounds(unit: TableUnit, wounds: tuple[int, ...]) -> None:
    if len(wounds) != len(unit.figures):
        raise BadInput("wounds", f"give a number for each of the {len(unit.figures)} models of {unit.name}")
    for position, (figure, left) in enumerate(zip(unit.figures, wounds, strict=True)):
        if left > figure.full:
            raise BadInput(f"wounds[{position}]", f"{figure.name} has {figure.full} at most")
        if left and position in unit.away:
            raise BadInput(f"wounds[{position}]", f"must be 0, as that model is not in {unit.name} now")
        figure.wounds = left


def _set_models(unit: TableUnit, models: int) -> None:
    """Models go from the top of the list, as casualties do, and come back from the bottom."""
    if models > len(unit.members):
        raise BadInput("models_left", f"{unit.name} has {len(unit.members)} models at most")
    living = unit.living
    for figure in living[: max(0, len(living) - models)]:
        figure.wounds = 0
    for figure in [f for f in reversed(unit.members) if not f.wounds][: max(0, models - len(living))]:
        figure.wounds = figure.full


def adjust(play: Play, action: Adjust) -> None:
    unit = play.unit(action.unit)
    if action.models_left is not None and action.wounds is not None:
        raise BadInput("wounds", "give models_left or wounds, not both")
    if (action.models_left, action.wounds, action.effects, action.disengage) == (None, None, None, False):
        raise BadInput("models_left", "give models_left, wounds, effects or disengage")
    if action.corrects is not None and action.corrects > play.battle.progress.seq:
        raise BadInput("corrects", f"the log has only {play.battle.progress.seq} events")
    if action.wounds is not None:
        _set_wounds(unit, action.wounds)
    if action.models_left is not None:
        _set_models(unit, action.models_left)
    if action.effects is not None:
        for position, effect in enumerate(action.effects):
            if effect.model is not None and effect.model >= len(unit.figures):
                raise BadInput(
                    f"effects[{position}].model", f"{unit.name} has only {len(unit.figures)} models"
                )
        unit.effects = list(dict.fromkeys(action.effects))
    if action.disengage:
        play.disengage(play.squad(unit.id).units)
    if play.rulebook.has(Fix.ADJUSTED_WRECKS):
        for wreck in (figure for figure in unit.figures if not figure.wounds):
            for passengers in play.passengers(wreck):
                set_down(play, passengers, wreck)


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


def take_test(play: Play, action: TakeTest) -> None:
    squad = play.own(action.unit)
    if action.test not in ("morale", "pinning"):
        plain_test(play, squad, action)
        return
    if action.model:
        raise BadInput("model", f"a {action.title} test is taken by the whole unit")
    play.forbid(morale.never_tests_morale(squad), "fearless", f"{squad.name} takes no such test.")
    if action.test == "pinning":
        if not morale.can_be_pinned(squad):
            raise Impossible(
                "cannot_go_to_ground",
                f"{squad.name} is down or falling back already, or cannot go to ground.",
            )
        leadership.pinning_test(play.referee, squad, -action.modifier)
    elif not leadership.holds(play.referee, squad, f"Morale of {squad.name}", -action.modifier):
        flee(play, squad, _pursuers(play, squad), {})


def _pursuers(play: Play, squad: Squad) -> list[Squad]:
    """Whoever runs both sides plays any pursuit as the rule that forced the test says."""
    if play.seat.speaks_for_both or not (
        play.is_locked(squad) and play.rulebook.has(Fix.PURSUIT_AFTER_A_TEST)
    ):
        return []
    return [
        enemy
        for enemy in play.enemies_engaged(squad)
        if locks(enemy.lead) and enemy.may_pursue
        if all(other.lead is squad.lead or not locks(other.lead) for other in play.enemies_engaged(enemy))
    ]


def add_points(play: Play, action: AddPoints) -> None:
    points = list(play.outcome.points)
    points[action.side] += action.points
    if not 0 <= points[action.side] <= MAX_POINTS:
        raise BadInput("points", f"would leave {points[action.side]}; a side has from 0 to {MAX_POINTS:,}")
    play.outcome = replace(play.outcome, points=(points[0], points[1]))


def night_fighting(play: Play, action: NightFighting) -> None:
    if (mission := play.battle.setup.mission) and not deployment_is_over(play):
        fixed = mission.night_fighting == ("never" if action.on else "always")
        play.forbid(fixed, "mission", "This mission says whether it begins at night.")
        mark_settled(play, "night_fighting")
    play.night = action.on


def teach(play: Play, action: Teach) -> None:
    in_force = play.rulebook.ruleset.special_rules
    if with_rule(in_force, action.rule, play.rulebook.revision) == in_force:
        raise Impossible("no_change", f"This battle already plays {action.rule.name} that way.")
    play.taught = merged(play.taught, (action.rule,))
    if len(play.taught) > MAX_TAUGHT:
        raise BadInput("rule", f"would be past the limit of {MAX_TAUGHT} rules taught during one battle")


def finish(play: Play, action: Finish) -> None:
    """A side that concedes or is wiped out loses. Otherwise victory points decide."""
    score_the_end(play)
    points = action.points or play.outcome.points
    if action.conceded_by is not None and not play.seat.runs(action.conceded_by):
        raise NotYours("not_your_side", "Only your opponent can concede for their side.")
    standing = {pin.side for pin in play.pins.values() if play.state(pin.id).models_left}
    winner: int | None
    on_points = not play.outcome.empty_table and action.conceded_by is None and len(standing) != 1
    note_ending(play, on_points=on_points, agreed=points != play.outcome.points)
    if play.outcome.empty_table:
        winner = play.outcome.winner
    elif action.conceded_by is not None:
        winner = 1 - action.conceded_by
    elif len(standing) == 1:
        winner = standing.pop()
    else:
        winner = Outcome(points=points).leader
    play.outcome = Outcome(status="finished", points=points, winner=winner)


def abandon(play: Play, action: Abandon) -> None:
    play.outcome = replace(play.outcome, status="abandoned")
