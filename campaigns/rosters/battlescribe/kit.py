"""The weapons and wargear under a selection, and how many there are of each."""

import dataclasses
import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.core.profiles import Weapon

from ..cells import read_stat
from ..imported import Doubt
from ..modes import AMMUNITION, weapon_of
from ..names import count_in, likeness, nouns, plain
from ..stat_lines import is_stat_line
from ..weapon_lines import distinct_rules
from .arms import ABOUT_A_WEAPON, SEVERAL_WEAPONS, arms_of, as_named
from .drafts import Arm, Item
from .saves import invulnerable_saves_in
from .special_rules import is_weapon_rule, unexplained
from .tree import Profile, Selection, Text
from .wargear import wargear_in

_WEAPON_NAME = re.compile(
    r"(?:(?<!dozer )blade|sword|claw|axe|maul|fist|hammer|knif|spear|pistol|gun|bolter|rifle|cannon"
    r"|flamer|melta|carbine|blaster|choppa|shoota|slugga|klaw|bayonet|glaive|halberd|scythe|stave|mortar"
    r"|laser|stubber|culverin|caliver|serpenta|missile|(?:power|force|combat|melee|combi|chain) weapon"
    r"|(?<!smoke )(?<!chaff )(?<!flare )(?<!assault )(?<!decoy )launcher)$"
)
_PAIR = re.compile(r"\bpair\b|\btwo (?:\w+ )?(?:claws|fists|blades|swords|pistols)")
_NOT_KIT = re.compile(r"warlord trait|^orders$|^on foot$")


class Stock(NamedTuple):
    """One piece of kit, and how many of it there are among all the models that might carry it."""

    piece: Arm | Item
    quantity: int
    label: str
    """The selection's name, after those of the selections around it."""
    free: bool
    pairs: int = 0
    """How many pairs they are, if they come in pairs that one model carries."""


def is_weapon_entry(selection: Selection) -> bool:
    """Returns whether the selection is a weapon, and not a model that has one."""
    return any(p.is_weapon and likeness(p.name, selection.name) >= 0.5 for p in selection.profiles)


def built_in(selection: Selection) -> list[Arm | Item]:
    """Returns the kit in the profiles of a model or a unit itself."""
    stems: dict[object, list[Profile]] = {}
    for profile in selection.profiles:
        if profile.is_weapon:
            words = nouns(re.sub(r":.*", "", profile.name))
            ammunition = words[-1:] in (("missile",), ("shell",), ("round",))
            stems.setdefault(words[-1:] if ammunition else words, []).append(profile)
    arms = [arm for group in stems.values() for arm in arms_of(_stem(group), group, ())]
    items = [_item(p.name, [p]) for p in _wargear_profiles(selection)]
    return [*(as_named(arm, selection.name) for arm in arms), *items, *wargear_in(selection.name, after=1)]


