"""The campaign table, as of any round, with the tie-break that placed each row."""

from collections.abc import Callable
from itertools import combinations, groupby
from typing import Literal, NamedTuple

from msgspec import Struct

from .state import Campaign, Game
from .terms import Scoring, TieBreak

TIE_BREAKS: dict[TieBreak, str] = {
    "head_to_head": "Head to head",
    "vp_difference": "Victory point difference",
    "vp_scored": "Victory points scored",
    "opponents": "Opponents' campaign points before bonuses and penalties",
    "wins": "Games won",
}


class Row(Struct, kw_only=True):
    seat: str
    place: int = 0
    """Players whom no tie-break separates share a place."""
    points: int = 0
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0
    forfeits: int = 0
    score_only: int = 0
    awarded: int = 0
    """Bonuses less penalties, already in `points`."""
    vp_for: int = 0
    vp_against: int = 0
    opponents: int = 0
    """The campaign points of those they have played, before bonuses and penalties. Allies give a mean."""
    placed_by: TieBreak | Literal["points", "tied"] = "points"
    tie_value: int | None = None
    """This player's figure in the tie-break that placed them."""
    level_with: int = 0
    """How many others have the same points."""
    provisional: bool = False
    """One of these results is disputed."""
    dropped: bool = False


class _Meeting(NamedTuple):
    opponents: tuple[str, ...]
    earned: int


def count_game(row: Row, game: Game, side: int, scoring: Scoring) -> int | None:
    """Adds a game to a row, and gives the campaign points that it earned if it counts."""
    if game.settled is None or game.settled.result.how == "void":
        return None
    result = game.settled.result
    row.played += 1
    row.vp_for += result.points[side]
    row.vp_against += result.points[1 - side]
    row.score_only += result.how == "score_only"
    if result.winner == side:
        row.won += 1
        return scoring.win
    if result.winner is None and result.how != "forfeit":
        row.drawn += 1
        return scoring.draw
    row.lost += 1
    row.forfeits += result.how == "forfeit"
    return scoring.forfeit if result.how == "forfeit" else scoring.loss


def standings(campaign: Campaign, as_of: int | None = None) -> list[Row]:
    """Counts the settled games of rounds up to `as_of`, whenever they were played."""
    last, scoring = campaign.round if as_of is None else as_of, campaign.terms.scoring
    rows = {
        p.id: Row(seat=p.id, dropped=p.dropped is not None and p.dropped <= last)
        for p in campaign.players.values()
    }
    met: dict[str, list[_Meeting]] = {seat: [] for seat in rows}
    for game in campaign.games.values():
        for seat in game.players if game.round <= last and not game.withdrawn else ():
            row = rows[seat]
            row.provisional |= bool(game.open_disputes)
            if game.is_bye:
                row.byes += 1
                row.points += scoring.bye
            elif (earned := count_game(row, game, game.side_of(seat), scoring)) is not None:
                row.points += earned
                met[seat].append(_Meeting(game.opponents_of(seat), earned))
    for row in rows.values():
        row.opponents = sum(
            sum(rows[seat].points for seat in meeting.opponents) // len(meeting.opponents)
            for meeting in met[row.seat]
        )
    for award in campaign.awards:
        if award.round <= last:
            rows[award.seat].awarded += award.points
            rows[award.seat].points += award.points
    # Someone who left before round 1, or a seat filled by mistake, never took part.
    entered = [row for row in rows.values() if campaign.players[row.seat].dropped != 0]
    table: list[Row] = []
    for level in _split(entered, lambda row: row.points):
        for row in level:
            row.level_with = len(level) - 1
        for group in _break_ties(level, scoring.tie_breaks, met):
            for row in group:
                row.place = len(table) + 1
            table += group
    return table


def _split(rows: list[Row], value: Callable[[Row], int]) -> list[list[Row]]:
    return [list(group) for _, group in groupby(sorted(rows, key=value, reverse=True), value)]


def _figures(name: TieBreak, rows: list[Row], met: dict[str, list[_Meeting]]) -> dict[str, int]:
    if name != "head_to_head":
        return {
            row.seat: {
                "vp_difference": row.vp_for - row.vp_against,
                "vp_scored": row.vp_for,
                "opponents": row.opponents,
                "wins": row.won,
            }[name]
            for row in rows
        }
    # A table of the games among the tied players, which is only fair if each has met all the others.
    seats = {row.seat for row in rows}
    complete = all(any(other in m.opponents for m in met[one]) for one, other in combinations(seats, 2))
    return {seat: complete * sum(m.earned for m in met[seat] if seats & set(m.opponents)) for seat in seats}


def _break_ties(
    rows: list[Row], order: tuple[TieBreak, ...], met: dict[str, list[_Meeting]]
) -> list[list[Row]]:
    """Those who are still level after one tie-break start again from the first, among themselves."""
    if len(rows) == 1:
        return [rows]
    for name in order:
        figures = _figures(name, rows, met)
        if len(set(figures.values())) > 1:
            for row in rows:
                row.placed_by, row.tie_value = name, figures[row.seat]
            groups = _split(rows, lambda row: row.tie_value or 0)
            return [placed for group in groups for placed in _break_ties(group, order, met)]
    for row in rows:
        row.placed_by, row.tie_value = "tied", None
    return [rows]
