"""Territories, which the winner of a game takes if they were staked on it."""

from msgspec.structs import replace

from ..errors import Impossible
from . import commands as c
from .desk import Desk, check_room
from .state import Stake, Territory


def add_territory(desk: Desk, command: c.AddTerritory) -> None:
    desk.organizer_only()
    lands, name = desk.league.territories, " ".join(command.name.split())
    check_room(len(lands) + 1, c.MAX_TERRITORIES, "territories")
    if not name or any(land.name.casefold() == name.casefold() for land in lands.values()):
        raise Impossible("name_taken", "A territory needs a name of its own.")
    holder = command.holder and desk.player(command.holder).id
    desk.write(territories=(Territory(id=len(lands) + 1, name=name, holder=holder),))


def _unstaked(desk: Desk, number: int) -> Territory:
    land = desk.territory(number)
    for game in desk.league.games.values():
        if not game.settled and any(stake.territory == number for stake in game.stakes):
            raise Impossible("already_staked", f"{land.name} is at stake in game {game.id}.")
    return land


def grant_territory(desk: Desk, command: c.GrantTerritory) -> None:
    desk.organizer_only()
    holder = command.holder and desk.player(command.holder).id
    desk.write(territories=(replace(_unstaked(desk, command.territory), holder=holder, decided_by=None),))


def stake(desk: Desk, command: c.StakeTerritory) -> None:
    """A player stakes their own, or one that nobody holds, before the game begins."""
    game, land = desk.unsettled_game(command.game), _unstaked(desk, command.territory)
    if land.holder not in (None, *game.seats):
        raise Impossible("not_theirs", f"Neither player holds {land.name}.")
    if land.holder not in (None, desk.seat.id) or game.status != "unplayed":
        desk.organizer_only()
    desk.write(
        games=(replace(game, stakes=(*game.stakes, Stake(territory=land.id, holder=land.holder))),),
        territories=(replace(land, decided_by=None),),
    )
