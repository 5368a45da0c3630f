"""Trying a command to see what the rules would ask next. It rolls no dice and stores nothing."""

from typing import NoReturn

from rules.battle.commands import AnyCommand
from rules.battle.decide import decide
from rules.battle.events import ActionPaused
from rules.battle.state import ANYONE, Battle, Pending
from rules.errors import BadInput, Impossible, Refusal


def pending_after(battle: Battle, command: AnyCommand) -> Pending | None:
    """Returns where the command would pause. None if it would finish, be refused or need a server's die."""
    try:
        event = decide(battle, command, ANYONE, dice=_unavailable, before=_unavailable)
    except (BadInput, Refusal):
        return None
    return event.pending if isinstance(event, ActionPaused) else None


def _unavailable(_: int) -> NoReturn:
    raise Impossible("no_seed", "A trial rolls no dice.")
