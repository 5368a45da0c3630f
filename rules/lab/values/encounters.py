"""The mix of ranges, covers and facings in which units are valued."""

from typing import NamedTuple

from ...core.profiles import Facing
from ...core.ruleset import STANDARD, Ruleset, Terrain

MELEE_SHARE = 0.25


class Encounter(NamedTuple):
    """One situation in which a unit attacks another, both at full strength."""

    weight: float
    inches: int | None = None
    """None is melee."""
    terrain: str = ""
    """The target's cover, by its name in the ruleset."""
    facing: Facing = "front"
    charged: bool = False

    def cover(self, ruleset: Ruleset) -> Terrain:
        return ruleset.terrain.get(self.terrain) or STANDARD.terrain.get(self.terrain) or Terrain()


ENCOUNTERS = (
    Encounter(0.10, 6, facing="rear"),
    Encounter(0.15, 12),
    Encounter(0.15, 12, "Ruin", "side"),
    Encounter(0.10, 18, "Forest", "side"),
    Encounter(0.15, 24),
    Encounter(0.10, 36, "Ruin"),
    Encounter(MELEE_SHARE / 2, charged=True),
    Encounter(MELEE_SHARE / 2),
)
"""The weights add up to 1."""
