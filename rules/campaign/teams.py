"""Teams, and who is in which."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from ..errors import BadInput, Impossible, NotYours
from . import commands as c
from .decision import Decision, check_room
from .state import Campaign, Player, Stint, Team

COLOURS = (
    *("#d1453b", "#2f7bd9", "#2e9158", "#b57a0a", "#9a5fd0", "#12909c"),
    *("#d1508f", "#7c8a1e", "#cf6420", "#6c72e0", "#9c7156", "#708090"),
)
"""Middle tones, which show on a light page and on a dark one. The log holds them, so they never change."""


def _team(decision: Decision, number: int) -> Team:
    if number not in decision.campaign.teams:
        raise Impossible("unknown_team", f"There is no team {number} in this campaign.")
    return decision.campaign.teams[number]


def _own_name(campaign: Campaign, typed: str, number: int) -> str:
    if not (name := " ".join(typed.split())):
        raise BadInput("name", "cannot be blank")
    if any(team.name.casefold() == name.casefold() and team.id != number for team in campaign.teams.values()):
        raise Impossible("name_taken", f"There is already a team called {name}.")
    return name


def spare_colour(campaign: Campaign) -> str:
    taken = {team.colour for team in campaign.teams.values()}
    return next((colour for colour in COLOURS if colour not in taken), COLOURS[0])


def add_team(decision: Decision, command: c.AddTeam) -> None:
    decision.organizer_only()
    campaign, number = decision.campaign, decision.campaign.last_team + 1
    check_room(len(campaign.teams) + 1, c.MAX_TEAMS, "teams")
    team = Team(
        id=number,
        name=_own_name(campaign, command.name, number),
        colour=(command.colour or spare_colour(campaign)).lower(),
        mark=min(set(range(c.MAX_TEAMS)) - {team.mark for team in campaign.teams.values()}),
    )
    decision.write(teams=(team,))


def edit_team(decision: Decision, command: c.EditTeam) -> None:
    decision.organizer_only()
    team = _team(decision, command.team)
    name = team.name if command.name is None else _own_name(decision.campaign, command.name, team.id)
    decision.write(teams=(replace(team, name=name, colour=(command.colour or team.colour).lower()),))


def remove_team(decision: Decision, command: c.RemoveTeam) -> None:
    decision.organizer_only()
    gone = _team(decision, command.team).id
    players = tuple(
        replace(
            player,
            team=None if player.team == gone else player.team,
            stints=tuple(stint for stint in player.stints if stint.team != gone),
        )
        for player in decision.campaign.players.values()
    )
    decision.write(removed_teams=(gone,), players=players)


def _stints_on_leaving(campaign: Campaign, player: Player) -> tuple[Stint, ...]:
    """Returns the player's stints as they leave a team. Games with no team count for their next team."""
    games = {game.id for game in campaign.games_of(player.id)}
    awards = {award.seq for award in campaign.awards if award.seat == player.id}
    for stint in player.stints:
        games -= set(stint.games)
        awards -= set(stint.awards)
    if player.team is None or not (games or awards):
        return player.stints
    return (*player.stints, Stint(team=player.team, games=tuple(sorted(games)), awards=tuple(sorted(awards))))


def set_team(decision: Decision, command: c.SetTeam) -> None:
    decision.only_for(command.seat)
    player, team = decision.player(command.seat), command.team and _team(decision, command.team).id
    if not decision.seat.organizer:
        decision.active_player(player.id)
        if player.team not in (None, team):
            raise NotYours("not_an_organizer", "Only an organizer can move a player out of a team.")
    if team != player.team:
        decision.write(
            players=(replace(player, team=team, stints=_stints_on_leaving(decision.campaign, player)),)
        )


def shared_out(campaign: Campaign, chosen: Mapping[str, int | None]) -> dict[str, int | None]:
    """Returns the choices, with each active player who has no team put in the smallest, in their order."""
    active = set(campaign.active)
    sizes = Counter(team for seat, team in chosen.items() if seat in active)
    shared = dict(chosen)
    for seat, team in chosen.items():
        if team is None and seat in active and campaign.teams:
            shared[seat] = smallest = min(campaign.teams, key=lambda number: sizes[number])
            sizes[smallest] += 1
    return shared
