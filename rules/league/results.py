"""From a report to a settled game, and from a dispute to a ruling. A game settles once; rulings amend it."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..errors import BadInput, Impossible, NotYours
from . import commands as c
from .desk import Desk, reason_of
from .musters import worn
from .state import Dispute, Facts, Game, Report, Result, Ruling, Settlement


def forfeited(game: Game, seats: Sequence[str]) -> Result:
    present = [side for side, seat in enumerate(game.seats) if seat not in seats]
    return Result(how="forfeit", winner=present[0] if present else None)


def _scored(points: tuple[int, int], winner: int | None, facts: Facts | None) -> Result:
    if winner is None and points[0] != points[1]:
        winner = int(points[1] > points[0])
    return Result(how="logged" if facts else "score_only", points=points, winner=winner, facts=facts)


def _as_logged(facts: Facts) -> Result:
    return Result(how="logged", points=facts.points, winner=facts.winner, facts=facts)


def settle(desk: Desk, game: Game, result: Result, ruled_by: str | None = None) -> None:
    """Also for a second time, after a correction or a ruling. What has moved on since then is left alone."""
    terms, first_time = desk.league.terms, game.settled is None
    played = terms.attrition and result.how in ("logged", "score_only")
    first, second = (
        played * (terms.supply_per_game + terms.supply_per_win * (result.winner == s)) for s in (0, 1)
    )
    settled = Settlement(seq=desk.seq, result=result, supply=(first, second), ruled_by=ruled_by)
    if game.settled and replace(game.settled.result, facts=result.facts) == result:
        settled = replace(game.settled, result=result)
    desk.write(games=(replace(game, settled=settled, report=None),))
    for side, seat in enumerate(game.seats):
        player = desk.league.players[seat]
        if terms.attrition and result.facts and (first_time or player.worn_by == game.id):
            deeds = result.facts.deeds[side]
            desk.write(players=(worn(player, deeds, game.id, void=result.how == "void"),))
    for stake in game.stakes:
        land = desk.league.territories[stake.territory]
        if first_time or land.decided_by == game.id:
            holder = stake.holder if result.winner is None else game.seats[result.winner]
            desk.write(territories=(replace(land, holder=holder, decided_by=game.id),))


def report(desk: Desk, command: c.ReportResult) -> None:
    """A report that agrees with the opponent's confirms it; one that differs takes its place."""
    game, seat = desk.unsettled_game(command.game), desk.seat
    if command.points is not None:
        result = _scored(command.points, command.winner, desk.facts)
    elif desk.facts is not None:
        result = _as_logged(desk.facts)
    else:
        raise BadInput("points", "are required, as this game has no finished battle")
    if command.ruling:
        desk.organizer_only()
    if command.ruling or seat.id not in game.seats:
        settle(desk, game, result, seat.id)
    elif game.report and game.report.by != seat.id and _agree(game.report.result, result):
        settle(desk, game, result)
    else:
        desk.write(games=(replace(game, report=Report(seq=desk.seq, by=seat.id, result=result)),))


def _agree(one: Result, other: Result) -> bool:
    """A note added to the battle moves its head, and changes nothing that was reported."""
    deeds = [result.facts and (result.facts.deeds, result.facts.points) for result in (one, other)]
    return (one.points, one.winner, deeds[0]) == (other.points, other.winner, deeds[1])


def confirm(desk: Desk, command: c.Confirm) -> None:
    game = desk.unsettled_game(command.game)
    if game.report is None or game.report.seq != command.report:
        raise Impossible("not_reported", "That is no longer the report waiting to be confirmed.")
    if game.report.by == desk.seat.id:
        raise NotYours("own_report", "Your opponent or another organizer must confirm your report.")
    result = replace(game.report.result, facts=desk.facts)
    if not _agree(game.report.result, result):
        raise Impossible("battle_changed", "The battle has changed since this was reported. Report it again.")
    settle(desk, game, result, None if desk.seat.id in game.seats else desk.seat.id)


def forfeit(desk: Desk, command: c.Forfeit) -> None:
    game = desk.unsettled_game(command.game)
    if not set(command.seats) <= set(game.seats):
        raise BadInput("seats", "must be players of this game")
    own = set(command.seats) == {desk.seat.id}
    if not own:
        desk.organizer_only()
    settle(desk, game, forfeited(game, command.seats), None if own else desk.seat.id)


