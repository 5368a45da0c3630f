"""The modifiers on offer for one attack, on a battle's sheets and in the calculator.

Each is a `RuleEffect` written as a query string, such as "roll=hit&add=1".
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, urlencode

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from rules.special.built_in import names_in_books
from rules.special.library import Library
from rules.special.spelling import ANY_BRACKET

Role = Literal["shoots", "strikes", "defends", "fights", "charges"]
Options = tuple[tuple[str, str], ...]

_OFTEN_GRANTED = (
    "Twin-linked", "Ignores Cover", "Rending", "Shred", "Preferred Enemy", "Tank Hunters", "Furious Charge",
    "Hatred", "Fleet", "Stealth", "Shrouded", "Feel No Pain", "Fearless",
)  # fmt: skip


class Row(NamedTuple):
    label: str
    options: Options
    """Each value with its words."""


def _adding(subject: str, *numbers: int) -> Options:
    return tuple((f"{subject}&add={n}", f"{n:+}".replace("-", "\N{MINUS SIGN}")) for n in numbers)


def _rerolls(roll: str) -> Options:
    return (f"roll={roll}&reroll=ones", "Re-roll 1s"), (f"roll={roll}&reroll=fails", "Re-roll fails")


_HIT = Row("To hit", _adding("roll=hit", -1, 1) + _rerolls("hit"))
_WOUND = Row("To wound", _adding("roll=wound", -1, 1) + _rerolls("wound"))
_PENETRATE = Row("Armour", _adding("roll=penetrate", -1, 1) + _rerolls("penetrate")[1:])
_SHOTS = Row("Shots", _adding("stat=weapon_shots", -1, 1, 2, 3))
_ATTACKS = Row("Attacks", _adding("stat=a", -1, 1, 2, 3))
_STRENGTH = Row("Strength", _adding("stat=weapon_s", -1, 1, 2))
_SAVE = Row("Save (AV)", _adding("stat=av", -1, 1) + _rerolls("save"))
_VEHICLE_SAVE = Row("Save", _rerolls("save"))
_TOUGHNESS = Row("Toughness", _adding("stat=t", -1, 1))
_CHARGE = Row("Charge", _adding("roll=charge", -1, 1, 2) + _rerolls("charge")[1:])


def _rows(role: Role, vehicle: bool, at_vehicle: bool) -> tuple[Row, ...]:
    harm = (_HIT, _PENETRATE if at_vehicle else _WOUND)
    defence = (_VEHICLE_SAVE,) if vehicle else (_SAVE, _TOUGHNESS)
    return {
        "shoots": (*harm, _SHOTS, _STRENGTH),
        "strikes": (*harm, _ATTACKS, _STRENGTH),
        "defends": defence,
        "fights": (*harm, _ATTACKS, _STRENGTH, *defence),
        "charges": (_CHARGE, *defence),
    }[role]


@lru_cache(maxsize=16)
def _grants(special: Library) -> tuple[Row, ...]:
    """The universal and the taught rules. Every army's own would make each sheet eight times as large."""
    names = {
        rule.name
        for rule in special.rules
        if rule.effects and not (rule.ability or rule.is_switch or rule.name.endswith(ANY_BRACKET))
    }
    often = [rule.name for name in _OFTEN_GRANTED if (rule := special.find(name)) and rule.name in names]
    others = sorted(names.difference(often, names_in_books()), key=str.casefold)
    groups = (("Often granted", often), ("Others", others))
    return tuple(Row(label, tuple((urlencode({"grant": n}), n) for n in group)) for label, group in groups)


@lru_cache(maxsize=256)
def _drawn(panel: "Panel") -> SafeString:
    return render_to_string("partials/modifier_choices.html", {"panel": panel})


class Panel(NamedTuple):
    """One unit's modifiers, as `partials/modifiers.html` draws them."""

    field: str
    title: str
    side: int
    rows: tuple[Row, ...]
    grants: tuple[Row, ...]
    chosen: Sequence[str] = ()

    @property
    def choices(self) -> SafeString:
        """Its boxes and its menu. They are kept, as drawing them costs more than the rest of a sheet."""
        return _drawn(self._replace(title="", chosen=tuple(self.chosen)))

    def choosing(self, values: Sequence[str]) -> "Panel":
        """Returns it with those of the values ticked that it offers."""
        offered = (value for row in self.rows + self.grants for value, _ in row.options)
        return self._replace(chosen=[value for value in offered if value in values])

    def effects(self) -> list[dict[str, str | int]]:
        """Returns the chosen effects as plain data."""
        return [{k: int(v) if k == "add" else v for k, v in parse_qsl(value)} for value in self.chosen]


def panel(
    field: str,
    title: str,
    side: int,
    role: Role,
    special: Library,
    *,
    vehicle: bool = False,
    at_vehicle: bool = False,
) -> Panel:
    """Returns what suits a unit in this role. It, or the unit that it attacks, may be a vehicle."""
    return Panel(field, title, side, _rows(role, vehicle, at_vehicle), _grants(special))
