"""A request for consent, in words."""

from rules.battle import commands as c
from rules.battle.state import Wanted
from rules.core.effects import BOOKKEEPING

from .effects import effect_words
from .names import Names, counted, listed
from .pregame import pregame_request_words
from .rule_words import with_its_name


def request_words(command: Wanted, names: Names) -> str:
    """What a request for consent asks, to follow "asked"."""
    match command:
        case c.Undo():
            return f"to undo event {command.action}"
        case c.Cancel():
            return f"to drop the action begun at event {command.action}"
        case c.SettleStep() | c.NameWarlord():
            return pregame_request_words(command, names)
        case c.Teach():
            return f"to play {with_its_name(command.rule)}"
        case c.Adjust():
            left = command.models_left if command.wounds is None else sum(map(bool, command.wounds))
            verb = f"correct event {command.corrects} for" if command.corrects else "adjust"
            to = "" if left is None else f", leaving {counted(left, 'model') if left else 'no models'}"
            wounds = f" with {counted(sum(command.wounds), 'wound')}" if command.wounds and left else ""
            return f"to {verb} {names.unit(command.unit)}{to}{wounds}{_other_changes(command)}"
        case c.CatchUp():
            losses = "".join(
                f", {names.unit(loss.unit)} {words}"
                for loss in command.losses
                if (words := _losing(loss, names))
            )
            return f"to catch up on play that nobody logged{losses}"


def _other_changes(command: c.Adjust) -> str:
    kept = dict.fromkeys(effect_words(one) for one in command.effects or () if one.name not in BOOKKEEPING)
    effects = "" if command.effects is None else f", with its effects set to {listed(kept) or 'none'}"
    return effects + ", taking it out of its combat" * command.disengage


def _losing(loss: c.Loss, names: Names) -> str:
    noun = "hull point" if names.pinned[loss.unit.partition(".")[0]].unit.is_vehicle else "wound"
    figures = ((loss.casualties, "model"), (loss.wounds, noun))
    lost = listed(counted(number, what) for number, what in figures if number)
    return f"losing {lost}" if lost else "taking damage" * bool(loss.results)
