"""Cover spoils the firer's aim, or adds to armour."""

from .dice import half

POINT_BLANK = 12


def _share(value: int, gone_to_ground: bool) -> int:
    return value if gone_to_ground else half(value)


def visual_cover(terrain: int, *, stealthy: bool, night: bool, gone_to_ground: bool) -> int:
    """The sum is halved once."""
    return _share(terrain + stealthy + night, gone_to_ground)


def protective_cover(terrain: int, *, gone_to_ground: bool) -> int:
    return _share(terrain, gone_to_ground)


def skill_through_cover(bs: int, visual: int, inches: int) -> int:
    """Never below BS 1, and no loss at 12" or less."""
    return bs if inches <= POINT_BLANK else max(min(bs, 1), bs - visual)
