"""What many fights between two armies came to: the sums that chunks add up, and the figures made of them."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

from ..odds.intervals import Z, share_interval
from .attrition import SCALE, Force
from .figures import Figure, figure

Bill = dict[str, Any]
"""Whole numbers only, so chunks add up exactly. A mean is kept as [sum, sum of squares]."""

HEADINGS = ["Army", "Unit", "Game turn"]
WINS, DRAWS, AHEAD, LEVEL = "Chance to win", "Chance of a draw", "Chance to end ahead", "Chance to end level"
MODELS_LEFT, SURVIVES = "Models left", "Chance to survive"
WORTH_LEFT = {True: "Points left", False: "Wounds left"}
DEALT = {True: "Points destroyed", False: "Wounds dealt"}


class Roll(NamedTuple):
    """What an army and its units are called in the figures."""

    army: str
    units: list[str]


def new_bill(forces: Sequence[Force], turns: int) -> Bill:
    sides = [
        {
            "wins": 0,
            "ahead": 0,
            "models": [[0, 0] for _ in range(turns)],
            "worth": [[0, 0] for _ in range(turns)],
            "survived": [0 for _ in force],
            "dealt": [[0, 0] for _ in force],
        }
        for force in forces
    ]
    return {"trials": 0, "sides": sides}


def _add(sums: list[int], value: int) -> None:
    sums[0] += value
    sums[1] += value * value


def _models(force: Force) -> int:
    return sum(unit.models for unit in force)


def _worth(force: Force) -> int:
    return sum(unit.worth for unit in force)


def record_turn(bill: Bill, forces: Sequence[Force], turn: int) -> None:
    for side, force in zip(bill["sides"], forces, strict=True):
        _add(side["models"][turn], _models(force))
        _add(side["worth"][turn], _worth(force))


def record_end(bill: Bill, forces: Sequence[Force]) -> None:
    bill["trials"] += 1
    for side, force, enemy in zip(bill["sides"], forces, reversed(forces), strict=True):
        side["wins"] += _models(force) > 0 == _models(enemy)
        side["ahead"] += _worth(force) > _worth(enemy)
        for place, unit in enumerate(force):
            side["survived"][place] += unit.models > 0
            _add(side["dealt"][place], unit.dealt)


def figures(bill: Bill, rolls: Sequence[Roll], fresh: Sequence[Force], *, in_points: bool) -> list[Figure]:
    trials = bill["trials"]
    found: list[Figure] = []

    def chance(measure: str, count: int, army: str = "", unit: str = "") -> None:
        found.append(figure([army, unit, ""], measure, count / trials, share_interval(count, trials)))

    def mean(measure: str, labels: list[str], sums: Sequence[int], most: int, scale: int) -> None:
        interval = [end / scale for end in _interval(sums, trials, most)]
        found.append(figure(labels, measure, sums[0] / trials / scale, interval))

    for key, measure, neither in (("wins", WINS, DRAWS), ("ahead", AHEAD, LEVEL)):
        for roll, side in zip(rolls, bill["sides"], strict=True):
            chance(measure, side[key], roll.army)
        chance(neither, trials - sum(side[key] for side in bill["sides"]))
    for roll, side, force, enemy in zip(rolls, bill["sides"], fresh, reversed(fresh), strict=True):
        for key, measure, start, scale in (
            ("models", MODELS_LEFT, _models(force), 1),
            ("worth", WORTH_LEFT[in_points], _worth(force), SCALE),
        ):
            found.append(figure([roll.army, "", "0"], measure, start / scale))
            for turn, sums in enumerate(side[key], 1):
                mean(measure, [roll.army, "", str(turn)], sums, start, scale)
        for name, survived, dealt in zip(roll.units, side["survived"], side["dealt"], strict=True):
            chance(SURVIVES, survived, roll.army, name)
            mean(DEALT[in_points], [roll.army, name, ""], dealt, _worth(enemy), SCALE)
    return found


def _interval(sums: Sequence[int], trials: int, most: int) -> tuple[float, float]:
    """As `mean_interval`, for values with too many steps to count one by one."""
    if trials < 2:
        return 0, most
    total, squares = sums
    margin = Z * sqrt((trials * squares - total**2) / (trials - 1)) / trials
    return max(0, total / trials - margin), min(most, total / trials + margin)
