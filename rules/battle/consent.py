"""What one player may not do alone: anything that takes back dice, or rewrites the other's units."""

from ..effects import HANDICAPS
from ..errors import Impossible
from .commands import Adjust, Cancel, CatchUp, Undo
from .perform import rehearse
from .state import Battle, Change, Request, Seat, UnitState
from .table import Table
from .turn import shaken

Wanted = Undo | Cancel | Adjust | CatchUp


def check_target(battle: Battle, command: Undo | Cancel) -> None:
    """A request names its action, so it never hits a later one."""
    now = battle.progress
    if isinstance(command, Cancel):
        if now.pending is None or now.pending.began != command.action:
            raise Impossible(
                "not_in_progress", f"Event {command.action} did not begin an action that is in progress."
            )
    elif now.pending is not None:
        raise Impossible("action_in_progress", "Finish or cancel the action in progress first.")
    elif now.standing is None or now.standing.seq != command.action:
        message = (
            f"Only the latest action can be undone, and that is not event {command.action}. Use a correction."
        )
        raise Impossible("not_the_latest", message)


def _helps_itself(battle: Battle, seat: Seat, action: Adjust) -> bool:
    before = battle.board.units[action.unit]
    after = rehearse(battle, seat, action).state(action.unit)
    healed = any(now > was for now, was in zip(after.wounds, before.wounds, strict=True))
    gained = {effect.name for effect in set(after.effects) - set(before.effects)}
    freed = not set(before.effects) <= set(after.effects) or after.engaged != before.engaged
    return healed or freed or not gained <= HANDICAPS


def _owes_a_test(battle: Battle, seat: Seat) -> bool:
    """For losses that are already in the log. Catching up would skip it."""
    return any(seat.runs(squad.lead.side) for squad in shaken(Table(battle)))


def is_needed(battle: Battle, seat: Seat, command: Wanted) -> bool:
    """Also refuses a command that could not be carried out even with consent."""
    now, sides = battle.progress, {pin.id: pin.side for pin in battle.setup.units}
    if isinstance(command, Undo | Cancel):
        check_target(battle, command)
        if isinstance(command, Cancel) and now.pending:
            needed = now.pending.dice_shown or now.pending.seat.sides != seat.sides
        else:
            needed = now.standing is None or now.standing.shared or now.standing.seat.sides != seat.sides
    else:
        rehearse(battle, seat, command)
        if isinstance(command, CatchUp):
            theirs = any(not seat.runs(sides[loss.unit]) for loss in command.losses)
            needed = theirs or (command.turns > 0 and _owes_a_test(battle, seat))
        else:
            over = battle.board.outcome.status != "playing"
            needed = over or not seat.runs(sides[command.unit]) or _helps_itself(battle, seat, command)
    return needed and not seat.speaks_for_both


def in_view(battle: Battle, command: Wanted) -> Change:
    """What must not have changed by the time consent is given."""
    if isinstance(command, Adjust):
        state = battle.board.units[command.unit]
        effects = state.effects if command.effects is not None else ()
        engaged = state.engaged if command.disengage else ()
        return Change(units=(UnitState(id=state.id, wounds=state.wounds, effects=effects, engaged=engaged),))
    return Change(tick=battle.board.clock.end_of_turn) if isinstance(command, CatchUp) else Change()


def has_lapsed(battle: Battle, request: Request) -> bool:
    command, now = request.command, battle.progress
    if isinstance(command, Cancel):
        return now.pending is None or now.pending.began != command.action
    if isinstance(command, Undo):
        return now.standing is None or now.standing.seq != command.action
    return in_view(battle, command) != request.seen


def open_requests(battle: Battle) -> list[Request]:
    return [request for request in battle.progress.requests if not has_lapsed(battle, request)]
