"""A defender who wants to be asked is asked: the attacker answers for them only with a reason in the log."""

from rules.battle import commands as c
from rules.battle.state import Battle, Seat
from rules.errors import Breach

_QUESTIONS = {
    "go_to_ground": "whether to go to ground",
    "jink": "whether to Jink",
    "overwatch": "whether to fire Overwatch",
    "look_out": "about Look Out, Sir",
    "order": "who dies first",
    "ram": "how to meet a ram",
}
_FIELDS: dict[type[c.Command], dict[str, str]] = {
    c.Shoot: {"go_to_ground": "gone_to_ground", "jink": "jink", "look_out": "look_out", "order": "order"},
    c.Strike: {"look_out": "look_out", "order": "order"},
    c.Charge: {"overwatch": "overwatch"},
    c.Ram: {"ram": ""},
}
"""The defender's questions in each action, with the field, if any, that answers one ahead."""


def check_say(battle: Battle, seat: Seat, command: c.AnyCommand) -> None:
    if seat.speaks_for_both or command.override is not None:
        return
    pending = battle.progress.pending
    if isinstance(command, c.Reply) and pending and pending.seat.sides == seat.sides:
        action, ahead = pending.action, command.entries[1:]
    elif isinstance(command, c.Action):
        action, ahead = command, command.entries
    else:
        return
    theirs = battle.progress.choices[1 - seat.sides[0]]
    picked = {entry.step for entry in ahead if entry.pick is not None}
    for step, field in _FIELDS.get(type(action), {}).items():
        given = getattr(command, field, None) not in (None, ()) or picked & {step, ""}
        if given and getattr(theirs, step) == "ask":
            message = f"Your opponent wants to be asked {_QUESTIONS[step]}. Leave that to them."
            raise Breach("their_choice", message)
