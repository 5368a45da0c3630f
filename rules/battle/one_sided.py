"""Acts that one side takes for both, such as ending the battle. Each is flagged for the other side."""

from collections.abc import Iterator, Sequence

from ..system.squads import Squad
from . import checklist
from . import commands as c
from .actions.missed_chances import fights_early, yet_to_break_away
from .actions.objectives import favours
from .actions.reserves import unrolled
from .actions.turn import unfought
from .ownership import ACTS
from .perform import rehearse
from .psykers import mastery_level
from .splitting import fault_in_split
from .state import Flag, Seat, Standing
from .table import Table
from .victory.awards import final_points


def acts_of(table: Table, seat: Seat, action: c.Action) -> Iterator[Flag]:
    """A flag for each way in which the action settles something for a side that the seat answers to."""
    for code, unit in _acts(table, seat, action):
        yield from (Flag(code=code, side=side, unit=unit) for side in seat.faces)


def contested(flags: Sequence[Flag], seat: Seat, earlier: Standing | None, *, dice: bool) -> tuple[str, ...]:
    """The codes for which the other side may undo an action alone. `dice` says that it showed some."""
    own = [flag.code for flag in flags if flag.code in ACTS and ACTS[flag.code].contestable]
    if dice:
        # Otherwise a player could roll a die on purpose, to stop a skipped turn from being undone.
        return tuple(dict.fromkeys(code for code in own if ACTS[code].lasting))
    buried = earlier.contestable if earlier and seat.is_with(earlier.seat) else ()
    return tuple(dict.fromkeys([*own, *(code for code in buried if ACTS[code].lasting)]))


def may_contest(standing: Standing | None, seat: Seat) -> bool:
    """Whether the latest action was the other side's one-sided act, which this seat may undo alone."""
    theirs = standing is not None and seat.opposes(standing.seat) and not seat.speaks_for_both
    return bool(standing and theirs and standing.contestable)


def _acts(table: Table, seat: Seat, action: c.Action) -> Iterator[tuple[str, str]]:
    clock = table.clock
    match action:
        case c.Finish():
            shared = action.conceded_by in set(seat.faces) & set(seat.sides)
            yield from [("finish", "")] * (action.conceded_by is None or shared)
            yield from [("score", "")] * (action.points not in (None, final_points(table.battle)))
        case c.Abandon():
            yield "abandon", ""
        case c.AddPoints() if action.points:
            yield "score", ""
        case c.TickObjectives():
            after = rehearse(table.battle, seat, action).scoring
            yield from [("objectives", "")] * any(
                favours(1 - side, table.scoring, after) for side in seat.faces
            )
        case c.NightFighting() if action.on != table.night:
            yield "night_fighting", ""
        case c.SettleStep() | c.NameWarlord():
            yield from checklist.one_sided(table, seat, action)
        case c.NextPhase():
            yield from _moving_on(table, seat, clock.tick + 1)
        case c.NextTurn():
            yield from _moving_on(table, seat, clock.end_of_turn + 1)
        case c.CatchUp():
            yield from _own_losses(table, seat, action)
            if action.turns:
                yield from _catching_up(table, seat, clock.at("movement") + 3 * action.turns)
        case c.Adjust():
            yield from _own_losses(table, seat, action)
        case c.Split() if fault_in_split(table.unit(action.unit), len(action.models)):
            yield "split", action.unit
        case c.TakeTest() if table.is_locked(table.squad(action.unit)):
            yield "test_in_combat", action.unit
        case c.GivePowers():
            begun = clock.tick > 0 and bool(table.warp.known_by(action.unit).powers or clock.game_turn > 1)
            yield from [("powers", action.unit)] * begun
            if (action.mastery_level or 0) > mastery_level(table, table.unit(action.unit)):
                yield "mastery_level", action.unit
        case c.Fight() if fights_early(table, seat):
            yield "early_fight", ""


def _skips_their_turn(table: Table, seat: Seat, tick: int) -> bool:
    return any(table.clock.moved_to(passed).side in seat.faces for passed in range(table.clock.tick, tick))


def _moving_on(table: Table, seat: Seat, tick: int) -> Iterator[tuple[str, str]]:
    if _skips_their_turn(table, seat, tick):
        yield "skipped_turn", ""
    elif tick > table.clock.end_of_turn:
        yield from (("hit_and_run", squad.lead.id) for squad in yet_to_break_away(table, seat))


def _catching_up(table: Table, seat: Seat, tick: int) -> Iterator[tuple[str, str]]:
    yield from _moving_on(table, seat, tick)
    if not _skips_their_turn(table, seat, tick):
        if idle := unfought(table):
            yield "skipped_fight", idle.lead.id
        fleeing = (s for s in table.squads() if s.has("falling_back") and s.lead.side in seat.faces)
        yield from (("skipped_regroup", squad.lead.id) for squad in fleeing)
        yield from (("skipped_reserves", squad.lead.id) for squad in unrolled(table))
        present = any(seat.runs(s.lead.side) and not table.place_of(s).reserve for s in table.squads())
        yield from [("skipped_ending", "")] * (tick > table.clock.end_of_game_turn and not present)


def _own_losses(table: Table, seat: Seat, action: c.Adjust | c.CatchUp) -> Iterator[tuple[str, str]]:
    """Yields flags for losses to the seat's own units that could work in its favour."""
    after = rehearse(table.battle, seat, action)
    keys = [action.unit] if isinstance(action, c.Adjust) else [loss.unit for loss in action.losses]
    for key in keys:
        unit, left = table.unit(key), after.state(key).wounds
        if any(table.passengers(figure) and not left[figure.index] for figure in unit.living):
            yield "wrecked_transport", key
        if unit.living and table.is_locked(Squad([unit])) and not any(left):
            yield "left_combat", key
