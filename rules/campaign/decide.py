"""Turns a campaign command into an event. The same state, seat, facts and dice give the same event."""

from collections.abc import Callable
from typing import Any

from ..battle.state import Seat
from ..errors import BadInput, Impossible
from ..revisions import REVISION, Fix
from ..system.systems import check_for_play
from . import (
    adopting_costs,
    attrition,
    battles,
    chapters,
    debriefed_losses,
    debriefs,
    disputes,
    enrolment,
    proposals,
    recovery,
    results,
    rounds,
    teams,
    territories,
)
from . import commands as c
from . import events as e
from .decision import Decision, check_room, reason_of
from .growth import gaining, tables
from .maps import drawing, gifts
from .state import Award, Campaign, Facts
from .terms import Terms

NEEDS_FACTS = (c.ReportResult, c.Confirm, c.Forfeit, c.FollowBattle, c.Rule)
"""These take the facts of their game's battle, if it has one."""


def open_campaign(terms: Terms, revision: int = REVISION) -> e.CampaignOpened:
    check_for_play(terms.ruleset)
    return e.CampaignOpened(revision=revision, terms=terms)


def battle_behind(campaign: Campaign, command: c.AnyCommand) -> str | None:
    """The battle whose facts the command takes, if any."""
    game = campaign.games.get(command.game) if isinstance(command, NEEDS_FACTS) else None
    if game and isinstance(command, c.FollowBattle) and command.battle in game.battles:
        return command.battle
    return game.battle if game else None


def _change_terms(decision: Decision, command: c.ChangeTerms) -> None:
    decision.organizer_only()
    check_for_play(command.terms.ruleset)
    decision.write(terms=command.terms)


def _adopt_revision(decision: Decision, command: c.AdoptRevision) -> None:
    decision.organizer_only()
    present = decision.campaign.revision
    if command.revision is None or command.revision > REVISION:
        raise BadInput("revision", f"the latest that this release has is {REVISION}")
    if command.revision <= present:
        raise Impossible("no_change", f"This campaign is already at revision {present} of the rules.")
    kept_count = decision.has(Fix.LATE_RECOVERY)
    decision.write(revision=command.revision)
    if not kept_count:
        recovery.note_those_overdue(decision)


def _award(decision: Decision, command: c.GiveAward) -> None:
    decision.organizer_only()
    check_room(len(decision.campaign.awards) + 1, c.MAX_AWARDS, "bonuses and penalties")
    seat, unit = decision.player(command.seat).id, None
    if command.unit is not None:
        unit = debriefs.card_at(decision.campaign, seat, command.unit, "unit").key
        if not command.experience:
            raise BadInput("experience", "cannot be 0")
    elif command.experience:
        raise BadInput("unit", "is required with experience")
    elif not (command.points or command.supply):
        raise BadInput("points", "a bonus or penalty cannot be 0")
    award = Award(
        seq=decision.seq,
        seat=seat,
        round=decision.campaign.round,
        points=command.points,
        supply=command.supply,
        reason=reason_of(command),
        unit=unit,
        experience=command.experience,
    )
    decision.write(awards=(award,))


def _end(decision: Decision, command: c.End) -> None:
    decision.organizer_only()
    if command.ended and decision.campaign.round_is_open:
        raise Impossible("round_still_open", f"Close round {decision.campaign.round} first.")
    decision.write(ended=command.ended)


