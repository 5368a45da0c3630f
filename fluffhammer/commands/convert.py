"""`fluffhammer convert FILE`: any army input as an army file, or a catalogue as models and weapons."""

import argparse
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fluffhammer.console import one_line, reading

if TYPE_CHECKING:
    from campaigns.rosters import Armoury, Imported

HELP = "convert a roster, spreadsheet, army file or catalogue, and list every guess"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a .rosz, .ros, .xlsx, .csv, .tsv, .json, .toml, .cat, .catz or .gst file; - for standard input",
    )
    parser.add_argument("--json", action="store_true", help="print the result and its warnings as JSON")


def run(args: argparse.Namespace) -> int:
    from campaigns.rosters import Armoury, read_input
    from rules.reading import army_data

    with reading(args.file) as content:
        imported = read_input("" if args.file == "-" else args.file, content)
    if isinstance(imported, Armoury):
        lines = (
            [json.dumps(imported.data(), indent=2)] if args.json else map(one_line, _armoury_lines(imported))
        )
        print(*lines, sep="\n")
    elif args.json:
        warnings = [notice.text for notice in imported.warnings]
        print(json.dumps(army_data(imported.army) | {"warnings": warnings}, indent=2))
    else:
        print(*map(one_line, _army_lines(imported)), sep="\n")
    return 0


def _counted(number: float, noun: str) -> str:
    from campaigns.rosters.words import points_text

    return f"{points_text(number)} {noun}{'' if number == 1 else 's'}"


def _armoury_lines(armoury: "Armoury") -> Iterator[str]:
    from campaigns.rosters.words import type_name

    totals = _counted(len(armoury.models), "model"), _counted(len(armoury.weapons), "weapon")
    yield f"{armoury.name}: {', '.join(totals)}"
    sections = {
        "Models": [f"{typed.model.name} ({type_name(typed.type)})" for typed in armoury.models],
        "Weapons": [f"{w.name} ({w.type}, S {w.s}, Pen {w.pen})" for w in armoury.weapons],
        "Left out": armoury.left_out,
        "To check": armoury.guesses,
    }
    for title, lines in sections.items():
        if lines:
            yield from ("", f"{title}:", *(f"  - {line}" for line in lines))


def _army_lines(imported: "Imported") -> Iterator[str]:
    from campaigns.rosters.words import type_name

    army = imported.army
    totals = (
        _counted(army.total_points, "point"),
        _counted(len(army.units), "unit"),
        _counted(army.size, "model"),
    )
    yield f"{army.name}: {', '.join(totals)}"
    for unit in army.units:
        points = "" if unit.points is None else f", {_counted(unit.points, 'point')}"
        yield ""
        yield f"{unit.name} ({type_name(unit.type)}{points})"
        for model in unit.models:
            facings = "/".join(str(facing or "?") for facing in (model.front, model.side, model.rear))
            armour = f"armour {facings}" if unit.is_vehicle else f"AV {'?' if model.av is None else model.av}"
            iv = f", IV {model.iv}" if model.iv else ""
            weapons = ", ".join(weapon.name for weapon in model.weapons) or "unarmed"
            yield f"  {model.count:>3} x {model.name} ({armour}{iv}): {weapons}"
    if imported.warnings:
        yield ""
        yield "To check:"
        yield from (f"  - {text}" for text in dict.fromkeys(notice.text for notice in imported.warnings))