def stock_of(
    selection: Selection, owners: int, around: str = "", times: int = 1, *, wrapped: bool = False
) -> Iterator[Stock]:
    """Yields all the kit in a selection that holds no models. `owners` is the `number` of its parent.

    It is `wrapped` if its parent has no weapon profile, and so may be just a name for this one.
    """
    name = selection.name
    if _NOT_KIT.search(plain(name)):
        return
    label = f"{around} > {name}" if around else name
    quantity = selection.quantity(owners) * times
    sponsons = bool(re.search(r"sponsons\b", plain(label))) and count_in(name) == 1 and quantity == owners
    modes = _modes_under(selection)
    weapons = [profile for part in (selection, *modes) for profile in part.profiles if profile.is_weapon]
    children = [child for child in selection.children if child not in modes]
    wargear = _wargear_profiles(selection)
    pieces: list[Arm | Item] = []
    if weapons:
        upgrades = [rule for child in children for rule in _weapon_rules_of(child)]
        children = [kept for child in children if (kept := _without_weapon_rules(child))]
        arms = arms_of(name, weapons, selection.rules, upgrades)
        arms = [as_named(arm, around.rpartition(" > ")[2]) for arm in arms] if wrapped else arms
        if sponsons and len(arms) == 1:
            quantity *= 2
            doubled = Doubt(f'"{name}" is read as two sponson weapons', weapon=arms[0].name)
            arms = [arms[0]._replace(doubts=(*arms[0].doubts, doubled))]
        pieces += arms
        pieces += _gear_beside(arms, selection)
    elif _is_bare_weapon(selection):
        doubt = f"{name} has no profile in the roster, and is not used until you give it one"
        bare = Weapon(name=name, pen=None, rules=distinct_rules(rule.name for rule in selection.rules))
        pieces.append(Arm(name, (bare,), (Doubt(doubt, weapon=name),)))
    elif wargear or selection.rules or _is_wargear(selection):
        pieces.append(_item(name, wargear, selection.rules))
    items = [plain(piece.name) for piece in pieces if isinstance(piece, Item)]
    inner = [plain(child.name) for child in selection.children]
    pieces += [item for item in wargear_in(name) if plain(item.name) not in (*items, *inner)]
    pairs = (
        selection.number if _PAIR.search(plain(name)) else quantity // 2 * bool(_PAIR.search(plain(around)))
    )
    for piece in pieces:
        yield Stock(piece, quantity, label, not selection.total_cost, pairs if isinstance(piece, Arm) else 0)
    for child in children:
        # "Two sponsons" over one heavy bolter means two; over two, or over "2x Heavy Bolter", it still does.
        counted = len(selection.children) > 1 or child.quantity(selection.number) > selection.number
        inherited = 1 if counted else max(1, selection.quantity(owners) // selection.number)
        inside = re.sub("(?i)sponsons", "sponson", label) if counted or weapons else label
        yield from stock_of(child, selection.number, inside[-400:], times * inherited, wrapped=not weapons)


def _modes_under(selection: Selection) -> list[Selection]:
    """Returns the children that are only ways to fire this weapon: its ammunition, or its modes."""
    armed = [c for c in selection.children if not c.children and any(p.is_weapon for p in c.profiles)]
    modes = [c for c in armed if AMMUNITION.search(plain(c.name)) or _is_mode(c.name, selection.name)]
    if any(profile.is_weapon for profile in selection.profiles):
        return modes
    is_heading = SEVERAL_WEAPONS.search(plain(selection.name)) or "wargear" in plain(selection.name)
    return modes if len({mode.name for mode in modes}) == len(modes) > 1 and not is_heading else []


def _is_mode(name: str, weapon: str) -> bool:
    return likeness(weapon_of(name) or "", weapon) >= 0.5


def _weapon_rules_of(upgrade: Selection) -> list[str]:
    """Returns the rules that an upgrade listed under a weapon gives to that weapon."""
    names = () if upgrade.is_armed else (upgrade.name, *(rule.name for rule in upgrade.rules))
    return [name for name in names if is_weapon_rule(name)]


def _without_weapon_rules(upgrade: Selection) -> Selection | None:
    """Returns the upgrade without the rules that it gives its weapon, or None if nothing is left."""
    if not (given := _weapon_rules_of(upgrade)):
        return upgrade
    rules = tuple(rule for rule in upgrade.rules if rule.name not in given)
    is_more = upgrade.name not in given and (rules or upgrade.profiles or upgrade.children)
    return dataclasses.replace(upgrade, rules=rules) if is_more else None


def _gear_beside(arms: list[Arm], selection: Selection) -> list[Item]:
    """Returns the wargear, and the bearer's own rules, that are listed in a weapon's selection."""
    weapons = [weapon for arm in arms for weapon in arm.profiles]
    names = [weapon.name for weapon in weapons]
    if not SEVERAL_WEAPONS.search(plain(selection.name)):
        names.append(selection.name)
    items = [_item(profile.name, [profile]) for profile in _wargear_profiles(selection)]
    items += [
        Item(rule.name, (rule,))
        for rule in unexplained(selection.rules, weapons)
        if not (is_weapon_rule(rule.name) or ABOUT_A_WEAPON.search(plain(rule.description)))
    ]
    return [
        i
        for i in items
        if invulnerable_saves_in(i.texts) or all(likeness(i.name, name) < 0.5 for name in names)
    ]


def _is_bare_weapon(selection: Selection) -> bool:
    """Returns whether a selection with no profile is named like a weapon."""
    if selection.profiles or selection.children or not all(is_weapon_rule(r.name) for r in selection.rules):
        return False
    name = re.sub(r"(?i)/ ?etc\W*$", "", selection.name)
    return any(_WEAPON_NAME.search(" ".join(nouns(part))) for part in re.split("/| or ", name))


def _is_wargear(selection: Selection) -> bool:
    """Returns whether a selection with only a name is an item, and not a heading over other selections."""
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
