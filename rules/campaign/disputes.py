"""Disputes, and an organizer's rulings on them."""

from msgspec.structs import replace

from ..errors import BadInput, Impossible
from . import commands as c
from .decision import Decision, reason_of
from .results import counts_its_battle, ending_of, on_facts, settle, with_score
from .state import Dispute, Game, Result, Ruling


def raise_dispute(decision: Decision, command: c.RaiseDispute) -> None:
    game = decision.game(command.game)
    if command.attack is not None and game.battle is None:
        raise BadInput("attack", f"game {game.id} has no logged battle")
    if command.attack is None and not (game.report or game.settled):
        raise Impossible("no_result", f"Game {game.id} has no result to dispute yet.")
    waiting = (one.attack for one in game.open_disputes if game.battle_of(one) == game.battle)
    if command.attack in waiting:
        raise Impossible("already_disputed", "That is already waiting for a ruling.")
    if len(game.disputes) >= c.MAX_DISPUTES:
        raise Impossible("limit", f"A game holds at most {c.MAX_DISPUTES} disputes.")
    dispute = Dispute(seq=decision.seq, by=decision.seat.id, attack=command.attack, reason=reason_of(command))
    decision.write(games=(replace(game, disputes=(*game.disputes, dispute)),))


def open_dispute(game: Game, command: c.Rule) -> Dispute | None:
    """The dispute that a ruling answers, once the ruling is known to fit it."""
    dispute = next((dispute for dispute in game.open_disputes if dispute.seq == command.dispute), None)
    if dispute is None and (command.dispute is not None or game.settled is None):
        raise Impossible("no_dispute", "That dispute is not waiting for a ruling.")
    on_attack = dispute is not None and dispute.attack is not None
    new_result = command.points is not None or command.no_result
    if command.verdict == "uphold" and (new_result or command.casualties is not None or dispute is None):
        raise BadInput("verdict", '"uphold" needs a dispute, and takes no score or casualties')
    if command.casualties is not None and not (on_attack and command.verdict == "amend"):
        raise BadInput("casualties", "are only for amending a disputed attack")
    if command.verdict == "amend" and not new_result and command.casualties is None:
        raise BadInput("points", "to amend, give the casualties or the score")
    if command.points is None and command.winner is not None:
        raise BadInput("points", "are required with a winner")
    if command.points is not None and (command.no_result or (command.verdict == "void" and not on_attack)):
        raise BadInput("points", "a game with no result has no score")
    return dispute


def rule(decision: Decision, command: c.Rule) -> None:
    """A disputed attack is corrected in the battle first, so the facts already show it."""
    decision.organizer_only()
    game, by = decision.game(command.game), decision.seat.id
    dispute = open_dispute(game, command)
    ruling = Ruling(seq=decision.seq, by=by, verdict=command.verdict, reason=reason_of(command))
    disputes = tuple(replace(one, ruling=ruling) if one is dispute else one for one in game.disputes)
    game = replace(game, disputes=disputes)
    decision.write(games=(game,))
    on_attack = dispute is not None and dispute.attack is not None
    if command.no_result or (command.verdict == "void" and not on_attack):
        settle(decision, game, on_facts(Result(how="void"), decision.facts), by)
    elif command.points is not None:
        settle(decision, game, with_score(command.points, command.winner, decision.facts), by)
    elif game.settled and counts_its_battle(decision.campaign, game):
        settle(decision, game, on_facts(game.settled.result, decision.facts))
    elif game.report and ending_of(game.report.result.facts) == ending_of(decision.facts):
        # Otherwise the battle has been taken up again since, and the report names no winner.
        result = on_facts(game.report.result, decision.facts)
        if game.open_disputes:
            decision.write(games=(replace(game, report=replace(game.report, result=result)),))
        else:
            settle(decision, game, result, by)
    if dispute is None and decision.campaign.games[game.id].settled == game.settled:
        raise Impossible("no_change", f"That is the result of game {game.id} already.")
