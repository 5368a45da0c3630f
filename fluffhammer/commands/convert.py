"""`fluffhammer convert FILE`: any army input as an army file."""

import argparse
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..console import one_line, reading

if TYPE_CHECKING:
    from campaigns.rosters import Imported

HELP = "Convert a BattleScribe roster or an army file, and list every guess."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a .rosz, .ros, .json or .toml file; - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print the army file, with its warnings")


def run(args: argparse.Namespace) -> int:
    from campaigns.rosters import read_army_input
    from rules.reading import army_data

    with reading(args.file) as content:
        imported = read_army_input("" if args.file == "-" else args.file, content)
    if args.json:
        warnings = [notice.text for notice in imported.warnings]
        print(json.dumps(army_data(imported.army) | {"warnings": warnings}, indent=2))
    else:
        print(*map(one_line, _summary(imported)), sep="\n")
    return 0


def _so_many(number: float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _summary(imported: "Imported") -> Iterator[str]:
    army = imported.army
    totals = (
        _so_many(army.total_points, "point"),
        _so_many(len(army.units), "unit"),
        _so_many(army.size, "model"),
    )
    yield f"{army.name}: {', '.join(totals)}"
    for unit in army.units:
        points = "" if unit.points is None else f", {_so_many(unit.points, 'point')}"
        yield ""
        yield f"{unit.name} ({unit.type.replace('_', ' ')}{points})"
        for model in unit.models:
            facings = "/".join(str(facing or "?") for facing in (model.front, model.side, model.rear))
            armour = f"armour {facings}" if unit.is_vehicle else f"AV {'?' if model.av is None else model.av}"
            field = f", IV {model.iv}" if model.iv else ""
            weapons = ", ".join(weapon.name for weapon in model.weapons) or "unarmed"
            yield f"  {model.count:>3} x {model.name} ({armour}{field}): {weapons}"
    if imported.warnings:
        yield ""
        yield "To check:"
        yield from (f"  - {text}" for text in dict.fromkeys(notice.text for notice in imported.warnings))
