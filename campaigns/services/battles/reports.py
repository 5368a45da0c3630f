"""A battle's report: its figures, with the players' names for things."""

from collections import Counter
from functools import lru_cache

from msgspec import Struct

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.narration import Names, counted
from campaigns.narration.deeds import done
from rules.analysis.psychic import PowersReport, powers_cast
from rules.analysis.report import Deed, History, history
from rules.battle.events import AttackResolved
from rules.battle.parts import listed_id, whole
from rules.core.clock import Clock

from .. import turns
from . import scores, standing_results
from .seats import Viewer, listing_of
from .standing_results import StandingResult

MAX_MOMENTS = 60
MAX_ATTACKS = 1000
SWINGS = 3
NOTABLE_LUCK = 2


class SideReport(Struct):
    name: str
    victory_points: int
    kills: int
    losses: int
    expected: float
    """Wounds and hull points that its priced attacks should have taken, on average."""
    actual: int
    """What those same attacks took."""
    powers: PowersReport | None = None
    """Its psychic powers, if it tried any."""


class ArmyReport(Struct):
    """One army's share of its side's figures."""

    side: int
    place: int
    name: str
    kills: int
    losses: int
    expected: float
    actual: int


class UnitReport(Struct):
    id: str
    side: int
    name: str
    models: int
    losses: int
    wounds_lost: int
    kills: int
    wounds_dealt: int
    expected: float
    actual: int
    returned: int = 0
    """Models that fell and got up again. They are in neither its losses nor anyone's kills."""
    army: int = 0
    """The `place` of its army on its side."""


class Moment(Struct):
    """The start, or the end of a player turn."""

    turn: int
    side: int | None
    strength: tuple[float, float]


class AttackReport(Struct):
    """One unit's part in an attack. A fight has one for each unit that struck."""

    seq: int
    turn: int
    attacker: str
    target: str
    expected: float
    actual: int
    corrected: bool


class TurningPoint(Struct):
    seq: int
    turn: int
    title: str
    text: str


class Unpriced(Struct):
    what: str
    times: int
    first_seq: int


class BattleReport(Struct):
    battle: str
    seq: int
    result: str
    as_logged: str
    """The log's own ending, if its campaign settled the game otherwise."""
    strength_in: str
    """Points, or wounds unless every unit has points."""
    sides: list[SideReport]
    armies: list[ArmyReport]
    scoring: scores.PointsBreakdown
    """As the log has them."""
    strength: list[Moment]
    units: list[UnitReport]
    attacks: list[AttackReport]
    attacks_left_out: int
    turning_points: list[TurningPoint]
    unpriced: list[Unpriced]


def of(viewer: Viewer, battle_id: str) -> BattleReport:
    listed = listing_of(viewer, battle_id)
    turns.take()
    stream = listed.stream
    past = _history(stream.pk, stream.seq, stream.head)
    names = Names(past.end.setup, listed.labels, {}).led_by(past.end.board.pregame.first)
    units, attacks = _units(past, names), _attacks(past, names)
    standing = standing_results.of([listed.row]).get(listed.id)
    points = standing.verdict.points if standing else past.end.board.outcome.points
    sides = [_side(names.sides[n], points[n], [unit for unit in units if unit.side == n]) for n in (0, 1)]
    for number, side in enumerate(sides):
        side.powers = powers_cast(past, number, {unit.id: unit.side for unit in units})
    return BattleReport(
        battle=listed.id,
        seq=stream.seq,
        result=_result(past, names, standing),
        as_logged=standing.as_logged(names.sides) if standing else "",
        strength_in="points" if past.in_points else "wounds",
        sides=sides,
        armies=_armies(names, units),
        scoring=scores.of_history(past, names),
        strength=_strength(past, names),
        units=units,
        attacks=attacks[:MAX_ATTACKS],
        attacks_left_out=len(attacks[MAX_ATTACKS:]),
        turning_points=_turning_points(past, names),
        unpriced=_unpriced(past),
    )


