"""The lab's results as files: JSON with the inputs, and CSV with a row for each figure."""

from collections.abc import Iterator
from typing import Any

import msgspec

from campaigns.models import User
from campaigns.models.job import Job
from campaigns.rosters.spreadsheets.writing import csv_bytes
from rules.lab.fight import fight_figures
from rules.lab.figures import CHANCE, Figure, figure, result_of
from rules.scenario import Scenario, scenario_data

from ..errors import Conflict, NotFound
from ..files import File
from . import jobs, simulations, studies, study_kinds
from .compared_rules import EFFECTS

CSV = "text/csv; charset=utf-8"
REVERSE, RULES = OF_CHANGES = "reverse", "rules"
"""Two more CSV files of a comparison: its figures the other way round, and what each changed rule did."""


def of_job(reader: User | None, job: Job, format: str) -> File:
    """Of a study or a simulation. One that is not done gives what it has, and says so."""
    result = studies.result_for(reader, job)
    if result is None:
        raise Conflict(f"That {job.kind} has no figures{' yet' if job.is_active else ''}.")
    is_simulation = job.kind == simulations.KIND
    inputs = jobs.inputs_of(job) if is_simulation else studies.question_of(job).inputs
    document: dict[str, Any] = {"title": job.title, "status": job.status, "inputs": inputs, "result": result}
    if is_simulation:
        result = result | {
            "headings": ["Outcome"],
            "figures": _simulated(inputs["scenario"]["attack"]["kind"], result),
        }
    name = job.title if job.progress == 1 else f"partial {job.title}"
    if format == RULES and "effects" in result:
        return File(csv_bytes(_rule_rows(result)), CSV, f"rules of {name}", "csv")
    if format == REVERSE and result.get("reverse"):
        return _file(f"reverse of {name}", document, result | result["reverse"], "csv")
    if format in OF_CHANGES:
        raise NotFound(f"This result has no {format} file.")
    return _file(name, document, result, format)


def of_scenario(scenario: Scenario, format: str) -> File:
    """The calculator's odds, of which nothing is kept."""
    inputs = {"kind": "attack", **scenario_data(scenario)}
    study = study_kinds.build(inputs)
    result = result_of(study)
    document = {"title": study.title, "status": "done", "inputs": inputs, "result": result}
    return _file(study.title, document, result, format)


def _file(name: str, document: dict[str, Any], result: dict[str, Any], format: str) -> File:
    if format == "json":
        return File(msgspec.json.encode(document), "application/json", name, format)
    if format == "csv":
        rows = _rows(result, compared=document["inputs"].get("kind") == study_kinds.COMPARE)
        return File(csv_bytes(rows), CSV, name, format)
    raise NotFound("Results come as csv or json.")


def _rows(result: dict[str, Any], *, compared: bool) -> Iterator[list[Any]]:
    columns = {"Before": "before", "After": "after", "Change": "value"} if compared else {"Value": "value"}
    headings, sampled = result["headings"], "trials" in result
    noted = any("note" in one for one in result["figures"])
    ends = {heading: result[key] for heading, key in (("From", "from"), ("To", "to")) if key in result}
    yield [
        *headings,
        "Measure",
        *columns,
        *(["95% low", "95% high", "Trials", "Seed"] if sampled else []),
        *(["Within sampling error"] if sampled and compared else []),
        *(["Note"] if noted else []),
        *ends,
    ]
    for one in result["figures"]:
        row = [*one["labels"], *[""] * (len(headings) - len(one["labels"])), one["measure"]]
        row += [one[key] for key in columns.values()]
        if sampled:
            row += [*(one["interval"] or (None, None)), result["trials"], result["seed"]]
        if sampled and compared:
            row.append("yes" if one["within_error"] else "no")
        if noted:
            row.append(one.get("note", ""))
        yield [*row, *ends.values()]


def _rule_rows(result: dict[str, Any]) -> Iterator[list[Any]]:
    effects = {one["label"]: one for one in result["effects"]}
    yield ["Rule", "Before", "After", "Effect", "Effect the other way round", "Why", "From", "To"]
    for change in result["differences"]:
        one = effects.get(change["label"], {"effect": "untested", "why": ""})
        verdicts = EFFECTS[one["effect"]], EFFECTS.get(one.get("reverse_effect", ""))
        rule = [change[key] for key in ("label", "before", "after")]
        yield [*rule, *verdicts, one["why"], result["from"], result["to"]]


def _simulated(kind: str, result: dict[str, Any]) -> list[Figure]:
    if "survivors" in result:
        return fight_figures(kind, result)
    figures, intervals = [], result["intervals"]
    for key in ("casualties", "wounds"):
        figures.append(figure([key.capitalize()], "Average", result[f"mean_{key}"], intervals[f"mean_{key}"]))
        for n, chance in enumerate(result[key]):
            figures.append(figure([f"{key.capitalize()}: exactly {n}"], CHANCE, chance, intervals[key][n]))
    return figures
