"""Wargear that changes a model, and that a roster's stat cells often miss: suits, fields, packs and bikes."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from rules.profiles import VEHICLE_TYPES, Model, UnitType
from rules.ruleset import OldSave
from rules.special import find_rule

from ..names import nouns, plain
from ..stat_lines import type_name
from .figures import Figure, Item
from .marks import MARK, marked
from .tree import Text

MEDIC = re.compile(r"medi.?(?:pack|kit)|narthecium|dok's tools")
MAX_RULE_ABOUT_A_SAVE = 400
"""A longer rule that mentions an invulnerable save is a table of options, not a grant."""


class Suit(NamedTuple):
    pattern: str
    name: str
    save: OldSave
    invulnerable: OldSave | None = None


class Outfitted(NamedTuple):
    model: Model
    type: UnitType
    rules: tuple[str, ...]
    """Its wargear's special rules, and by name any wargear that changed nothing here."""
    doubts: tuple[str, ...]


_SUITS = (
    Suit(r"armour of antilochus", "Armour of Antilochus", "2+"),
    Suit(r"cataphractii", "Cataphractii Terminator armour", "2+", "4+"),
    Suit(r"terminator (?:\w+ )?armour|tartaros", "Terminator armour", "2+", "5+"),
    Suit(r"artific[ie]+r armour", "Artificer armour", "2+"),
    Suit(r"runic armour", "Runic armour", "2+"),
    Suit(r"mega.?armour", "Mega armour", "2+"),
    Suit(r"sempiternal weave", "Sempiternal weave", "2+"),
    Suit(r"iridium", "Iridium battlesuit", "2+"),
    Suit(r"fleshmetal", "Fleshmetal", "2+"),
    Suit(r"power armour", "Power armour", "3+"),
    Suit(r"carapace armour", "Carapace armour", "4+"),
    Suit(r"(?:scout|recon) armour", "Scout armour", "4+"),
    Suit(r"\beavy armour", "'Eavy armour", "4+"),
    Suit(r"flak armour", "Flak armour", "5+"),
)
_FIELDS: dict[str, OldSave] = {
    "storm shield": "3+",
    "iron halo": "4+",
    "rosarius": "4+",
    "conversion field": "4+",
    "sigil of corruption": "4+",
    "wolf amulet": "4+",
    "belt of russ": "4+",
    "phase shifter": "4+",
    "refractor field": "5+",
    "aura of dark glory": "5+",
    "combat shield": "6+",
    "boarding shield": "6+",
}
_MOUNTS: tuple[tuple[str, UnitType], ...] = (
    (r"jump ?pack$", "jump_infantry"),
    (r"jet ?pack$", "jet_pack_infantry"),
    (r"jetbike$", "jetbike"),
    (r"bike$", "bike"),
    (r"thunderwolf(?: mount)?$|^juggernaut|^steed\b", "cavalry"),
)
_MOUNT_SAVES: dict[str, OldSave] = {"eldar jetbike": "3+", "warbike": "4+"}
_JOINS = re.compile(r"(?i) (?:with|in|on|and|&|\+|-) | w/(?!o)|[,()]")
_ARMS = re.compile(r"(?<!smoke )(?<!chaff )(?<!flare )(?<!assault )(?<!decoy )launcher$|missile$")
_ROLLS: dict[str, OldSave] = {"2": "2+", "3": "3+", "4": "4+", "5": "5+", "6": "6+"}
_INVULNERABLE = re.compile(r"([2-6])\+\+|([2-6])\+ ?inv|invul\w* (?:save|sv) of ([2-6])\+")
_ARMOUR = re.compile(r"([2-6])\+ ?(?:armour|sv\b)|armour save of ([2-6])\+")
_CONDITION = re.compile(
    r"\b(?:against|within|until|if|when|whilst|while|unless|instead|facing|during|once|may|can|enemy|vs|melee"
    r"|combat(?! shield)|phase|turn|improve\w*|increase\w*|re-?roll\w*|embarked)\b"
)
_MENU = re.compile(r"\bchoose\b|one of the following|listed below")
_OTHER_ROLL = re.compile(r"^(?!.*invul).*(?:feel no pain|fnp)")
_ASSAULT_GRENADES = re.compile(r"(?:frag|assault|plasma)\b.*grenade|grenades? \(frag|stikkbomb")


def outfit(figure: Figure) -> Outfitted:
    model = figure.line.model if figure.line else Model(name=figure.name)
    unit_type = figure.line.type if figure.line else "infantry"
    items = list(dict.fromkeys(figure.items))
    doubts: list[str] = []
    used: set[Item] = set()
    if unit_type not in VEHICLE_TYPES and not model.is_gun:
        model = _suited(model, figure, items, used, doubts)
        model, unit_type = _mounted(model, unit_type, items, used, doubts)
    model = _shielded(model, figure, [i for i in items if not _is_judged_by_name(i)], used, doubts)
    gods = {found[1]: item for item in items if (found := MARK.search(plain(item.name)))}
    if figure.line and unit_type not in VEHICLE_TYPES and "monstrous" not in unit_type:
        for god, item in gods.items():
            model, effect = marked(god, model, unit_type, figure.line.model)
            doubts.append(f"{item.name} {effect}")
            used.add(item)
    doubts += [
        f"{item.name} has no weapon profile in the roster, and is only listed among the rules"
        for item in items
        if not (item.texts or item.rules) and _ARMS.search(" ".join(nouns(item.name)))
    ]
    rules = [rule.name for item in items for rule in item.rules if find_rule(rule.name)]
    rules += [item.name for item in items if item not in used and not item.capacity]
    if any(_ASSAULT_GRENADES.search(plain(a.name)) and "launch" not in plain(a.name) for a in figure.arms):
        rules.append("Assault Grenades")
    if capacity := next((item.capacity for item in items if item.capacity), model.capacity):
        model = replace(model, capacity=capacity)
        rules.append("Transport")
    return Outfitted(model, unit_type, tuple(rules), tuple(doubts))


