"""A roster as one tree of selections, whichever version of BattleScribe wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rules.core.profiles import MAX_POINTS, MAX_RULE_TEXT
from rules.errors import BadInput

from ..cells import MAX_CELL, heading
from ..imported import SourceLine
from ..names import count_in, plain, tidy
from ..stat_lines import StatLine, is_stat_line, read_stat_line
from .psychic import as_rule, as_witchfire, power_name

MAX_SELECTIONS = 10_000
MAX_PROFILES = 20_000
MAX_CHOICES = 250
MAX_NUMBER = 100_000
MAX_TEXT = 5 * MAX_CELL
MAX_COLUMNS = 40

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Sixth edition's and Horus Heresy's ids for types of profile are the type's name, in hex, before this mark.
_SPELT_OUT = re.compile(f"((?:[0-9a-f]{{2}}){{1,60}}){b'###DATA###'.hex()}")


class Profile(NamedTuple):
    name: str
    table: str
    """The profile's type, such as "Unit" or "Wargear Item". Its cells are the better guide to what it is."""
    cells: dict[str, str]
    written: tuple[tuple[str, str], ...] = ()
    """The cells before any tidying."""

    @property
    def source(self) -> SourceLine:
        return SourceLine(self.name, "model" if is_stat_line(self.cells) else "weapon", self.written)

    @property
    def line(self) -> StatLine:
        return read_stat_line(self.name, self.cells, self.table)._replace(source=self.source)

    @property
    def is_weapon(self) -> bool:
        return {"range", "s", "ap"} <= self.cells.keys() and "warp charge" not in self.cells


class Text(NamedTuple):
    """A special rule, or an item of wargear, with its description."""

    name: str
    description: str = ""


@dataclass(frozen=True, eq=False)
class Selection:
    name: str
    type: str
    """"unit", "model" or "upgrade": no more than a hint, as catalogue authors use all three for models."""
    number: int
    """The total, over all of its parent's `number`."""
    cost: Decimal
    profiles: tuple[Profile, ...]
    rules: tuple[Text, ...]
    children: tuple["Selection", ...]

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def total_cost(self) -> Decimal:
        return sum((child.total_cost for child in self.children), self.cost)

    @cached_property
    def lines(self) -> tuple[StatLine, ...]:
        return tuple(dict.fromkeys(p.line for p in self.profiles if is_stat_line(p.cells)))

    @cached_property
    def holds_lines(self) -> bool:
        return bool(self.lines) or any(child.holds_lines for child in self.children)

    @cached_property
    def is_armed(self) -> bool:
        return any(p.is_weapon for p in self.profiles) or any(child.is_armed for child in self.children)

    def quantity(self, owners: int) -> int:
        """Returns `number`, times any count in the name that `number` does not already include."""
        named = count_in(self.name)
        return self.number if self.number >= named * owners else self.number * named


class Roster(NamedTuple):
    name: str
    game: str
    points: Decimal
    selections: tuple[Selection, ...]
    profiles: tuple[Profile, ...] = ()
    """Every profile, with those that belong to a force or to the roster itself."""


def read_tree(root: Element) -> Roster:
    for tag, limit in (("selection", MAX_SELECTIONS), ("profile", MAX_PROFILES), ("rule", MAX_PROFILES)):
        if sum(1 for _ in root.iter(tag)) > limit:
            raise BadInput("", f"the roster holds more than the limit of {limit:,} {tag}s")
    selections = tuple(map(_selection, _outermost(root)))
    stated = _cost(root)
    points = sum((s.total_cost for s in selections), Decimal()) if stated is None else stated
    profiles = [profile for top in selections for part in top.walk() for profile in part.profiles]
    profiles += map(read_profile, _outermost(root, "profile"))
    name, game = tidy(root.get("name", "")), tidy(root.get("gameSystemName", ""), 80)
    return Roster(name, game, points, selections, tuple(profiles))


