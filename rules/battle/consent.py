"""What one player may not do alone: take back dice, rewrite the other's units, or change a rule."""

from ..core.effects import HANDICAPS
from ..errors import Impossible
from .actions.turn import shaken
from .checklist import needs_consent
from .commands import Adjust, Cancel, CatchUp, NameWarlord, SettleStep, Teach, Undo
from .one_sided import may_contest
from .parts import pins_of
from .perform import rehearse
from .state import Battle, Change, Request, Seat, UnitState, Wanted
from .table import Table


def check_target(battle: Battle, command: Undo | Cancel) -> None:
    """Refuses an undo or a cancel that does not name the latest action."""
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
    """Returns whether the seat owes a Morale test for logged losses, which catching up would skip."""
    return any(seat.runs(squad.lead.side) for squad in shaken(Table(battle)))


def is_needed(battle: Battle, seat: Seat, command: Wanted) -> bool:
    """Returns whether the command needs consent. It refuses one that would fail even with consent."""
    now, pins = battle.progress, pins_of(battle)
    if isinstance(command, Undo | Cancel):
        check_target(battle, command)
        if isinstance(command, Cancel) and now.pending:
            needed = now.pending.dice_shown or not seat.is_with(now.pending.seat)
        elif may_contest(now.standing, seat):
            needed = False
        else:
            needed = now.standing is None or now.standing.shared or not seat.is_with(now.standing.seat)
    else:
        play = rehearse(battle, seat, command)
        if isinstance(command, Teach):
            needed = True
        elif isinstance(command, SettleStep | NameWarlord):
            needed = needs_consent(Table(battle), seat, command)
        elif isinstance(command, CatchUp):
            theirs = any(not seat.runs_unit(pins[loss.unit]) for loss in command.losses)
            needed = theirs or (command.turns > 0 and _owes_a_test(battle, seat))
        else:
            play.must_not_be_an_allys(command.unit)
            over = battle.board.outcome.status != "playing"
            needed = over or not seat.runs_unit(pins[command.unit]) or _helps_itself(battle, seat, command)
    return needed and not seat.speaks_for_both


def may_agree(seat: Seat, request: Request) -> bool:
    return seat.speaks_for_both or seat.opposes(request.seat)


def in_view(battle: Battle, command: Wanted) -> Change:
    """Returns the values that must be unchanged when consent is given."""
    if isinstance(command, Adjust):
        if (state := battle.board.units.get(command.unit)) is None:
            return Change()
        effects = state.effects if command.effects is not None else ()
        engaged = state.engaged if command.disengage else ()
        return Change(units=(UnitState(id=state.id, wounds=state.wounds, effects=effects, engaged=engaged),))
    if isinstance(command, SettleStep | NameWarlord):
        return Change(tick=battle.board.tick)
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
