"""An old weapon profile (Range, S, AP, Type) as one weapon, or as several where its cells hold choices."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from rules.core.conversion import converted_pen
from rules.core.profiles import MAX_RULES, Weapon
from rules.core.weapons import is_melee, parse_type
from rules.rulebook import BUILT_IN_RULES

from .cells import DASHES, MAX_CELL, UNREADABLE, Cell, Range, doubts, read_ap, read_range, read_strength
from .names import plain, tidy

GRENADE = "Grenade"
MAX_PROFILES = 4

_SHOTS = r"(?:\d+ ?\+ ?)?\d*d[36](?: ?\+ ?\d+)?|\d+"
_KINDS = {
    "Assault": r"ass?au?l?t(?! (?:grenade|vehicle))",
    "Pistol": r"pistol(?:et)?",
    "Rapid Fire": r"rapid[- ]?fire|tir rapide",
    "Heavy": r"heavy|lourde?",
    "Salvo": r"salv[oe]",
    "Ordnance": r"ord[ie]?nance|artillerie",
    "Primary Weapon": r"primary(?: weapon)?",
    "Bomb": r"bomb",
    "Melee": r"melee|close combat(?: weapon)?",
}
_FIRING = [
    (
        kind,
        re.compile(
            rf"(?:{spelling})(?![a-z]{{2}}) ?\(?(?P<shots>(?:{_SHOTS})(?: ?/ ?\d+)*|x\b)?\)?", re.ASCII
        ),
    )
    for kind, spelling in _KINDS.items()
]
_RESPELT = (
    (r'3" ?(?:small )?blast|blast ?\(3"\)', "Blast"),
    (r'5" ?(?:large )?blast|(?:large )?blast ?\(5"\)', "Large Blast"),
    (r'7" ?(?:massive )?blast|(?:massive )?blast ?\(7"\)', "Massive Blast"),
    (r'10" ?(?:apocalyptic )?blast|(?:apocalyptic )?blast ?\(10"\)', "Apocalyptic Blast"),
    (r'(?:5/10/)?15" ?[a-z -]*blast', "Apocalyptic Mega-blast"),
    (r"apocalyptic barrage.+", "Apocalyptic Barrage"),
    (r"barrage ?[\d(].*", "Barrage"),
    (r"(?:no|ignores?) cover(?: sv| saves?)?", "Ignores Cover"),
    (r"one (?:shot|use)(?: only)? ?\(.*|single (?:shot|use)", "One Use Only"),
    (r"(?:poison|posion)(?:ed)? ?\(?([2-6])\+\)?", r"Poisoned (\1+)"),
    (r"(gauss|tesla|destroyer|melta|graviton) weapons?", r"\1"),
    (r"unwieldly|unweildy", "Unwieldy"),
    (r"concussion", "Concussive"),
    (r"haywi+re", "Haywire"),
    (r"surchauffe", "Gets Hot"),
)
_THROWN = re.compile(
    r"(?:grenade|melta ?bomb|stikkbomb|bustas? bomb)[sz]?\b(?! ?(?:launch|harness|pack|disch))"
)
_NO_RULE = re.compile(r"\W*(?:special(?: rules?)?|see .*)?\W*|.*/ ?etc\W*")
_SLASH = re.compile(r"/(?![^()]*\))")


class FiringType(NamedTuple):
    type: str | None
    rules: tuple[str, ...] = ()


class WeaponLine(NamedTuple):
    weapons: tuple[Weapon, ...]
    doubts: tuple[str, ...]


@lru_cache(maxsize=4096)
def rule_name(spelling: str) -> str:
    """Returns the engine's spelling of a commonly misspelt special rule, or else the name as written."""
    for pattern, name in _RESPELT:
        if found := re.fullmatch(pattern, plain(spelling).rstrip("*.")):
            respelt = found.expand(name)
            return respelt[0].upper() + respelt[1:]
    return tidy(spelling)


def distinct_rules(spellings: Iterable[str]) -> tuple[str, ...]:
    """Returns each rule once, however it is spelt."""
    kept: dict[object, str] = {}
    for spelling in filter(None, map(rule_name, spellings)):
        rule = BUILT_IN_RULES.find(spelling)
        kept.setdefault(rule if rule else plain(spelling), spelling)
    return tuple(kept.values())[:MAX_RULES]


def read_firing_type(cell: str) -> Cell[FiringType]:
    """Returns the type and rules in a Type cell: "Heavy 2, Twin-linked" is "Heavy 2" and one rule."""
    firing: str | None = None
    doubt = ""
    rules = []
    for part in map(tidy, re.split(r"(?:[,;]|\. )(?![^()]*\))", tidy(cell, MAX_CELL))):
        text = plain(part)
        kind, found = next(((k, m) for k, pattern in _FIRING if (m := pattern.match(text))), ("", None))
        if found and firing is None:
            firing, doubt = _firing(kind, (found["shots"] or "").replace(" ", "").upper())
            cut = next(at for at in range(len(part) + 1) if len(plain(part[:at])) >= len(found[0].rstrip()))
            part = part[cut:].strip(" .*/-").title()
        if part and plain(part) not in DASHES and not _NO_RULE.fullmatch(plain(part)):
            rules.append(part)
    return Cell(FiringType(firing, distinct_rules(rules)), doubt)


