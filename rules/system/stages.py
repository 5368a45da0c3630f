"""From stock 7th edition to Fluffhammer, one group of changes at a time, so that each can be measured.

Every stage has the changes of those before it, and the last plays as Fluffhammer does.
"""

from ..rulebook import Rulebook
from . import seventh
from .fluffhammer import FLUFFHAMMER
from .game_system import GameSystem
from .saves import Protection, save_rating
from .systems import system_of


def _stripped_armour(protection: Protection, pen: int) -> tuple[int, str]:
    """Pen strips armour, but force fields and cover are still saves of their own."""
    armour = save_rating(protection.av or 0, 0, pen), "Armour"
    return max(armour, seventh.best_save(protection._replace(av=None), pen))


def _added_field(protection: Protection, pen: int) -> tuple[int, str]:
    """A force field adds to armour, but cover is still a save of its own."""
    armour = save_rating(protection.av or 0, protection.iv or 0, pen), "Armour"
    return max(armour, seventh.best_save(protection._replace(av=None, iv=None), pen))


def _stages() -> dict[str, GameSystem]:
    groups = {
        "damage": (
            "damage_table",
            "destroys_from",
            "immobilises",
            "damage_modifier",
            "damage_row",
            "harm_of",
        ),
        "armour": ("fielded", "pen_of", "armour_of"),
        "force_fields": (),
        "cover": ("cover_of", "skill_through_cover", "cover_in_words", "save"),
        "evasion": ("evasion",),
        "melee": ("melee_pen", "hammer_pen"),
        "unit_type": ("rules_in_play", "rams", "name"),
    }
    saves = {"armour": _stripped_armour, "force_fields": _added_field}
    stages, system = {}, seventh.SEVENTH
    for stage, parts in groups.items():
        taken = {part: getattr(FLUFFHAMMER, part) for part in parts}
        stages[stage] = system = system._replace(save=saves.get(stage, system.save))._replace(**taken)
    return stages


STAGES = _stages()


def system_in(rulebook: Rulebook) -> GameSystem:
    """Returns the rulebook's stage if it names one, and else its ruleset's game system."""
    return STAGES[rulebook.stage] if rulebook.stage else system_of(rulebook.ruleset)
