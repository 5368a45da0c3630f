"""A firefight or a melee between two units."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from rules.lab.fight import SIDES
from rules.odds.simulation import MAX_TRIALS
from rules.scenario import MAX_ROUNDS, read_scenario

from ..outcomes import simulated
from ..scenario_form import attack_field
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


class FightForm(StudyForm):
    attacker = UnitPick("Attacker")
    target = UnitPick("Target", side=1)
    fight = forms.ChoiceField(
        initial="firefight",
        choices=[("firefight", "Firefight"), ("melee", "Melee")],
        widget=forms.RadioSelect,
    )
    rounds = forms.IntegerField(
        initial=5,
        min_value=1,
        max_value=MAX_ROUNDS,
        help_text="Game turns for a firefight, or rounds of combat for a melee.",
    )
    range = attack_field("range")
    under_marker = attack_field("under_marker")
    visual_cover = attack_field("visual_cover")
    protective_cover = attack_field("protective_cover")
    facing = attack_field("facing", label="Facing hit, on a vehicle")
    moved = attack_field("moved")
    gone_to_ground = attack_field("gone_to_ground")
    jink = attack_field("jink")
    night_fighting = attack_field("night_fighting")
    charged = attack_field("charged", initial=True)
    no_morale = attack_field("no_morale")
    trials = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_TRIALS,
        help_text="How many times the fight is played. Leave it empty for up to a million.",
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
        return [self[name] for name in OWN_FIELDS["firefight"] if self[name].widget_type == "number"]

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
    scenario = read_scenario({key: inputs[key] for key in (*SIDES, "attack")})
    return {"outcome": simulated(scenario, result)}


PAGE = StudyPage(
    kind="fight",
    label="Unit fight",
    tab="Fight",
    blurb="See which of two units is left standing after several turns of shooting or melee.",
    form=FightForm,
    charts=charts,
    template="lab/outcome.html",
    form_template="lab/studies/fight_fields.html",
)