def _firing(kind: str, shots: str) -> tuple[str, str]:
    if not shots or (kind in ("Melee", "Rapid Fire", "Pistol") and shots == "1"):
        shots = "" if kind in ("Melee", "Rapid Fire", "Pistol") else "1"
    written = f"{kind} {shots}".strip()
    first = f"{kind} {shots.partition('/')[0]}"
    for attempt in (written, first, f"{kind} 1", kind):
        try:
            parse_type(attempt[:40])
        except ValueError:
            continue
        return attempt[:40], "" if attempt == written else f"is read as {attempt}"
    return "Heavy 1", "is read as Heavy 1"


def read_weapon_line(name: str, cells: Mapping[str, str]) -> WeaponLine:
    """Returns the weapons in a profile. The keys of `cells` come from `heading`.

    A value that cannot be read is None, so the weapon is listed but not used.
    """
    name = tidy(name) or "Weapon"
    columns = {key: _SLASH.split(tidy(cells.get(key, ""), MAX_CELL)) for key in ("range", "s", "ap")}
    columns = {key: ["-"] if plain("/".join(p)) == "n/a" else p for key, p in columns.items()}
    choices = min(MAX_PROFILES, max(map(len, columns.values())))
    types = re.split(r"/(?= ?[A-Za-z]{3})(?![^()]*\))", tidy(cells.get("type", ""), MAX_CELL))
    usable = choices > 1 and all((read_firing_type(t).value or FiringType(None)).type for t in types)
    columns["type"] = types if usable else [cells.get("type", "")]
    weapons, doubted = [], []
    for choice in range(choices):
        chosen = {key: parts[min(choice, len(parts) - 1)] for key, parts in columns.items()}
        label = re.search(r"\(([^()]{1,30})\)", " ".join(chosen[key] for key in ("range", "s", "ap")))
        if choices > 1:
            chosen |= {key: re.sub(r"\([^()]*\)|\*", "", chosen[key]) for key in ("range", "s", "ap")}
            if chosen["range"].strip() in DASHES and "melee" not in plain(chosen["type"]):
                chosen["type"] = "Melee"
        weapon, its_doubts = _weapon(name, chosen)
        if choices > 1:
            weapon = replace(
                weapon, name=f"{name[:160]} ({label[1] if label else choice + 1})", profile_of=name
            )
        weapons.append(weapon)
        doubted += its_doubts
    if choices > 1:
        doubted.append(f"it lists {choices} sets of values, so it has {choices} profiles to choose from")
    return WeaponLine(tuple(weapons), tuple(dict.fromkeys(doubted)))


def _weapon(name: str, cells: Mapping[str, str]) -> tuple[Weapon, list[str]]:
    reach, strength, ap = read_range(cells["range"]), read_strength(cells["s"]), read_ap(cells["ap"])
    firing = read_firing_type(cells["type"])
    kind, rules = firing.value or FiringType(None)
    most, least = reach.value or Range(None)
    if kind is None:
        if plain(cells["range"]) == "bomb":
            kind = "Bomb 1"
        elif reach.value == Range(None):
            kind = "Melee"
        elif most is not None:
            kind = "Assault 1"
            firing = Cell(FiringType(kind), "does not say how it fires, so it is read as Assault 1")
        else:
            firing = Cell(None, UNREADABLE)
    elif plain(cells["range"]) == "bomb":
        kind = f"Bomb {parse_type(kind).shots}"
    weapon = Weapon(name=name, type=kind)
    if is_melee(weapon) or (kind or "").startswith("Bomb"):
        most, least, reach = None, 0, Cell(None)
    elif most is None:
        reach = Cell(None, UNREADABLE)
    if strength.value is None:
        strength = _implied_strength(weapon, cells["s"], rules)
    if _THROWN.search(plain(name)) and (most is None or (isinstance(most, int) and most <= 8)):
        rules = distinct_rules((*rules, GRENADE))
    weapon = replace(weapon, range=most, min_range=least, s=strength.value, ap=ap.value, rules=rules)
    read: dict[str, Cell[object]] = {"Range": reach, "Strength": strength, "AP": ap, "Type": firing}
    return replace(weapon, pen=converted_pen(weapon)), [doubt.text for doubt in doubts(cells, read)]


def _implied_strength(weapon: Weapon, cell: str, rules: tuple[str, ...]) -> Cell[int | str]:
    """Returns the Strength meant by an X or a dash, as on a poisoned gun or a plain melee weapon."""
    traits = BUILT_IN_RULES.traits_of(rules)
    if traits.destroyer:
        return Cell("D")
    if is_melee(weapon) and plain(cell) in (*DASHES, ""):
        return Cell("User")
    if traits.sniper:
        return Cell(4)
    if traits.graviton or traits.haywire or traits.wounds_on < 7:
        return Cell(
            "User" if is_melee(weapon) else 1, "is ignored, because a special rule decides how it wounds"
        )
    return Cell(None, UNREADABLE)
