"""The sweep's form, and its line charts or heat maps."""

import math
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from django import forms

from campaigns.services.lab.house_rules import OPTIONS, option_in_words
from campaigns.web.charts.amounts import amount, relative
from campaigns.web.charts.heat_map import HeatMap, heat_map
from campaigns.web.charts.plots import DataTable, LineChart, Series, line_chart, percent
from rules.errors import BadInput
from rules.lab.grid import MODELS, WOUNDS
from rules.lab.sweep import MAX_VALUES, WIPED_OUT, Sweep
from rules.lab.variables import OF_THE_RULESET, VARIABLES, Value, in_words

from ..scenario_form import place_error
from .frame import StudyPage, UnitPick
from .situation import Fields, SituationForm

AXES = ("first", "second")
MEASURES = {"Models": MODELS, "Wounds": WOUNDS, "Wiped out": WIPED_OUT}
RUN = re.compile(r"(\d{1,5})(?:-(\d{1,5})(?:/([1-9]\d{0,3}))?)?", re.ASCII)
MENU = [
    ("The attack", [(name, one.label) for name, one in VARIABLES.items() if name not in OF_THE_RULESET]),
    (
        "Ruleset options",
        [
            (n, OPTIONS[n].label if n in OPTIONS else v.label)
            for n, v in OF_THE_RULESET.items()
            if "." not in n
        ],
    ),
    ("Conversions of imported profiles", [(n, v.label) for n, v in OF_THE_RULESET.items() if "." in n]),
]


def _values_field(help_text: str = "") -> forms.CharField:
    widget = forms.TextInput(attrs={"placeholder": "The usual values"})
    return forms.CharField(
        label="Values to try", required=False, max_length=300, help_text=help_text, widget=widget
    )


class SweepForm(SituationForm):
    kinds = ("shoot", "strike", "ram")
    side_names = ("attacker", "target")

    attacker = UnitPick("Attacker")
    target = UnitPick("Target", 1)
    first = forms.ChoiceField(label="Vary", choices=MENU, initial="av")
    first_values = _values_field(f'Such as "3-8", "0, 1, 6" or "6-48 by 6". Up to {MAX_VALUES} values.')
    second = forms.ChoiceField(label="Also vary", choices=[("", "Nothing else"), *MENU], required=False)
    second_values = _values_field()

    def axes(self) -> list[Fields]:
        return [[self[axis], self[f"{axis}_values"]] for axis in AXES]

    def clean(self) -> None:
        self.vary = []
        for axis in AXES:
            if what := self.cleaned_data.get(axis):
                try:
                    values = _typed(what, self.cleaned_data.get(f"{axis}_values", ""))
                    self.vary.append({"what": what, "values": values})
                except forms.ValidationError as error:
                    self.add_error(f"{axis}_values", error)
        if not self.errors:
            try:
                Sweep(self.inputs())
            except BadInput as error:
                self._place(error)

    def _place(self, error: BadInput) -> None:
        if found := re.match(r"vary\[(\d)\]\.(what|values)", error.field):
            axis = AXES[int(found[1])]
            name, subject = (axis, "This") if found[2] == "what" else (f"{axis}_values", "These")
            self.add_error(name, f"{subject} {error.message}.")
        else:
            place_error(self, error)

    def inputs(self) -> dict[str, Any]:
        units = {side: self.cleaned_data[side] for side in self.side_names}
        return {"scenario": units | {"attack": self.attack_data()}, "vary": self.vary}


def _typed(what: str, text: str) -> list[Value] | None:
    if not text:
        return None
    values = _numbers(text) if VARIABLES[what].is_number else _words(what, text)
    if not 2 <= len(values) <= MAX_VALUES:
        raise forms.ValidationError(f"Give from 2 to {MAX_VALUES} values, not {len(values):,}.")
    return values


def _numbers(text: str) -> list[Value]:
    text = re.sub(r"\s*(?:-|\N{EN DASH}|to)\s*", "-", re.sub(r"\s*by\s*", "/", text.casefold()))
    numbers: set[int] = set()
    for part in text.replace(",", " ").replace('"', "").split():
        found = RUN.fullmatch(part)
        if not found:
            raise forms.ValidationError('Give whole numbers, such as "3-8", "0, 1, 6" or "6-48 by 6".')
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
        numbers.update(range(low, high + 1, int(found[3] or 1)))
    return [*sorted(numbers)]


def _words(what: str, text: str) -> list[Value]:
    allowed = VARIABLES[what].allowed
    known = {
        name.casefold(): value
        for value in allowed
        for name in (str(value), in_words(value), option_in_words(what, value))
    }
    parts = [part.strip().casefold() for part in text.split(",") if part.strip()]
    if any(part not in known for part in parts):
        raise forms.ValidationError(f"Leave this empty, or pick from: {', '.join(map(in_words, allowed))}.")
    return list(dict.fromkeys(known[part] for part in parts))


def _change(before: float, after: float) -> str:
    return "none" if math.isclose(before, after, abs_tol=1e-12) else relative(before, after - before)


def _chart(result: dict[str, Any], measure: str) -> LineChart | HeatMap:
    """Returns a line if one number is varied and every value has a figure, and otherwise a heat map."""
    is_chance = measure == WIPED_OUT
    shown: Callable[[float], str] = percent if is_chance else amount
    labels, *across = result["axes"]
    values = [one["value"] for one in result["figures"] if one["measure"] == measure]
    if across or None in values or not all(map(str.isdigit, labels)):
        return heat_map(result, measure, shown)
    changes = ["", *(_change(*pair) for pair in pairwise(values))]
    rows = [[label, shown(v), change] for label, v, change in zip(labels, values, changes, strict=False)]
    # A line chart spaces its points evenly, so uneven values are laid out on the steps that they share.
    places = [int(label) for label in labels]
    steps = range(places[0], places[-1] + 1, math.gcd(*(place - places[0] for place in places)))
    known = places[: len(values)]
    line = np.interp([step for step in steps if step <= known[-1]], known, values) * (100 if is_chance else 1)
    axis = result["headings"][0]
    return line_chart(
        measure,
        axis,
        [str(step) if step in places else "" for step in steps],
        [Series("Exact chance" if is_chance else "Exact average", line.tolist())],
        DataTable([axis, measure, "Change"], rows),
        "%" if is_chance else "",
    )


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    return {"measures": {name: _chart(result, measure) for name, measure in MEASURES.items()}}


PAGE = StudyPage(
    kind="sweep",
    label="Sweep",
    blurb="See how one attack changes as you vary armour, Pen, cover, range, unit size or a house rule.",
    form=SweepForm,
    charts=charts,
    template="lab/studies/measures.html",
    form_template="lab/studies/situation_fields.html",
)
