"""Who holds each objective, and where each victory point came from."""

from typing import Literal

from ...core.profiles import Record

Source = Literal["objective", "kill", "first_blood", "slay_the_warlord", "linebreaker", "other"]


class Award(Record, frozen=True, kw_only=True):
    """Victory points that one side has from one thing, in one game turn."""

    side: int
    source: Source
    turn: int
    points: int
    objective: int | None = None
    """Its position among the mission's, from 0."""
    unit: str = ""
    """The enemy unit that was destroyed, or the Warlord's model."""


class Holding(Record, frozen=True, kw_only=True):
    objective: int
    side: int
    unit: str = ""
    """The unit that carries it, if it is a relic."""


class Downfall(Record, frozen=True, kw_only=True):
    """When a unit was destroyed, or a Warlord slain."""

    of: tuple[str, ...]
    """The unit, all the units of a combined squad, or the Warlord's model."""
    turn: int
    moment: tuple[int, int]
    """The event's number, and the order within it. Equal moments are simultaneous."""


class Ending(Record, frozen=True, kw_only=True):
    """How the battle ended, which a later correction needs to know."""

    turn: int
    on_points: bool = False
    """Victory points decided it."""
    agreed: bool = False
    """The players gave the final points themselves, so those stand."""


class Scoring(Record, frozen=True, kw_only=True):
    """It stays empty in a battle with no mission. In one with a mission, `awards` add up to the score."""

    held: tuple[Holding, ...] = ()
    linebreakers: tuple[int, ...] = ()
    """The sides with a unit in the enemy's deployment zone."""
    destroyed: tuple[Downfall, ...] = ()
    slain: tuple[Downfall, ...] = ()
    awards: tuple[Award, ...] = ()
    rolled_after: int = 0
    """The latest game turn for which the end-of-game roll was made."""
    last_turn: int | None = None
    """The game turn with which the mission ran out, once it has."""
    ending: Ending | None = None
