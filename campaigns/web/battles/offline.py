"""The sheets that a page keeps for when it cannot reach the server."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any

from rules.attack.firing import Gun, first_guns, guns_of
from rules.attack.shooting import uses_marker
from rules.battle import split_fire
from rules.battle.actions.charge import FACINGS
from rules.core.profiles import MAX_WEAPONS
from rules.core.weapons import reach
from rules.system.squads import Squad

from ..modifiers import Role, panel
from .menus import DAMAGE_ROWS
from .page import BattlePage
from .shooting import terrain_choices
from .special_rules import FIELDS

MOST_UNLIKE_FIRERS = 5
# Each step, its label, the kind of target that it is for, and the step that it cannot exceed.
_COUNTS = (
    ("hit", "Hits", "", ""),
    ("wound", "Wounds", "troops", "hit"),
    ("save", "Failed saves", "troops", "wound"),
    ("penetrate", "Glances and penetrations", "vehicle", "hit"),
)
_ROLES: dict[str, tuple[Role, Role]] = {
    "shoot": ("shoots", "defends"),
    "charge": ("charges", "shoots"),
    "fight": ("fights", "fights"),
}


def context(page: BattlePage) -> dict[str, Any]:
    firers = []
    for unit_id in page.names.pinned:
        unit = page.table.unit(unit_id)
        if unit.living and page.seat.runs_unit(unit):
            firers.append((unit_id, _weapons(split_fire.firers(page.table.squad(unit_id), None))))
    special, side = page.table.rulebook.special, page.seat.sides[0] if page.seat.sides else 0
    panels = {
        kind: [
            panel(
                f"orders.{n}.modifiers" if kind == "fight" else FIELDS[n],
                title,
                (side + n) % 2,
                role,
                special,
            )
            for n, (title, role) in enumerate(zip(("Attacker", "Target"), roles, strict=True))
        ]
        for kind, roles in _ROLES.items()
    }
    return {
        "firers": firers,
        "modifiers": panels,
        "attacks": ("shoot", "charge", "fight"),
        "facings": [(facing, facing.title()) for facing in FACINGS],
        "terrain": terrain_choices(page),
        "damage_rows": DAMAGE_ROWS,
        "dice": page.battle.setup.dice,
    }


def _weapons(squad: Squad) -> list[dict[str, Any]]:
    """Returns each weapon that the squad carries, with how many fire by default and its fields."""
    usual = Counter(gun.weapon.name for gun in first_guns(squad))
    carried: dict[str, list[Gun]] = {name: [] for name in usual}
    for figure in squad.living:
        for gun in guns_of(figure):
            carried.setdefault(gun.weapon.name, []).append(gun)
    rows = (f"entries.{number}" for number in count())
    return [
        {
            "name": name,
            "row": f"weapons.{place}",
            "usual": usual[name],
            "carried": len(guns),
            "marker": _marker(guns, rows) if uses_marker(guns[0]) else None,
            "counts": _counts(rows, rolls_to_hit=not uses_marker(guns[0])),
        }
        for place, (name, guns) in enumerate(list(carried.items())[:MAX_WEAPONS])
    ]


def _marker(guns: list[Gun], rows: Iterator[str]) -> dict[str, Any]:
    """Returns the field for the models under all of one weapon's markers.

    Unlike firers are asked about in turn, so the first takes the total and the rest take 0.
    """
    return {
        "label": "Models under the template" if guns[0].is_template else "Models under the marker",
        "detail": "The total for all shots, or 0 if it missed or did not fire"
        + (f'. Range {reach(guns[0].weapon)}"' if guns[0].weapon.range else ""),
        "row": next(rows),
        "rest": [next(rows) for _ in guns[1:MOST_UNLIKE_FIRERS]],
    }


def _counts(rows: Iterator[str], *, rolls_to_hit: bool) -> list[dict[str, str]]:
    row = {step: next(rows) for step, *_ in _COUNTS if rolls_to_hit or step != "hit"}
    return [
        {
            "step": step,
            "label": label,
            "only": only,
            "row": row[step],
            "field": f"{row[step]}.count",
            "within": f"{row[within]}.count" if within in row else "",
        }
        for step, label, only, within in _COUNTS
        if step in row
    ]
