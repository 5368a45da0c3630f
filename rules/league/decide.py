"""A campaign command into an event. The same state, seat, command, facts and dice give the same event."""

from collections.abc import Callable
from typing import Any

from ..battle.state import Seat
from ..errors import BadInput, Impossible
from . import commands as c
from . import events as e
from . import musters, results, rounds, territories
from .desk import Desk, check_room, reason_of
from .state import LEAGUE_REVISION, Award, Facts, League
from .terms import Terms

NEEDS_FACTS = (c.ReportResult, c.Confirm, c.FollowBattle, c.Rule)
"""These take the facts of their game's battle, if it has one that is finished."""


def open_campaign(terms: Terms) -> e.CampaignOpened:
    return e.CampaignOpened(revision=LEAGUE_REVISION, terms=terms)


def _change_terms(desk: Desk, command: c.ChangeTerms) -> None:
    desk.organizer_only()
    desk.write(terms=command.terms)


def _award(desk: Desk, command: c.GiveAward) -> None:
    desk.organizer_only()
    check_room(len(desk.league.awards) + 1, c.MAX_AWARDS, "bonuses and penalties")
    if not (command.points or command.supply):
        raise BadInput("points", "a bonus or penalty cannot be 0")
    award = Award(
        seq=desk.seq,
        seat=desk.player(command.seat).id,
        round=desk.league.round,
        points=command.points,
        supply=command.supply,
        reason=reason_of(command),
    )
    desk.write(awards=(award,))


def _end(desk: Desk, command: c.End) -> None:
    desk.organizer_only()
    if command.ended and desk.league.round_is_open:
        raise Impossible("round_still_open", f"Close round {desk.league.round} first.")
    desk.write(ended=command.ended)


_RULES: dict[type[c.Command], tuple[Callable[[Desk, Any], None], type[e.AnyDecided]]] = {
    c.ChangeTerms: (_change_terms, e.TermsChanged),
    c.AddSeat: (rounds.add_seat, e.SeatChanged),
    c.Drop: (rounds.drop, e.SeatChanged),
    c.Enrol: (musters.enrol, e.ArmyChanged),
    c.Approve: (musters.approve, e.ArmyChanged),
    c.Reinforce: (musters.reinforce, e.ArmyChanged),
    c.GiveAward: (_award, e.AwardGiven),
    c.OpenRound: (rounds.open_round, e.RoundOpened),
    c.MoveDeadline: (rounds.move_deadline, e.RoundRearranged),
    c.CloseRound: (rounds.close_round, e.RoundClosed),
    c.Swap: (rounds.swap, e.RoundRearranged),
    c.Challenge: (rounds.challenge, e.RoundRearranged),
    c.Withdraw: (rounds.withdraw, e.RoundRearranged),
    c.Begin: (rounds.begin, e.BattleBegun),
    c.ReportResult: (results.report, e.ResultReported),
    c.Confirm: (results.confirm, e.GameSettled),
    c.Forfeit: (results.forfeit, e.GameSettled),
    c.FollowBattle: (results.follow_battle, e.BattleCorrected),
    c.RaiseDispute: (results.raise_dispute, e.DisputeRaised),
    c.Rule: (results.rule, e.RulingMade),
    c.AddTerritory: (territories.add_territory, e.TerritoryChanged),
    c.GrantTerritory: (territories.grant_territory, e.TerritoryChanged),
    c.StakeTerritory: (territories.stake, e.TerritoryChanged),
    c.End: (_end, e.CampaignEnded),
}


def decide(
    league: League, command: c.AnyCommand, seat: Seat, *, facts: Facts | None, dice: Callable[[int], int]
) -> e.AnyDecided:
    """`dice(n)` is die n of the round's seed. Raises BadInput or a Refusal, and only before any die."""
    if league.ended and not isinstance(command, c.End | c.Rule | c.RaiseDispute | c.FollowBattle):
        raise Impossible("campaign_over", "This campaign has ended.")
    desk = Desk(league, seat, facts, dice)
    play, event = _RULES[type(command)]
    play(desk, command)
    more: dict[str, Any] = {}
    if isinstance(command, c.CloseRound) and league.terms.attrition:
        more["recoveries"] = tuple(musters.recover(desk))
    elif isinstance(command, c.Rule):
        more["own_game"] = league.games[command.game].is_own(seat.id)
    elif isinstance(command, c.ReportResult) and desk.league.games[command.game].settled:
        event = e.GameSettled
    return event(
        seat=seat, command=command, facts=facts, rolled=tuple(desk.rolled), change=desk.change(), **more
    )
