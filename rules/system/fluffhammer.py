"""Fluffhammer's rules as a game system."""

from ..core.conversion import under_ruleset
from ..core.dice import half
from . import cover, saves, vehicles
from .game_system import GameSystem
from .unit_types import rules_in_play
from .wounding import melee_pen

FLUFFHAMMER = GameSystem(
    name="Fluffhammer",
    fielded=under_ruleset,
    rules_in_play=rules_in_play,
    pen_of=lambda weapon: weapon.pen or 0,
    melee_pen=melee_pen,
    hammer_pen=half,
    cover_of=cover.cover_of,
    skill_through_cover=cover.skill_through_cover,
    cover_in_words=(
        "Give the terrain's full cover: a unit gets half, unless it has gone to ground."
        f' Visual cover does nothing within {cover.POINT_BLANK}".'
    ),
    armour_of=lambda model, av: av,
    evasion=saves.evasion_rating,
    save=saves.best_save,
    damage_table=vehicles.DAMAGE_TABLE,
    destroys_from=vehicles.WRECKED,
    immobilises=vehicles.DRIVE_DESTROYED,
    damage_modifier=vehicles.table_modifier,
    damage_row=vehicles.damage_row,
    harm_of=vehicles.harm_of,
    rams=True,
)
