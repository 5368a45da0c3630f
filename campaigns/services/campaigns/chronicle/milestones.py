"""The chronicle's entries for the campaign as a whole: its teams, its chapters and its ending."""

import re

from campaigns.narration.names import counted, listed
from campaigns.narration.recaps.record import several
from rules.campaign.standings import standings
from rules.campaign.team_standings import team_standings

from ..access import Seen
from ..chapters import ShownChapter

NAMED = 6
"""Players in one list. Any more are counted."""


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= NAMED + 1 else [*names[:NAMED], f"{len(names) - NAMED} others"])


def teams(seen: Seen) -> str:
    """Returns who fights for whom now."""
    campaign, told = seen.campaign, []
    for team in campaign.teams.values():
        names = [seen.name(seat) for seat in campaign.active if campaign.players[seat].team == team.id]
        told.append(f"For {team.name}: {_some(names) or 'nobody yet'}.")
    return "\n".join(told)


def chapter(opened: ShownChapter) -> str:
    """Returns Markdown: its briefing, and then its mission and limit."""
    terms = [f"The mission is {_literal(opened.mission.name)}."] if opened.mission else []
    if opened.points_limit:
        terms.append(f"Armies are limited to {opened.points_limit:,} points.")
    return "\n\n".join(filter(None, [opened.briefing, " ".join(terms)]))


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|]", r"\\\g<0>", text)


def ending(seen: Seen) -> str:
    """Returns who won, as the standings now have it."""
    campaign, table = seen.campaign, standings(seen.campaign)
    games = sum(
        one.settled.result.was_played
        for one in campaign.games.values()
        if one.settled and not one.is_bye and not one.withdrawn
    )
    told = [f"It ended after {several(campaign.round, 'round')} and {several(games, 'game')} played."]
    if best := [row for row in team_standings(campaign) if row.place == 1 and row.points]:
        verb = "shared the war" if best[1:] else "won the war"
        told.append(f"{listed(row.name for row in best)} {verb}, on {counted(best[0].points, 'point')}.")
    if first := [row for row in table if row.place == 1 and row.points]:
        verb = "shared the top of the table" if first[1:] else "finished top of the table"
        told.append(
            f"{_some([seen.name(row.seat) for row in first])} {verb}, on {counted(first[0].points, 'point')}."
        )
    if any(row.provisional for row in table):
        told.append("A dispute is still open, so this may change.")
    return " ".join(told)
