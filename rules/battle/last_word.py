"""What the players settle by hand: adjustments, catching up, tests, points, and the end of the battle."""

from msgspec.structs import replace

from .. import morale
from ..errors import BadInput, Impossible, NotYours
from ..squad import Squad, Troop
from .commands import MAX_POINTS, Abandon, AddPoints, Adjust, CatchUp, Finish, NightFighting, TakeTest
from .losses import check_loss, take_loss
from .play import Play
from .state import Outcome
from .turn import advance
from .wrecks import clear_wrecks


def _set_wounds(troop: Troop, wounds: tuple[int, ...]) -> None:
    if len(wounds) != len(troop.figures):
        raise BadInput("wounds", f"give a number for each of the {len(troop.figures)} models of {troop.name}")
    for position, (figure, left) in enumerate(zip(troop.figures, wounds, strict=True)):
        if left > figure.full:
            raise BadInput(f"wounds[{position}]", f"{figure.name} has {figure.full} at most")
        figure.wounds = left


def _set_models(troop: Troop, models: int) -> None:
    """Models go from the top of the list, as casualties do, and come back from the bottom."""
    if models > len(troop.figures):
        raise BadInput("models_left", f"{troop.name} has {len(troop.figures)} models at most")
    living = troop.living
    for figure in living[: max(0, len(living) - models)]:
        figure.wounds = 0
    for figure in [f for f in reversed(troop.figures) if not f.wounds][: max(0, models - len(living))]:
        figure.wounds = figure.full


def adjust(play: Play, action: Adjust) -> None:
    troop = play.troop(action.unit)
    if action.models_left is not None and action.wounds is not None:
        raise BadInput("wounds", "give models_left or wounds, not both")
    if (action.models_left, action.wounds, action.effects, action.disengage) == (None, None, None, False):
        raise BadInput("models_left", "give models_left, wounds, effects or disengage")
    if action.corrects is not None and action.corrects > play.battle.progress.seq:
        raise BadInput("corrects", f"the log has only {play.battle.progress.seq} events")
    if action.wounds is not None:
        _set_wounds(troop, action.wounds)
    if action.models_left is not None:
        _set_models(troop, action.models_left)
    if action.effects is not None:
        for position, effect in enumerate(action.effects):
            if effect.model is not None and effect.model >= len(troop.figures):
                raise BadInput(
                    f"effects[{position}].model", f"{troop.name} has only {len(troop.figures)} models"
                )
        troop.effects = list(dict.fromkeys(action.effects))
    if action.disengage:
        play.disengage(play.squad(troop.id).troops)


def catch_up(play: Play, action: CatchUp) -> None:
    """No test is taken for the turns skipped: the players took them on the table."""
    play.without_dice = play.entered_casualties = True
    squads: dict[str, Squad] = {}
    for position, loss in enumerate(action.losses):
        if loss.unit in squads:
            raise BadInput(f"losses[{position}].unit", "name each unit once")
        squads[loss.unit] = Squad([play.troop(loss.unit)])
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
    play.forbid(morale.is_unshakeable(squad), "fearless", f"{squad.name} takes no such test.")
    if action.test == "pinning":
        if not morale.can_be_pinned(squad):
            raise Impossible("cannot_go_to_ground", f"{squad.name} is down already, or cannot go to ground.")
        morale.pinning_test(play.referee, squad)
    elif not morale.holds(play.referee, squad, f"Morale of {squad.name}"):
        play.disengage(squad.troops)
        morale.fall_back(play.referee, squad)


def add_points(play: Play, action: AddPoints) -> None:
    points = list(play.outcome.points)
    points[action.side] += action.points
    if not 0 <= points[action.side] <= MAX_POINTS:
        raise BadInput("points", f"would leave {points[action.side]}; a side has from 0 to {MAX_POINTS:,}")
    play.outcome = replace(play.outcome, points=(points[0], points[1]))


def night_fighting(play: Play, action: NightFighting) -> None:
    play.night = action.on


def finish(play: Play, action: Finish) -> None:
    """A side that concedes or is wiped out loses. Otherwise victory points decide."""
    points = action.points or play.outcome.points
    if action.conceded_by is not None and not play.seat.runs(action.conceded_by):
        raise NotYours("not_your_side", "Only your opponent can concede for their side.")
    standing = {pin.side for pin in play.pins.values() if play.state(pin.id).models_left}
    winner: int | None
    if action.conceded_by is not None:
        winner = 1 - action.conceded_by
    elif len(standing) == 1:
        winner = standing.pop()
    else:
        winner = None if points[0] == points[1] else int(points[1] > points[0])
    play.outcome = Outcome(status="finished", points=points, winner=winner)


def abandon(play: Play, action: Abandon) -> None:
    play.outcome = replace(play.outcome, status="abandoned")
