"""Seats, rounds and who plays whom."""

from msgspec.structs import replace

from ..battle.state import Seat
from ..errors import BadInput, Impossible, NotYours
from ..revisions import Fix
from . import commands as c
from .chapters import deadline_of
from .decision import Decision, check_room
from .maps.gifts import pay_supply
from .results import forfeited, settle
from .state import Campaign, Game, Player, Round, Stake


def add_seat(decision: Decision, command: c.AddSeat) -> None:
    decision.only_for(command.seat)
    player = decision.campaign.players.get(command.seat)
    if player is None:
        check_room(len(decision.campaign.players) + 1, c.MAX_PLAYERS, "players")
    elif player.dropped is None:
        raise Impossible("already_seated", "That player is already in this campaign.")
    else:
        decision.organizer_only()
    decision.write(players=(replace(player, dropped=None) if player else Player(id=command.seat),))


def drop(decision: Decision, command: c.Drop) -> None:
    decision.only_for(command.seat)
    decision.write(players=(replace(decision.active_player(command.seat), dropped=decision.campaign.round),))
    for game in decision.campaign.games_of(command.seat):
        if game.status == "unplayed" and game.battle is None:
            sides = tuple(tuple(seat for seat in seats if seat != command.seat) for seats in game.sides)
            if all(sides):
                decision.write(games=(_regrouped(game, sides),))
            else:
                settle(decision, game, forfeited(game, [command.seat]))


def _regrouped(game: Game, sides: tuple[tuple[str, ...], ...]) -> Game:
    """Returns the game with these sides, less the stakes of any player who has left it."""
    was, game = game, game.with_sides(sides)
    stakes = tuple(one for one in game.stakes if _still_stands(one, was, game))
    return replace(game, stakes=stakes, awaits=game.awaits if game.awaits in game.players else None)


def _still_stands(stake: Stake, was: Game, game: Game) -> bool:
    if stake.attacker is None:
        return stake.holder in (None, *game.players)
    if stake.attacker not in game.players or game.on_one_side(stake.attacker, stake.holder or ""):
        return False
    return stake.holder is None or set(was.opponents_of(stake.attacker)) <= set(
        game.opponents_of(stake.attacker)
    )


def set_allies(decision: Decision, command: c.SetAllies) -> None:
    decision.organizer_only()
    game = decision.unsettled_game(command.game)
    if game.status != "unplayed" or game.battle:
        raise Impossible("game_under_way", f"Game {game.id} has a battle or a result already.")
    sides = tuple((seat, *allies) for seat, allies in zip(game.seats, command.allies, strict=True))
    seats = [decision.active_player(seat).id for side in sides for seat in side]
    if len(set(seats)) < len(seats):
        raise BadInput("allies", "a player appears twice in this game")
    if sides == game.sides:
        raise Impossible("no_change", f"Those are the sides of game {game.id} already.")
    decision.write(games=(_regrouped(game, sides),))


def _add_game(decision: Decision, seats: tuple[str, ...], awaits: str | None = None) -> None:
    for seat in seats:
        decision.active_player(seat)
    campaign = decision.campaign
    check_room(len(campaign.games) + 1, c.MAX_GAMES, "games")
    number = len(campaign.games) + 1
    decision.write(games=(Game(id=number, round=campaign.round, seats=seats, awaits=awaits),))


def _check_round_open(decision: Decision) -> None:
    if not decision.campaign.round_is_open:
        raise Impossible("no_open_round", "No round is open.")


def open_round(decision: Decision, command: c.OpenRound) -> None:
    decision.organizer_only()
    number = decision.campaign.round + 1
    if decision.campaign.round_is_open:
        raise Impossible("round_still_open", f"Close round {number - 1} first.")
    check_room(number, c.MAX_ROUNDS, "rounds")
    paired = [seat for pairing in command.pairings or () for seat in pairing]
    if len(set(paired)) < len(paired):
        raise BadInput("pairings", "a player appears twice")
    deadline = command.deadline or deadline_of(decision.campaign, number)
    decision.write(rounds=(Round(number=number, deadline=deadline),))
    for pairing in command.pairings or ():
        _add_game(decision, pairing)


