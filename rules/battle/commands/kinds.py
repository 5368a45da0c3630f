"""Every command, by the kind that names it."""

from typing import Any, get_args

from msgspec.structs import replace

from ...core.shapes import read, read_tagged
from ...errors import BadInput
from ...scenario import Attack, whole_inches
from . import attacks, players, pregame, psychic, rolls, scoring, splitting, units

AnyAction = (
    attacks.Shoot
    | attacks.Strike
    | attacks.Charge
    | attacks.Fight
    | attacks.Ram
    | units.Move
    | units.Run
    | units.Embark
    | units.Disembark
    | units.Join
    | units.Leave
    | splitting.Split
    | splitting.Merge
    | splitting.Assign
    | units.Deploy
    | units.Arrive
    | units.RollReserves
    | units.GoToGround
    | units.Jink
    | units.HitAndRun
    | units.TakeTest
    | rolls.RollDice
    | units.TakeCover
    | units.UseAbility
    | psychic.Cast
    | psychic.RollWarpCharge
    | psychic.GivePowers
    | units.SetSwitches
    | players.Adjust
    | players.NextPhase
    | players.NextTurn
    | players.CatchUp
    | players.AddPoints
    | scoring.TickObjectives
    | scoring.EndRoll
    | players.NightFighting
    | pregame.SettleStep
    | pregame.NameWarlord
    | players.Teach
    | players.Finish
    | players.Abandon
)
AnyCommand = (
    AnyAction
    | players.Reply
    | players.Cancel
    | players.Undo
    | players.Consent
    | players.SetChoices
    | players.AddNote
)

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
    if isinstance(command, players.AddNote) and command.note is None:
        raise BadInput("note", "is required")
    if isinstance(command, players.SetChoices):
        named = (*command.insists, *data["choices"])
        asked = [name for name in ("jink", "ram", "duel", "deny") if getattr(command.choices, name) == "ask"]
        return replace(command, insists=tuple(name for name in asked if name in named))
    return command
