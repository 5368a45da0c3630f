"""One attack's odds, kept from the calculator."""

from typing import Any

from rules.reading import read_unit

from .. import outcomes
from .frame import StudyPage


def charts(inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    return {"outcome": outcomes.exact(read_unit(inputs["target"]), result)}


PAGE = StudyPage(
    kind="attack",
    label="One attack",
    blurb="See the exact odds of one unit shooting, striking or ramming another.",
    form=None,
    charts=charts,
    template="lab/outcome.html",
    form_template="",
)
