"""Errors as a page says them: by the names of things, where the API gives a path."""

import re

from rules.errors import BadInput
from rules.special.words import STATS

_PATH = re.compile(r"\w+(?:\.\w+|\[\d+\])*")
_STEP = re.compile(r"(\w+)(?:\[(\d+)\])?")
_LABELS = STATS | {"w": "Wounds", "hp": "Hull Points", "pen": "Pen", "ap": "AP", "min_range": "minimum range"}
_ONE_OF = {"units": "unit", "models": "model", "weapons": "weapon", "rules": "rule", "effects": "effect"}
_ONE_OF |= {"objectives": "objective", "grants": "grant", "special_rules": "special rule"}


def place_in_words(error: BadInput) -> str:
    """Returns "Tactical Squad, Marine, Toughness" for `units[0].models[0].t`."""
    if not _PATH.fullmatch(error.field):
        return error.field
    words: list[str] = []
    for step in _STEP.finditer(error.field):
        key, position = step.groups()
        if name := error.names.get(error.field[: step.end()]):
            words.append(name)
        elif position:
            words.append(f"{_ONE_OF.get(key, key.replace('_', ' '))} {int(position) + 1}")
        else:
            words.append(_LABELS.get(key, key.replace("_", " ")))
    return ", ".join([error.names[""], *words] if "" in error.names and words else words)


def fault_in_words(error: Exception) -> str:
    """Returns any refusal as text for a page."""
    if not isinstance(error, BadInput) or not error.field:
        return str(error)
    follows_on = error.message.startswith(("is ", "must ", "cannot ", "holds "))
    return f"{place_in_words(error)}{' ' if follows_on else ': '}{error.message}"
