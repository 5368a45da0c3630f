"""What changed for an army: the choice of army and field, and each unit's changes with their reasons."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import User
from campaigns.services.lab import study_inputs
from campaigns.web.charts.amounts import signed
from campaigns.web.charts.diverging import DivergingChart, Swing, diverging_chart
from campaigns.web.charts.plots import DataTable
from rules.lab.army_changes.causes import CAUSES
from rules.lab.army_changes.examples import removed
from rules.lab.army_changes.study import MAX_FIELD_ARMIES, TYPICAL

from .figure_tables import NONE
from .frame import ArmyPick, StudyForm, StudyPage

WAYS = {"kills": ("Kills", "more", "less"), "survives": ("Survives", "longer", "less time")}


class ChangesForm(StudyForm):
    army = ArmyPick("Army")
    field = forms.MultipleChoiceField(
        label="Against",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="If you pick none, the army is measured against itself and the starter armies.",
    )

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(user, data)
        field = self.fields["field"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = study_inputs.army_menu(user)

    def clean_field(self) -> list[str]:
        ticked: list[str] = self.cleaned_data["field"]
        if len(ticked) > MAX_FIELD_ARMIES:
            raise forms.ValidationError(f"Pick at most {MAX_FIELD_ARMIES} armies, not {len(ticked)}.")
        return ticked


def _percent(share: float | None) -> str:
    return NONE if share is None else signed(round(100 * share), 0, "%")


def _verdict(way: str, found: dict[str, Any]) -> dict[str, Any]:
    verb, up, down = WAYS[way]
    change = found["change"]
    if change is None:
        words = found["why"].removesuffix(".")
    elif abs(change) < 0.005:
        words = f"{verb} {'about ' * bool(change)}the same"
    else:
        words = f"{verb} {abs(change):,.0%} {up if change > 0 else down}"
    reasons = [
        reason | {"share": _percent(reason["share"]), "label": CAUSES[reason["cause"]].label}
        for reason in found["reasons"]
    ]
    return {"words": words, "reasons": reasons}


def _by_cause(unit: dict[str, Any]) -> DataTable:
    rows = [
        [cause.label, *(_percent(unit[way]["causes"].get(name)) for way in WAYS)]
        for name, cause in CAUSES.items()
        if any(unit[way]["causes"].get(name) for way in WAYS)
    ]
    whole = ["In all", *(_percent(unit[way]["change"]) for way in WAYS)]
    return DataTable(["Cause", *(words[0] for words in WAYS.values())], [*rows, whole])


def _by_enemy(unit: dict[str, Any]) -> DataTable | None:
    def cell(one: dict[str, Any], kind: str) -> str:
        stock, now = (removed(loss, one["models"], vehicle=one["vehicle"]) for loss in one[kind])
        return f"{stock.removesuffix('%')} \N{RIGHTWARDS ARROW} {now}" if any(one[kind]) else NONE

    headings = dict(zip(TYPICAL, ('Shooting at 12"', "Charging"), strict=True))
    kinds = [kind for kind in TYPICAL if any(any(one[kind]) for one in unit["attacks"])]
    rows = [[one["enemy"], *(cell(one, kind) for kind in kinds)] for one in unit["attacks"]]
    return DataTable(["Enemy", *map(headings.__getitem__, kinds)], rows) if kinds else None


def _card(unit: dict[str, Any]) -> dict[str, Any]:
    card = {"name": unit["name"], "note": unit["note"]}
    if not unit["kills"]:
        return card
    verdicts = [_verdict(way, unit[way]) for way in WAYS]
    return card | {"verdicts": verdicts, "by_cause": _by_cause(unit), "by_enemy": _by_enemy(unit)}


def _chart(units: list[dict[str, Any]], way: str, title: str) -> DivergingChart:
    swings = [
        Swing(unit["name"], CAUSES[found["reasons"][0]["cause"]].label, change, _percent(change))
        for unit in units
        if (found := unit[way]) and (change := found["change"]) and found["reasons"]
    ]
    rows = [[unit["name"], _percent(unit[way] and unit[way]["change"])] for unit in units]
    tables = {f"{title}: every unit": DataTable(["Unit", "Change"], rows)}
    return diverging_chart(
        title, "The change from stock 7th edition. Its main cause is under each name.", swings, tables
    )


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    units = result["units"]
    return {
        "manner": "Averages",
        "charts": [_chart(units, "kills", "What it kills"), _chart(units, "survives", "How long it lasts")],
        "cards": [_card(unit) for unit in units],
    }


PAGE = StudyPage(
    kind="changes",
    label="What changed for an army",
    tab="From 7th",
    blurb="See whether each unit kills more and lasts longer than in stock 7th edition, and why.",
    form=ChangesForm,
    offers_baseline=False,
    charts=charts,
    template="lab/studies/army_changes.html",
    form_template="lab/studies/army_changes_fields.html",
)
