"""A firefight or a melee between two units."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from campaigns.web.charts import Point, Series, Table, bar_chart, chance_cells, line_chart, percent
from rules.lab.fight import SIDES, UnitFight, period_of
from rules.odds.simulation import ENDINGS, FLIGHTS, MAX_TRIALS
from rules.profiles import MAX_INCHES
from rules.reading import read_unit
from rules.scenario import MAX_ROUNDS

from .frame import StudyForm, StudyPage, UnitPick, seed_field

OWN_FIELDS = {
    "firefight": (
        "range",
        "under_marker",
        "visual_cover",
        "protective_cover",
        "facing",
        "moved",
        "gone_to_ground",
        "jink",
        "night_fighting",
    ),
    "melee": ("charged",),
}
METHODS = {
    "tables": "Each {} was drawn from its exact odds.",
    "resolver": "Each {} was played by the rules that battles use.",
}


class FightForm(StudyForm):
    attacker = UnitPick("Attacker")
    target = UnitPick("Target", side=1)
    fight = forms.ChoiceField(
        initial="firefight",
        choices=[("firefight", "Firefight"), ("melee", "Melee")],
        widget=forms.RadioSelect,
    )
    rounds = forms.IntegerField(
        initial=5, min_value=1, max_value=MAX_ROUNDS, help_text="Game turns of fire, or rounds of combat."
    )
    range = forms.FloatField(label="Range (inches)", initial=12, min_value=0, max_value=MAX_INCHES)
    under_marker = forms.IntegerField(label="Hits per marker", initial=1, min_value=0, max_value=100)
    visual_cover = forms.IntegerField(label="Visual cover", initial=0, min_value=0, max_value=10)
    protective_cover = forms.IntegerField(label="Protective cover", initial=0, min_value=0, max_value=10)
    facing = forms.ChoiceField(
        label="Vehicle facing",
        initial="front",
        choices=[(facing, facing.title()) for facing in ("front", "side", "rear")],
    )
    moved = forms.BooleanField(label="Attacker moves", required=False)
    gone_to_ground = forms.BooleanField(label="Target goes to ground", required=False)
    jink = forms.BooleanField(label="Target jinks", required=False)
    night_fighting = forms.BooleanField(label="Night Fighting", required=False)
    charged = forms.BooleanField(label="Attacker charges", required=False, initial=True)
    no_morale = forms.BooleanField(label="No Morale or Pinning", required=False)
    trials = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_TRIALS,
        help_text="If blank, a million, or fewer where every die has to be rolled.",
    )
    seed = seed_field()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # The other kind's fields are hidden, so they must not hold the form up.
        for name in OWN_FIELDS["firefight"]:
            self.fields[name].required = False

    def clean(self) -> None:
        if self.cleaned_data.get("fight") == "melee":
            for name in OWN_FIELDS["firefight"]:
                self.errors.pop(name, None)
        elif self.cleaned_data.get("range") is None and "range" not in self.errors:
            self.add_error("range", "A firefight needs a range.")

    def add_error(self, field: str | None, error: Any) -> None:
        """A reaction's refusal is a whole sentence, which reads badly after its label."""
        if field in ("gone_to_ground", "jink") and isinstance(error, str):
            error = capfirst(error.removeprefix(f"{self[field].label} "))
        super().add_error(field, error)

    def situation(self) -> list[forms.BoundField]:
        return [self[name] for name in OWN_FIELDS["firefight"] if self[name].widget_type != "checkbox"]

    def switches(self) -> list[tuple[forms.BoundField, str]]:
        """Each with the kind of fight that it belongs to, if only to one."""
        kinds = {name: kind for kind, names in OWN_FIELDS.items() for name in names}
        return [(field, kinds.get(field.name, "")) for field in self if field.widget_type == "checkbox"]

    def inputs(self) -> dict[str, Any]:
        given = self.cleaned_data
        attack = {"kind": given["fight"], "rounds": given["rounds"], "morale": not given["no_morale"]}
        attack |= {name: given[name] for name in OWN_FIELDS[given["fight"]] if given[name] not in (None, "")}
        return {name: given[name] for name in (*SIDES, "trials", "seed")} | {"attack": attack}


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    intervals, period = result["intervals"], period_of(inputs["attack"]["kind"])
    units = {side: read_unit(inputs[side]) for side in SIDES}

    def point(key: str, label: str) -> Point:
        return Point(label, result[key], intervals[key])

    def chances(heading: str, points: list[Point]) -> Table:
        return Table([heading, "Chance", "95% interval"], [[p.label, *chance_cells(p)] for p in points])

    endings = [point(key, ENDINGS[key]) for key in ("attacker_wins", "undecided", "target_wins")]
    flights = [point(key, label) for key, label in FLIGHTS.items() if key in result]
    series = [
        Series(f"{unit.name} ({side})", [unit.size, *result["survivors"][side]])
        for side, unit in units.items()
    ]
    turns = [str(turn) for turn in range(len(series[0].values))]
    rows = [[turn, *(_left(result, side, place) for side in SIDES)] for place, turn in enumerate(turns[1:])]
    table = Table([f"After {period}", "Attacker (95% interval)", "Target (95% interval)"], rows)
    return {
        "headline": [(ending.label, percent(ending.chance)) for ending in endings],
        "charts": [
            bar_chart(
                "How it ends", "To win is to wipe the other unit out", endings, chances("Ending", endings)
            ),
            line_chart("Models left, on average", f"After {period}", turns, series, table),
        ],
        "flights": chances("A beaten unit", flights)
        if flights and inputs["attack"].get("morale", True)
        else None,
        "setting": _setting(inputs["attack"]),
        "method": METHODS[result["method"]].format(period),
    }


def _setting(attack: dict[str, Any]) -> list[str]:
    """Whatever shapes this fight, in the form's words, for a reader who has only the link."""
    fields, parts = FightForm.base_fields, []
    for name in OWN_FIELDS[attack["kind"]]:
        value, label = attack.get(name), str(fields[name].label)
        if value is True:
            parts.append(label)
        elif name == "range":
            parts.append(f'Range {value:g}"')
        elif value not in (None, False, fields[name].initial):
            parts.append(f"{label}: {value}")
    return parts + [str(fields["no_morale"].label)] * (not attack.get("morale", True))


def _left(result: dict[str, Any], side: str, turn: int) -> str:
    low, high = result["intervals"]["survivors"][side][turn]
    return f"{result['survivors'][side][turn]:.2f} ({low:.2f}\N{EN DASH}{high:.2f})"


PAGE = StudyPage(
    kind="fight",
    label="Unit fight",
    tab="Fight",
    blurb="Two units trade fire or blows, turn after turn. Who is left standing?",
    work=UnitFight,
    form=FightForm,
    charts=charts,
    template="lab/studies/fight.html",
    form_template="lab/studies/fight_fields.html",
    stylesheets=("css/fight.css",),
)
