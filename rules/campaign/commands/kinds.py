"""Every kind of command."""

from typing import get_args

from .games import (
    Accept,
    AgreeDebrief,
    Begin,
    Confirm,
    FollowBattle,
    Forfeit,
    RaiseDispute,
    ReportResult,
    Rule,
    SendDebrief,
    SetAllies,
    Withdraw,
)
from .growth import GrowthCommand
from .maps import (
    AddTerritory,
    EditTerritory,
    GenerateMap,
    GrantTerritory,
    RemoveTerritory,
    SetGifts,
    SetMap,
    StakeTerritory,
    Unstake,
)
from .rounds import Challenge, CloseRound, MoveDeadline, OpenRound, PlanChapter, RemoveChapter, Swap
from .seats import (
    AddSeat,
    AddTeam,
    AdoptCosts,
    Approve,
    Drop,
    EditCosts,
    EditTeam,
    Enrol,
    GiveAward,
    Reinforce,
    RemoveTeam,
    SetTeam,
)
from .terms import AdoptRevision, AnswerProposal, ChangeTerms, End, ProposeRule

AnyCommand = (
    ChangeTerms
    | AdoptRevision
    | ProposeRule
    | AnswerProposal
    | AddSeat
    | Drop
    | Enrol
    | Approve
    | Reinforce
    | GrowthCommand
    | GiveAward
    | AddTeam
    | EditTeam
    | RemoveTeam
    | SetTeam
    | AdoptCosts
    | EditCosts
    | OpenRound
    | MoveDeadline
    | PlanChapter
    | RemoveChapter
    | CloseRound
    | Swap
    | Challenge
    | Accept
    | SetAllies
    | Withdraw
    | Begin
    | ReportResult
    | Confirm
    | Forfeit
    | SendDebrief
    | AgreeDebrief
    | FollowBattle
    | RaiseDispute
    | Rule
    | AddTerritory
    | EditTerritory
    | SetGifts
    | RemoveTerritory
    | GenerateMap
    | SetMap
    | GrantTerritory
    | StakeTerritory
    | Unstake
    | End
)
KINDS: dict[str, type[AnyCommand]] = {shape.__struct_config__.tag: shape for shape in get_args(AnyCommand)}
