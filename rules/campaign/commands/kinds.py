"""Every kind of command."""

from typing import get_args

from . import games, growth, maps, rounds, seats, terms

AnyCommand = (
    terms.ChangeTerms
    | terms.AdoptRevision
    | terms.ProposeRule
    | terms.AnswerProposal
    | seats.AddSeat
    | seats.Drop
    | seats.Enrol
    | seats.Approve
    | seats.Reinforce
    | growth.GrowthCommand
    | seats.GiveAward
    | seats.AddTeam
    | seats.EditTeam
    | seats.RemoveTeam
    | seats.SetTeam
    | seats.AdoptCosts
    | seats.EditCosts
    | rounds.OpenRound
    | rounds.MoveDeadline
    | rounds.PlanChapter
    | rounds.RemoveChapter
    | rounds.CloseRound
    | rounds.Swap
    | rounds.Challenge
    | games.Accept
    | games.SetAllies
    | games.Withdraw
    | games.Begin
    | games.ReportResult
    | games.Confirm
    | games.Forfeit
    | games.SendDebrief
    | games.AgreeDebrief
    | games.FollowBattle
    | games.RaiseDispute
    | games.Rule
    | maps.AddTerritory
    | maps.EditTerritory
    | maps.SetGifts
    | maps.RemoveTerritory
    | maps.GenerateMap
    | maps.SetMap
    | maps.GrantTerritory
    | maps.StakeTerritory
    | maps.Unstake
    | terms.End
)
KINDS: dict[str, type[AnyCommand]] = {shape.__struct_config__.tag: shape for shape in get_args(AnyCommand)}
