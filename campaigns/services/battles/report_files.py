"""A battle's report as tables, for its page and as Markdown and CSV."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaigns.rosters.spreadsheets.writing import csv_bytes

from ..errors import NotFound
from ..files import File
from .reports import BattleReport

MEDIA_TYPES = {"md": "text/markdown; charset=utf-8", "csv": "text/csv; charset=utf-8"}

Cell = str | int | float


class Section(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def strength(report: BattleReport) -> Section:
    names = [side.name for side in report.sides]
    rows: list[list[Cell]] = [
        ["Start" if at.side is None else f"Turn {at.turn}, {names[at.side]}", *map(round, at.strength)]
        for at in report.strength
    ]
    return Section(f"Army strength, in {report.strength_in}", ["After", *names], rows)


def _victory_points(report: BattleReport) -> list[Section]:
    names, score = [side.name for side in report.sides], report.scoring
    sources: list[list[Cell]] = [[row.name, *row.points] for row in score.by_source]
    turns: list[list[Cell]] = [[row.turn, *row.points] for row in score.by_turn]
    awards: list[list[Cell]] = [[one.turn, names[one.side], one.text, one.points] for one in score.awards]
    return [
        Section("Victory points by source", ["Source", *names], sources),
        Section("Victory points by turn", ["Turn", *names], turns),
        Section("Victory points one by one", ["Turn", "Army", "For", "Points"], awards),
    ]


def sections(report: BattleReport) -> list[Section]:
    names = {(army.side, army.place): army.name for army in report.armies}
    damage = ["Expected damage", "Actual damage"]
    sides: list[list[Cell]] = [
        [s.name, s.victory_points, s.kills, s.losses, round(s.expected, 2), s.actual] for s in report.sides
    ]
    allied = report.armies if len(report.armies) > len(report.sides) else []
    armies: list[list[Cell]] = [[a.name, a.kills, a.losses, round(a.expected, 2), a.actual] for a in allied]
    units: list[list[Cell]] = [
        [u.name, names[u.side, u.army], u.models, u.losses, u.kills, round(u.expected, 2), u.actual]
        for u in report.units
    ]
    attacks: list[list[Cell]] = [
        [a.seq, a.turn, a.attacker, a.target, round(a.expected, 2), a.actual, "yes" * a.corrected]
        for a in report.attacks
    ]
    points: list[list[Cell]] = [[p.seq, p.turn, p.title, p.text] for p in report.turning_points]
    unpriced: list[list[Cell]] = [[u.what, u.times, u.first_seq] for u in report.unpriced]
    powers: list[list[Cell]] = [
        [s.name, p.tried, p.worked, p.denied, p.perils] for s in report.sides if (p := s.powers)
    ]
    more = f" (all but the last {report.attacks_left_out})" if report.attacks_left_out else ""
    sections = [
        Section("Sides", ["Army", "Victory points", "Kills", "Losses", *damage], sides),
        Section("Armies", ["Army", "Kills", "Losses", *damage], armies),
        *_victory_points(report),
        Section("Turning points", ["Event", "Turn", "Why", "What happened"], points),
        strength(report),
        Section("Units", ["Unit", "Army", "Models", "Losses", "Kills", *damage], units),
        Section(f"Attacks{more}", ["Event", "Turn", "Attacker", "Target", *damage, "Corrected"], attacks),
        Section("Psychic powers", ["Army", "Tried", "Worked", "Denied", "Perils"], powers),
        Section("Left out of expected and actual damage", ["What", "Times", "First event"], unpriced),
    ]
    return [section for section in sections if section.rows]


def _plain(cell: Cell) -> str:
    """Returns a cell escaped for Markdown, so that no name becomes a link, a tag or a column."""
    if not isinstance(cell, str):
        return str(cell)
    return re.sub(r"[\\`*_\[\]<>|#&~!$@:]|(?<=www)\.", r"\\\g<0>", " ".join(cell.split()))


def _markdown(report: BattleReport) -> Iterator[str]:
    yield f"# {_plain(report.sides[0].name)} against {_plain(report.sides[1].name)}\n"
    yield f"Result: {_plain(report.result)}. Damage is wounds and hull points."
    for title, headings, rows in sections(report):
        yield f"\n## {title}\n"
        for row in (headings, ["---"] * len(headings), *rows):
            yield f"| {' | '.join(map(_plain, row))} |"


def _csv(report: BattleReport) -> Iterator[Sequence[Cell]]:
    yield ["Result", report.result]
    for title, headings, rows in sections(report):
        yield from ([], [title], headings, *rows)


def report_file(report: BattleReport, format: str) -> File:
    if format not in MEDIA_TYPES:
        raise NotFound(f"A report comes as {' or '.join(MEDIA_TYPES)}.")
    body = csv_bytes(_csv(report)) if format == "csv" else "\n".join([*_markdown(report), ""]).encode()
    return File(body, MEDIA_TYPES[format], f"report-{report.battle}", format)