_RULES: dict[type[c.Command], tuple[Callable[[Decision, Any], None], type[e.AnyDecided]]] = {
    c.ChangeTerms: (_change_terms, e.TermsChanged),
    c.AdoptRevision: (_adopt_revision, e.TermsChanged),
    c.ProposeRule: (proposals.propose, e.RuleProposed),
    c.AnswerProposal: (proposals.answer, e.ProposalAnswered),
    c.AddSeat: (rounds.add_seat, e.SeatChanged),
    c.Drop: (rounds.drop, e.SeatChanged),
    c.Enrol: (enrolment.enrol, e.ArmyChanged),
    c.Approve: (enrolment.approve, e.ArmyChanged),
    c.Reinforce: (attrition.reinforce, e.ArmyChanged),
    c.SetGrowth: (tables.set_growth, e.GrowthChanged),
    c.SetGrowthEntry: (tables.set_entry, e.GrowthChanged),
    c.RemoveGrowthEntry: (tables.remove_entry, e.GrowthChanged),
    c.TakeHonour: (gaining.take_honour, e.UnitGrew),
    c.TakeScar: (gaining.take_scar, e.UnitGrew),
    c.RollScars: (gaining.roll_scars, e.UnitGrew),
    c.RemoveScar: (gaining.remove_scar, e.UnitGrew),
    c.BuyItem: (gaining.buy_item, e.UnitGrew),
    c.GiveAward: (_award, e.AwardGiven),
    c.AddTeam: (teams.add_team, e.TeamChanged),
    c.EditTeam: (teams.edit_team, e.TeamChanged),
    c.RemoveTeam: (teams.remove_team, e.TeamChanged),
    c.SetTeam: (teams.set_team, e.TeamChanged),
    c.AdoptCosts: (adopting_costs.adopt, e.CostsChanged),
    c.EditCosts: (adopting_costs.edit, e.CostsChanged),
    c.OpenRound: (rounds.open_round, e.RoundOpened),
    c.MoveDeadline: (rounds.move_deadline, e.RoundRearranged),
    c.PlanChapter: (chapters.plan, e.ChapterChanged),
    c.RemoveChapter: (chapters.remove, e.ChapterChanged),
    c.CloseRound: (rounds.close_round, e.RoundClosed),
    c.Swap: (rounds.swap, e.RoundRearranged),
    c.Challenge: (rounds.challenge, e.RoundRearranged),
    c.Accept: (rounds.accept, e.RoundRearranged),
    c.SetAllies: (rounds.set_allies, e.RoundRearranged),
    c.Withdraw: (rounds.withdraw, e.RoundRearranged),
    c.Begin: (battles.begin, e.BattleBegun),
    c.ReportResult: (results.report, e.ResultReported),
    c.Confirm: (results.confirm, e.GameSettled),
    c.Forfeit: (results.forfeit, e.GameSettled),
    c.SendDebrief: (debriefs.send, e.GameDebriefed),
    c.AgreeDebrief: (debriefs.agree, e.GameDebriefed),
    c.FollowBattle: (battles.follow, e.BattleCorrected),
    c.RaiseDispute: (disputes.raise_dispute, e.DisputeRaised),
    c.Rule: (disputes.rule, e.RulingMade),
    c.AddTerritory: (drawing.add_territory, e.TerritoryChanged),
    c.EditTerritory: (drawing.edit_territory, e.TerritoryChanged),
    c.SetGifts: (gifts.set_gifts, e.TerritoryChanged),
    c.RemoveTerritory: (drawing.remove_territory, e.TerritoryChanged),
    c.GenerateMap: (drawing.generate_map, e.TerritoryChanged),
    c.SetMap: (drawing.set_map, e.TerritoryChanged),
    c.GrantTerritory: (territories.grant_territory, e.TerritoryChanged),
    c.StakeTerritory: (territories.stake, e.TerritoryChanged),
    c.Unstake: (territories.unstake, e.TerritoryChanged),
    c.End: (_end, e.CampaignEnded),
}


def decide(
    campaign: Campaign, command: c.AnyCommand, seat: Seat, *, facts: Facts | None, dice: Callable[[int], int]
) -> e.AnyDecided:
    """`dice(n)` is die n of the round's seed. Raises BadInput or a Refusal, and only before any die."""
    mends = isinstance(command, c.End | c.Rule | c.RaiseDispute | c.FollowBattle | c.TakeHonour | c.TakeScar)
    if campaign.ended and not (mends or (isinstance(command, c.SendDebrief) and seat.organizer)):
        raise Impossible("campaign_over", "This campaign has ended.")
    counts = campaign.rulebook.has(Fix.PLAYED_GAMES_COUNT)
    if facts and not counts and (isinstance(command, c.Forfeit) or not facts.finished):
        facts = None
    decision = Decision(campaign, seat, facts, dice)
    play, event = _RULES[type(command)]
    play(decision, command)
    if isinstance(command, c.ReportResult | c.StakeTerritory):
        rounds.take_as_accepted(decision, command.game)
    if isinstance(command, c.Rule):
        debriefs.note_ruling(decision, command)
    debriefed_losses.take(decision)
    more: dict[str, Any] = {"recoveries": tuple(recovery.roll_those_owed(decision))}
    if isinstance(command, c.CloseRound) and campaign.terms.attrition:
        more["recoveries"] = tuple(recovery.roll_for_the_round(decision))
    elif isinstance(command, c.Rule):
        more["own_game"] = campaign.games[command.game].is_own(seat.id)
    elif isinstance(command, c.ReportResult) and decision.campaign.games[command.game].settled:
        event = e.GameSettled
    enrolment.field_lists_sent_ahead(decision)
    debriefed_losses.forget_those_replaced(decision)
    if isinstance(command, c.CloseRound):
        gaining.roll_overdue_scars(decision)
    return event(
        seat=seat,
        command=command,
        facts=facts,
        rolled=tuple(decision.rolled),
        change=decision.change(),
        **more,
    )
