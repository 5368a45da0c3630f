"""A mission as a form of plain choices."""

import re
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from msgspec import inspect

from campaigns.narration.deployments import DEPLOYMENTS
from campaigns.narration.faults import fault_in_words
from rules.core.missions import (
    MAX_BRIEFING,
    MAX_MISSION_RULES,
    MAX_OBJECTIVES,
    MAX_TURNS,
    Mission,
    Turn,
    VictoryPoints,
)
from rules.core.profiles import MAX_NAME
from rules.errors import BadInput
from rules.missions.reading import mission_data

from ..forms import Form, ParagraphsField
from ..lab.ruleset_form import number_field

BLANK = Mission(slug="new", name="")
_ROWS = {"objectives": MAX_OBJECTIVES, "grants": MAX_MISSION_RULES}
_IN_A_ROW = re.compile(r"(objectives|grants)\[(\d+)\]\.(\w+)")
_ROLES = [("", "Both sides"), ("attacker", "The attacker"), ("defender", "The defender")]

Row = dict[str, forms.BoundField]


class Rows(NamedTuple):
    shown: list[Row]
    """Up to the last that is filled in, and one more."""
    spare: list[Row]


def _points(label: str, **more: Any) -> forms.IntegerField:
    return number_field(inspect.type_info(VictoryPoints), label=label, **more)


def _menu(label: str, choices: list[tuple[Any, str]], kind: Any = str) -> forms.TypedChoiceField:
    optional = choices[0][0] == ""
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=kind, empty_value=None, required=not optional
    )


def _row_fields(part: str) -> dict[str, forms.Field]:
    """The first is the one without which the row is left out."""
    if part == "grants":
        known = forms.TextInput({"list": "rule-names", "autocomplete": "off"})
        return {
            "rule": forms.CharField(label="Rule", max_length=MAX_NAME, required=False, widget=known),
            "to": _menu("For", _ROLES),
        }
    return {
        "name": forms.CharField(label="Objective", max_length=MAX_NAME, required=False),
        "points": _points("VP", initial=3, required=False),
        "only_for": _menu("Scores for", _ROLES),
        "relic": forms.BooleanField(label="A relic, which a unit carries", required=False),
    }


class MissionForm(Form):
    """A row's fields are called `objectives-0-name`. The special rules of `start` are kept as they are."""

    most = _ROWS

    name = forms.CharField(label="Name", max_length=MAX_NAME)
    briefing = ParagraphsField(
        max_length=MAX_BRIEFING,
        required=False,
        widget=forms.Textarea({"rows": 7}),
        help_text=f"The story, and where the objectives go, in Markdown. Up to {MAX_BRIEFING:,} characters.",
    )
    deployment = _menu("Deployment", [("", "Rolled for"), *((k, one.name) for k, one in DEPLOYMENTS.items())])
    attacker_and_defender = forms.BooleanField(label="One side attacks, and one defends", required=False)
    scored_from_turn = _menu(
        "When objectives score",
        [("", "Once, at the end"), *((n, f"Each turn, from turn {n}") for n in range(1, MAX_TURNS + 1))],
        int,
    )
    kill_points = _points("Each unit destroyed")
    first_blood = _points("First Blood")
    slay_the_warlord = _points("Slay the Warlord")
    linebreaker = _points("Linebreaker")
    turns = number_field(inspect.type_info(Turn), label="Turns")
    extra_turns = _menu("Extra turns", [(0, "None"), *((n, f"Roll for {n}") for n in (1, 2, 3))], int)
    night_fighting = _menu(
        "Night Fighting in turn 1", [("never", "Never"), ("rolled", "Rolled for"), ("always", "Always")]
    )
    reserves = forms.BooleanField(label="Units may start in reserve", required=False)
    seize_the_initiative = forms.BooleanField(label="A side may Seize the Initiative", required=False)

    def __init__(self, posted: QueryDict | None, start: Mission) -> None:
        self.start = mission_data(start)
        super().__init__(posted, initial=dict(self.start))
        for part, most in _ROWS.items():
            for row in range(most):
                self.fields |= {f"{part}-{row}-{key}": field for key, field in _row_fields(part).items()}
            for row, values in enumerate(self.start[part]):
                self.initial = {**self.initial, **{f"{part}-{row}-{k}": v for k, v in values.items()}}

    def _rows(self, part: str) -> list[Row]:
        keys = list(_row_fields(part))
        return [{key: self[f"{part}-{row}-{key}"] for key in keys} for row in range(_ROWS[part])]

    def _filled(self, part: str) -> list[Row]:
        return [row for row in self._rows(part) if self.cleaned_data.get(next(iter(row.values())).name)]

    def rows(self) -> dict[str, Rows]:
        found = {}
        for part in _ROWS:
            rows = self._rows(part)
            shown = 1 + max((n for n, row in enumerate(rows, 1) if _is_used(row)), default=0)
            found[part] = Rows(rows[:shown], rows[shown:])
        return found

    def points(self) -> list[forms.BoundField]:
        return [self[name] for name in ("kill_points", "first_blood", "slay_the_warlord", "linebreaker")]

    def mission_data(self) -> dict[str, Any]:
        typed = self.cleaned_data
        data = self.start | {name: typed[name] for name in self.base_fields}
        for part in _ROWS:
            data[part] = [
                {key: typed[field.name] for key, field in row.items() if typed[field.name] is not None}
                for row in self._filled(part)
            ]
        return data

    def show(self, error: BadInput) -> None:
        """Puts each fault on its own field."""
        filled = {part: self._filled(part) for part in _ROWS}
        for fault in error.faults:
            found = _IN_A_ROW.fullmatch(fault.field)
            name = filled[found[1]][int(found[2])][found[3]].name if found else fault.field
            if name in self.fields:
                subject = "This " * fault.message.startswith(("is ", "needs "))
                self.add_error(name, f"{capfirst(subject + fault.message)}.")
            else:
                self.add_error(None, capfirst(fault_in_words(fault)))


def _is_used(row: Row) -> bool:
    return bool(next(iter(row.values())).value()) or any(field.errors for field in row.values())
