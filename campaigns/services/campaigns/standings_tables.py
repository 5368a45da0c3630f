"""The standings in words, and as a spreadsheet."""

from campaigns.rosters.spreadsheets.writing import Value, csv_bytes
from rules.campaign.standings import TIE_BREAKS, Row, standings
from rules.campaign.team_standings import TeamRow, team_standings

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
    "Opponents' campaign points": "opponents",
}


def rows_as_of(seen: Seen, as_of: int | None) -> list[Row]:
    seen.check_round(as_of)
    return standings(seen.campaign, as_of)


def team_rows_as_of(seen: Seen, as_of: int | None) -> list[TeamRow]:
    seen.check_round(as_of)
    return team_standings(seen.campaign, as_of)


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
    teams = seen.campaign.teams
    rows[0] += ["Team"] if teams else []
    rows += [
        [
            row.place,
            seen.name(row.seat),
            seen.members[row.seat].army_name if row.seat in seen.members else "",
            *(getattr(row, name) for name in _FIGURES.values()),
            placing(row),
            *("yes" if mark else "no" for mark in (row.provisional, row.dropped)),
            *([getattr(seen.campaign.team_of(row.seat), "name", "")] if teams else []),
        ]
        for row in rows_as_of(seen, as_of)
    ]
    return csv_bytes(rows)


def team_standings_csv(seen: Seen, as_of: int | None = None) -> bytes:
    figures = {title: name for title, name in _FIGURES.items() if name in TeamRow.__struct_fields__}
    rows: list[list[Value]] = [["Place", "Team", "Players", *figures, "Provisional"]]
    rows += [
        [
            row.place,
            row.name,
            len(row.seats),
            *(getattr(row, name) for name in figures.values()),
            "yes" if row.provisional else "no",
        ]
        for row in team_rows_as_of(seen, as_of)
    ]
    return csv_bytes(rows)
