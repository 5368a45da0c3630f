"""Making a player's colour lighter or darker until it can be read. Colours are written #rrggbb."""

import colorsys
from functools import lru_cache
from math import dist

# The ranges of luminance that give text a contrast of 4.5 on every background of theme.css.
ON_LIGHT = (0.0, 0.1)
ON_DARK = (0.36, 1.0)
ON_BOTH = (0.14, 0.26)
"""For shapes, not text."""
ALIKE = 60


def luminance(colour: str) -> float:
    parts = (part / 255 for part in bytes.fromhex(colour[1:]))
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@lru_cache(maxsize=1024)
def toned(colour: str, within: tuple[float, float]) -> str:
    """Returns the nearest colour of the same hue whose luminance is in that range."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    least, most = within
    while not least <= (now := luminance(colour)) <= most:
        lightness = min(1.0, max(0.0, lightness + (0.005 if now < least else -0.005)))
        colour = (
            "#" + bytes(round(one * 255) for one in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()
        )
    return colour


def alike(one: str, other: str) -> bool:
    """Whether they would be hard to tell apart as text, on a light page or on a dark one."""
    return any(
        dist(bytes.fromhex(toned(one, within)[1:]), bytes.fromhex(toned(other, within)[1:])) < ALIKE
        for within in (ON_LIGHT, ON_DARK)
    )
