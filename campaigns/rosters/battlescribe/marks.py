"""Marks of Chaos. Only some catalogues include them in the stats, so this guesses whether they are."""

import re

from msgspec.structs import replace

from rules.core.profiles import Model, OldSave, UnitType

from ..imported import INVULNERABLE_SAVE

MARK = re.compile(r"\bmarks? of (khorne|nurgle|slaanesh|tzeentch)\b")

_ONE_BETTER: dict[OldSave | None, OldSave] = {None: "6+", "-": "6+", "6+": "5+", "5+": "4+", "4+": "3+"}


def marked(god: str, model: Model, unit_type: UnitType, written: Model) -> tuple[Model, str, tuple[str, ...]]:
    """Returns the model with its mark, words for what the mark did, and the stats that it changed.

    `written` is the model as its cells had it.
    """
    ws, s, t, i = (stat or 0 for stat in (model.ws, model.s, model.t, model.i))
    if god == "khorne":
        return (
            replace(model, rules=(*model.rules, "Rage", "Counter-attack")),
            "gives Rage and Counter-attack",
            (),
        )
    if god not in written.name.casefold():
        # Unmarked, Toughness is no more than Strength, and Initiative no more than 4, or 5 for a lord.
        usual = min(s, 5 if unit_type == "beast" else 4) + (unit_type in ("bike", "jetbike", "cavalry"))
        if god == "nurgle" and 0 < t <= usual:
            return replace(model, t=t + 1), f"raises its Toughness to {t + 1}", ("t",)
        if god == "slaanesh" and 0 < i <= min(ws, 5 if ws >= 6 else 4):
            return replace(model, i=i + 1), f"raises its Initiative to {i + 1}", ("i",)
        if god == "tzeentch" and written.invulnerable in (None, "-", "5+"):
            invulnerable = _ONE_BETTER.get(model.invulnerable, model.invulnerable)
            return (
                replace(model, invulnerable=invulnerable),
                f"makes its invulnerable save {invulnerable}",
                INVULNERABLE_SAVE,
            )
    return model, "is assumed to be included in its stats already", ()
