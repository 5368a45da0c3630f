"""What an organizer decides about a campaign. Its log holds these whole, defaults included."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from ..battle.commands import DiceMode
from ..core.profiles import MAX_POINTS
from ..core.ruleset import STANDARD, Ruleset

TieBreak = Literal["head_to_head", "vp_difference", "vp_scored", "opponents", "wins"]
StandingPoints = Annotated[int, Meta(ge=-1000, le=1000)]
Supply = Annotated[int, Meta(ge=0, le=MAX_POINTS)]


PAIRINGS = {"swiss": "Swiss", "round_robin": "Round robin", "free": "Challenges"}


class Scoring(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    win: StandingPoints = 3
    draw: StandingPoints = 1
    loss: StandingPoints = 0
    bye: StandingPoints = 3
    forfeit: StandingPoints = 0
    """For the player who forfeits. The other takes a win."""
    tie_breaks: Annotated[tuple[TieBreak, ...], Meta(max_length=5)] = (
        "head_to_head",
        "vp_difference",
        "vp_scored",
        "opponents",
    )


class Terms(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    ruleset: Ruleset = field(default_factory=lambda: STANDARD)
    points_limit: Annotated[int, Meta(ge=1, le=MAX_POINTS)] | None = None
    pairing: Literal["swiss", "round_robin", "free"] = "swiss"
    scoring: Scoring = Scoring()
    dice: DiceMode = "server"
    attrition: bool = False
    recovers_on: Annotated[int, Meta(ge=2, le=6)] = 4
    """With attrition, the D6 that brings back a casualty or mends lasting damage when a round closes."""
    supply_per_game: Supply = 50
    """With attrition, army points to spend on reinforcements."""
    supply_per_win: Supply = 50
    """On top of that."""