def _is_judged_by_name(item: Item) -> bool:
    """Its description speaks of a save that it does not simply give."""
    return bool(MEDIC.search(plain(item.name)) or MARK.search(plain(item.name)))


def wargear_in(name: str, *, after: int = 0) -> list[Item]:
    """The shield of "Hammer and Storm Shield", or the bike of "Captain on Bike" `after` its first part."""
    parts = [part.strip() for part in _JOINS.split(name)[after:]]
    return [
        Item(part) for part in parts if _is_known(part) and not re.search(r"(?i)\b(?:no|without|w/o) ", part)
    ]


def _is_known(name: str) -> bool:
    text = plain(name)
    return bool(is_suit(Item(name)) or _mount(name) or MARK.search(text) or any(f in text for f in _FIELDS))


def _mount(name: str) -> UnitType | None:
    return next((mount for pattern, mount in _MOUNTS if re.search(pattern, " ".join(nouns(name)))), None)


def _better(new: str, old: str | None) -> bool:
    return old in (None, "-") or new < str(old)


def _names(item: Item) -> str:
    return plain(" / ".join([item.name, *(text.name for text in item.texts)]))


def _suited(model: Model, figure: Figure, items: list[Item], used: set[Item], doubts: list[str]) -> Model:
    worn = [(suit, item) for item in items for suit in _SUITS if re.search(suit.pattern, _names(item))]
    used.update(item for _, item in worn)
    suits = [suit for suit, _ in worn]
    hints = plain(" / ".join([model.name, *(rule.name for rule in figure.rules)]))
    hints += " terminator armour" if "terminator" in plain(model.name) else ""
    hints += (
        " power armour" if re.search("marine|know no fear|astartes", hints) and (model.t or 0) < 6 else ""
    )
    suits += [suit for suit in _SUITS if suit.save == model.save and re.search(suit.pattern, hints)]
    for item in items:
        stated = (
            _granted(_ARMOUR, item.texts)[0] if "armour" in nouns(item.name) and item not in used else None
        )
        if stated:
            suits.append(Suit("", item.name, stated))
            used.add(item)
    if not suits:
        return model
    suit = min(suits, key=lambda suit: (suit.save, _SUITS.index(suit) if suit in _SUITS else len(_SUITS)))
    if suit.save != model.save and not _better(suit.save, model.save):
        return model
    if model.save not in (None, suit.save):
        doubts.append(f"{suit.name} improves its {model.save} save to {suit.save}")
    field = (
        suit.invulnerable if suit.invulnerable and _better(suit.invulnerable, model.invulnerable) else None
    )
    return replace(model, armour=suit.name, save=suit.save, invulnerable=field or model.invulnerable)


def _granted(pattern: re.Pattern[str], texts: tuple[Text, ...]) -> tuple[OldSave | None, bool]:
    """(the save that the texts give outright, whether they give one only at times)."""
    at_times = False
    for text in texts:
        is_menu = _MENU.search(plain(text.description))
        for sentence in re.split(r"[.;] ", plain(text.description)):
            if (found := pattern.search(sentence)) and not _OTHER_ROLL.search(sentence):
                if not (is_menu or _CONDITION.search(sentence)):
                    return _ROLLS[next(filter(None, found.groups()))], False
                at_times = True
    return None, at_times


def _shielded(model: Model, figure: Figure, items: list[Item], used: set[Item], doubts: list[str]) -> Model:
    rules = [
        Item(rule.name, (rule,)) for rule in figure.rules if len(rule.description) <= MAX_RULE_ABOUT_A_SAVE
    ]
    for item in (*items, *(rule for rule in rules if not find_rule(rule.name))):
        save, at_times = _granted(_INVULNERABLE, item.texts + item.rules)
        save = save or next((save for name, save in _FIELDS.items() if name in _names(item)), None)
        if save:
            used.add(item)
            if _better(save, model.invulnerable):
                model = replace(model, invulnerable=save)
                doubts.append(f"{item.name} gives it a {save} invulnerable save")
        elif at_times and item not in used:
            doubts.append(f"{item.name} gives an invulnerable save only at times, which is not applied")
    return model


def _mounted(
    model: Model, unit_type: UnitType, items: list[Item], used: set[Item], doubts: list[str]
) -> tuple[Model, UnitType]:
    for item in items:
        words = " ".join(nouns(item.name))
        mount = _mount(item.name)
        if words in ("wing", "daemonic flight") and unit_type == "monstrous_creature":
            mount = "jump_monstrous_creature"
        elif mount is None or unit_type not in ("infantry", mount):
            continue
        used.add(item)
        if (save := _MOUNT_SAVES.get(words)) and _better(save, model.save):
            model = replace(model, save=save, armour=None)
            doubts.append(f"{item.name} improves its save to {save}")
        if mount == unit_type:
            continue
        unit_type, change = mount, f"{item.name} changes its type to {type_name(mount)}"
        # Cells that allow for the bike already have Toughness above Strength.
        if mount in ("bike", "jetbike") and model.t is not None and model.t <= min(model.s or 0, 9):
            change += f" and its Toughness to {model.t + 1}"
            model = replace(model, t=model.t + 1)
        doubts.append(change + (": check its stats" if mount == "cavalry" else ""))
    return model, unit_type


def is_suit(item: Item) -> bool:
    return any(re.search(suit.pattern, _names(item)) for suit in _SUITS)
