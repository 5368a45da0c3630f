"""Army against army: its form, and its result as charts by turn and a table of each army's units."""

from typing import Any

from django import forms

from campaigns.web.charts.plots import DataTable, LineChart, Series, line_chart, percent
from rules.lab import army_totals as totals
from rules.lab.armies import SIDES
from rules.lab.army_fight.targeting import POLICIES
from rules.lab.figures import Figure
from rules.odds.simulation import MAX_ROLLED_TRIALS

from ..scenario_form import attack_field
from ..simulations import circumstances
from .frame import ArmyPick, StudyForm, StudyPage, seed_field

ASSAULT_RANGE = 24
Found = dict[tuple[str, ...], Figure]
"""By measure, army, unit and turn."""


class ArmyFightForm(StudyForm):
    army_a = ArmyPick("Army A")
    army_b = ArmyPick("Army B", 1)
    policy = forms.ChoiceField(
        label="Targeting", initial="most_damage", choices=[(key, p.label) for key, p in POLICIES.items()]
    )
    first = forms.ChoiceField(
        label="First turn",
        initial="alternate",
        widget=forms.RadioSelect,
        choices=[("alternate", "Alternate"), ("army_a", "Army A"), ("army_b", "Army B")],
    )
    range = attack_field("range")
    range.widget.attrs["data-usual"] = range.initial
    rounds = attack_field("rounds")
    visual_cover = attack_field("visual_cover")
    protective_cover = attack_field("protective_cover")
    under_marker = attack_field("under_marker")
    assault = forms.BooleanField(
        label="Close, charge and fight",
        required=False,
        widget=forms.CheckboxInput({"data-suggests": f"range={ASSAULT_RANGE}"}),
    )
    night_fighting = attack_field("night_fighting")
    no_morale = attack_field("no_morale")
    trials = forms.IntegerField(
        initial=5000,
        min_value=1,
        max_value=MAX_ROLLED_TRIALS,
        help_text="How many times the fight is played. More trials give steadier figures.",
    )
    seed = seed_field()

    def numbers(self) -> list[forms.BoundField]:
        return [
            self[name] for name in ("range", "rounds", "visual_cover", "protective_cover", "under_marker")
        ]

    def switches(self) -> list[forms.BoundField]:
        return [self["night_fighting"], self["no_morale"]]

    def inputs(self) -> dict[str, Any]:
        inputs = super().inputs()
        inputs["morale"] = not inputs.pop("no_morale")
        return inputs


def _between(figure: Figure, places: int) -> str:
    if figure["interval"] is None:
        return ""
    low, high = figure["interval"]
    return f"{low:,.{places}f}\N{EN DASH}{high:,.{places}f}"


def _chance(figure: Figure) -> tuple[str, str]:
    low, high = figure["interval"]
    return percent(figure["value"]), f"{100 * low:.1f}\N{EN DASH}{high:.1%}"


def _mean(figure: Figure) -> tuple[str, str]:
    return f"{figure['value']:,.1f}", _between(figure, 1)


def _by_turn(found: Found, measure: str, armies: list[str]) -> LineChart:
    turns = [turn for kind, army, _, turn in found if (kind, army) == (measure, armies[0])]
    lines = {army: [found[measure, army, "", turn] for turn in turns] for army in armies}
    table = DataTable(
        ["After turn", *(heading for army in armies for heading in (army, "95% interval"))],
        [
            [turn, *(cell for army in armies for cell in _mean(lines[army][n]))]
            for n, turn in enumerate(turns)
        ],
    )
    series = [Series(army, [figure["value"] for figure in line]) for army, line in lines.items()]
    return line_chart(f"{measure}, on average", "After game turn", turns, series, table)


def _circumstances(inputs: dict[str, Any]) -> list[tuple[str, str]]:
    given: dict[str, Any] = {name: ArmyFightForm.base_fields[name].initial for name in ("range", "rounds")}
    given |= {key: value for key, value in inputs.items() if value is not None and key != "ruleset"}
    listed = [("Attack", "Close, charge and fight" if given.get("assault") else "Shooting only")]
    listed += circumstances(given | {"kind": "firefight"})[1:]
    listed.append(("Targeting", POLICIES[given.get("policy", "most_damage")].label))
    if (first := given.get("first", "")) in SIDES:
        listed.append(("First turn", given[first]["name"]))
    return listed


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    found: Found = {(figure["measure"], *figure["labels"]): figure for figure in result["figures"]}
    armies = [army for measure, army, *_ in found if measure == totals.WINS]
    in_points = any(measure == totals.PRICE_LEFT[True] for measure, *_ in found)
    worth, dealt = totals.PRICE_LEFT[in_points], totals.DEALT[in_points]

    def endings(measure: str, neither: str, label: str) -> list[tuple[str, ...]]:
        named = [(army, *_chance(found[measure, army, "", ""])) for army in armies]
        return [*named, (label, *_chance(found[neither, "", "", ""]))]

    def units(army: str) -> list[tuple[str, tuple[str, str], tuple[str, str]]]:
        return [
            (unit, _chance(figure), _mean(found[dealt, army, unit, ""]))
            for (measure, owner, unit, _), figure in found.items()
            if (measure, owner) == (totals.SURVIVES, army)
        ]

    return {
        "endings": [
            (f"Who has more {worth.lower()}", endings(totals.AHEAD, totals.LEVEL, "Level")),
            ("Who wipes the other out", endings(totals.WINS, totals.DRAWS, "Neither")),
        ],
        "charts": [_by_turn(found, measure, armies) for measure in (worth, totals.MODELS_LEFT)],
        "units_by_army": [(army, units(army)) for army in armies],
        "dealt": dealt,
        "setting": result["setting"],
    }


PAGE = StudyPage(
    kind="armies",
    label="Army against army",
    blurb="See which of two armies wears the other down, by shooting or also in melee, with no objectives.",
    form=ArmyFightForm,
    charts=charts,
    template="lab/studies/armies.html",
    form_template="lab/studies/armies_fields.html",
    tab="Armies",
    circumstances=_circumstances,
)
