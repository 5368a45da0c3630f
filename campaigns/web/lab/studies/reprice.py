"""Re-pricing a campaign: who gains and who loses under a draft ruleset."""

from collections import defaultdict
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import User
from campaigns.services.campaigns import access, repricing
from campaigns.services.campaigns.repricing import CAMPAIGN, NET, PLAYER, UNIT, WEAPON, Key, measures
from campaigns.web.charts.amounts import relative, signed
from campaigns.web.charts.diverging import DivergingChart, Swing, diverging_chart
from campaigns.web.charts.plots import DataTable
from rules.lab.figures import Figure

from .frame import StudyForm, StudyPage

Measured = dict[Key, dict[str, float]]
MAX_OFFERED = 5
WAYS = ("Dealt", "Suffered")


class RepriceForm(StudyForm):
    campaign = forms.CharField(
        widget=forms.Select,
        help_text="The average damage of each logged attack is worked out under both rulesets.",
    )

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(user, data)
        own = access.of(user)
        others = access.public().exclude(pk__in=own.values("pk"))
        groups = {"Your campaigns": own, "Public campaigns": others}
        self.fields["campaign"].widget.choices = [
            (label, choices)
            for label, rows in groups.items()
            if (choices := list(rows.values_list("pk", "name")))
        ]

    def has_no_campaign(self) -> bool:
        return not self.fields["campaign"].widget.choices

    def starting_points(self) -> list[tuple[str, str]]:
        """(id, name) of the campaign that is picked, or else of the first few, to start a draft from."""
        offered = [one for _, some in self.fields["campaign"].widget.choices for one in some]
        return [one for one in offered if one[0] == self["campaign"].value()] or offered[:MAX_OFFERED]


def _measured(figures: list[Figure], key: str) -> Measured:
    measured: Measured = defaultdict(dict)
    for figure in figures:
        measured[tuple(figure["labels"])][figure["measure"]] = figure[key] or 0.0
    return measured


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    return _drawn(_measured(result["figures"], "value"), result)


def compared_charts(result: dict[str, Any]) -> dict[str, Any]:
    """Of a comparison of two drafts, in which the first takes the place of the rules that were played."""
    before, measured = (_measured(result["figures"], key) for key in ("before", "after"))
    for key, values in measured.items():
        for played, draft, change, _ in map(measures, WAYS):
            if draft in values:
                values[played] = before[key][draft]
                values[change] = values[draft] - values[played]
        if NET in values:
            values[NET] = values[measures("Dealt")[2]] - values[measures("Suffered")[2]]
    return _drawn(measured, result)


def repriced_figures(result: dict[str, Any]) -> list[Figure]:
    """Those of a comparison of two drafts that are not themselves changes from the rules played."""
    ways = {measures(way)[1]: way for way in WAYS}
    return [one | {"measure": ways[one["measure"]]} for one in result["figures"] if one["measure"] in ways]


def _drawn(measured: Measured, result: dict[str, Any]) -> dict[str, Any]:
    whole = measured[CAMPAIGN, "", ""]
    played, draft, change, attacks = (whole[measure] for measure in measures("Dealt"))
    net = "The change in damage dealt, minus the change in damage suffered"
    return {
        "campaign": result["campaign"],
        "totals": {
            "Attacks priced": f"{attacks:,.0f}",
            "Not priced": f"{whole[repricing.UNPRICED]:,.0f}",
            "Damage": f"{played:,.1f} \N{RIGHTWARDS ARROW} {draft:,.1f}",
            "Change": relative(played, change),
        },
        "charts": [
            _chart(measured, PLAYER, net),
            _chart(measured, UNIT, net),
            _chart(measured, WEAPON, "The change in damage dealt"),
        ],
    }


def _chart(measured: Measured, what: str, axis: str) -> DivergingChart:
    rows = {key: values for key, values in measured.items() if key[0] == what}
    ways = WAYS[:1] if what == WEAPON else WAYS
    swings = []
    for key, values in rows.items():
        made, met = (values.get(measures(way)[3], 0) for way in WAYS)
        detail = f"{made:,.0f} attack{'s' * (made != 1)}" + (
            f" made, {met:,.0f} suffered" if what != WEAPON else ""
        )
        swings.append(Swing(_name(key), detail, values.get(NET, values[measures("Dealt")[2]])))
    tables = {f"{way} by each {what.lower()}": _table(rows, what, way) for way in ways}
    return diverging_chart(f"{what}s", axis, swings, tables if rows else {})


def _table(rows: Measured, what: str, way: str) -> DataTable:
    found = {key: [values[measure] for measure in measures(way)] for key, values in rows.items()}
    cells = []
    for key, (played, draft, change, attacks) in sorted(found.items(), key=lambda row: -abs(row[1][2])):
        if attacks:
            sums = f"{played:,.2f}", f"{draft:,.2f}", f"{attacks:,.0f}"
            cells.append([_name(key), signed(change), relative(played, change), *sums])
    return DataTable([what, "Change", "%", "From", "To", "Attacks"], cells)


def _name(key: Key) -> str:
    _, player, name = key
    return f"{name} ({player})" if name and player else name or player


PAGE = StudyPage(
    kind="reprice",
    label="Re-price a campaign",
    tab="Re-price",
    blurb="See who would gain and who would lose if a campaign's attacks were made under other rules.",
    form=RepriceForm,
    charts=charts,
    template="lab/studies/reprice.html",
    form_template="lab/studies/reprice_fields.html",
    draft_field="ruleset",
)
