"""Wargear that changes a model, and that a roster's stats often miss: suits, shields, packs and bikes."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from rules.core.profiles import VEHICLE_TYPES, Model, OldSave, UnitType
from rules.rulebook import BUILT_IN_RULES

from ..imported import ARMOUR_SAVE, INVULNERABLE_SAVE, Doubt
from ..names import likeness, nouns, plain
from ..words import type_name
from .drafts import Item, ModelGroup
from .marks import MARK, marked
from .saves import InvulnerableSave, armour_save_in, invulnerable_saves_in
from .special_rules import is_weapon_rule

_MEDIC = re.compile(r"medi.?(?:pack|kit)|narthecium|dok's tools")
MAX_RULE_ABOUT_A_SAVE = 400
"""A longer rule that mentions an invulnerable save is a table of options, and does not give the save."""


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
_INVULNERABLE_BY_NAME: dict[str, OldSave] = {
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


def outfit(group: ModelGroup) -> Outfitted:
    model = group.line.model if group.line else Model(name=group.name)
    unit_type = group.line.type if group.line else "infantry"
    items = list(dict.fromkeys(group.items))
    doubts: list[Doubt] = []
    used: set[Item] = set()
    if unit_type not in VEHICLE_TYPES and not model.is_gun:
        model = _with_armour(model, group, items, used, doubts)
        model, unit_type = _with_mount(model, unit_type, items, used, doubts)
    model, saves = _with_invulnerable_saves(
        model, group, [i for i in items if not _is_judged_by_name(i)], used, doubts
    )
    gods = {found[1]: item for item in items if (found := MARK.search(plain(item.name)))}
    if group.line and unit_type not in VEHICLE_TYPES and "monstrous" not in unit_type:
        for god, item in gods.items():
            model, effect, stats = marked(god, model, unit_type, group.line.model)
            doubts.append(Doubt(f"{item.name} {effect}", stats))
            used.add(item)
    # Wargear that stays listed by name does not also list those of its rules that are not built in.
    rules = [
        rule.name
        for item in items
        for rule in item.rules
        if (not likeness(rule.name, item.name) if item in used else BUILT_IN_RULES.find(rule.name))
    ]
    rules += [name for item in items if item not in used for name in _listed_as(item, group)]
    rules += saves
    if any(_ASSAULT_GRENADES.search(plain(a.name)) and "launch" not in plain(a.name) for a in group.arms):
        rules.append("Assault Grenades")
    if capacity := next((item.capacity for item in items if item.capacity), model.capacity):
        model = replace(model, capacity=capacity)
        rules.append("Transport")
    return Outfitted(model, unit_type, tuple(rules), tuple(doubts))


def _listed_as(item: Item, group: ModelGroup) -> list[str]:
    """Returns the names to list among the rules for this wargear, or none if it only names the model."""
    words = set(nouns(item.name))
    if item.capacity or (words and words <= set(nouns(group.name)) and not item.texts):
        return []
    name, profiles = _FOR_WHOM.sub("", item.name), [text.name for text in item.texts]
    if profiles and not BUILT_IN_RULES.find(name) and all(map(BUILT_IN_RULES.find, profiles)):
        return profiles
    return [name]


def _is_judged_by_name(item: Item) -> bool:
    """Returns whether to ignore its description, which mentions a save that it does not give outright."""
    return bool(_MEDIC.search(plain(item.name)) or MARK.search(plain(item.name)))


def wargear_in(name: str, *, after: int = 0) -> list[Item]:
    """Returns the wargear in a name, such as the bike of "Captain on Bike". It skips `after` parts."""
    parts = [part.strip() for part in _JOINS.split(name)[after:]]
    return [
        Item(part) for part in parts if _is_known(part) and not re.search(r"(?i)\b(?:no|without|w/o) ", part)
    ]


def _is_known(name: str) -> bool:
    text = plain(name)
    return bool(
        is_suit(Item(name))
        or _mount(name)
        or MARK.search(text)
        or any(f in text for f in _INVULNERABLE_BY_NAME)
    )


def _mount(name: str) -> UnitType | None:
    return next((mount for pattern, mount in _MOUNTS if re.search(pattern, " ".join(nouns(name)))), None)


def _better(new: str, old: str | None) -> bool:
    return old in (None, "-") or new < str(old)


def _names(item: Item) -> str:
    return plain(" / ".join([item.name, *(text.name for text in item.texts)]))


def _with_armour(
    model: Model, group: ModelGroup, items: list[Item], used: set[Item], doubts: list[Doubt]
) -> Model:
    worn = [(suit, item) for item in items for suit in _SUITS if re.search(suit.pattern, _names(item))]
    used.update(item for _, item in worn)
    suits = [suit for suit, _ in worn]
    hints = plain(" / ".join([model.name, *(rule.name for rule in group.rules)]))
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
    invulnerable = (
        suit.invulnerable if suit.invulnerable and _better(suit.invulnerable, model.invulnerable) else None
    )
    return replace(model, armour=suit.name, save=suit.save, invulnerable=invulnerable or model.invulnerable)


def _with_invulnerable_saves(
    model: Model, group: ModelGroup, items: list[Item], used: set[Item], doubts: list[Doubt]
) -> tuple[Model, list[str]]:
    """Returns the model with the invulnerable save that it always has, and rules for any others."""
    rules = [
        Item(rule.name, (rule,))
        for rule in group.rules
        if len(rule.description) <= MAX_RULE_ABOUT_A_SAVE
        and not (is_weapon_rule(rule.name) or _is_judged_by_name(Item(rule.name)))
        and nouns(rule.name) != ("daemon",)  # The rule itself gives the save.
    ]
    effects: list[tuple[Item, InvulnerableSave]] = []
    for item in (*items, *rules):
        saves = invulnerable_saves_in(item.texts + item.rules)
        if all(one.when for one in saves):
            saves += [
                InvulnerableSave(save) for name, save in _INVULNERABLE_BY_NAME.items() if name in _names(item)
            ][:1]
        always = [one.save for one in saves if not one.when]
        if always and _better(save := min(always), model.invulnerable):
            model = replace(model, invulnerable=save)
            doubts.append(Doubt(f"{item.name} gives it a {save} invulnerable save", INVULNERABLE_SAVE))
        at_times = [one for one in saves if one.when or one.unit_wide]
        if at_times and _has_built_in_save(item.name):
            continue
        effects += [(item, one) for one in at_times]
        # Players need the name, and its text, to tell when a condition holds.
        if saves and all(one.when != "Conditional" for one in saves):
            used.add(item)
    effects = [(item, f) for item, f in effects if f.unit_wide or _better(f.save, model.invulnerable)]
    doubts += [
        Doubt(
            f'the {one.save} invulnerable save of {item.name} is played as "{one.rule}"',
            ("rules",),
        )
        for item, one in effects
    ]
    return model, [one.rule for _, one in effects]


def _has_built_in_save(name: str) -> bool:
    """Returns whether a built-in rule already plays this wargear's save, which must not be added twice."""
    return any(effect.stat == "iv" for rule in BUILT_IN_RULES.reachable((name,)) for effect in rule.effects)


def _with_mount(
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
        guessed = ["type"]
        # Cells that allow for the bike already have Toughness above Strength.
        if mount in ("bike", "jetbike") and model.t is not None and model.t <= min(model.s or 0, 9):
            change += f" and its Toughness to {model.t + 1}"
            model = replace(model, t=model.t + 1)
            guessed.append("t")
        doubts.append(Doubt(change + (": check its stats" if mount == "cavalry" else ""), tuple(guessed)))
    return model, unit_type


def is_suit(item: Item) -> bool:
    return any(re.search(suit.pattern, _names(item)) for suit in _SUITS)