@lru_cache(maxsize=4)
def _history(stream_id: str, seq: int, head: str) -> History:
    """Returns the log's history.

    It is safe to cache: the log up to a head never changes, and it holds no names.
    """
    return history(list(store.events(BATTLE, stream_id, seq)))


def _turn(deed: Deed) -> int:
    return Clock(deed.event.tick).game_turn


def _result(past: History, names: Names, standing: StandingResult | None) -> str:
    board = past.end.board
    if standing is None:
        state = "Still being played" if board.outcome.status == "playing" else "Abandoned"
        return f"{state}, in turn {board.clock.game_turn}"
    return standing.in_words(names.sides)


def _units(past: History, names: Names) -> list[UnitReport]:
    units = {}
    for key, pin in names.pinned.items():
        was, now = past.start.units[key], whole(past.end.board.units, key)
        lost = was.models_left - now.models_left, sum(was.wounds) - sum(now.wounds)
        units[key] = UnitReport(key, pin.side, names.unit(key), was.models_left, *lost, 0, 0, 0.0, 0)
        units[key].army = pin.army
    for deed in past.deeds:
        for back in deed.event.returned:
            units[listed_id(back.unit)].returned += back.models
        for (attacker, _), harm in deed.kills.items():
            units[attacker].kills += harm.models
            units[attacker].wounds_dealt += harm.wounds
        for clash in deed.clashes.values():
            units[clash.attacker].expected += clash.expected
            units[clash.attacker].actual += clash.actual
    return list(units.values())


def _side(name: str, points: int, units: list[UnitReport]) -> SideReport:
    return SideReport(
        name,
        points,
        sum(unit.kills for unit in units),
        sum(unit.losses for unit in units),
        sum(unit.expected for unit in units),
        sum(unit.actual for unit in units),
    )


def _armies(names: Names, units: list[UnitReport]) -> list[ArmyReport]:
    armies = []
    for (side, place), name in names.armies.items():
        own = [unit for unit in units if (unit.side, unit.army) == (side, place)]
        sums = _side(name, 0, own)
        armies.append(ArmyReport(side, place, name, sums.kills, sums.losses, sums.expected, sums.actual))
    return armies


def _attacks(past: History, names: Names) -> list[AttackReport]:
    return [
        AttackReport(
            deed.event.seq,
            _turn(deed),
            names.unit(clash.attacker),
            names.unit(clash.target),
            clash.expected,
            clash.actual,
            deed.corrected,
        )
        for deed in past.deeds
        for clash in deed.clashes.values()
    ]


def _cost(past: History, names: Names, deed: Deed) -> tuple[float, float]:
    """The strength that each side lost by it."""
    lost = [0.0, 0.0]
    for key, harm in deed.harm.items():
        lost[names.pinned[key].side] += harm.wounds * past.worth[key]
    return lost[0], lost[1]


def _fresh(past: History, names: Names) -> list[float]:
    left = [0.0, 0.0]
    for key, unit in past.start.units.items():
        left[names.pinned[key].side] += sum(unit.wounds) * past.worth[key]
    return left


