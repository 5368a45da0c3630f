"""Dice for whatever the engine does not know."""

from typing import Annotated

from msgspec import Meta

from .base import Action, Side

MAX_ROLLED = 200


class RollDice(Action, frozen=True, kw_only=True, tag="roll"):
    """Any roll. It changes nothing on the table, and its `note` says what it was for."""

    count: Annotated[int, Meta(ge=1, le=MAX_ROLLED)] = 1
    need: Annotated[int, Meta(ge=2, le=6)] | None = None
    """What each die must show. Without it they are added up."""
    d3: bool = False
    scatter: bool = False
    """A scatter die is rolled with them, and they are its inches."""
    side: Side | None = None
    """Whose dice they are. By default, the roller's."""
