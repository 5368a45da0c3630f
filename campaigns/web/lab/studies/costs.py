"""Suggested costs: the choice of a field, and each unit's cost with its range."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import User
from campaigns.rosters.words import points_text
from campaigns.services.campaigns import access
from campaigns.services.lab import study_inputs
from campaigns.web.charts.amounts import signed
from campaigns.web.charts.diverging import DivergingChart, Swing, diverging_chart
from rules.lab.values.pricing import FLAGS

from .figure_tables import NONE
from .frame import StudyForm, StudyPage


class CostsForm(StudyForm):
    armies = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Pick the armies that you play with and against. They are measured against each other.",
    )
    campaign = forms.CharField(label="Or a campaign's approved armies", required=False, widget=forms.Select)

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(user, data)
        armies = self.fields["armies"]
        assert isinstance(armies, forms.MultipleChoiceField)
        armies.choices = study_inputs.army_menu(user)
        self.campaigns = list(access.of(user).values_list("pk", "name"))
        self.fields["campaign"].widget.choices = [("", "No campaign"), *self.campaigns]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("armies") and given.get("campaign"):
            self.add_error("campaign", "Pick either armies or a campaign, not both.")
        elif given.get("armies") == [] and not given.get("campaign"):
            self.add_error("armies", "Pick at least one army.")
        return given

    def inputs(self) -> dict[str, Any]:
        return {key: value for key, value in self.cleaned_data.items() if value}


def _points(points: float | None) -> str:
    return NONE if points is None else points_text(points)


def _percent(unit: dict[str, Any], key: str = "suggested") -> float:
    return 0.0 if unit["kept"] else float(100 * (unit[key] / unit["points"] - 1))


def _row(unit: dict[str, Any]) -> dict[str, Any]:
    return (
        unit
        | {key: _points(unit[key]) for key in ("points", "suggested", "low", "high")}
        | {"change": signed(_percent(unit), 0, "%")}
    )


def _army(units: list[dict[str, Any]]) -> dict[str, Any]:
    totals = {key: _points(sum(unit[key] or 0 for unit in units)) for key in ("points", "suggested")}
    return {"name": units[0]["army"], "rows": [_row(unit) for unit in units], **totals}


def _chart(units: list[dict[str, Any]]) -> DivergingChart:
    swings = {
        (unit["name"], unit["points"], unit["suggested"]): Swing(
            unit["name"],
            ", ".join(
                [
                    f"{_points(unit['points'])} \N{RIGHTWARDS ARROW} {_points(unit['suggested'])}",
                    *unit["flags"],
                ]
            ),
            _percent(unit),
            signed(_percent(unit), 0, "%"),
            (_percent(unit, "low"), _percent(unit, "high")),
            unsure=bool(unit["flags"]),
        )
        for unit in units
    }
    axis = "The line through a bar is the cost's range. A hollow bar marks a cost that is less reliable."
    return diverging_chart("Largest changes", axis, list(swings.values()), {})


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    units = result["units"]
    flags = {flag for unit in units if not unit["kept"] for flag in unit["flags"]}
    return {
        "manner": "Estimated",
        "chart": _chart(units),
        "costed": [_army(list(some)) for _, some in groupby(units, lambda unit: unit["place"][0])],
        "flags": {flag: why for flag, why in FLAGS.items() if flag in flags},
    }


PAGE = StudyPage(
    kind="costs",
    label="Suggested costs",
    tab="Costs",
    blurb="See what each unit should cost, from how much better or worse it is than in stock 7th edition.",
    form=CostsForm,
    charts=charts,
    template="lab/studies/costs.html",
    form_template="lab/studies/costs_fields.html",
)
