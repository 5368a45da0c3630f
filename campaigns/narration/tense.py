"""The rules note what happens as it happens. The log tells it in the past, which suits any unit's name."""

import re

_RETOLD = tuple(
    (re.compile(present), past)
    for present, past in (
        (r"The charge of .+ fails", "The charge failed"),
        (r"The combat is a draw, (at \d+ each)", r"The combat was a draw, \1"),
        (r"The combat goes against (.+)", r"The combat went against \1"),
        (r"(.+) is caught by (.+), and destroyed", r"\2 caught and destroyed \1"),
        (r"(.+) is caught, knows no fear, and fights on", r"\1, though caught, knew no fear and fought on"),
        (r"(.+) is pinned, and goes to ground", r"\1 went to ground, pinned"),
        (r'(.+) is stopped after (\d+")', r"\1 stopped after \2"),
        (r"(.+) refuses the duel, and cannot strike", r"\1 refused the duel, and could not strike"),
        (r"(.+) fails to break away", r"\1 failed to break away"),
        (r'(.+) leaves the combat, and moves (\d+")', r"\1 left the combat, and moved \2"),
        (r'(.+) falls back (\d+")', r"\1 fell back \2"),
        (r"(.+) fires Overwatch", r"\1 fired Overwatch"),
        (r"(.+) tries Death or Glory with (.+)", r"\1 tried Death or Glory with \2"),
        (r"(.+) gets out of (.+)", r"\1 got out of \2"),
        (r"(.+) goes to ground", r"\1 went to ground"),
        (r"(.+) jinks", r"\1 jinked"),
        (r"(.+) stays in reserve", r"\1 stayed in reserve"),
        (r"(.+) arrives", r"\1 arrived"),
        (r'(.+) may move a further (\d+")', r"\1 gained \2"),
        (r"It goes no further: (.+)", r"It went no further: \1"),
        (r"(.+) regroups", r"\1 regrouped"),
        (r"(.+) reaches (.+)", r"\1 reached \2"),
        (r"(.+) duels (.+)", r"\1 duelled \2"),
    )
)


def in_the_past(note: str) -> str:
    """A sentence with its full stop. A note that is not known stays as it is."""
    note = note.removesuffix(".")
    told = (match.expand(past) for present, past in _RETOLD if (match := present.fullmatch(note)))
    return f"{next(told, note)}."
