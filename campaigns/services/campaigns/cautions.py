"""Warnings about things that are allowed but may be a mistake, such as a rematch."""

from collections.abc import Iterable

from campaigns.narration.costs import some
from campaigns.narration.names import listed
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.costs import price_of
from rules.campaign.limits import fit
from rules.campaign.pairings import rematches
from rules.campaign.state import Enrolled, Game
from rules.campaign.team_pairings import divided_teams

from ..errors import Conflict
from . import debriefs
from .access import Seen


class Unconfirmed(Conflict):
    """A command was not carried out, because its sender should read these warnings first."""

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(" ".join(warnings))
        self.warnings = warnings


def about_army(seen: Seen, army: Enrolled | None) -> list[str]:
    """Returns a warning if the army is over the limit.

    The limit may have been lowered since it was enrolled, and 1.0.0 accepted the total that a list claimed.
    """
    size = fit(seen.campaign, army, army.for_round if army else None)
    if not size.over:
        return []
    return [f"This list comes to {size.points_in_words}, which is over the limit of {size.limit:,}."]


def about_new_list(seen: Seen, army: Enrolled | None) -> list[str]:
    """Returns the warnings about a new list.

    They name units with no adopted cost, since renaming a unit would avoid a cost that had been raised.
    """
    cards = army.cards if army and seen.campaign.costs else ()
    names = [card.key for card in cards if price_of(seen.campaign, card).basis == "published"]
    told = (
        f"No adopted cost applies to {some(names)}, so the published cost counts. Check for a changed name."
    )
    return about_army(seen, army) + [told] * bool(names)


def _about_costs(seen: Seen) -> list[str]:
    campaign = seen.campaign
    sizes = {seat: fit(campaign, campaign.players[seat].army) for seat in campaign.active}
    over = [f"{seen.name(seat)} ({size.points:,})" for seat, size in sizes.items() if size.bars_play]
    if not over:
        return []
    return [
        f"Over the limit of {fit(campaign, None).limit:,} by these costs: {some(over)}. They stay enrolled, "
        "but need a smaller list, or an organizer's permission, to begin a battle."
    ]


def _about_team_mates(seen: Seen, games: Iterable[Game]) -> list[str]:
    return [
        f"{' against '.join(seen.sides(game))} is a game between team-mates, and earns {team.name} nothing."
        for game in games
        for team in divided_teams(seen.campaign, game)
    ]


def about_teams_of(seen: Seen, seats: list[str]) -> list[str]:
    """The warnings for players whose new team is that of an opponent whom they have yet to play."""
    owed = (game for game in seen.campaign.games.values() if game.status == "unplayed")
    return _about_team_mates(seen, (game for game in owed if not set(game.players).isdisjoint(seats)))


def _debriefs_owed(seen: Seen, *seats: str) -> list[str]:
    owed = debriefs.owed(seen.campaign) if seen.campaign.terms.attrition else []
    names = dict.fromkeys(seen.name(seat) for _, seat in owed if seat in seats)
    return [f"A debrief is missing for {listed(names)}, so those losses do not count yet."] if names else []


def about(seen: Seen, event: e.CampaignEvent) -> list[str]:
    """Returns the warnings about an event. `seen` is the campaign as the event left it."""
    if not isinstance(event, e.Decided):
        return []
    if isinstance(event.command, c.SetTeam):
        return about_teams_of(seen, [event.command.seat])
    pairs = isinstance(event.command, c.OpenRound | c.Challenge | c.Swap | c.SetAllies)
    return _about_team_mates(seen, event.change.games if pairs else ()) + _about_command(seen, event)


def _about_command(seen: Seen, event: e.Decided) -> list[str]:
    command, pairing = event.command, seen.campaign.terms.pairing
    if isinstance(command, c.Approve) and command.approved:
        player = seen.campaign.players[command.seat]
        if player.proposed:
            return about_new_list(seen, player.proposed)
        return about_new_list(seen, player.army) + _debriefs_owed(seen, command.seat)
    if isinstance(event, e.CostsChanged):
        return _about_costs(seen)
    if isinstance(command, c.CloseRound):
        return _debriefs_owed(seen, *seen.campaign.active)
    if isinstance(command, c.SetAllies):
        game = seen.game(command.game)
        return [
            f"{seen.name(seat)} also has {'a bye' if other.is_bye else f'game {other.id}'} in this round. "
            "Withdraw it if only this game should count."
            for seat in command.allies[0] + command.allies[1]
            for other in seen.campaign.games_of(seat)
            if other.round == game.round and other.id != game.id
        ]
    paired = isinstance(command, c.OpenRound | c.Challenge) and pairing == "swiss"
    if not (paired or isinstance(command, c.Swap)):
        return []
    return [
        f"{' against '.join(seen.sides(game))} is a rematch of round {earlier.round}."
        for game, earlier in rematches(seen.campaign, event.change.games)
    ]
