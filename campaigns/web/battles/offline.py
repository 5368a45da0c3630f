"""The sheets that a page keeps for when it cannot reach the server."""

from typing import Any

from rules.attack.firing import first_guns

from .last_word import DAMAGE_ROWS
from .scene import Scene
from .shooting import terrain_choices

# Each step, its label, the kind of target that it is for, and the step that it cannot exceed.
_COUNTS = (
    ("hit", "Hits", "", ""),
    ("wound", "Wounds", "troops", "hit"),
    ("save", "Failed saves", "troops", "wound"),
    ("penetrate", "Glances and penetrations", "vehicle", "hit"),
)


def context(scene: Scene) -> dict[str, Any]:
    firers = []
    for unit_id in scene.names.pinned:
        troop = scene.table.troop(unit_id)
        if troop.living and scene.seat.runs(troop.side):
            names = dict.fromkeys(gun.weapon.name for gun in first_guns(scene.table.squad(unit_id)))
            firers.append((unit_id, [(name, _counts(place)) for place, name in enumerate(names)]))
    return {
        "firers": firers,
        "attacks": ("shoot", "charge", "fight"),
        "facings": ("front", "side", "rear"),
        "terrain": terrain_choices(scene),
        "damage_rows": DAMAGE_ROWS,
        "dice": scene.battle.setup.dice,
    }


def _counts(place: int) -> list[dict[str, str]]:
    rows = {step: f"entries.{place * len(_COUNTS) + n}" for n, (step, *_) in enumerate(_COUNTS)}
    return [
        {
            "step": step,
            "label": label,
            "only": only,
            "row": rows[step],
            "field": f"{rows[step]}.count",
            "within": within and f"{rows[within]}.count",
        }
        for step, label, only, within in _COUNTS
    ]
