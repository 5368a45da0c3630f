"""`fluffhammer costs FILE...`: suggested costs for the units of some armies, against one another."""

import argparse
import json
import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from fluffhammer.console import one_line

HELP = "suggest what each unit of these armies should cost under a ruleset"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a roster, spreadsheet or army file, or - for standard input"
    )
    parser.add_argument("--ruleset", metavar="FILE", help="a JSON or TOML ruleset; standard if left out")
    parser.add_argument("--json", action="store_true", help="print the costs as JSON")


def run(args: argparse.Namespace) -> int:
    from fluffhammer.army_arguments import reading_army, ruleset_beside
    from rules.lab.costs import Costs, check_field
    from rules.lab.figures import result_of
    from rules.reading import army_data, ruleset_data

    ruleset, armies = ruleset_beside(args.ruleset, args.files), []
    for path in args.files:
        with reading_army(path) as army:
            armies.append(army)
            check_field(armies)
    inputs = {"kind": "costs", "armies": list(map(army_data, armies)), "ruleset": ruleset_data(ruleset)}
    result = result_of(Costs(inputs))
    if args.json:
        print(json.dumps({key: result[key] for key in ("units", "notes", "not_automated")}, indent=2))
    else:
        print(*map(one_line, _listing(result)), sep="\n")
    return 0


def _listing(result: dict[str, Any]) -> Iterator[str]:
    from rules.lab.values.pricing import FLAGS

    for (_, army), units in groupby(result["units"], lambda unit: (unit["place"][0], unit["army"])):
        yield army
        yield f"  {'Published':>9}  {'Suggested':>9}  {'Range':>11}  Unit"
        for unit in units:
            points, cost, low, high = (_points(unit[key]) for key in ("points", "suggested", "low", "high"))
            spread = "" if unit["kept"] else f"{low}-{high}"
            remark = f"Unchanged. {unit['kept']}" if unit["kept"] else ", ".join(unit["flags"])
            yield f"  {points:>9}  {cost:>9}  {spread:>11}  {unit['name']}{f' [{remark}]' if remark else ''}"
        yield ""
    flags = {flag for unit in result["units"] if not unit["kept"] for flag in unit["flags"]}
    notes = [
        *result["notes"],
        *(f"[{flag}] This cost is less reliable. {why}" for flag, why in FLAGS.items() if flag in flags),
    ]
    if result["not_automated"]:
        notes.append(f"Not automated, and so not counted: {', '.join(result['not_automated'])}.")
    for note in notes:
        yield from textwrap.wrap(note, 100, subsequent_indent="  ")


def _points(points: float | None) -> str:
    return "-" if points is None else f"{points:.10g}"
