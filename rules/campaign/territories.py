"""Territories, which the winner of a game takes if they were staked on it."""

from msgspec.structs import replace

from ..battle.state import Seat
from ..errors import Impossible, NotYours
from ..revisions import Fix
from . import commands as c
from .decision import Decision
from .maps.attacks import Front
from .state import Game, Stake, Territory


def _unstaked(decision: Decision, number: int) -> Territory:
    land = decision.territory(number)
    for game in decision.campaign.games.values():
        if not game.settled and any(stake.territory == number for stake in game.stakes):
            raise Impossible("already_staked", f"{land.name} is at stake in game {game.id}.")
    return land


def grant_territory(decision: Decision, command: c.GrantTerritory) -> None:
    decision.organizer_only()
    holder = command.holder and decision.player(command.holder).id
    decision.write(
        territories=(replace(_unstaked(decision, command.territory), holder=holder, decided_by=None),)
    )


def stake(decision: Decision, command: c.StakeTerritory) -> None:
    """Before the game begins, a player stakes their own or an unclaimed one, or on a map attacks one."""
    game, land = decision.unsettled_game(command.game), _unstaked(decision, command.territory)
    by = decision.seat.id if decision.has(Fix.STAKES_RETURN) else None
    staked = Stake(territory=land.id, holder=land.holder, by=by)
    if decision.campaign.map and land.holder != decision.seat.id:
        staked = _as_attack(decision, game, staked, overrule=command.overrule)
    elif land.holder not in (None, *game.players):
        raise Impossible("not_theirs", f"Nobody in this game holds {land.name}.")
    elif land.holder not in (None, decision.seat.id):
        decision.organizer_only()
    if game.status != "unplayed" or game.battle or command.overrule:
        decision.organizer_only()
    decision.write(
        games=(replace(game, stakes=(*game.stakes, staked)),), territories=(replace(land, decided_by=None),)
    )


def _as_attack(decision: Decision, game: Game, staked: Stake, *, overrule: bool) -> Stake:
    """An organizer who is not in the game attacks for the first side that can."""
    land, seat = decision.territory(staked.territory), decision.seat.id
    fronts = [Front(decision.campaign, game, one) for one in ([seat] if seat in game.players else game.seats)]
    if not (fronts := [front for front in fronts if front.is_target(land)]):
        raise Impossible("not_theirs", f"{land.name} is not held by an opponent in this game, or their team.")
    front = next((one for one in fronts if not one.obstacle(land)), fronts[0])
    if (obstacle := front.obstacle(land)) and not overrule:
        raise obstacle
    return replace(staked, by=seat, attacker=front.attacker, overruled=obstacle is not None)


def may_unstake(game: Game, staked: Stake, seat: Seat) -> bool:
    """A player may take back their own before the game begins, and an organizer any until it is settled."""
    own = seat.id in game.players and (staked.by or staked.holder) in (None, seat.id)
    return game.settled is None and (
        seat.organizer or (own and game.status == "unplayed" and not game.battle)
    )


def unstake(decision: Decision, command: c.Unstake) -> None:
    game, land = decision.unsettled_game(command.game), decision.territory(command.territory)
    if not decision.has(Fix.STAKES_RETURN):
        message = "A stake cannot be taken back until an organizer switches to the latest rules in Settings."
        raise Impossible("old_revision", message)
    staked = next((one for one in game.stakes if one.territory == land.id), None)
    if staked is None:
        raise Impossible("not_staked", f"{land.name} is not at stake in game {game.id}.")
    if not may_unstake(game, staked, decision.seat):
        message = "A player can take back only their own stake, before the game begins. Ask an organizer."
        raise NotYours("not_your_stake", message)
    decision.write(games=(replace(game, stakes=tuple(one for one in game.stakes if one is not staked)),))
