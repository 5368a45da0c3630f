"""The weapons and wargear under a selection, and how many there are of each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from rules.profiles import Weapon
from rules.special import find_rule
from rules.weapons import is_melee

from ..cells import read_stat
from ..names import count_in, likeness, nouns, plain
from ..stat_lines import is_stat_line
from ..weapon_lines import GRENADE, distinct_rules, read_weapon_line, rule_name
from .figures import Arm, Item
from .special_rules import is_weapon_rule
from .tree import Profile, Selection, Text
from .wargear import wargear_in

_RULES_IN_NAMES = {"Twin-linked": r"twin.?linked|\btl\b|jumele", "Master-crafted": r"master.?crafted"}
_SEVERAL_WEAPONS = re.compile(r" (?:and|&|\+|with) | w/|, ")
_WEAPON_NAME = re.compile(
    r"(?:blade|sword|claw|axe|maul|fist|hammer|knife|spear|pistol|gun|bolter|rifle|cannon|flamer|melta"
    r"|carbine|blaster|choppa|shoota|slugga|klaw)$"
)
_NOT_KIT = re.compile(r"warlord trait|^orders$|^on foot$")


class Stock(NamedTuple):
    """So many of one piece of kit, over all the models that might carry it."""

    piece: Arm | Item
    quantity: int
    label: str
    """The selection's name, after those of the selections around it."""
    free: bool


def is_weapon_entry(selection: Selection) -> bool:
    """Named for its weapon profile, as against a model that has one."""
    return any(p.is_weapon and likeness(p.name, selection.name) >= 0.5 for p in selection.profiles)


def built_in(selection: Selection) -> list[Arm | Item]:
    """What a model or a unit has through profiles of its own."""
    stems: dict[object, list[Profile]] = {}
    for profile in selection.profiles:
        if profile.is_weapon:
            words = nouns(re.sub(r":.*", "", profile.name))
            ammunition = words[-1:] in (("missile",), ("shell",), ("round",))
            stems.setdefault(words[-1:] if ammunition else words, []).append(profile)
    arms = [arm for group in stems.values() for arm in arms_of(_stem(group), group, ())]
    items = [_item(p.name, [p]) for p in _wargear_profiles(selection)]
    return [*(_as_named(arm, selection.name) for arm in arms), *items, *wargear_in(selection.name, after=1)]


def _as_named(arm: Arm, around: str) -> Arm:
    """With the rules that a name around it gives it: "Tarantula with Twin-linked Lascannon"."""
    parts = [(weapon, _part(around, weapon)) for weapon in arm.profiles]
    return arm._replace(
        profiles=tuple(_with_rules(w, part, []) if likeness(part, w.name) else w for w, part in parts)
    )


