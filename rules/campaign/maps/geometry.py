"""Places on a map, in whole numbers: a hex's column and row from 1, or a pin's percent across and down."""

from collections.abc import Mapping

from ..state import WarMap

Place = tuple[int, int]
MAX_SUGGESTED = 6


def around(cell: Place) -> list[Place]:
    """Returns the six hexes that touch this one. Even rows are set half a hex to the right."""
    x, y = cell
    left = x - y % 2
    return [(x - 1, y), (x + 1, y), (left, y - 1), (left + 1, y - 1), (left, y + 1), (left + 1, y + 1)]


def hex_gap(one: Place, other: Place) -> int:
    """Returns the square of the distance between two hexes' centres, which is 4 if they touch."""
    across = 2 * (one[0] - other[0]) - one[1] % 2 + other[1] % 2
    return across**2 + 3 * (one[1] - other[1]) ** 2


def pin_gap(one: Place, other: Place) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def as_pin(grid: WarMap, cell: Place) -> Place:
    """Returns where a hex's centre lies on a picture of the whole grid."""
    x, y = cell
    return 100 * (2 * x - y % 2) // (2 * grid.columns + 1), 100 * (2 * y - 1) // (2 * grid.rows)


def suggested_neighbours(war_map: WarMap, place: Place, others: Mapping[int, Place]) -> tuple[int, ...]:
    """Returns the hexes that touch this place, or the nearest pins that have no other pin in between."""
    if war_map.layout == "hexes":
        return tuple(sorted(number for number, cell in others.items() if cell in around(place)))
    nearest = sorted(others, key=lambda number: (pin_gap(place, others[number]), number))
    clear = [
        number
        for rank, number in enumerate(nearest[: 3 * MAX_SUGGESTED])
        if not any(
            pin_gap(place, others[third]) + pin_gap(others[third], others[number])
            <= pin_gap(place, others[number])
            for third in nearest[:rank]
        )
    ]
    return tuple(sorted(clear[:MAX_SUGGESTED]))
