"""What happened to a campaign's teams, as a sentence."""

from rules.campaign import commands as c
from rules.campaign.state import Campaign
from rules.campaign.team_standings import team_standings

from .names import Namer, listed


def team_deed(
    command: c.AddTeam | c.EditTeam | c.RemoveTeam | c.SetTeam,
    seat: str,
    before: Campaign,
    after: Campaign,
    name: Namer,
) -> str:
    by = name(seat)
    match command:
        case c.AddTeam():
            return f"{by} founded the team {after.teams[after.last_team].name}."
        case c.RemoveTeam():
            return f"{by} removed the team {before.teams[command.team].name}."
        case c.EditTeam():
            then, now = before.teams[command.team], after.teams[command.team]
            if then.name != now.name:
                return f"{by} renamed the team {then.name} to {now.name}."
            return f"{by} {'kept' if then == now else 'changed'} the colour of {now.name}."
    who, own = name(command.seat), command.seat == seat
    left, joined = before.team_of(command.seat), after.team_of(command.seat)
    if left == joined:
        return f"{who} stayed {f'in {left.name}' if left else 'without a team'}."
    if left and joined:
        return f"{by} moved {'' if own else f'{who} '}from {left.name} to {joined.name}."
    if joined:
        return f"{who} joined {joined.name}." if own else f"{by} put {who} in {joined.name}."
    assert left
    return f"{who} left {left.name}." if own else f"{by} took {who} out of {left.name}."


def team_victory(campaign: Campaign) -> list[str]:
    """Returns the sentence for a war's end, if any team has played."""
    rows = team_standings(campaign)
    first = [row.name for row in rows if row.place == 1]
    return (
        [f"{listed(first)} {'shared' if first[1:] else 'won'} the war."]
        if any(r.played for r in rows)
        else []
    )
