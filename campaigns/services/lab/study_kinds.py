"""The kinds of study. A new one is a `Study`, an entry in `KINDS` and a page in `web/lab/studies/`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from campaigns.models import User
from rules.errors import BadInput
from rules.lab.armies import ArmyFight
from rules.lab.army_changes.study import ArmyChanges
from rules.lab.attack import OneAttack
from rules.lab.compare import Comparison
from rules.lab.costs import Costs
from rules.lab.fight import UnitFight
from rules.lab.figures import Study
from rules.lab.matrix import Matrix
from rules.lab.sweep import Sweep

from ..campaigns import repricing
from ..campaigns.repricing_effects import ExplainedRepricing
from . import army_fields
from .study_inputs import Freeze, inline

COMPARE, REPRICE = "compare", "reprice"


class Kind(NamedTuple):
    work: Any
    """A class of `Study`, with an `Inputs` struct."""
    freeze: Freeze
    present: Callable[[User | None, dict[str, Any], dict[str, Any]], dict[str, Any]] | None = None
    """From reader, inputs and result to what is shown, where that rests on today's names and permissions."""
    compared: Any = None
    """A lighter `work` for inside a comparison, which explains the rules itself."""


# The keys are stored in job rows.
KINDS: dict[str, Kind] = {
    "attack": Kind(OneAttack, inline(units=("attacker", "target"))),
    "matrix": Kind(Matrix, inline(armies=("attackers", "targets"))),
    "sweep": Kind(Sweep, inline(units=("scenario.attacker", "scenario.target"))),
    "fight": Kind(UnitFight, inline(units=("attacker", "target"))),
    "armies": Kind(ArmyFight, inline(armies=("army_a", "army_b"))),
    "changes": Kind(ArmyChanges, army_fields.for_changes),
    "costs": Kind(Costs, army_fields.for_costs, army_fields.with_campaign),
    REPRICE: Kind(ExplainedRepricing, repricing.frozen, repricing.named, repricing.Repricing),
}


def kind_of(inputs: dict[str, Any]) -> Kind:
    kind = inputs.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise BadInput("kind", f"must be one of: {', '.join([*KINDS, COMPARE])}")
    return KINDS[kind]


def _compared(inputs: dict[str, Any]) -> Study:
    kind = kind_of(inputs)
    study: Study = (kind.compared or kind.work)(inputs)
    return study


def build(inputs: dict[str, Any]) -> Study:
    """From frozen inputs."""
    if inputs.get("kind") == COMPARE:
        return Comparison(inputs, _compared)
    study: Study = kind_of(inputs).work(inputs)
    return study