def _strength(past: History, names: Names) -> list[Moment]:
    left = _fresh(past, names)
    start, ends = Moment(0, None, (round(left[0], 1), round(left[1], 1))), {}
    for deed in past.deeds:
        left = [had - lost for had, lost in zip(left, _cost(past, names, deed), strict=True)]
        if deed.harm or isinstance(deed.event, AttackResolved):
            ends[deed.event.tick // 3] = max(0.0, round(left[0], 1)), max(0.0, round(left[1], 1))
    # A turn that was ended counts even if nothing was lost in it.
    turns = max(past.end.board.tick // 3, max(ends, default=-1) + 1)
    moments, now = [], start.strength
    for turn in range(turns):
        now = ends.get(turn, now)
        clock = past.end.board.clock.moved_to(3 * turn)
        moments.append(Moment(clock.game_turn, clock.side, now))
    return [start, *moments[:: -(turns // (MAX_MOMENTS + 1) + 1)][::-1]]


def _turning_points(past: History, names: Names) -> list[TurningPoint]:
    """First blood, the heaviest blows, the last change of lead, and the best and worst of the dice."""
    attacks = [deed for deed in past.deeds if isinstance(deed.event, AttackResolved)]
    titles: dict[int, list[str]] = {}

    def mark(deed: Deed, title: str) -> None:
        titles.setdefault(deed.event.seq, []).append(title)

    def swing(deed: Deed) -> float:
        lasting = ((key, harm.wounds - deed.got_up[key]) for key, harm in deed.losses.items())
        return abs(sum(lost * past.worth[key] * (-1) ** names.pinned[key].side for key, lost in lasting))

    def luck(deed: Deed) -> float:
        return max((c.actual - c.expected for c in deed.clashes.values()), key=abs, default=0.0)

    def killed(deed: Deed) -> bool:
        return any(harm.models > deed.got_up[key] for key, harm in deed.losses.items())

    if first_kill := next(filter(killed, attacks), None):
        mark(first_kill, "first blood")
    for place, deed in enumerate(sorted(filter(swing, attacks), key=swing, reverse=True)[:SWINGS]):
        mark(deed, "a heavy blow" if place else "the heaviest blow")
    if lead := _last_change_of_lead(past, names):
        mark(lead[0], f"{names.sides[lead[1]]} pulled ahead in strength")
    as_rolled = [deed for deed in attacks if not deed.corrected]  # A correction is nobody's luck.
    for sign, title in ((1, "the luckiest dice"), (-1, "the unluckiest dice")):
        best = (max if sign > 0 else min)(as_rolled, key=luck, default=None)
        if best and sign * luck(best) >= NOTABLE_LUCK:
            mark(best, title)
    points = []
    for deed in past.deeds:
        if title := ", and ".join(titles.get(deed.event.seq, ())):
            text = _story(deed, names)
            points.append(TurningPoint(deed.event.seq, _turn(deed), title[0].upper() + title[1:], text))
    return points


def _last_change_of_lead(past: History, names: Names) -> tuple[Deed, int] | None:
    """Returns when the lead last changed, and to which side, by the share of strength that each lost."""
    fresh, behind, leader, change = _fresh(past, names), 0.0, None, None
    for deed in past.deeds:
        first, second = _cost(past, names, deed)
        behind += first / (fresh[0] or 1) - second / (fresh[1] or 1)
        if abs(behind) > 1e-9 and leader != int(behind > 0):
            change = None if leader is None else (deed, int(behind > 0))
            leader = int(behind > 0)
    return change


def _story(deed: Deed, names: Names) -> str:
    sentences = [f"{done(deed.event, names)}."]
    sentences += [
        f"{counted(back.models, 'model')} of {names.unit(back.unit)} got up again."
        for back in deed.event.returned
    ]
    for key, harm in deed.losses.items():
        if harm.wounds > 0:
            wound = "hull point" if names.pinned[key].unit.is_vehicle else "wound"
            lost = counted(harm.models, "model") if harm.models > 0 else counted(harm.wounds, wound)
            risen = f", of which {deed.got_up[key]} got up again" * bool(deed.got_up[key])
            sentences.append(f"{names.unit(key)} lost {lost}{risen}.")
    for clash in (clash for clash in deed.clashes.values() if clash.actual or round(clash.expected, 1)):
        sentences.append(
            f"{names.unit(clash.attacker)} dealt {clash.actual}, against {clash.expected:.1f} expected."
        )
    return " ".join(sentences)


def _unpriced(past: History) -> list[Unpriced]:
    times = Counter(what for deed in past.deeds for what in deed.unpriced)
    first = {what: deed.event.seq for deed in reversed(past.deeds) for what in deed.unpriced}
    return [Unpriced(what, count, first[what]) for what, count in times.most_common(MAX_MOMENTS)]
