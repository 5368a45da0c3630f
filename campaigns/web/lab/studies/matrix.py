"""The matchup matrix's form and heat maps."""

from typing import Any

from campaigns.web.charts.heat_map import heat_map
from rules.lab.grid import MODELS, WOUNDS
from rules.lab.matrix import PER_POINT, POINTS

from .frame import ArmyPick, StudyPage
from .situation import SituationForm

MEASURES = {"Models": MODELS, "Wounds": WOUNDS, "Points": POINTS, "Per point": PER_POINT}


class MatrixForm(SituationForm):
    kinds = ("shoot", "strike")
    side_names = ("attackers", "targets")

    attackers = ArmyPick("Attacking army")
    targets = ArmyPick("Target army", 1)

    def inputs(self) -> dict[str, Any]:
        return {side: self.cleaned_data[side] for side in self.side_names} | {"attack": self.attack_data()}


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    return {
        "measures": {name: heat_map(result, measure, skewed=True) for name, measure in MEASURES.items()},
    }


PAGE = StudyPage(
    kind="matrix",
    label="Matchup matrix",
    tab="Matrix",
    blurb="See how much damage each unit of one army does to each unit of another.",
    form=MatrixForm,
    charts=charts,
    template="lab/studies/measures.html",
    form_template="lab/studies/situation_fields.html",
)
