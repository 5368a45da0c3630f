"""Cover spoils the firer's aim, or adds to armour."""

from typing import NamedTuple

from ..core.dice import half
from ..special.changes import Changes

POINT_BLANK = 12


class Shelter(NamedTuple):
    """All that bears on a unit's cover. `visual` and `protective` are the terrain's full values."""

    visual: int
    protective: int
    changes: Changes
    stealth: bool
    shrouded: bool
    night: bool
    gone_to_ground: bool


class Cover(NamedTuple):
    """What counts, after any halving."""

    visual: int = 0
    protective: int = 0


def _share(value: int, gone_to_ground: bool) -> int:
    return value if gone_to_ground else half(value)


def visual_cover(terrain: int, *, stealthy: bool, night: bool, gone_to_ground: bool) -> int:
    """Returns the visual cover that counts. Its sources are added up before they are halved."""
    return _share(terrain + stealthy + night, gone_to_ground)


def protective_cover(terrain: int, *, gone_to_ground: bool) -> int:
    return _share(terrain, gone_to_ground)


def cover_of(shelter: Shelter) -> Cover:
    changes, down, stealthy = shelter.changes, shelter.gone_to_ground, shelter.stealth or shelter.shrouded
    visual = changes.stat("visual_cover", shelter.visual)
    return Cover(
        visual_cover(visual, stealthy=stealthy, night=shelter.night, gone_to_ground=down),
        protective_cover(changes.stat("protective_cover", shelter.protective), gone_to_ground=down),
    )


def skill_through_cover(bs: int, visual: int, inches: int) -> int:
    """Returns the BS after visual cover, which is never below 1. Nothing is lost at 12" or less."""
    return bs if inches <= POINT_BLANK else max(min(bs, 1), bs - visual)
