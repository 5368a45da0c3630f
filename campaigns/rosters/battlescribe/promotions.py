"""A Sergeant's "Veteran Sergeant" is a better stat line for the same model, and not a second model."""

import re
from dataclasses import replace

from ..names import likeness, nouns, plain
from .drafts import family_of, is_companion
from .formations import SQUAD
from .tree import Selection
from .wargear import wargear_in


def promotions_of(entry: Selection) -> list[Selection]:
    """Returns the entry's promotions in order. A second one counts only if it has no weapons."""
    found = [child for child in entry.children if _is_promotion(child, entry)]
    return found[:1] + [child for child in found[1:] if not child.is_armed]


def with_promotions_in_place(entry: Selection) -> Selection:
    """Returns the entry with each promotion moved directly under the model that it improves."""
    return _under_their_leaders(_out_of_headings(entry))


def _out_of_headings(entry: Selection) -> Selection:
    """Returns the entry with "Centurion > Consul > Chaplain" changed to "Centurion > Chaplain"."""
    children: list[Selection] = []
    for child in entry.children:
        held = [inner for inner in child.children if inner.holds_lines]
        is_heading = child.type == "upgrade" and not child.lines and not SQUAD.search(plain(child.name))
        if is_heading and len(held) == 1 and _is_promotion(held[0], entry):
            rest = tuple(inner for inner in child.children if inner is not held[0])
            children += [replace(child, children=rest), *held]
        else:
            children.append(child)
    return replace(entry, children=tuple(children))


def _under_their_leaders(entry: Selection) -> Selection:
    leaders = [c for c in entry.children if c.lines and c.lines[0].is_character and c.number == entry.number]
    for upgrade in leaders:
        if upgrade.type != "upgrade" or upgrade.children or upgrade.is_armed:
            continue
        for old in leaders:
            if old is not upgrade and _improves(upgrade, old, entry):
                promoted = replace(old, children=(*old.children, upgrade))
                kept = (promoted if c is old else c for c in entry.children if c is not upgrade)
                return replace(entry, children=tuple(kept))
    return entry


def _improves(upgrade: Selection, old: Selection, entry: Selection) -> bool:
    """Returns whether the upgrade is a promotion of `old`, going by its name or by the entry's."""
    words = set(nouns(upgrade.lines[0].model.name))
    if len(words) > 1 and words - set(nouns(old.lines[0].model.name)) == {"veteran"}:
        return True
    return bool(re.search(r"\b(?:upgrade|promot)", plain(upgrade.name))) or plain(old.name) == plain(
        entry.name
    )


def _is_promotion(child: Selection, entry: Selection) -> bool:
    if not (entry.lines and child.lines) or child.quantity(entry.number) != entry.number:
        return False
    old, new = entry.lines[0], child.lines[0]
    if family_of(old) != family_of(new) or any(inner.holds_lines for inner in child.children):
        return False
    if is_companion(new.model.name) != is_companion(old.model.name) or old.model.is_gun != new.model.is_gun:
        return False
    if entry.type == "unit" and not old.is_character and family_of(old) == "foot":
        return False
    if sum(1 for other in entry.children if other.lines and other.name == child.name) > 1:
        return False
    if child.type != "upgrade":
        return old.is_character and old.model.name == new.model.name
    alike = likeness(old.model.name, new.model.name) > 0
    if family_of(old) != "foot":
        return alike or not (child.is_armed or "Transport" in new.model.rules or entry.type == "unit")
    is_outfit = old.is_character and bool(wargear_in(child.name))
    return new.is_character or is_outfit or (alike and not child.is_armed)
