"""Which selections are models, and how many models each stands for.

A selection's `type` cannot be trusted, so this goes by where the stat lines sit and what things are called.
"""

import re

from ..imported import STAT_LINE, Doubt
from ..names import likeness, nouns, plain
from ..stat_lines import StatLine
from .drafts import ModelGroup, family_of, is_companion
from .kit import is_weapon_entry
from .tree import Selection

_SCENERY = re.compile(
    r"defen[cs]e (?:line|emplacement)|landing pad|relay pipe|honoured imperium"
    r"|barricade|tank ?trap|tanglewire"
)
_LEADER = re.compile(r"sergeant|champion|superior|alpha|prime|justicar|leader|commander")
_KIT_NAME = re.compile(r"(?:armour|weapon|wargear|grenade|pack|shield|upgrade|option|tactic|bike|gun|ammo)$")

Members = dict[Selection, StatLine | None]
"""The children that are or hold models, each with the stat line that it borrows, if it needs one."""


def members_of(entry: Selection) -> Members:
    is_model = bool(entry.lines) and entry.type == "model"
    beside = () if entry.lines else tuple(line for child in entry.children for line in child.lines)
    members: Members = {}
    for child in entry.children:
        if child.lines:
            members[child] = None
            continue
        marked = child.type == "model" and not is_weapon_entry(child)
        offered = entry.lines + (beside if marked or child.children or child.number > 1 else ())
        named = tuple(
            line
            for line in offered
            if _is_called(child.name, line) and (marked or not line.is_character or len(entry.lines) > 1)
        )
        if named and not is_weapon_entry(child):
            members[child] = _closest(child.name, named)
        elif child.holds_lines:
            members[child] = None
        elif _is_bare_model(child) and not (is_model and child.number <= entry.number):
            troopers = tuple(line for line in entry.lines if not line.is_character)
            members[child] = _closest(child.name, troopers) if troopers else None
        elif not is_model and (_holds_bare_models(child) or _is_rank_and_file(child, entry)):
            members[child] = None
    borrowers = [child for child in members if not child.holds_lines]
    if is_model and sum(child.number for child in borrowers) <= entry.number:
        return {child: line for child, line in members.items() if child.holds_lines}
    return members


def own_groups(
    entry: Selection, owners: int, lent: StatLine | None, members: Members, promotions: list[Selection]
) -> list[ModelGroup]:
    """Returns the models that the selection itself stands for, leaving out those of its children."""
    count = entry.quantity(owners)
    inner = [line for child in members for part in child.walk() for line in part.lines]
    if is_scenery(entry):
        return []
    if not entry.lines:
        followed = all(is_companion(line.model.name) or "Transport" in line.model.rules for line in inner)
        apart = inner and followed and not any(likeness(entry.name, line.model.name) for line in inner)
        if members and not (entry.type == "model" and apart and all(c.holds_lines for c in members)):
            return []
        if not members and not (lent or _is_bare_model(entry) or count > owners or entry.type == "model"):
            return []
        if not (lent or members or entry.total_cost > 0 or count > 1 or entry.is_armed):
            return []
        group = group_of(entry, lent, count)
        if lent and not _is_called(entry.name, lent):
            group.doubts += (
                Doubt(f'"{entry.name}" has no stat line, so it uses that of {lent.model.name}', (STAT_LINE,)),
            )
        return [group]
    if promotions:
        group = group_of(entry, _closest(promotions[-1].name, promotions[-1].lines), count)
        group.doubts += tuple(
            Doubt(f'its other stat line, "{p.name}", is not used', (STAT_LINE,)) for p in promotions[:-1]
        )
        return [group]
    taken = [*inner, *filter(None, members.values())]
    spare = tuple(line for line in entry.lines if all(line.model.name != t.model.name for t in taken))
    if len(spare) < len(entry.lines):
        # The squad lists its models' lines. One that no model takes is a leader who comes with the squad.
        led = any(line.is_character for line in taken)
        leaders = [s for s in spare if s.model.is_gun or (not led and _LEADER.search(plain(s.model.name)))]
        if entry.type == "model" and not spare and sum(c.number for c in members) <= entry.number:
            return [] if entry.cost <= 0 else [group_of(entry, entry.lines[0], count)]
        groups = [group_of(entry, line, entry.number) for line in leaders[:1]]
        for group in groups:
            group.doubts += (
                Doubt(
                    "the roster has a stat line for it but no entry, so it is added to the unit", ("count",)
                ),
            )
        return groups
    return _sharing_an_entry(entry, count)


def _sharing_an_entry(entry: Selection, count: int) -> list[ModelGroup]:
    """Returns the models in a selection's own stat lines: one model's variants, or a gun and its crew."""
    first = _closest(entry.name, entry.lines)
    groups = [group_of(entry, first, count)]
    for line in entry.lines:
        if line is first:
            continue
        name = line.model.name
        alike = any(likeness(name, group.name) and family_of(line) == group.family for group in groups)
        variant = alike or (line.type == first.type != "artillery" and not is_companion(name))
        if variant and line.model.is_gun == first.model.is_gun:
            groups[0].doubts += (Doubt(f'its other stat line, "{name}", is not used', (STAT_LINE,)),)
            continue
        groups.append(group_of(entry, line, count))
        groups[-1].doubts += (
            Doubt(f'it shares the entry "{entry.name}", and is counted as a model of its own', ("count",)),
        )
    if count != entry.number:
        groups[0].doubts += (Doubt(f'"{entry.name}" is read as {count} models', ("count",)),)
    return groups


def group_of(entry: Selection, line: StatLine | None, count: int) -> ModelGroup:
    if line is None:
        return ModelGroup(
            entry.name, None, count, doubts=(Doubt("the roster has no stat line for it", (STAT_LINE,)),)
        )
    return ModelGroup(line.model.name, line, count, doubts=line.doubts)


def is_scenery(entry: Selection) -> bool:
    """Returns whether this is a defence line or the like, which is bought like a model but has no stats."""
    return not entry.lines and bool(_SCENERY.search(plain(entry.name)))


def _closest(name: str, lines: tuple[StatLine, ...]) -> StatLine:
    return max(
        lines, key=lambda line: (plain(line.model.name) == plain(name), likeness(name, line.model.name))
    )


def _is_called(name: str, line: StatLine) -> bool:
    """Returns whether the name means this model: "Veteran w/ Shotgun" does, and "Veteran Tactics" not."""
    words, its_words = nouns(name), nouns(line.model.name)
    return bool(words) and words[-1] in its_words and likeness(name, line.model.name) >= 0.5


def _is_bare_model(entry: Selection) -> bool:
    """Returns whether this is a model with no stat line, and not a weapon or a Chapter marked as one."""
    if entry.type != "model" or entry.holds_lines or is_weapon_entry(entry) or is_scenery(entry):
        return False
    return not _KIT_NAME.search(" ".join(nouns(entry.name))) and (
        entry.total_cost > 0 or entry.number > 1 or entry.is_armed
    )


def _holds_bare_models(entry: Selection) -> bool:
    return any(_is_bare_model(child) or _holds_bare_models(child) for child in entry.children)


def _is_rank_and_file(child: Selection, entry: Selection) -> bool:
    """Returns whether these are troopers with no profile, such as nine "Breachers" in a "Breacher Squad"."""
    return (
        child.number > entry.number
        and child.cost > 0
        and not child.profiles
        and likeness(child.name, entry.name) > 0
        and not _KIT_NAME.search(" ".join(nouns(child.name)))
    )
