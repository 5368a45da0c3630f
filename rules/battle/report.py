"""A battle in figures, from its log alone. Undone actions are skipped, and corrections are followed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..squad import fresh_wounds
from . import commands as c
from . import events as e
from .evolve import evolve
from .expectation import Expectation, expectation
from .state import Battle, Board

MAX_PRICED = 600
MAX_WORK = 3_000_000_000
PAST_THE_LIMIT = "Past the report's limit of work"


@dataclass
class Harm:
    """What a unit lost. Negative where it was given back."""

    models: int = 0
    wounds: int = 0


@dataclass
class Clash:
    """One side's part in an attack."""

    attacker: str
    target: str
    expected: float = 0.0
    actual: int = 0


@dataclass
class Deed:
    """An action that stands, as later corrections left it."""

    event: e.Resolved
    harm: dict[str, Harm]
    kills: dict[tuple[str, str], Harm] = field(default_factory=dict)
    """By attacker and target. Harm to one's own side is nobody's kill."""
    clashes: dict[tuple[str, str], Clash] = field(default_factory=dict)
    unpriced: tuple[str, ...] = ()
    corrected: bool = False


@dataclass
class History:
    start: Board
    end: Battle
    deeds: list[Deed]
    worth: dict[str, float]
    """Of each of a unit's wounds: its share of the unit's points, or 1 unless every unit has points."""
    in_points: bool


def history(events: Sequence[e.BattleEvent]) -> History:
    """`events` are a whole log, from its opening."""
    undone = {event.voids for event in events if isinstance(event, e.ActionUndone)}
    battle = evolve(None, events[0])
    start, sides = battle.board, {pin.id: pin.side for pin in battle.setup.units}
    deeds: dict[int, Deed] = {}
    mends: dict[int, Deed] = {}
    priced = work = 0
    for seq, event in enumerate(events[1:], 2):
        before, battle = battle, evolve(battle, event)
        if seq in undone or not isinstance(event, e.Resolved):
            continue
        deed, action = Deed(event, _harm(before.board, event)), event.action
        if isinstance(action, c.Adjust) and (mended := mends.get(action.corrects or 0)):
            _correct(mended, deed.harm, before.board)
            mends[seq] = mended
            continue
        deeds[seq] = mends[seq] = deed
        for tally in event.tallies:
            if sides[tally.attacker] != sides[tally.target]:
                kills = deed.kills.setdefault((tally.attacker, tally.target), Harm())
                kills.models += tally.casualties
                kills.wounds += tally.lost
        if isinstance(event, e.AttackResolved):
            within = priced < MAX_PRICED and work < MAX_WORK
            expected = expectation(before, event) if within else Expectation(unpriced=(PAST_THE_LIMIT,))
            priced, work = priced + 1, work + expected.work
            _compare(deed, expected, sides)
    units = {pin.id: pin.unit for pin in battle.setup.units}
    in_points = all(unit.points for unit in units.values())
    worth = {k: (u.points or 0) / sum(fresh_wounds(u)) if in_points else 1.0 for k, u in units.items()}
    return History(start, battle, list(deeds.values()), worth, in_points)


def _harm(board: Board, event: e.Resolved) -> dict[str, Harm]:
    pairs = ((board.units[unit.id], unit) for unit in event.change.units)
    return {
        now.id: Harm(was.models_left - now.models_left, sum(was.wounds) - sum(now.wounds))
        for was, now in pairs
        if was.wounds != now.wounds
    }


def _compare(deed: Deed, expected: Expectation, sides: dict[str, int]) -> None:
    deed.unpriced = expected.unpriced
    for attacker, target, _, wounds, _ in expected.weapons:
        if sides[attacker] != sides[target]:
            deed.clashes.setdefault((attacker, target), Clash(attacker, target)).expected += wounds
    for tally in expected.actual:
        if sides[tally.attacker] != sides[tally.target]:
            key = tally.attacker, tally.target
            deed.clashes.setdefault(key, Clash(*key)).actual += tally.lost


def _correct(deed: Deed, harm: dict[str, Harm], board: Board) -> None:
    """As if the mended action had done it. Whoever attacked that unit then takes the credit."""
    deed.corrected = True
    for unit, more in harm.items():
        total = deed.harm.setdefault(unit, Harm())
        total.models += more.models
        total.wounds += more.wounds
        pairs = [pair for pair in deed.kills if pair[1] in (unit, board.units[unit].host)]
        if pairs:
            pair = max(pairs, key=lambda pair: deed.kills[pair].wounds)
            kills = deed.kills[pair]
            kills.models, kills.wounds = (
                max(0, kills.models + more.models),
                max(0, kills.wounds + more.wounds),
            )
            if clash := deed.clashes.get(pair):
                clash.actual = max(0, clash.actual + more.wounds)
