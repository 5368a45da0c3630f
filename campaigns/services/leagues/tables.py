"""The standings in words, and as a spreadsheet."""

from campaigns.rosters.spreadsheets.writing import Value, csv_bytes
from rules.errors import BadInput
from rules.league.standings import TIE_BREAKS, Row, standings

from .access import Seen

_FIGURES = {
    "Points": "points",
    "Played": "played",
    "Won": "won",
    "Drawn": "drawn",
    "Lost": "lost",
    "Byes": "byes",
    "Forfeits": "forfeits",
    "Score-only games": "score_only",
    "Bonuses and penalties": "awarded",
    "Victory points for": "vp_for",
    "Victory points against": "vp_against",
    "Opponents' league points": "opponents",
}


def rows_as_of(seen: Seen, as_of: int | None) -> list[Row]:
    latest = seen.league.round
    if as_of is not None and not 0 <= as_of <= latest:
        raise BadInput("as_of", f"there is no round {as_of}; the latest is {latest}")
    return standings(seen.league, as_of)


def placing(row: Row) -> str:
    """Why a row stands where it does."""
    if row.placed_by == "points":
        return "Placed on points"
    tie = f"{row.level_with + 1}-way tie" if row.level_with > 1 else "Tie"
    if row.placed_by == "tied":
        return f"{tie}: no tie-break separates this place"
    figure = f"{row.tie_value:+}" if row.placed_by == "vp_difference" and row.tie_value else row.tie_value
    return f"{tie}: placed by {TIE_BREAKS[row.placed_by].lower()} ({figure})"


def standings_csv(seen: Seen, as_of: int | None = None) -> bytes:
    rows: list[list[Value]] = [["Place", "Player", "Army", *_FIGURES, "Placing", "Provisional", "Dropped"]]
    rows += [
        [
            row.place,
            seen.name(row.seat),
            seen.members[row.seat].army_name if row.seat in seen.members else "",
            *(getattr(row, name) for name in _FIGURES.values()),
            placing(row),
            *("yes" if mark else "no" for mark in (row.provisional, row.dropped)),
        ]
        for row in rows_as_of(seen, as_of)
    ]
    return csv_bytes(rows)
