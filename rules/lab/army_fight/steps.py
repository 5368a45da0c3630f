"""What can happen to one unit by itself. Each takes a referee, the unit, and a number that it may need."""

from collections.abc import Callable

from msgspec.structs import replace

from ...attack import leadership
from ...attack.referee import Referee
from ...attack.resolve import gets_hot
from ...attack.timed import play_timed
from ...core.rule_shapes import TimedAt
from ...system.squads import Squad

UnitStep = Callable[[Referee, Squad, int], None]
TICKS_A_TURN = 3
ONES_EACH = 1024
"""`overheat` takes a firer's place times this, plus the 1s that it rolled."""


def rally(referee: Referee, squad: Squad, _: int) -> None:
    leadership.try_to_regroup(referee, squad)


def check_pinning(referee: Referee, squad: Squad, _: int) -> None:
    leadership.pinning_test(referee, squad)


def check_losses(referee: Referee, squad: Squad, lost: int) -> None:
    leadership.check_losses(referee, squad, lost)


def check_defeat(referee: Referee, squad: Squad, margin: int) -> None:
    if not leadership.holds(referee, squad, "Morale", margin):
        leadership.fall_back(referee, squad)


def overheat(referee: Referee, squad: Squad, which: int) -> None:
    place, ones = divmod(which, ONES_EACH)
    for _ in range(ones):
        gets_hot(referee, squad.figures[place])


def stand_up(referee: Referee, squad: Squad, _: int) -> None:
    squad.lose("gone_to_ground")


def cut_down(referee: Referee, squad: Squad, _: int) -> None:
    for figure in squad.figures:
        figure.wounds = 0
    squad.lose("fallen")


def _timed(referee: Referee, squad: Squad, *moments: TimedAt) -> None:
    for when in moments if squad.lead.is_timed or squad.has("ability") else ():
        play_timed(referee, squad, when)


def end_phase(referee: Referee, squad: Squad, _: int) -> None:
    _timed(referee, squad, "phase_end")


def end_turn(referee: Referee, squad: Squad, _: int) -> None:
    """Plays timed rules, and ages its effects by a turn, since the clock starts again at each turn."""
    own: tuple[TimedAt, ...] = ("turn_end", "turn_start") if squad.lead.side == 0 else ()
    if squad.living:
        _timed(referee, squad, "each_turn_end", *own)
    squad.lead.effects = [
        effect if effect.until is None else replace(effect, until=effect.until - TICKS_A_TURN)
        for effect in squad.lead.effects
        if effect.holds_at(TICKS_A_TURN) and effect.name != "evaded"
    ]
