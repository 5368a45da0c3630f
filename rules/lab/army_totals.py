"""What many fights between two armies came to: the sums that chunks add up, and the figures made of them."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

from ..odds.intervals import Z, share_interval
from .army_fight.lookups import Flags, Numbers
from .army_fight.states import SCALE
from .army_fight.trials import Armies, Trials
from .figures import Figure, figure

Totals = dict[str, Any]
"""Whole numbers only, so chunks add up exactly. A mean is kept as [sum, sum of squares]."""

HEADINGS = ["Army", "Unit", "Game turn"]
WINS, DRAWS, AHEAD, LEVEL = "Chance to win", "Chance of a draw", "Chance to end ahead", "Chance to end level"
MODELS_LEFT, SURVIVES = "Models left", "Chance to survive"
PRICE_LEFT = {True: "Points left", False: "Wounds left"}
DEALT = {True: "Points destroyed", False: "Wounds dealt"}


class ArmyNames(NamedTuple):
    """What an army and its units are called in the figures."""

    army: str
    units: list[str]


def new_totals(armies: Armies, turns: int) -> Totals:
    sides = [
        {
            "wins": 0,
            "ahead": 0,
            "models": [[0, 0] for _ in range(turns)],
            "worth": [[0, 0] for _ in range(turns)],
            "survived": [0 for _ in force],
            "dealt": [[0, 0] for _ in force],
        }
        for force in map(armies.numbers, (0, 1))
    ]
    return {"trials": 0, "sides": sides}


def _add(sums: list[int], values: Numbers) -> None:
    listed = values.tolist()
    sums[0] += sum(listed)
    sums[1] += sum(value * value for value in listed)


def record_turn(totals: Totals, trials: Trials, turn: int, ended: Flags) -> None:
    for side, rows in zip(totals["sides"], trials.armies.sides, strict=True):
        states = trials.now[rows][:, ended]
        _add(side["models"][turn], trials.states.models(states).sum(axis=0))
        _add(side["worth"][turn], trials.states.price_left(states).sum(axis=0))


def record_end(totals: Totals, trials: Trials) -> None:
    totals["trials"] += trials.now.shape[1]
    alive, price_left, sides = trials.wounds > 0, trials.states.price_left(trials.now), trials.armies.sides
    for side, own, enemy in zip(totals["sides"], sides, reversed(sides), strict=True):
        side["wins"] += int((alive[own].any(axis=0) & ~alive[enemy].any(axis=0)).sum())
        side["ahead"] += int((price_left[own].sum(axis=0) > price_left[enemy].sum(axis=0)).sum())
        side["survived"] = alive[own].sum(axis=1).tolist()
        for sums, dealt in zip(side["dealt"], trials.dealt[own], strict=True):
            _add(sums, dealt)


def figures(totals: Totals, names: Sequence[ArmyNames], armies: Armies, *, in_points: bool) -> list[Figure]:
    fresh = [armies.fresh[rows] for rows in armies.sides]
    trials = totals["trials"]
    found: list[Figure] = []

    def chance(measure: str, count: int, army: str = "", unit: str = "") -> None:
        found.append(figure([army, unit, ""], measure, count / trials, share_interval(count, trials)))

    def mean(measure: str, labels: list[str], sums: Sequence[int], most: int, scale: int) -> None:
        interval = [end / scale for end in _interval(sums, trials, most)]
        found.append(figure(labels, measure, sums[0] / trials / scale, interval))

    for key, measure, neither in (("wins", WINS, DRAWS), ("ahead", AHEAD, LEVEL)):
        for named, side in zip(names, totals["sides"], strict=True):
            chance(measure, side[key], named.army)
        chance(neither, trials - sum(side[key] for side in totals["sides"]))
    for named, side, force, enemy in zip(names, totals["sides"], fresh, reversed(fresh), strict=True):
        for key, measure, start, scale in (
            ("models", MODELS_LEFT, int(armies.states.models(force).sum()), 1),
            ("worth", PRICE_LEFT[in_points], int(armies.states.price_left(force).sum()), SCALE),
        ):
            found.append(figure([named.army, "", "0"], measure, start / scale))
            for turn, sums in enumerate(side[key], 1):
                mean(measure, [named.army, "", str(turn)], sums, start, scale)
        for name, survived, dealt in zip(named.units, side["survived"], side["dealt"], strict=True):
            chance(SURVIVES, survived, named.army, name)
            mean(
                DEALT[in_points],
                [named.army, name, ""],
                dealt,
                int(armies.states.price_left(enemy).sum()),
                SCALE,
            )
    return found


def _interval(sums: Sequence[int], trials: int, most: int) -> tuple[float, float]:
    """As `mean_interval`, for values with too many steps to count one by one."""
    if trials < 2:
        return 0, most
    total, squares = sums
    margin = Z * sqrt((trials * squares - total**2) / (trials - 1)) / trials
    return max(0, total / trials - margin), min(most, total / trials + margin)
