"""Starting a study of any kind. From then on it is a job like any other."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from campaigns.models import User
from campaigns.models.job import Job
from rules.errors import BadInput
from rules.lab import compare
from rules.lab.armies import ArmyFight
from rules.lab.attack import OneAttack
from rules.lab.fight import UnitFight
from rules.lab.figures import Study, ruleset_in
from rules.lab.matrix import Matrix
from rules.lab.sweep import Sweep
from rules.reading import ruleset_data
from rules.ruleset import STANDARD
from rules.shapes import read

from . import house_rules, jobs, rulesets
from .errors import NotFound
from .leagues import repricing
from .simulations import new_seed
from .study_inputs import Freeze, inline

KIND = "study"
COMPARE = "compare"


class Kind(NamedTuple):
    work: Any
    """A class of `Study`, with an `Inputs` struct."""
    freeze: Freeze = inline()
    present: Callable[[User | None, dict[str, Any], dict[str, Any]], dict[str, Any]] | None = None
    """From reader, inputs and result to what is shown, where that rests on today's names and permissions."""


# The keys are stored in job rows.
KINDS: dict[str, Kind] = {
    "attack": Kind(OneAttack, inline(units=("attacker", "target"))),
    "matrix": Kind(Matrix, inline(armies=("attackers", "targets"))),
    "sweep": Kind(Sweep, inline(units=("scenario.attacker", "scenario.target"))),
    "fight": Kind(UnitFight, inline(units=("attacker", "target"))),
    "armies": Kind(ArmyFight, inline(armies=("army_a", "army_b"))),
    "reprice": Kind(repricing.Repricing, repricing.frozen, repricing.named),
}


class Question(msgspec.Struct):
    """What a study's job keeps."""

    inputs: dict[str, Any]
    rules: list[str]
    """The name of its ruleset, or of both."""
    form: str = ""
    """The query that fills its form in again."""

    @property
    def is_comparison(self) -> bool:
        return bool(self.inputs["kind"] == COMPARE)

    @property
    def subject(self) -> dict[str, Any]:
        """The inputs, or those of the study that is compared."""
        subject: dict[str, Any] = self.inputs["study"] if self.is_comparison else self.inputs
        return subject

    def differences(self) -> list[house_rules.Change]:
        """Between the two rulesets, or else from the standard rules."""
        if self.is_comparison:
            return house_rules.changes(ruleset_in(self.inputs, "before"), ruleset_in(self.inputs, "after"))
        return house_rules.changes(STANDARD, ruleset_in(self.inputs))


def build(inputs: dict[str, Any]) -> Study:
    """From frozen inputs."""
    if inputs.get("kind") == COMPARE:
        return compare.Comparison(inputs, build)
    study: Study = _kind_of(inputs).work(inputs)
    return study


def start(user: User, inputs: object, form: str = "") -> Job:
    """An exact study that is small comes back done."""
    question = _frozen(user, read(inputs, dict[str, Any]))
    question.form = form
    study = build(question.inputs)
    return jobs.submit(user, KIND, study.title, msgspec.structs.asdict(question), head_start=study.is_exact)


def question_of(job: Job) -> Question:
    return msgspec.json.decode(job.inputs, type=Question)


def result_for(reader: User | None, job: Job) -> dict[str, Any] | None:
    """Of any job of the lab. NotFound if it is about a campaign that the reader cannot see today."""
    result = jobs.result_of(job)
    if result is None or job.kind != KIND:
        return result
    inputs = question_of(job).subject
    present = _kind_of(inputs).present
    return present(reader, inputs, result) if present else result


def _kind_of(inputs: dict[str, Any]) -> Kind:
    kind = inputs.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise BadInput("kind", f"must be one of: {', '.join([*KINDS, COMPARE])}")
    return KINDS[kind]


def _frozen(user: User, inputs: dict[str, Any]) -> Question:
    if inputs.get("kind") != COMPARE:
        options, label = _rules(user, inputs, "ruleset")
        return Question(_frozen_study(user, inputs | {"ruleset": options}), [label])
    inner = compare.check(inputs).study
    (before, first), (after, second) = (_rules(user, inputs, side) for side in compare.SIDES)
    try:
        study = _frozen_study(user, inner | {"ruleset": before})
    except BadInput as error:
        raise error.inside("study") from None
    study.pop("ruleset", None)
    return Question({"kind": COMPARE, "study": study, "before": before, "after": after}, [first, second])


def _frozen_study(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
    kind = _kind_of(inputs)
    if "seed" in kind.work.Inputs.__struct_fields__ and inputs.get("seed") is None:
        inputs = inputs | {"seed": new_seed()}
    return kind.freeze(user, inputs)


def _rules(user: User, inputs: dict[str, Any], key: str) -> tuple[dict[str, Any], str]:
    try:
        ruleset, label = rulesets.chosen(user, inputs.get(key))
    except NotFound:
        raise BadInput(key, "is not one of your rulesets") from None
    except BadInput as error:
        raise BadInput(key + error.field.removeprefix("ruleset"), error.message) from None
    return ruleset_data(ruleset), label or (rulesets.STANDARD_LABEL if ruleset == STANDARD else "House rules")
