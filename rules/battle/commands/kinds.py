"""Every command, by the kind that names it."""

from typing import Any, get_args

from msgspec.structs import replace

from ...core.shapes import read, read_tagged
from ...errors import BadInput
from ...scenario import Attack, whole_inches
from .attacks import (
    Charge,
    Fight,
    Ram,
    Shoot,
    Strike,
)
from .players import (
    Abandon,
    AddNote,
    AddPoints,
    Adjust,
    Cancel,
    CatchUp,
    Consent,
    Finish,
    NextPhase,
    NextTurn,
    NightFighting,
    Reply,
    SetChoices,
    Teach,
    Undo,
)
from .pregame import NameWarlord, SettleStep
from .psychic import Cast, GivePowers, RollWarpCharge
from .rolls import RollDice
from .scoring import EndRoll, TickObjectives
from .splitting import Assign, Merge, Split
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
    RollReserves,
    Run,
    SetSwitches,
    TakeCover,
    TakeTest,
    UseAbility,
)

AnyAction = (
    Shoot
    | Strike
    | Charge
    | Fight
    | Ram
    | Move
    | Run
    | Embark
    | Disembark
    | Join
    | Leave
    | Split
    | Merge
    | Assign
    | Deploy
    | Arrive
    | RollReserves
    | GoToGround
    | Jink
    | HitAndRun
    | TakeTest
    | RollDice
    | TakeCover
    | UseAbility
    | Cast
    | RollWarpCharge
    | GivePowers
    | SetSwitches
    | Adjust
    | NextPhase
    | NextTurn
    | CatchUp
    | AddPoints
    | TickObjectives
    | EndRoll
    | NightFighting
    | SettleStep
    | NameWarlord
    | Teach
    | Finish
    | Abandon
)
AnyCommand = AnyAction | Reply | Cancel | Undo | Consent | SetChoices | AddNote

KINDS: dict[str, type[AnyCommand]] = {shape.__struct_config__.tag: shape for shape in get_args(AnyCommand)}
_SITUATION = (
    "range", "moved", "distance", "visual_cover", "protective_cover", "gone_to_ground", "under_marker",
    "charged",
)  # fmt: skip


def _without_idle_fields(data: Any) -> Any:
    """As in a scenario, an attack may describe its whole situation, and each kind uses what bears on it."""
    if not isinstance(data, dict) or (kind := data.get("kind")) not in ("shoot", "strike", "ram"):
        return data
    idle = {key: data[key] for key in _SITUATION if key in data and key not in KINDS[kind].__struct_fields__}
    read({"kind": kind, **idle}, Attack)
    return {key: value for key, value in data.items() if key not in idle}


def read_command(data: Any) -> AnyCommand:
    command = read_tagged(_without_idle_fields(whole_inches(data)), KINDS)
    for field in ("override", "note"):
        if (text := getattr(command, field)) is not None and not text.strip():
            raise BadInput(field, "cannot be blank")
    if isinstance(command, AddNote) and command.note is None:
        raise BadInput("note", "is required")
    if isinstance(command, SetChoices):
        named = (*command.insists, *data["choices"])
        asked = [name for name in ("jink", "ram", "duel", "deny") if getattr(command.choices, name) == "ask"]
        return replace(command, insists=tuple(name for name in asked if name in named))
    return command
