"""What a seat can ask for. A unit is named by its id ("a3"), a model by unit and position from 0 ("a3.0")."""

from .attacks import MAX_PATH, Attack, Charge, Direct, Fight, InPath, Orders, Ram, Shoot, Strike
from .base import MAX_POINTS, Action, Command, DiceMode, Id, Loss, Models, Score, Seq, Side, Text
from .kinds import KINDS, AnyAction, AnyCommand, read_command
from .players import (
    Abandon,
    AddNote,
    AddPoints,
    Adjust,
    Cancel,
    CatchUp,
    Choices,
    Consent,
    Finish,
    NextPhase,
    NextTurn,
    NightFighting,
    Reply,
    SetChoices,
    Undo,
)
from .units import (
    Arrive,
    Deploy,
    Disembark,
    Embark,
    GoToGround,
    HitAndRun,
    Jink,
    Join,
    Leave,
    Move,
    Run,
    TakeCover,
    TakeTest,
)

__all__ = [
    "KINDS", "MAX_PATH", "MAX_POINTS", "Abandon", "Action", "AddNote", "AddPoints", "Adjust", "AnyAction",
    "AnyCommand", "Arrive", "Attack", "Cancel", "CatchUp", "Charge", "Choices", "Command", "Consent",
    "Deploy", "DiceMode", "Direct", "Disembark", "Embark", "Fight", "Finish", "GoToGround", "HitAndRun", "Id",
    "InPath", "Jink", "Join", "Leave", "Loss", "Models", "Move", "NextPhase", "NextTurn", "NightFighting",
    "Orders", "Ram", "Reply", "Run", "Score", "Seq", "SetChoices", "Shoot", "Side", "Strike", "TakeCover",
    "TakeTest", "Text", "Undo", "read_command",
]  # fmt: skip
