"""Seats, rounds and who plays whom."""

from msgspec.structs import replace

from ..errors import BadInput, Impossible
from . import commands as c
from .desk import Desk, check_room
from .musters import carried_over
from .results import forfeited, settle
from .state import Game, Player, Round


def add_seat(desk: Desk, command: c.AddSeat) -> None:
    desk.only_for(command.seat)
    player = desk.league.players.get(command.seat)
    if player is None:
        check_room(len(desk.league.players) + 1, c.MAX_PLAYERS, "players")
    elif player.dropped is None:
        raise Impossible("already_seated", "That player is already in this campaign.")
    else:
        desk.organizer_only()
    desk.write(players=(replace(player, dropped=None) if player else Player(id=command.seat),))


def drop(desk: Desk, command: c.Drop) -> None:
    desk.only_for(command.seat)
    desk.write(players=(replace(desk.active_player(command.seat), dropped=desk.league.round),))
    for game in desk.league.games_of(command.seat):
        if game.status == "unplayed":
            settle(desk, game, forfeited(game, [command.seat]))


def _add_game(desk: Desk, seats: tuple[str, ...]) -> None:
    for seat in seats:
        desk.active_player(seat)
    league = desk.league
    check_room(len(league.games) + 1, c.MAX_GAMES, "games")
    desk.write(games=(Game(id=len(league.games) + 1, round=league.round, seats=seats),))


def _check_round_open(desk: Desk) -> None:
    if not desk.league.round_is_open:
        raise Impossible("no_open_round", "No round is open.")


def open_round(desk: Desk, command: c.OpenRound) -> None:
    desk.organizer_only()
    number = desk.league.round + 1
    if desk.league.round_is_open:
        raise Impossible("round_still_open", f"Close round {number - 1} first.")
    check_room(number, c.MAX_ROUNDS, "rounds")
    paired = [seat for pairing in command.pairings or () for seat in pairing]
    if len(set(paired)) < len(paired):
        raise BadInput("pairings", "a player appears twice")
    desk.write(rounds=(Round(number=number, deadline=command.deadline),))
    for pairing in command.pairings or ():
        _add_game(desk, pairing)


def move_deadline(desk: Desk, command: c.MoveDeadline) -> None:
    desk.organizer_only()
    if command.round not in desk.league.rounds:
        raise Impossible("unknown_round", f"There is no round {command.round}.")
    desk.write(rounds=(replace(desk.league.rounds[command.round], deadline=command.deadline),))


def close_round(desk: Desk, command: c.CloseRound) -> None:
    desk.organizer_only()
    _check_round_open(desk)
    desk.write(rounds=(replace(desk.league.rounds[desk.league.round], closed=True),))


def _two(command: c.Swap | c.Challenge) -> tuple[str, str]:
    if command.seats[0] == command.seats[1]:
        raise BadInput("seats", "must be two different players")
    return command.seats


def swap(desk: Desk, command: c.Swap) -> None:
    """One of the two may have no game this round, and then stands in for the other."""
    desk.organizer_only()
    _check_round_open(desk)
    one, other = (desk.active_player(seat).id for seat in _two(command))
    league, places = desk.league, {one: other, other: one}
    games = [g for g in {*league.games_of(one), *league.games_of(other)} if g.round == league.round]
    if not games:
        raise Impossible("nothing_to_swap", "Neither of them has a game in this round.")
    for game in games:
        if game.status not in ("unplayed", "bye") or game.stakes:
            raise Impossible("game_under_way", f"Game {game.id} has a stake, a battle or a result already.")
        desk.write(games=(replace(game, seats=tuple(places.get(seat, seat) for seat in game.seats)),))


def challenge(desk: Desk, command: c.Challenge) -> None:
    desk.only_for(*command.seats)
    if desk.league.terms.pairing != "free":
        desk.organizer_only()
    _check_round_open(desk)
    owed = (game for game in desk.league.games_of(command.seats[0]) if game.status == "unplayed")
    if any(set(game.seats) == set(_two(command)) for game in owed):
        raise Impossible("already_challenged", "Those two already have a game to play.")
    _add_game(desk, _two(command))


def withdraw(desk: Desk, command: c.Withdraw) -> None:
    """Under free challenges either player may turn a game down."""
    game = desk.league.games.get(command.game)
    if not (game and game.is_bye):
        game = desk.game(command.game)
    if desk.league.terms.pairing != "free" or game.is_bye:
        desk.organizer_only()
    if game.status not in ("unplayed", "bye"):
        raise Impossible("game_under_way", f"Game {game.id} has a battle or a result already.")
    desk.write(games=(replace(game, withdrawn=True, stakes=()),))


def sides_of(game: Game, first: str) -> tuple[str, ...]:
    if first not in game.seats:
        raise BadInput("first", "must be one of the game's two players")
    return game.seats if first == game.seats[0] else game.seats[::-1]


def begin(desk: Desk, command: c.Begin) -> None:
    game = desk.unsettled_game(command.game)
    if game.status != "unplayed":
        raise Impossible("game_under_way", f"Game {game.id} has a battle or a result already.")
    seats = sides_of(game, command.first)
    carried_over(desk.league, seats)
    desk.write(games=(replace(game, seats=seats, battle=command.battle, origin=command.origin),))
    # They fight this battle as they are, so a ruling on their last can no longer change them.
    desk.write(players=tuple(replace(desk.league.players[seat], worn_by=None) for seat in seats))
