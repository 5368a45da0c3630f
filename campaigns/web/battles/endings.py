"""The buttons that enter a small weapon's hits, wounds and saves in one tap."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from campaigns.services.battles.endings import Ending

THEN = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
COUNTED = {"hit": "hit", "wound": "wounded", "save": "saves failed", "penetrate": "glanced or penetrated"}
ONE_DIE = {
    "hit": ("Missed", "Hit"),
    "wound": ("Did not wound", "Wounded"),
    "save": ("Wounded, saved", "Wounded, not saved"),
    "penetrate": ("Bounced off", "Glanced or penetrated"),
}
"""What to call an ending by its last roll, where that counted 0 and where it counted 1."""


def buttons_for(endings: Sequence[Ending]) -> dict[str, Any]:
    """Returns rows of buttons and their legend. Endings of one roll are left to the number pad."""
    longer = [ending for ending in endings if ending[1:]]
    if not longer:
        return {}
    rolls = [roll for roll, _ in max(reversed(longer), key=len)]
    worded = rolls[0].dice == 1
    if worded:
        legend = ", ".join(f"{roll.step} on {roll.need}" if roll.need else roll.text for roll in rolls[1:])
    else:
        legend = f" {THEN} ".join(COUNTED[r.step] + f" ({r.need})" * bool(r.need) for r in rolls)
    rows = groupby(longer, lambda ending: ending[0].number)
    return {
        "worded": worded,
        "legend": f"{legend}.",
        "advice": " ".join(roll.text for roll in rolls[1:] if roll.at_most),
        "rows": [[_button(ending, worded=worded) for ending in row] for _, row in rows],
    }


def _button(ending: Ending, *, worded: bool) -> dict[str, str]:
    fields = {
        f"entries.{place}.{name}": value
        for place, (roll, number) in enumerate(ending)
        for name, value in (("step", roll.step), ("weapon", roll.weapon), ("count", number))
    }
    last = ending[-1]
    return {
        "label": ONE_DIE[last.roll.step][last.number] if worded else THEN.join(str(n) for _, n in ending),
        "words": ", ".join(f"{number} {COUNTED[roll.step]}" for roll, number in ending),
        "fields": urlencode(fields),
    }
