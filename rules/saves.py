"""The save system: one rating from 0 to 10, rolled on the ladder."""

from .ruleset import Ruleset

MAX_RATING = 10
JINK_RATING = 3


def save_rating(av: int, iv: int, pen: int, protective_cover: int = 0) -> int:
    """Pen comes off AV and cover. IV is added afterwards, whole."""
    return min(MAX_RATING, iv + max(0, av + protective_cover - pen))


def explain_rating(av: int, iv: int, pen: int, protective_cover: int = 0) -> str:
    armour = f"AV {av}{f' + cover {protective_cover}' if protective_cover else ''} - Pen {pen}"
    if iv:
        floor = ", at least 0" if av + protective_cover < pen else ""
        armour = f"IV {iv} + ({armour}{floor})"
    return f"{armour} = {save_rating(av, iv, pen, protective_cover)}"


def evasion_rating(initiative: int, av: int, ruleset: Ruleset) -> int:
    """Against a model's first shooting wound of a game turn; 0 unless it is quicker than it is armoured."""
    return min(initiative, ruleset.evasion_cap) if initiative > av and ruleset.evasion != "off" else 0
