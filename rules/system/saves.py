"""The save system: one rating from 0 to 10, rolled on the ladder."""

from functools import lru_cache
from typing import NamedTuple

from ..core.profiles import Model
from ..rulebook import Rulebook
from .cover import Cover

MAX_RATING = 10
JINK_RATING = 3


class Protection(NamedTuple):
    """What one model has against one wound, after effects. None is something that the attack denies."""

    model: Model
    """As it is listed."""
    kind: str
    """The volley's."""
    av: int | None
    iv: int | None
    cover: Cover | None
    jinks: bool
    named: bool
    """The defender named `av`, with the Chris Save."""


def best_save(protection: Protection, pen: int) -> tuple[int, str]:
    """Returns the rating, and how it comes about. Cover adds to armour, so it is denied with it."""
    av, iv = protection.av or 0, protection.iv or 0
    cover = protection.cover.protective if protection.cover and protection.av is not None else 0
    rating, why = save_rating(av, iv, pen, cover), explain_rating(av, iv, pen, cover)
    if protection.jinks and protection.cover and rating < JINK_RATING:
        return JINK_RATING, f"Jink = {JINK_RATING}"
    return rating, f"Chris Save, named by the defender: {why}" if protection.named else why


def save_rating(av: int, iv: int, pen: int, protective_cover: int = 0) -> int:
    """Returns the rating. Pen comes off AV and cover, and IV is added afterwards."""
    return min(MAX_RATING, iv + max(0, av + protective_cover - pen))


@lru_cache(maxsize=1024)
def explain_rating(av: int, iv: int, pen: int, protective_cover: int = 0) -> str:
    armour = f"AV {av}{f' + cover {protective_cover}' if protective_cover else ''} - Pen {pen}"
    if iv:
        floor = ", at least 0" if av + protective_cover < pen else ""
        armour = f"IV {iv} + ({armour}{floor})"
    return f"{armour} = {save_rating(av, iv, pen, protective_cover)}"


def evasion_rating(initiative: int, av: int, rulebook: Rulebook) -> int:
    """Returns the rating against a game turn's first shooting wound: 0 unless Initiative is above AV."""
    return (
        min(initiative, rulebook.ruleset.evasion_cap)
        if initiative > av and rulebook.ruleset.evasion != "off"
        else 0
    )
