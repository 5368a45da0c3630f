"""From a reported result to a settled game. A game is settled once, and only a ruling changes its result."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..errors import BadInput, Impossible, NotYours
from ..revisions import Fix
from . import commands as c
from .attrition import as_left_by_battle, with_losses_of
from .decision import Decision
from .maps.gifts import hand_over
from .state import Campaign, Facts, Game, Report, Result, Settlement


def on_facts(result: Result, facts: Facts | None) -> Result:
    """Returns the result with its battle's latest facts. A forfeit keeps the score of its first facts."""
    if facts is None or not (result.facts or facts.played):
        return replace(result, facts=None)
    if result.how == "forfeit" and result.facts is None:
        result = replace(result, points=facts.points)
    return replace(result, how="logged" if result.how == "score_only" else result.how, facts=facts)


def forfeited(game: Game, seats: Sequence[str]) -> Result:
    """A player forfeits for their whole side."""
    present = [side for side, players in enumerate(game.sides) if not set(players) & set(seats)]
    return Result(how="forfeit", winner=present[0] if present else None)


def with_score(points: tuple[int, int], winner: int | None, facts: Facts | None) -> Result:
    if winner is None and points[0] != points[1]:
        winner = int(points[1] > points[0])
    facts = facts if facts and facts.played else None
    return Result(how="logged" if facts else "score_only", points=points, winner=winner, facts=facts)


def _as_logged(facts: Facts) -> Result:
    return Result(how="logged", points=facts.points, winner=facts.winner, facts=facts)


def counts_its_battle(campaign: Campaign, game: Game) -> bool:
    """Whether a settled game follows its battle. In revision 1, only if that had finished first."""
    if game.battle and campaign.rulebook.has(Fix.PLAYED_GAMES_COUNT):
        return True
    return bool(game.settled and game.settled.result.facts)


def settle(decision: Decision, game: Game, result: Result, ruled_by: str | None = None) -> None:
    """Settles a game, or again after a correction or ruling. What has changed since is left alone."""
    terms, first_time = decision.campaign.terms, game.settled is None
    was, counts = game.settled.result if game.settled else None, decision.has(Fix.PLAYED_GAMES_COUNT)
    played = decision.campaign.has_supply and result.was_played
    first, second = (
        played * (terms.supply_per_game + terms.supply_per_win * (result.winner == s)) for s in (0, 1)
    )
    settled = Settlement(seq=decision.seq, result=result, supply=(first, second), ruled_by=ruled_by)
    if game.settled and was:
        followed = on_facts(was, result.facts) if counts else replace(was, facts=result.facts)
        supply = game.settled.supply if was.was_played == result.was_played else settled.supply
        if followed == result:
            settled = replace(game.settled, result=result, supply=supply)
    decision.write(games=(replace(game, settled=settled, report=None, awaits=None),))
    uncounted = first_time or (counts and was is not None and was.facts is None)
    for seat in game.players:
        player = decision.campaign.players[seat]
        if terms.attrition and result.facts and (uncounted or player.worn_by == game.id):
            if counts:
                player = with_losses_of(player, game, was, result)
            else:
                player = as_left_by_battle(
                    player, game.deeds_of(seat, result.facts), game.id, void=result.how == "void"
                )
            decision.write(players=(player,))
    for stake in game.stakes:
        land = decision.campaign.territories[stake.territory]
        if first_time or land.decided_by == game.id:
            winners = () if result.winner is None else game.sides[result.winner]
            hand_over(decision, land, stake.won_by(winners), game.id)


def report(decision: Decision, command: c.ReportResult) -> None:
    """A report that agrees with the opponent's confirms it; one that differs takes its place."""
    game, seat = decision.unsettled_game(command.game), decision.seat
    if command.points is not None:
        result = with_score(command.points, command.winner, decision.facts)
    elif decision.facts is not None and decision.facts.finished:
        result = _as_logged(decision.facts)
    else:
        raise BadInput("points", "are required, as this game has no finished battle")
    if command.ruling:
        decision.organizer_only()
    if command.ruling or seat.id not in game.players:
        settle(decision, game, result, seat.id)
    elif game.report and not game.on_one_side(game.report.by, seat.id) and _agree(game.report.result, result):
        settle(decision, game, result)
    else:
        decision.write(games=(replace(game, report=Report(seq=decision.seq, by=seat.id, result=result)),))


def ending_of(facts: Facts | None) -> tuple[tuple[int, int], int | None] | None:
    return (facts.points, facts.winner) if facts and facts.finished else None


def _agree(reported: Result, now: Result) -> bool:
    """Returns whether two results are the same. A note added to the battle makes no difference."""
    then, since = reported.facts, now.facts
    if (reported.points, reported.winner) != (now.points, now.winner):
        return False
    if not (then and then.finished and since and since.finished):
        return ending_of(then) == ending_of(since)
    return (then.deeds, then.points) == (since.deeds, since.points)


def confirm(decision: Decision, command: c.Confirm) -> None:
    game = decision.unsettled_game(command.game)
    if game.report is None or game.report.seq != command.report:
        raise Impossible("not_reported", "That is no longer the report waiting to be confirmed.")
    if game.on_one_side(game.report.by, decision.seat.id):
        raise NotYours("own_report", "An opponent or another organizer must confirm your side's report.")
    result = on_facts(game.report.result, decision.facts)
    if not _agree(game.report.result, result):
        raise Impossible("battle_changed", "The battle has changed since this was reported. Report it again.")
    settle(decision, game, result, None if decision.seat.id in game.players else decision.seat.id)


def forfeit(decision: Decision, command: c.Forfeit) -> None:
    game = decision.unsettled_game(command.game)
    if not set(command.seats) <= set(game.players):
        raise BadInput("seats", "must be players of this game")
    own = set(command.seats) == {decision.seat.id}
    if not own:
        decision.organizer_only()
    elif not decision.seat.organizer and any(
        game.on_one_side(one.abandoned_by or "", decision.seat.id) for one in game.replaced
    ):
        # Otherwise a player could erase a battle alone, by abandoning it, beginning again and forfeiting.
        message = "You abandoned an earlier battle of this game, so concede this one, or ask an organizer."
        raise NotYours("abandoned_before", message)
    result = on_facts(forfeited(game, command.seats), decision.facts)
    settle(decision, game, result, None if own else decision.seat.id)
