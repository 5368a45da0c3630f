"""The shape of a mission. A battle pins the whole of it, so it is a stored format."""

from typing import Annotated, Literal

from msgspec import Meta

from .profiles import Name, Record
from .rule_shapes import SpecialRule

MAX_BRIEFING = 5000
MAX_OBJECTIVES = 12
MAX_MISSION_RULES = 20
MAX_TURNS = 12
MAX_SLUG = 80

Slug = Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*\Z", max_length=MAX_SLUG)]
VictoryPoints = Annotated[int, Meta(ge=0, le=20)]
Turn = Annotated[int, Meta(ge=1, le=MAX_TURNS)]
Role = Literal["attacker", "defender"]
Deployment = Literal["long_edges", "short_edges", "diagonal", "quarters", "surrounded"]


class Objective(Record, frozen=True, kw_only=True):
    name: Name
    points: VictoryPoints = 3
    only_for: Role | None = None
    """It scores for that side alone, though the other can still hold it."""
    relic: bool = False
    """A unit carries it, and drops it on being destroyed or falling back."""


class Grant(Record, frozen=True, kw_only=True):
    """A special rule that every unit has for the battle, or every unit of one side."""

    rule: Name
    to: Role | None = None


class Mission(Record, frozen=True, kw_only=True):
    slug: Slug
    name: Name
    briefing: Annotated[str, Meta(max_length=MAX_BRIEFING)] = ""
    deployment: Deployment | None = None
    """None is rolled for, from long edges, short edges and diagonal."""
    objectives: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()
    scored_from_turn: Turn | None = None
    """Objectives score at the end of this game turn and of each later one. None is once, at the end."""
    kill_points: VictoryPoints = 0
    """For each enemy unit destroyed."""
    first_blood: VictoryPoints = 1
    slay_the_warlord: VictoryPoints = 1
    linebreaker: VictoryPoints = 1
    turns: Turn = 5
    """The fewest game turns."""
    extra_turns: Annotated[int, Meta(ge=0, le=3)] = 2
    """Each is rolled for: the first on a 3+, the second on a 4+ and the third on a 5+."""
    night_fighting: Literal["never", "rolled", "always"] = "rolled"
    """In the first game turn."""
    reserves: bool = True
    seize_the_initiative: bool = True
    attacker_and_defender: bool = False
    grants: Annotated[tuple[Grant, ...], Meta(max_length=MAX_MISSION_RULES)] = ()
    special_rules: Annotated[tuple[SpecialRule, ...], Meta(max_length=MAX_MISSION_RULES)] = ()
    """Taught for this battle, so that `grants` can name them."""

    def __post_init__(self) -> None:
        roles = [one.only_for for one in self.objectives] + [one.to for one in self.grants]
        if any(roles) and not self.attacker_and_defender:
            raise ValueError("names an attacker or a defender, so it needs attacker_and_defender")