def stock_of(
    selection: Selection, owners: int, around: str = "", times: int = 1, *, wrapped: bool = False
) -> Iterator[Stock]:
    """Everything in a selection that holds no models. `owners` is the `number` of its parent.

    It is `wrapped` if its parent has no weapon profile, and so may be just a name for this one.
    """
    name = selection.name
    if _NOT_KIT.search(plain(name)):
        return
    label = f"{around} > {name}" if around else name
    quantity = selection.quantity(owners) * times
    sponsons = bool(re.search(r"sponsons\b", plain(label))) and count_in(name) == 1 and quantity == owners
    weapons = [profile for profile in selection.profiles if profile.is_weapon]
    wargear = _wargear_profiles(selection)
    pieces: list[Arm | Item] = []
    if weapons:
        upgrades = [Text(c.name) for c in selection.children if not c.is_armed and is_weapon_rule(c.name)]
        arms = arms_of(name, weapons, (*selection.rules, *upgrades))
        arms = [_as_named(arm, around.rpartition(" > ")[2]) for arm in arms] if wrapped else arms
        if sponsons and len(arms) == 1:
            quantity *= 2
            arms = [arms[0]._replace(doubts=(*arms[0].doubts, f'"{name}" is read as two sponson weapons'))]
        pieces += arms
        pieces += [_item(p.name, [p]) for p in wargear if likeness(p.name, name) < 0.5]
    elif not (wargear or selection.children or selection.rules) and _WEAPON_NAME.search(
        " ".join(nouns(name))
    ):
        doubt = f"{name} has no profile in the roster, and is not used until you give it one"
        pieces.append(Arm(name, (Weapon(name=name, pen=None),), (doubt,)))
    elif wargear or selection.rules or _is_wargear(selection):
        pieces.append(_item(name, wargear, selection.rules))
    items = [plain(piece.name) for piece in pieces if isinstance(piece, Item)]
    inner = [plain(child.name) for child in selection.children]
    pieces += [item for item in wargear_in(name) if plain(item.name) not in (*items, *inner)]
    for piece in pieces:
        yield Stock(piece, quantity, label, not selection.total_cost)
    for child in selection.children:
        if weapons and not child.is_armed and is_weapon_rule(child.name):
            continue
        # "Two sponsons" over one heavy bolter means two; over two, or over "2x Heavy Bolter", it still does.
        counted = len(selection.children) > 1 or child.quantity(selection.number) > selection.number
        inherited = 1 if counted else max(1, selection.quantity(owners) // selection.number)
        inside = re.sub("(?i)sponsons", "sponson", label) if counted or weapons else label
        yield from stock_of(child, selection.number, inside[-400:], times * inherited, wrapped=not weapons)


def _is_wargear(selection: Selection) -> bool:
    """For a selection with nothing but a name: an item, as against a heading over other selections."""
    name = plain(selection.name)
    if selection.children:
        return bool(re.search(r"armour|bike|pack\b", name)) or bool(selection.cost and not selection.is_armed)
    return bool(selection.cost) or not re.search(r"wargear|options?$|^permits", name)


def _wargear_profiles(selection: Selection) -> list[Profile]:
    return [p for p in selection.profiles if p.name and not p.is_weapon and not is_stat_line(p.cells)]


def _item(name: str, profiles: list[Profile], rules: tuple[Text, ...] = ()) -> Item:
    seats = [read_stat(p.cells["capacity"], most=200).value for p in profiles if "capacity" in p.cells]
    texts = tuple(Text(p.name, p.cells.get("description", "")) for p in profiles)
    return Item(name, texts, rules, next(filter(None, seats), None))


def _stem(profiles: list[Profile]) -> str:
    names = {re.split(r" \(| - |:", profile.name)[0] for profile in profiles}
    return (names.pop() if len(names) == 1 else " ".join(nouns(profiles[0].name)[-1:]).title()) or "Weapon"


def arms_of(name: str, profiles: list[Profile], rules: tuple[Text, ...]) -> list[Arm]:
    """The profiles under one name are one weapon, unless they are grenades or the name lists several."""
    lines = {read_weapon_line(profile.name or name, profile.cells): profile.source for profile in profiles}
    listed = {rule.name for line in lines for w in line.weapons for s in w.rules if (rule := find_rule(s))}
    attached = [
        rule.name
        for text in rules
        if len(lines) == 1 and (rule := find_rule(rule_name(text.name))) and is_weapon_rule(text.name)
        if rule.name not in listed
    ]
    several = len(lines) > 1 and _SEVERAL_WEAPONS.search(plain(name)) and "missile" not in plain(name)
    arms = []
    for line, source in lines.items():
        weapons = tuple(
            _with_rules(w, name if not several else _part(name, w), attached) for w in line.weapons
        )
        title = weapons[0].profile_of or weapons[0].name
        arms.append(Arm(title, weapons, tuple(f"{title}: {doubt}" for doubt in line.doubts), (source,)))
    if len(arms) == 1 or several or any(GRENADE in arm.profiles[0].rules for arm in arms):
        return arms
    doubts = tuple(doubt for arm in arms for doubt in arm.doubts)
    return [Arm(name, tuple(w for arm in arms for w in arm.profiles), doubts, tuple(lines.values()))]


def _part(name: str, weapon: Weapon) -> str:
    """The part of "Twin-linked Lascannon and Heavy Flamer" that speaks of this weapon."""
    return max(_SEVERAL_WEAPONS.split(plain(name)), key=lambda part: likeness(part, weapon.name))


def _with_rules(weapon: Weapon, name: str, attached: list[str]) -> Weapon:
    names = plain(f"{name} {weapon.name}")
    named = [rule for rule, pattern in _RULES_IN_NAMES.items() if re.search(pattern, names)]
    if re.search(r"combi.?bolter", plain(name)) and re.fullmatch(r"bolt(?:gun|er)", plain(weapon.name)):
        named.append("Twin-linked")
    added = [rule for rule in (*named, *attached) if rule != "Twin-linked" or not is_melee(weapon)]
    return replace(weapon, rules=distinct_rules((*weapon.rules, *added)))
