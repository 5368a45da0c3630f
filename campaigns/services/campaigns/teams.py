"""Putting many players in teams at once."""

from collections.abc import Mapping

from campaigns.models import User
from rules.campaign import commands as c
from rules.campaign.standings import standings
from rules.campaign.teams import shared_out

from . import acts, cautions


def assign(
    user: User, campaign_id: str, moves: Mapping[str, int | None], *, evenly: bool = False
) -> list[str]:
    """Makes all the moves or none, and returns any warnings. `evenly` then places those who have no team."""
    with acts.session(user, campaign_id) as opened:
        opened.seen.must_organize()
        campaign = opened.seen.campaign
        chosen = {row.seat: campaign.players[row.seat].team for row in standings(campaign)} | dict(moves)
        moved = []
        for seat, team in (shared_out(campaign, chosen) if evenly else chosen).items():
            if seat not in campaign.players or campaign.players[seat].team != team:
                opened.send(c.SetTeam(seat=seat, team=team))
                moved.append(seat)
        return cautions.about_teams_of(opened.seen, moved)
