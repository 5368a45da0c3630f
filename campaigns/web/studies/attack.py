"""One attack's odds, kept from the calculator."""

from typing import Any

from campaigns.web.charts import Table, percent
from campaigns.web.outcomes import losses_of
from rules.lab.attack import OneAttack
from rules.reading import read_unit

from .frame import StudyPage


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    damage = [[one["name"], percent(one["chance"], 2)] for one in result["damage"]]
    return {
        "outcome": losses_of(read_unit(inputs["target"]), result["casualties"], result["wounds"]),
        "damage": Table(["Result", "At least once"], damage),
    }


PAGE = StudyPage(
    kind="attack",
    label="One attack",
    blurb="The exact odds of one unit shooting, striking or ramming another.",
    work=OneAttack,
    form=None,
    charts=charts,
    template="lab/studies/attack.html",
    tab="Calculator",
)
