"""A player who wants to be asked is asked: their opponent answers for them only with a reason in the log."""

from collections.abc import Sequence

from ..attack.questions import Entry
from . import commands as c
from .state import Battle, Seat

_QUESTIONS = {
    "go_to_ground": "whether to go to ground",
    "jink": "whether to Jink",
    "overwatch": "whether to fire Overwatch",
    "look_out": "about Look Out, Sir",
    "order": "who dies first",
    "ram": "how to meet a ram",
    "duel": "about a duel",
    "chris_save": "about the Chris Save",
}


def _answers(battle: Battle, seat: Seat, action: c.Action) -> dict[str, bool]:
    """Each question that the action may put to the seat's opponent, and whether its fields answer it."""
    opposed = {pin.id for pin in battle.setup.units if not seat.runs(pin.side)}

    def theirs(unit_or_model: str | None) -> bool:
        return (unit_or_model or "").partition(".")[0] in opposed

    def defence(*given: c.Attack | c.Orders) -> dict[str, bool]:
        answers = {
            "look_out": any(one.look_out is not None for one in given),
            "order": any(one.order for one in given),
        }
        # A Chris Save that a field names is refused where it is played, whatever the standing choices.
        return answers | ({"chris_save": False} if battle.setup.ruleset.chris_save else {})

    match action:
        case c.Shoot() if theirs(action.target):
            reactions = {"go_to_ground": action.gone_to_ground is not None, "jink": action.jink is not None}
            return reactions | defence(action)
        case c.Strike() if theirs(action.target):
            return defence(action)
        case c.Charge() if theirs(action.target):
            return {"overwatch": action.overwatch is not None}
        case c.Charge() if theirs(action.attacker):
            # Its order and Look Out, Sir are the charger's, against Overwatch.
            return defence()
        case c.Ram() if opposed and not theirs(action.attacker):
            return {"ram": any(part.response and theirs(part.unit) for part in action.path)}
        case c.Fight() if opposed:
            duel = theirs(action.challenger) or action.rival is not None
            return defence(*(orders for orders in action.orders if theirs(orders.unit))) | {"duel": duel}
    return {}


def usurped(battle: Battle, seat: Seat, action: c.Action, ahead: Sequence[Entry] | None = None) -> str:
    """Why the seat may not give these answers, or "". `ahead` are sent with a reply, and stand alone."""
    picked = {entry.step for entry in (action.entries if ahead is None else ahead) if entry.pick is not None}
    for step, given in _answers(battle, seat, action).items():
        wanted = getattr(battle.progress.choices[1 - seat.sides[0]], step, "ask") == "ask"
        if wanted and ((given and ahead is None) or picked & {step, ""}):
            return f"Your opponent wants to be asked {_QUESTIONS[step]}. Leave that to them."
    return ""
