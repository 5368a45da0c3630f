"""Wargear that changes a model, and that a roster's stat cells often miss: suits, fields, packs and bikes."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from rules.core.profiles import VEHICLE_TYPES, Model, OldSave, UnitType
from rules.rulebook import BUILT_IN_RULES

from ..imported import ARMOUR_SAVE, INVULNERABLE_SAVE, Doubt
from ..names import likeness, nouns, plain
from ..stat_lines import type_name
from .figures import Figure, Item
from .marks import MARK, marked
from .saves import Field, armour_save_in, fields_in
from .special_rules import is_weapon_rule

_MEDIC = re.compile(r"medi.?(?:pack|kit)|narthecium|dok's tools")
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
    doubts: tuple[Doubt, ...]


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
_KIND_OF_SUIT = re.compile(r"(?:suit of|counts as|treated as) ([\w ]{1,30}? armour)")
_FOR_WHOM = re.compile(r"(?i) \(?for (?:the )?(?:whole |entire )?(?:squad|unit|mob|veterans|all)\)?$")
_ASSAULT_GRENADES = re.compile(r"(?:frag|assault|plasma)\b.*grenade|grenades? \(frag|stikkbomb")


def outfit(figure: Figure) -> Outfitted:
    model = figure.line.model if figure.line else Model(name=figure.name)
    unit_type = figure.line.type if figure.line else "infantry"
    items = list(dict.fromkeys(figure.items))
    doubts: list[Doubt] = []
    used: set[Item] = set()
    if unit_type not in VEHICLE_TYPES and not model.is_gun:
        model = _suited(model, figure, items, used, doubts)
        model, unit_type = _mounted(model, unit_type, items, used, doubts)
    model, fields = _shielded(model, figure, [i for i in items if not _is_judged_by_name(i)], used, doubts)
    gods = {found[1]: item for item in items if (found := MARK.search(plain(item.name)))}
    if figure.line and unit_type not in VEHICLE_TYPES and "monstrous" not in unit_type:
        for god, item in gods.items():
            model, effect, stats = marked(god, model, unit_type, figure.line.model)
            doubts.append(Doubt(f"{item.name} {effect}", stats))
            used.add(item)
    # Wargear that stays listed stands for those of its rules that nobody knows.
    rules = [
        rule.name
        for item in items
        for rule in item.rules
        if (not likeness(rule.name, item.name) if item in used else BUILT_IN_RULES.find(rule.name))
    ]
    rules += [name for item in items if item not in used for name in _listed_as(item, figure)]
    rules += fields
    if any(_ASSAULT_GRENADES.search(plain(a.name)) and "launch" not in plain(a.name) for a in figure.arms):
        rules.append("Assault Grenades")
    if capacity := next((item.capacity for item in items if item.capacity), model.capacity):
        model = replace(model, capacity=capacity)
        rules.append("Transport")
    return Outfitted(model, unit_type, tuple(rules), tuple(doubts))


def _listed_as(item: Item, figure: Figure) -> list[str]:
    """The names under which wargear stands among the rules. A choice that only names the model has none."""
    words = set(nouns(item.name))
    if item.capacity or (words and words <= set(nouns(figure.name)) and not item.texts):
        return []
    name, profiles = _FOR_WHOM.sub("", item.name), [text.name for text in item.texts]
    if profiles and not BUILT_IN_RULES.find(name) and all(map(BUILT_IN_RULES.find, profiles)):
        return profiles
    return [name]


def _is_judged_by_name(item: Item) -> bool:
    """Its description speaks of a save that it does not simply give."""
    return bool(_MEDIC.search(plain(item.name)) or MARK.search(plain(item.name)))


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


def _suited(model: Model, figure: Figure, items: list[Item], used: set[Item], doubts: list[Doubt]) -> Model:
    worn = [(suit, item) for item in items for suit in _SUITS if re.search(suit.pattern, _names(item))]
    used.update(item for _, item in worn)
    suits = [suit for suit, _ in worn]
    hints = plain(" / ".join([model.name, *(rule.name for rule in figure.rules)]))
    hints += " terminator armour" if "terminator" in plain(model.name) else ""
    hints += (
        " power armour"
        if re.search("marine|primaris|know no fear|astartes", hints) and (model.t or 0) < 6
        else ""
    )
    suits += [suit for suit in _SUITS if suit.save == model.save and re.search(suit.pattern, hints)]
    for item in items:
        texts = item.texts + item.rules
        stated = None if item in used or _mount(item.name) else armour_save_in(texts)
        if stated and (_better(stated, model.save) or "armour" in nouns(item.name)):
            kinds = " ".join(_KIND_OF_SUIT.findall(plain(" ".join(text.description for text in texts))))
            alike = [suit for suit in _SUITS if suit.save == stated and re.search(suit.pattern, kinds)]
            suits += alike or [Suit("", item.name, stated)]
            used.add(item)
    if not suits:
        return model
    suit = min(suits, key=lambda suit: (suit.save, _SUITS.index(suit) if suit in _SUITS else len(_SUITS)))
    if suit.save != model.save and not _better(suit.save, model.save):
        return model
    if model.save not in (None, suit.save):
        doubts.append(Doubt(f"{suit.name} improves its {model.save} save to {suit.save}", ARMOUR_SAVE))
    field = (
        suit.invulnerable if suit.invulnerable and _better(suit.invulnerable, model.invulnerable) else None
    )
    return replace(model, armour=suit.name, save=suit.save, invulnerable=field or model.invulnerable)


def _shielded(
    model: Model, figure: Figure, items: list[Item], used: set[Item], doubts: list[Doubt]
) -> tuple[Model, list[str]]:
    """(the model with the invulnerable save that it always has, rules for those that it has at times)."""
    rules = [
        Item(rule.name, (rule,))
        for rule in figure.rules
        if len(rule.description) <= MAX_RULE_ABOUT_A_SAVE
        and not (is_weapon_rule(rule.name) or _is_judged_by_name(Item(rule.name)))
        and nouns(rule.name) != ("daemon",)  # The rule itself gives the save.
    ]
    effects: list[tuple[Item, Field]] = []
    for item in (*items, *rules):
        fields = fields_in(item.texts + item.rules)
        if all(field.when for field in fields):
            fields += [Field(save) for name, save in _FIELDS.items() if name in _names(item)][:1]
        always = [field.save for field in fields if not field.when]
        if always and _better(save := min(always), model.invulnerable):
            model = replace(model, invulnerable=save)
            doubts.append(Doubt(f"{item.name} gives it a {save} invulnerable save", INVULNERABLE_SAVE))
        at_times = [field for field in fields if field.when or field.unit_wide]
        if at_times and _has_built_in_save(item.name):
            continue
        effects += [(item, field) for field in at_times]
        # Players need the name, and its text, to tell when a condition holds.
        if fields and all(field.when != "Conditional" for field in fields):
            used.add(item)
    effects = [(item, f) for item, f in effects if f.unit_wide or _better(f.save, model.invulnerable)]
    doubts += [
        Doubt(f'the {field.save} invulnerable save of {item.name} is played as "{field.rule}"', ("rules",))
        for item, field in effects
    ]
    return model, [field.rule for _, field in effects]


def _has_built_in_save(name: str) -> bool:
    """Whether the library plays this wargear's save, so that a second rule would ask twice."""
    return any(effect.stat == "iv" for rule in BUILT_IN_RULES.reachable((name,)) for effect in rule.effects)


def _mounted(
    model: Model, unit_type: UnitType, items: list[Item], used: set[Item], doubts: list[Doubt]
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
            doubts.append(Doubt(f"{item.name} improves its save to {save}", ARMOUR_SAVE))
        if mount == unit_type:
            continue
        unit_type, change = mount, f"{item.name} changes its type to {type_name(mount)}"
        # Cells that allow for the bike already have Toughness above Strength.
        if mount in ("bike", "jetbike") and model.t is not None and model.t <= min(model.s or 0, 9):
            change += f" and its Toughness to {model.t + 1}"
            model = replace(model, t=model.t + 1)
        doubts.append(Doubt(change + (": check its stats" if mount == "cavalry" else "")))
    return model, unit_type


def is_suit(item: Item) -> bool:
    return any(re.search(suit.pattern, _names(item)) for suit in _SUITS)
