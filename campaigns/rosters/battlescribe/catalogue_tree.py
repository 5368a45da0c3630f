"""A catalogue's profiles, and the kit that always comes with each, whichever version wrote it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rules.core.profiles import MAX_WEAPONS

from ..names import plain, tidy
from ..stat_lines import is_stat_line
from .figures import Arm, Item
from .kit import built_in, stock_of
from .tree import MAX_TEXT, Profile, Selection, Text, read_profile, type_id

MAX_KIT_DEPTH = 6
MAX_COPIES = 8

_ENTRIES = ("entry", "selectionEntry")
_GROUPS = ("entryGroup", "selectionEntryGroup")
_LINKS = ("link", "entryLink", "infoLink")


class Issue(NamedTuple):
    """What a model is issued with before any choice is made."""

    kit: tuple[Arm | Item, ...] = ()
    rules: tuple[Text, ...] = ()


class CatalogueTree:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._by_id = {
            element.get("id", ""): element
            for tag in (*_ENTRIES, *_GROUPS, "profile", "rule", "infoGroup")
            for element in root.iter(tag)
        }
        self._kits: dict[Element, tuple[Arm | Item, ...]] = {}
        self.profiles = _typed(root, {element: read_profile(element) for element in root.iter("profile")})

    def owners(self) -> dict[Element, list[Element]]:
        """For each stat line, the entries that are that model and no other."""
        owners = defaultdict(list)
        for tag in _ENTRIES:
            for entry in self._root.iter(tag):
                lines = [p for p in self._held(entry, "profile") if is_stat_line(self.profiles[p].cells)]
                if len(lines) == 1:
                    owners[lines[0]].append(entry)
        return owners

    def issue(self, owners: list[Element]) -> Issue:
        """Only what all of them agree on, as one stat line often serves differently armed models."""
        if not owners:
            return Issue()
        first, *others = (self._issue(entry) for entry in owners)
        kit, rules = Counter(first.kit), dict.fromkeys(first.rules)
        for other in others:
            kit &= Counter(other.kit)
            rules = {rule: None for rule in rules if rule in other.rules}
        return Issue(tuple(kit.elements()), tuple(rules))

    def _issue(self, entry: Element) -> Issue:
        selection = self._selection(entry)
        return Issue((*built_in(selection), *self._inside(entry, 0))[:MAX_WEAPONS], selection.rules)

    def _parts(self, element: Element) -> Iterator[tuple[Element, Element]]:
        """(as it is written here, what that stands for). Links into another file lead nowhere."""
        for container in element:
            for part in container:
                target = self._by_id.get(part.get("targetId", "?")) if part.tag in _LINKS else part
                if target is not None and "true" not in (part.get("hidden"), target.get("hidden")):
                    yield part, target

    def _held(self, entry: Element, tag: str) -> list[Element]:
        return [target for _, target in self._parts(entry) if target.tag == tag][:MAX_WEAPONS]

    def _selection(self, entry: Element) -> Selection:
        return Selection(
            name=tidy(entry.get("name", "")) or "Unnamed",
            type="upgrade",
            number=1,
            cost=Decimal(),
            profiles=tuple(self.profiles[element] for element in self._held(entry, "profile")),
            rules=tuple(
                Text(name, tidy(rule.findtext("description", ""), MAX_TEXT))
                for rule in self._held(entry, "rule")
                if (name := tidy(rule.get("name", "")))
            ),
            children=(),
        )

    def _inside(self, element: Element, depth: int) -> list[Arm | Item]:
        kit: list[Arm | Item] = []
        default = element.get("defaultSelectionEntryId") or element.get("defaultEntryId")
        for part, target in self._parts(element):
            if target.tag in _GROUPS:
                kit += self._kit(target, depth + 1)
            elif target.tag in _ENTRIES:
                chosen = _least(element) if default and default in (part.get("id"), target.get("id")) else 0
                if copies := chosen or _least(part) or _least(target):
                    kit += self._kit(target, depth + 1) * copies
            if len(kit) >= MAX_WEAPONS:
                break
        return kit

    def _kit(self, element: Element, depth: int) -> tuple[Arm | Item, ...]:
        if element not in self._kits and depth <= MAX_KIT_DEPTH:
            self._kits[element] = ()  # Links may run in a circle.
            selection = self._selection(element)
            if not any(is_stat_line(profile.cells) for profile in selection.profiles):
                stock = stock_of(selection, 1) if element.tag in _ENTRIES else ()
                own = [it.piece for it in stock for _ in range(min(it.quantity, MAX_COPIES))]
                self._kits[element] = (*own, *self._inside(element, depth))[:MAX_WEAPONS]
        return self._kits.get(element, ())


def _least(element: Element) -> int:
    """How many of it a model must take."""
    stated = [
        constraint.get("value", "")
        for container in element.findall("constraints")
        for constraint in container
        if (constraint.get("type"), constraint.get("scope")) == ("min", "parent")
    ]
    whole = (stated[0] if stated else element.get("minSelections", "")).partition(".")[0]
    return min(int(whole), MAX_COPIES) if whole.isdecimal() and len(whole) < 9 else 0


def _typed(root: Element, profiles: dict[Element, Profile]) -> dict[Element, Profile]:
    """Most profiles give only their type's id, which the game system file names. Their fellows tell."""
    fellows = defaultdict(list)
    for element, profile in profiles.items():
        fellows[type_id(element)].append(profile)
    names = {key: _type_name(group) for key, group in fellows.items() if key}
    names |= {kind.get("id", "?"): tidy(kind.get("name", "")) for kind in root.iter("profileType")}
    return {
        element: profile if profile.table else profile._replace(table=names.get(type_id(element), ""))
        for element, profile in profiles.items()
    }


def _type_name(fellows: list[Profile]) -> str:
    if named := next((profile.table for profile in fellows if profile.table), ""):
        return named
    flying = sum("flyer" in plain(p.cells.get("type", "")) for p in fellows if "front" in p.cells)
    return "Flyer" if flying > 0.8 * len(fellows) else ""