def move_deadline(decision: Decision, command: c.MoveDeadline) -> None:
    decision.organizer_only()
    if command.round not in decision.campaign.rounds:
        raise Impossible("unknown_round", f"There is no round {command.round}.")
    decision.write(rounds=(replace(decision.campaign.rounds[command.round], deadline=command.deadline),))


def close_round(decision: Decision, command: c.CloseRound) -> None:
    decision.organizer_only()
    _check_round_open(decision)
    decision.write(rounds=(replace(decision.campaign.rounds[decision.campaign.round], closed=True),))
    pay_supply(decision)


def _two(command: c.Swap | c.Challenge) -> tuple[str, str]:
    if command.seats[0] == command.seats[1]:
        raise BadInput("seats", "must be two different players")
    return command.seats


def swap(decision: Decision, command: c.Swap) -> None:
    """One of the two may have no game this round, and then stands in for the other."""
    decision.organizer_only()
    _check_round_open(decision)
    one, other = (decision.active_player(seat).id for seat in _two(command))
    campaign, places = decision.campaign, {one: other, other: one}
    games = [g for g in {*campaign.games_of(one), *campaign.games_of(other)} if g.round == campaign.round]
    if not games:
        raise Impossible("nothing_to_swap", "Neither of them has a game in this round.")
    for game in games:
        if game.status not in ("unplayed", "bye") or game.stakes or game.battle:
            raise Impossible("game_under_way", f"Game {game.id} has a stake, a battle or a result already.")
        sides = tuple(tuple(places.get(seat, seat) for seat in seats) for seats in game.sides)
        decision.write(games=(replace(game.with_sides(sides), awaits=None),))


def challenge(decision: Decision, command: c.Challenge) -> None:
    decision.only_for(*command.seats)
    if decision.campaign.terms.pairing != "free":
        decision.organizer_only()
    _check_round_open(decision)
    owed = (game for game in decision.campaign.games_of(command.seats[0]) if game.status == "unplayed")
    if any(set(game.players) == set(_two(command)) for game in owed):
        raise Impossible("already_challenged", "Those two already have a game to play.")
    seats, by = _two(command), decision.seat.id
    asks = decision.has(Fix.CHALLENGES_AWAIT) and decision.campaign.terms.pairing == "free" and by in seats
    _add_game(decision, seats, awaits=seats[seats[0] == by] if asks else None)


def accept(decision: Decision, command: c.Accept) -> None:
    game = decision.unsettled_game(command.game)
    if game.awaits is None:
        raise Impossible("not_awaited", f"Game {game.id} is not waiting to be accepted.")
    decision.only_for(game.awaits)
    decision.write(games=(replace(game, awaits=None),))


def take_as_accepted(decision: Decision, number: int) -> None:
    """A challenged player who acts in the game has agreed to it."""
    if (game := decision.campaign.games[number]).awaits == decision.seat.id:
        decision.write(games=(replace(game, awaits=None),))


def withdraw(decision: Decision, command: c.Withdraw) -> None:
    """Under free challenges either player may turn a game down, and one who never accepted it always may."""
    game = decision.campaign.games.get(command.game)
    if not (game and game.is_bye):
        game = decision.game(command.game)
    check_may_withdraw(decision.campaign, game, decision.seat)
    decision.write(games=(replace(game, withdrawn=True, stakes=(), report=None, awaits=None),))


def check_may_withdraw(campaign: Campaign, game: Game, seat: Seat) -> None:
    if game.awaits and (seat.organizer or seat.id == game.awaits) and not game.open_disputes:
        return
    if not seat.organizer and (campaign.terms.pairing != "free" or game.is_bye or game.abandoned_by):
        raise NotYours("not_an_organizer", "Only an organizer can do that.")
    if game.status not in ("unplayed", "bye"):
        raise Impossible("game_under_way", f"Game {game.id} has a battle or a result already.")
