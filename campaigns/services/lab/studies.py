"""Starting a study of any kind. From then on it is a job like any other."""

from typing import Any

import msgspec

from campaigns.models import User
from campaigns.models.job import Job
from rules.core.ruleset import STANDARD
from rules.core.shapes import read
from rules.errors import BadInput
from rules.lab import compare
from rules.lab.inputs import ruleset_in
from rules.reading import ruleset_data

from ..errors import NotFound
from . import compared_rules, house_rules, jobs, rulesets
from .simulations import new_seed
from .study_kinds import COMPARE, REPRICE, build, kind_of

KIND = "study"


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
    def is_repricing(self) -> bool:
        """It goes from the rules that were played to its own."""
        return bool(self.inputs["kind"] == REPRICE)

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
    question = question_of(job)
    if present := kind_of(question.subject).present:
        result = present(reader, question.subject, result)
    if question.is_repricing:
        return compared_rules.with_played(result, question.inputs, question.rules[0])
    if question.is_comparison:
        before, after = question.rules
        return compared_rules.with_names(result, before, after, question.differences())
    return result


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
    kind = kind_of(inputs)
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
    return ruleset_data(ruleset), label or rulesets.unnamed_label(ruleset)
