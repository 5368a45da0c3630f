"""Every part of a ruleset in players' words, and what differs between two rulesets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from campaigns.narration.rule_words import rule_in_words
from rules.core.ruleset import Ruleset
from rules.reading import ruleset_data
from rules.system.baseline import is_idle


class Option(NamedTuple):
    label: str
    help: str
    choices: dict[str, str] | None = None


class RulesetTable(NamedTuple):
    label: str
    help: str
    rows: dict[str, str] | None = None
    """The label of each row, where the rows are fixed."""
    columns: tuple[str, ...] = ()
    """The headings, where players name the rows."""


class Change(Struct, frozen=True):
    field: str
    label: str
    before: str | None
    """Null for a row that was added."""
    after: str | None
    """Null for a row that was removed."""


OPTIONS = {
    "hull_points": Option(
        "Hull points lost",
        "How many hull points an unsaved glance or penetration costs. It decides how long tanks last.",
        {
            "table": "As the damage table says",
            "every_hit": "One for each glance or penetration",
            "both": "One for each, plus the table's",
        },
    ),
    "open_topped_bonus": Option(
        "+1 damage against Open-topped", "Penetrations add 1 on the damage table. Glances do not."
    ),
    "explosion_hits": Option(
        "Explosion hits",
        "How many hits an exploding vehicle deals to its passengers and to units nearby.",
        {"per_unit": "One for each unit", "per_model": "One for each model"},
    ),
    "ram_recoil": Option(
        "Rams recoil", "A rammed vehicle hits the rammer back. That hit is worked out in the same way."
    ),
    "evasion": Option(
        "Evasion",
        "How often in a game turn quick, lightly armoured models save at their Initiative.",
        {"per_model": "Once for each model", "per_unit": "Once for the unit", "off": "Off"},
    ),
    "evasion_cap": Option(
        "Highest evasion rating",
        "From 1 to 10. A model's full Initiative still decides whether it may evade.",
    ),
    "melee_pen": Option(
        "Melee Pen",
        "How a weapon's Pen combines with the Pen that Strength gives. The total is at most 10.",
        {"higher": "The higher of the two", "sum": "The two added together"},
    ),
    "momentum": Option(
        "Momentum",
        "Beasts have this rule, which Fluffhammer never defines. Pick what it stands for.",
        {
            "none": "No effect",
            "hammer_of_wrath": "Hammer of Wrath",
            "furious_charge": "Furious Charge",
            "fleet": "Fleet",
        },
    ),
    "chris_save": Option(
        "The Chris Save", "A joke rule: defenders pick whatever AV they like, and the log records it."
    ),
    "system": Option(
        "Game system",
        "Stock 7th edition is for the lab. It uses only your terrain, distances and taught rules.",
        {"fluffhammer": "Fluffhammer", "7th": "Stock 7th edition"},
    ),
}

_SAVES = ("6+", "5+", "4+", "3+", "2+")
TABLES = {
    "av_overrides": RulesetTable(
        "AV overrides",
        "Every model in armour of exactly this name has this AV, whatever its profile says.",
        columns=("Armour", "AV"),
    ),
    "pen_overrides": RulesetTable(
        "Pen overrides",
        "Every weapon of exactly this name has this Pen, whatever its profile says.",
        columns=("Weapon", "Pen"),
    ),
    "terrain": RulesetTable(
        "Terrain presets",
        "Offered when a unit takes cover. Give full values. They are halved unless it goes to ground.",
        columns=("Terrain", "Visual", "Protective"),
    ),
    "pen_by_ap": RulesetTable(
        "Pen from AP",
        "For imported weapons whose Pen nobody has edited.",
        {"-": "No AP"} | {ap: f"AP {ap}" for ap in "654321"},
    ),
    "av_by_save": RulesetTable(
        "AV from armour save",
        "For imported models whose AV nobody has edited.",
        {"-": "No save"} | {save: f"{save} save" for save in _SAVES},
    ),
    "iv_by_invulnerable": RulesetTable(
        "IV from invulnerable save",
        "For imported models whose IV nobody has edited. IV stops at 4.",
        {"-": "No save"} | {save: f"{save}+ save" for save in _SAVES},
    ),
    "av_by_name": RulesetTable(
        "Armour by name",
        "An imported model with these words in its name or armour has this AV, whatever its save is.",
        columns=("Words", "AV"),
    ),
    "distances": RulesetTable(
        "Distances",
        "In inches, dice (D6s) or times Initiative (x I). A vehicle with its own Movement uses that.",
        {
            "move": "Ordinary move",
            "cavalry_move": "Cavalry",
            "beast_move": "Beasts",
            "jump_pack_move": "Jump pack",
            "jet_pack_per_initiative": "Jet pack (x I)",
            "bike_per_initiative": "Bike (x I)",
            "bike_no_turn_per_initiative": "No turn (x I)",
            "run_dice": "Run (D6s)",
            "flat_out_dice": "Flat Out (D6s)",
            "vehicle_move": "Vehicle",
            "heavy_vehicle_move": "Heavy vehicle",
            "fast_vehicle_move": "Fast vehicle",
            "immobile_vehicle_move": "Immobile",
            "flyer_move": "Flyer",
        },
    ),
}


def option_in_words(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return (OPTIONS[name].choices or {}).get(value, str(value))


def rows_in_words(name: str, rows: dict[str, Any]) -> dict[str, str]:
    """A table's values by the labels of their rows."""
    labels = TABLES[name].rows or {}
    return {labels.get(key, key): _cell(value) for key, value in rows.items()}


def _cell(value: int | dict[str, int]) -> str:
    if isinstance(value, int):
        return str(value)
    return ", ".join(f"{kind} {cover}" for kind, cover in value.items() if cover) or "no cover"


def changes(before: Ruleset, after: Ruleset) -> list[Change]:
    old, new = ruleset_data(before), ruleset_data(after)
    found = [
        Change(name, option.label, option_in_words(name, old[name]), option_in_words(name, new[name]))
        for name, option in OPTIONS.items()
        if old[name] != new[name]
    ]
    for name, table in TABLES.items():
        was, now = rows_in_words(name, old[name]), rows_in_words(name, new[name])
        found += [
            Change(name, f"{table.label}: {row}", was.get(row), now.get(row))
            for row in was | now
            if was.get(row) != now.get(row)
        ]
    found.sort(key=lambda change: change.field != "system")
    return [_as_played(change, before, after) for change in found] + list(_taught_changes(before, after))


def _as_played(change: Change, before: Ruleset, after: Ruleset) -> Change:
    """Between two game systems, a value that one of them never reads would pass for a rule of it."""
    idle = [side for side, one in (("before", before), ("after", after)) if is_idle(one, change.field)]
    return replace(change, **{idle[0]: "Does not apply"}) if len(idle) == 1 else change


def _taught_changes(before: Ruleset, after: Ruleset) -> Iterator[Change]:
    was, now = ({rule.name: rule for rule in one.special_rules} for one in (before, after))
    for name in was | now:
        if was.get(name) != now.get(name):
            old, new = (rule_in_words(rules[name]) if name in rules else None for rules in (was, now))
            yield Change("special_rules", f"Taught rule: {name}", old, new)
