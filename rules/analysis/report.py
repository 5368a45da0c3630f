"""A battle in figures, from its log alone. Undone actions are skipped, and corrections are followed.

The parts of a unit that split are counted as the listed unit.
"""

from collections import Counter
from collections.abc import Reversible, Sequence
from dataclasses import dataclass, field

from ..attack.working import Returned
from ..battle import commands as c
from ..battle import events as e
from ..battle.evolve import evolve
from ..battle.parts import listed_id, parts_of, whole
from ..battle.state import Battle, Board
from ..system.table_units import fresh_wounds
from .expectation import Expectation, expectation

MAX_PRICED = 600
MAX_WORK = 3_000_000_000
PAST_THE_LIMIT = "Past the report's limit of work"


@dataclass
class UnitLoss:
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
    harm: dict[str, UnitLoss]
    kills: dict[tuple[str, str], UnitLoss] = field(default_factory=dict)
    """By the unit credited, and its target. Harm to one's own side is nobody's kill."""
    clashes: dict[tuple[str, str], Clash] = field(default_factory=dict)
    unpriced: tuple[str, ...] = ()
    corrected: bool = False
    got_up: Counter[str] = field(default_factory=Counter)
    """By unit, how many of the models that it felled returned later."""

    @property
    def losses(self) -> dict[str, UnitLoss]:
        """Its harm without the returns of a phase that it ended, which `harm` sets against it."""
        losses = {key: UnitLoss(harm.models, harm.wounds) for key, harm in self.harm.items()}
        for back in self.event.returned:
            lost = losses.setdefault(listed_id(back.unit), UnitLoss())
            lost.models, lost.wounds = lost.models + back.models, lost.wounds + back.models
        return losses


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
        deed, action = Deed(event, _harm(before.board, battle.board, event)), event.action
        if isinstance(action, c.Adjust) and (mended := mends.get(action.corrects or 0)):
            _correct(mended, deed.harm, before.board)
            mends[seq] = mended
            continue
        deeds[seq] = mends[seq] = deed
        for tally in event.tallies:
            credited, target = listed_id(tally.credited), listed_id(tally.target)
            if sides[credited] != sides[target]:
                kills = deed.kills.setdefault((credited, target), UnitLoss())
                kills.models += tally.casualties
                kills.wounds += tally.lost
        for back in event.returned:
            _take_back(deeds.values(), back, before.board)
        if isinstance(event, e.AttackResolved):
            within = priced < MAX_PRICED and work < MAX_WORK
            expected = expectation(before, event) if within else Expectation(unpriced=(PAST_THE_LIMIT,))
            priced, work = priced + 1, work + expected.work
            _compare(deed, expected, sides)
    units = {pin.id: pin.unit for pin in battle.setup.units}
    in_points = all(unit.points for unit in units.values())
    worth = {k: (u.points or 0) / sum(fresh_wounds(u)) if in_points else 1.0 for k, u in units.items()}
    return History(start, battle, list(deeds.values()), worth, in_points)


def _take_back(deeds: Reversible[Deed], back: Returned, board: Board) -> None:
    """Models that got up again are no longer the kills of the latest attacks that felled them."""
    left, pair = back.models, (listed_id(back.felled_by), listed_id(board.units[back.unit].host or back.unit))
    for deed in (deed for deed in reversed(deeds) if pair in deed.kills):
        kills = deed.kills[pair]
        taken = min(left, kills.models)
        deed.got_up[listed_id(back.unit)] += taken
        kills.models, kills.wounds, left = kills.models - taken, kills.wounds - taken, left - taken


def _harm(before: Board, after: Board, event: e.Resolved) -> dict[str, UnitLoss]:
    pairs = ((whole(before.units, unit.id), whole(after.units, unit.id)) for unit in event.change.units)
    return {
        now.id: UnitLoss(was.models_left - now.models_left, sum(was.wounds) - sum(now.wounds))
        for was, now in pairs
        if was.wounds != now.wounds
    }


def _compare(deed: Deed, expected: Expectation, sides: dict[str, int]) -> None:
    deed.unpriced = expected.unpriced
    for weapon in expected.weapons:
        attacker, target = listed_id(weapon.attacker), listed_id(weapon.target)
        if sides[attacker] != sides[target]:
            deed.clashes.setdefault((attacker, target), Clash(attacker, target)).expected += weapon.wounds
    for tally in expected.actual:
        key = listed_id(tally.attacker), listed_id(tally.target)
        if sides[key[0]] != sides[key[1]]:
            deed.clashes.setdefault(key, Clash(*key)).actual += tally.lost


def _correct(deed: Deed, harm: dict[str, UnitLoss], board: Board) -> None:
    """As if the mended action had done it. Whoever attacked that unit then takes the credit."""
    deed.corrected = True
    for unit, more in harm.items():
        total = deed.harm.setdefault(unit, UnitLoss())
        total.models += more.models
        total.wounds += more.wounds
        hosts = [listed_id(part.host) for part in parts_of(board.units, unit) if part.host]
        pairs = [pair for pair in deed.kills if pair[1] in (unit, *hosts)]
        if pairs:
            pair = max(pairs, key=lambda pair: deed.kills[pair].wounds)
            kills = deed.kills[pair]
            kills.models, kills.wounds = (
                max(0, kills.models + more.models),
                max(0, kills.wounds + more.wounds),
            )
            if clash := deed.clashes.get(pair):
                clash.actual = max(0, clash.actual + more.wounds)
