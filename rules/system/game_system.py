"""All that differs between Fluffhammer and stock 7th edition. The rest of the rules serve both."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..core.profiles import Model, Unit, UnitType, Weapon
from ..core.ruleset import Ruleset
from ..core.traits import Traits
from ..rulebook import Rulebook
from .cover import Cover, Shelter
from .saves import Protection
from .vehicles import Damage, Harm, PenetratingHit, VehicleCondition


class GameSystem(NamedTuple):
    name: str
    fielded: Callable[[Unit, Ruleset], Unit]
    """The unit as it fights."""
    rules_in_play: Callable[[UnitType, tuple[str, ...], Rulebook], tuple[str, ...]]
    """A model's listed rules, with those of its type."""

    pen_of: Callable[[Weapon], int]
    melee_pen: Callable[[int, int, bool, Rulebook], int]
    """From the weapon's Pen, the blow's Strength, and whether it is a monster's."""
    hammer_pen: Callable[[int], int]
    """From the Strength of a Hammer of Wrath."""

    cover_of: Callable[[Shelter], Cover]
    skill_through_cover: Callable[[int, int, int], int]
    """From the firer's BS, the visual cover and the range."""
    cover_in_words: str
    """What the two values of a piece of terrain do, for whoever sets them."""
    armour_of: Callable[[Model, int], int]
    """The rating of a model's armour alone, from its listed profile and its AV after effects."""
    evasion: Callable[[int, int, Rulebook], int]
    """The rating, from a model's Initiative and AV."""
    save: Callable[[Protection, int], tuple[int, str]]
    """The rating against a Pen, and how it comes about."""

    damage_table: Mapping[int, Damage]
    destroys_from: int
    """The first row of that table that ends a vehicle."""
    immobilises: int
    """The row that Graviton gives."""
    damage_modifier: Callable[[PenetratingHit, Rulebook], int]
    damage_row: Callable[[int, int, int], int]
    """From a hit's margin, a D6 and the modifier. A row outside the table has no name, but still harms."""
    harm_of: Callable[[int, Traits, VehicleCondition, Rulebook], Harm]
    rams: bool
