"""Ammunition and firing modes that a roster lists apart from their weapon."""

from msgspec.structs import replace

from rules.core.weapons import is_melee

from ..modes import AMMUNITION, shared_weapon
from ..names import plain
from ..weapon_lines import GRENADE, distinct_rules
from .drafts import Arm, Item, ModelGroup
from .special_rules import is_weapon_rule


def with_modes_joined(arms: list[Arm]) -> list[Arm]:
    """Returns the weapons, with the firing modes of each joined into one `Arm`."""
    joined: list[Arm] = []
    for arm in arms:
        for place, other in enumerate(joined):
            if name := shared_weapon(profiles := other.profiles + arm.profiles):
                joined[place] = Arm(other.name if len(other.profiles) > 1 else name, profiles)
                break
        else:
            joined.append(arm)
    return joined


def load_ammunition(group: ModelGroup) -> None:
    """Moves the weapon rules of a model's ammunition to its main gun, so that they do not apply in melee."""
    guns = [arm for arm in group.arms if not (is_melee(arm.profiles[0]) or GRENADE in arm.profiles[0].rules)]
    boxes = [item for item in group.items if AMMUNITION.search(plain(item.name))]
    rules = [rule.name for box in boxes for rule in box.rules if is_weapon_rule(rule.name)]
    if not (guns and rules):
        return
    gun = min(guns, key=lambda arm: (arm.profiles[0].type == "Pistol", "bolt" not in plain(arm.name)))

    def loaded(piece: Arm | Item) -> Arm | Item:
        if isinstance(piece, Item):
            kept = tuple(rule for rule in piece.rules if piece not in boxes or rule.name not in rules)
            return piece._replace(rules=kept)
        profiles = tuple(replace(w, rules=distinct_rules((*w.rules, *rules))) for w in piece.profiles)
        return piece._replace(profiles=profiles) if piece == gun else piece

    group.kit = tuple(map(loaded, group.kit))