def follow_battle(desk: Desk, command: c.FollowBattle) -> None:
    """The units' records follow the correction. The result stays, as only a ruling changes that."""
    game = desk.game(command.game)
    if game.settled is None or game.settled.result.facts is None or desk.facts is None:
        raise Impossible("not_settled", f"Game {game.id} was not settled on a finished battle.")
    settle(desk, game, replace(game.settled.result, facts=desk.facts))


def raise_dispute(desk: Desk, command: c.RaiseDispute) -> None:
    game = desk.game(command.game)
    if command.attack is not None and game.battle is None:
        raise BadInput("attack", f"game {game.id} has no logged battle")
    if command.attack is None and not (game.report or game.settled):
        raise Impossible("no_result", f"Game {game.id} has no result to dispute yet.")
    if any(dispute.attack == command.attack for dispute in game.open_disputes):
        raise Impossible("already_disputed", "That is already waiting for a ruling.")
    if len(game.disputes) >= c.MAX_DISPUTES:
        raise Impossible("limit", f"A game holds at most {c.MAX_DISPUTES} disputes.")
    dispute = Dispute(seq=desk.seq, by=desk.seat.id, attack=command.attack, reason=reason_of(command))
    desk.write(games=(replace(game, disputes=(*game.disputes, dispute)),))


def open_dispute(game: Game, command: c.Rule) -> Dispute | None:
    """The dispute that a ruling answers, once the ruling is known to fit it."""
    dispute = next((dispute for dispute in game.open_disputes if dispute.seq == command.dispute), None)
    if dispute is None and (command.dispute is not None or game.settled is None):
        raise Impossible("no_dispute", "That dispute is not waiting for a ruling.")
    on_attack = dispute is not None and dispute.attack is not None
    new_result = command.points is not None or command.no_result
    if command.verdict == "uphold" and (new_result or command.casualties is not None or dispute is None):
        raise BadInput("verdict", "upholding answers a dispute, and changes nothing")
    if command.casualties is not None and not (on_attack and command.verdict == "amend"):
        raise BadInput("casualties", "are only for amending a disputed attack")
    if command.verdict == "amend" and not new_result and command.casualties is None:
        raise BadInput("points", "to amend, give the casualties or the score")
    if command.points is None and command.winner is not None:
        raise BadInput("points", "are required with a winner")
    if command.points is not None and (command.no_result or (command.verdict == "void" and not on_attack)):
        raise BadInput("points", "a game with no result has no score")
    return dispute


def rule(desk: Desk, command: c.Rule) -> None:
    """A disputed attack is corrected in the battle first, so the facts already show it."""
    desk.organizer_only()
    game, by = desk.game(command.game), desk.seat.id
    dispute = open_dispute(game, command)
    ruling = Ruling(seq=desk.seq, by=by, verdict=command.verdict, reason=reason_of(command))
    disputes = tuple(replace(one, ruling=ruling) if one is dispute else one for one in game.disputes)
    game = replace(game, disputes=disputes)
    desk.write(games=(game,))
    on_attack = dispute is not None and dispute.attack is not None
    if command.no_result or (command.verdict == "void" and not on_attack):
        settle(desk, game, Result(how="void", facts=desk.facts), by)
    elif command.points is not None:
        settle(desk, game, _scored(command.points, command.winner, desk.facts), by)
    elif game.settled and game.settled.result.facts:
        settle(desk, game, replace(game.settled.result, facts=desk.facts))
    elif game.report and _still_stands(game.report.result, desk.facts):
        result = replace(game.report.result, facts=desk.facts)
        if game.open_disputes:
            desk.write(games=(replace(game, report=replace(game.report, result=result)),))
        else:
            settle(desk, game, result, by)
    if dispute is None and desk.league.games[game.id].settled == game.settled:
        raise Impossible("no_change", f"That is the result of game {game.id} already.")


def _still_stands(reported: Result, now: Facts | None) -> bool:
    """A report of a battle that has since been taken up again names no winner."""
    then = reported.facts
    return (then and (then.points, then.winner)) == (now and (now.points, now.winner))
