"""The lab's results as files: JSON with the inputs, and CSV with a row for each figure."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.http import HttpResponse

from campaigns.models import User
from campaigns.models.job import Job
from campaigns.rosters.spreadsheets.writing import csv_bytes
from rules.lab.fight import fight_figures
from rules.lab.figures import CHANCE, Figure, figure, result_of
from rules.scenario import Scenario, scenario_data

from . import jobs, simulations, studies, study_kinds
from .downloads import attachment
from .errors import Conflict, NotFound


def of_job(reader: User | None, job: Job, format: str) -> HttpResponse:
    """Of a study or a simulation. One that is not done gives what it has, and says so."""
    result = studies.result_for(reader, job)
    if result is None:
        raise Conflict(f"That {job.kind} has no figures{' yet' if job.is_active else ''}.")
    is_simulation = job.kind == simulations.KIND
    inputs = jobs.inputs_of(job) if is_simulation else studies.question_of(job).inputs
    document = {"title": job.title, "status": job.status, "inputs": inputs, "result": result}
    if is_simulation:
        result = result | {
            "headings": ["Outcome"],
            "figures": _simulated(inputs["scenario"]["attack"]["kind"], result),
        }
    return _file(job.title if job.progress == 1 else f"partial {job.title}", document, result, format)


def of_scenario(scenario: Scenario, format: str) -> HttpResponse:
    """The calculator's odds, of which nothing is kept."""
    inputs = {"kind": "attack", **scenario_data(scenario)}
    study = study_kinds.build(inputs)
    result = result_of(study)
    document = {"title": study.title, "status": "done", "inputs": inputs, "result": result}
    return _file(study.title, document, result, format)


def _file(name: str, document: dict[str, Any], result: dict[str, Any], format: str) -> HttpResponse:
    if format == "json":
        return attachment(msgspec.json.encode(document), "application/json", name, format)
    if format == "csv":
        rows = _rows(result, compared=document["inputs"].get("kind") == study_kinds.COMPARE)
        return attachment(csv_bytes(rows), "text/csv; charset=utf-8", name, format)
    raise NotFound("Results come as csv or json.")


def _rows(result: dict[str, Any], *, compared: bool) -> Iterator[list[Any]]:
    columns = {"Before": "before", "After": "after", "Change": "value"} if compared else {"Value": "value"}
    headings, sampled = result["headings"], "trials" in result
    yield [
        *headings,
        "Measure",
        *columns,
        *(["95% low", "95% high", "Trials", "Seed"] if sampled else []),
        *(["Within sampling error"] if sampled and compared else []),
    ]
    for one in result["figures"]:
        row = [*one["labels"], *[""] * (len(headings) - len(one["labels"])), one["measure"]]
        row += [one[key] for key in columns.values()]
        if sampled:
            row += [*(one["interval"] or (None, None)), result["trials"], result["seed"]]
        if sampled and compared:
            row.append("yes" if one["within_error"] else "no")
        yield row


def _simulated(kind: str, result: dict[str, Any]) -> list[Figure]:
    if "survivors" in result:
        return fight_figures(kind, result)
    figures, intervals = [], result["intervals"]
    for key in ("casualties", "wounds"):
        figures.append(figure([key.capitalize()], "Average", result[f"mean_{key}"], intervals[f"mean_{key}"]))
        for n, chance in enumerate(result[key]):
            figures.append(figure([f"{key.capitalize()}: exactly {n}"], CHANCE, chance, intervals[key][n]))
    return figures