def read_profile(element: Element) -> Profile:
    table = element.get("typeName") or element.get("profileTypeName") or element.get("type") or ""
    if not table and (spelt := _SPELT_OUT.fullmatch(type_id(element))):
        table = bytes.fromhex(spelt[1]).decode(errors="replace")
    written = tuple(
        (_storable(cell.get("name", "")), _storable(cell.get("value") or cell.text or ""))
        for cell in element.findall("characteristics/characteristic")[:MAX_COLUMNS]
    )
    cells = {heading(tidy(name)): tidy(text, MAX_TEXT) for name, text in written}
    name = tidy(element.get("name", ""))
    return Profile(power_name(name) if "warp charge" in cells else name, tidy(table), cells, written)


def type_id(profile: Element) -> str:
    return profile.get("profileTypeId") or profile.get("typeId") or ""


def _storable(text: str) -> str:
    return _UNSTORABLE.sub(" ", text[:MAX_RULE_TEXT])


def _outermost(element: Element, tag: str = "selection") -> Iterator[Element]:
    """Yields the first level of elements with this tag, looking through any forces and categories."""
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag != "selection":
            yield from _outermost(child, tag)


def _selection(element: Element) -> Selection:
    name = tidy(element.get("name", "")) or "Unnamed"
    children = [c for c in map(_selection, _outermost(element)) if c.number]
    profiles, rules = element.findall("profiles/profile"), element.findall("rules/rule")
    profiles = [profile for profile in profiles if _is_shown(profile)] or profiles
    if max(len(children), len(profiles), len(rules)) > MAX_CHOICES:
        raise BadInput(name, f"holds more than the limit of {MAX_CHOICES} selections, profiles or rules")
    selection = Selection(
        name=name,
        type=element.get("type", "upgrade").casefold(),
        number=max(0, int(_decimal(element.get("number", "1"), name, "number", MAX_NUMBER))),
        cost=_cost(element) or Decimal(),
        profiles=tuple(map(read_profile, profiles)),
        rules=tuple(
            Text(tidy(rule.get("name", "")), tidy(rule.findtext("description", ""), MAX_TEXT))
            for rule in rules
            if _is_shown(rule)
        ),
        children=tuple(children),
    )
    return _with_psychic_kit(selection)


def _with_psychic_kit(selection: Selection) -> Selection:
    """Returns it with its Mastery Level and each of its powers as an upgrade: a rule, or a weapon."""

    def upgrade(name: str, *profiles: Profile) -> Selection:
        return Selection(name, "upgrade", selection.number, Decimal(), profiles, (), ())

    kept, kit = [], []
    for profile in selection.profiles:
        if cells := as_witchfire(profile.name, profile.cells):
            kit.append(upgrade(profile.name, profile._replace(cells=cells)))
        elif not is_stat_line(profile.cells) and (rule := as_rule(profile.name, profile.cells)):
            kit.append(upgrade(rule))
        else:
            kept.append(profile)
    if plain(selection.name) == "additional mastery level":
        kit.append(replace(upgrade(f"Psyker (Mastery Level {1 + selection.number})"), number=1))
    if not kit:
        return selection
    if len(kit) == 1 and selection.type == "upgrade" and not (kept or selection.rules or selection.children):
        return replace(kit[0], cost=selection.cost)
    return replace(selection, profiles=tuple(kept), children=(*selection.children, *kit))


def _is_shown(element: Element) -> bool:
    return element.get("hidden", "").casefold() != "true"


def _cost(element: Element) -> Decimal | None:
    costs = element.findall("costs/cost")
    in_points = [cost for cost in costs if plain(cost.get("name", "")[:20]).startswith(("pt", "point"))]
    written = next((cost.get("value") for cost in in_points or costs), element.get("points"))
    return None if written is None else _decimal(written, tidy(element.get("name", "")), "cost", MAX_POINTS)


def _decimal(written: str, owner: str, what: str, limit: int) -> Decimal:
    try:
        number = Decimal(written.strip().replace(",", ".") or 0)
        if number.copy_abs() <= limit:
            return round(number, 4)
    except InvalidOperation:
        pass
    raise BadInput(owner, f'its {what}, "{tidy(written, 20)}", is not a number up to {limit:,}')
