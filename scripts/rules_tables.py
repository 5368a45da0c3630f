"""`python -m scripts.rules_tables` rewrites the tables of docs/rules.md from the engine's own data."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from rules.battle.psykers import every_power
from rules.core.dice import ladder
from rules.core.ruleset import STANDARD
from rules.rulebook import STANDARD_RULEBOOK
from rules.special.built_in import names_in_books
from rules.system.psychic import PERILS
from rules.system.saves import save_rating
from rules.system.unit_types import TYPES
from rules.system.vehicles import DAMAGE_TABLE, pen_modifier
from rules.system.wounding import wounds_on

REFERENCE = Path(__file__).resolve().parent.parent / "docs" / "rules.md"
_GENERATED = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_STATS = range(11)


def _table(head: Sequence[object], rows: Iterable[Sequence[object]], *, centred: bool = False) -> str:
    lines = (head, [":-:" if centred else "---"] * len(head), *rows)
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _roll(rating: int) -> str:
    return str(ladder(rating)) if rating else "-"


def _pen_modifiers() -> str:
    runs = [(modifier, list(pens)) for modifier, pens in groupby(_STATS, pen_modifier)]
    spans = [f"{pens[0]}-{pens[-1]}" if pens[1:] else pens[0] for _, pens in runs]
    return _table(["Pen", *spans], [["Add", *(f"{m:+}" if m else 0 for m, _ in runs)]], centred=True)


def _conversion(old: str, new: str, table: Iterable[tuple[str, int]]) -> str:
    keys, values = zip(*table, strict=True)
    return _table([old, *keys], [[new, *values]], centred=True)


def _unit_types() -> str:
    rows = []
    for kind in TYPES.values():
        has = list(kind.rules)
        has += ["Sweep", "melee Pen of full Strength"] if kind.monster else []
        has += [f"a {kind.pack} pack"] if kind.pack else []
        has += [] if kind.weapons == 1 else [f"fires {kind.weapons or 'all'} weapons"]
        has += [] if kind.goes_to_ground else ["never goes to ground"]
        has += [] if kind.fall_back_dice == 2 else [f'falls back {kind.fall_back_dice}D6"']
        rows.append([f"**{kind.label}**", ", ".join(has) or "Nothing extra"])
    return _table(["Type", "Has"], rows)


def _special_rules() -> str:
    """Returns a list of the universal rules. Those of wargear and armies are too many for the manual."""
    lines = []
    for rule in sorted(STANDARD_RULEBOOK.special.rules, key=lambda rule: rule.name):
        if rule.name in names_in_books() or "(" in rule.name:
            continue
        does = rule.summary or f"*A reminder.* {rule.reminder}"
        also = f" *Also read as: {', '.join(rule.also)}.*" if rule.also else ""
        blows = " On a model, it counts for blows only." if rule.melee_only else ""
        lines.append(f"- **{rule.name}.** {does}{blows}{also}\n")
    return "".join(lines)


def _powers() -> str:
    powers = every_power(STANDARD_RULEBOOK.special)
    return _table(["Power", "Cost", "Effect"], [[p.name, p.cost, p.rule.summary] for p in powers if p.rule])


def tables() -> dict[str, str]:
    grid = [[av, *(_roll(save_rating(av, 0, pen)) for pen in _STATS)] for av in _STATS]
    rungs = [[rating, _roll(rating), f"{ladder(rating).chance:.0%}"] for rating in _STATS]
    wounding = [
        [s, *(f"{wounds_on(s, t)}+" if wounds_on(s, t) <= 6 else "-" for t in _STATS[1:])] for s in _STATS[1:]
    ]
    damage = [[n, f"**{row.name}**: {row.effect}", row.hull_points or "-"] for n, row in DAMAGE_TABLE.items()]
    terrain = [[name, t.visual or "-", t.protective or "-"] for name, t in STANDARD.terrain.items()]
    return {
        "save-grid": _table(["AV / Pen", *_STATS], grid, centred=True),
        "ladder": _table(["Rating or BS", "Roll", "Chance"], rungs),
        "terrain": _table(["Terrain", "Visual", "Protective"], terrain),
        "wounding": _table(["S / T", *_STATS[1:]], wounding, centred=True),
        "pen-modifiers": _pen_modifiers(),
        "damage": _table(["Roll", "Result", "HP"], damage),
        "unit-types": _unit_types(),
        "special-rules": _special_rules(),
        "perils": _table(
            ["D6", "The psyker takes"], [[n, f"**{p.name}**: {p.effect}"] for n, p in PERILS.items()]
        ),
        "powers": _powers(),
        "pen-by-ap": _conversion("AP", "Pen", STANDARD.pen_by_ap.items()),
        "av-by-save": _conversion("Save", "AV", STANDARD.av_by_save.items()),
        "iv-by-invulnerable": _conversion("Invulnerable", "IV", STANDARD.iv_by_invulnerable.items()),
        "av-by-name": _table(["Name holds", "AV"], STANDARD.av_by_name.items()),
    }


def refreshed(text: str) -> str:
    made = tables()
    return _GENERATED.sub(lambda block: f"{block[1]}\n{made[block[2]]}\n{block[3]}", text)


if __name__ == "__main__":
    REFERENCE.write_text(refreshed(REFERENCE.read_text(encoding="utf-8")), encoding="utf-8")
