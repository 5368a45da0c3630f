"""House-rule options and data tables. A battle pins its ruleset whole, defaults included."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from .profiles import Inches, Name, OldSave, Stat
from .rule_shapes import SpecialRules

MAX_TABLE_ROWS = 500

ByName = Annotated[dict[Name, Stat], Meta(max_length=MAX_TABLE_ROWS)]
OldAP = Literal["-", "6", "5", "4", "3", "2", "1"]


class Terrain(Struct, frozen=True, forbid_unknown_fields=True):
    visual: Stat = 0
    protective: Stat = 0


class Distances(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Inches, but for the `_dice` (so many D6) and the `_per_initiative` multipliers."""

    move: Inches = 6
    cavalry_move: Inches = 12
    beast_move: Inches = 12
    jump_pack_move: Inches = 12
    jet_pack_per_initiative: Stat = 3
    bike_per_initiative: Stat = 4
    bike_no_turn_per_initiative: Stat = 3
    run_dice: Annotated[int, Meta(ge=1, le=10)] = 1
    flat_out_dice: Annotated[int, Meta(ge=1, le=10)] = 1
    vehicle_move: Inches = 12
    heavy_vehicle_move: Inches = 6
    fast_vehicle_move: Inches = 18
    immobile_vehicle_move: Inches = 0
    flyer_move: Inches = 36


class Ruleset(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    hull_points: Literal["table", "every_hit", "both"] = "table"
    open_topped_bonus: bool = False
    explosion_hits: Literal["per_unit", "per_model"] = "per_unit"
    evasion: Literal["per_model", "per_unit", "off"] = "per_model"
    evasion_cap: Annotated[int, Meta(ge=1, le=10)] = 10
    melee_pen: Literal["higher", "sum"] = "higher"
    ram_recoil: bool = False
    momentum: Literal["none", "hammer_of_wrath", "furious_charge", "fleet"] = "none"
    chris_save: bool = False

    pen_by_ap: dict[OldAP, Stat] = field(
        default_factory=lambda: {"-": 0, "6": 1, "5": 2, "4": 3, "3": 4, "2": 5, "1": 6}
    )
    av_by_save: dict[OldSave, Stat] = field(
        default_factory=lambda: {"-": 0, "6+": 1, "5+": 2, "4+": 3, "3+": 5, "2+": 6}
    )
    iv_by_invulnerable: dict[OldSave, Annotated[int, Meta(ge=0, le=4)]] = field(
        default_factory=lambda: {"-": 0, "6+": 1, "5+": 2, "4+": 3, "3+": 4, "2+": 4}
    )
    av_by_name: ByName = field(
        default_factory=lambda: {
            "Artificer armour": 6,
            "Terminator armour": 8,
            "Cataphractii": 9,
            "Riptide": 9,
            "Dreadknight": 9,
            "Armour of Antilochus": 10,
            "Calgar's armour": 10,
        }
    )
    """Converts an old profile whose armour, or failing that whose own name, holds these words."""
    av_overrides: ByName = field(default_factory=dict)
    """By armour name. Unlike the conversion tables, this also beats a value that a player has set."""
    pen_overrides: ByName = field(default_factory=dict)
    """By weapon name."""
    terrain: Annotated[dict[Name, Terrain], Meta(max_length=MAX_TABLE_ROWS)] = field(
        default_factory=lambda: {
            "Area terrain": Terrain(visual=1),
            "Forest": Terrain(visual=2),
            "Crater": Terrain(protective=1),
            "Ruin": Terrain(protective=2),
            "Aegis line": Terrain(protective=3),
            "Bunker": Terrain(protective=4),
        }
    )
    distances: Distances = Distances()
    special_rules: SpecialRules = ()
    """Taught rules. One replaces a built-in rule of the same name."""
    system: Literal["fluffhammer", "7th"] = "fluffhammer"
    """Stock 7th edition is for the lab. It reads only `terrain`, `distances` and `special_rules`."""


STANDARD = Ruleset()
