"""A catalogue's profiles, and the kit that always comes with each, whichever version wrote it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rules.core.profiles import MAX_WEAPONS

from ..names import plain, tidy
from ..stat_lines import is_stat_line
from .drafts import Arm, Item
from .kit import built_in, stock_of
from .tree import MAX_TEXT, Profile, Selection, Text, read_profile, type_id

MAX_KIT_DEPTH = 6
MAX_COPIES = 8

_ENTRIES = ("entry", "selectionEntry")
_GROUPS = ("entryGroup", "selectionEntryGroup")
_LINKS = ("link", "entryLink", "infoLink")


class StandardKit(NamedTuple):
    """The kit and rules that a model has before any option is chosen."""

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
        """Returns, for each stat line, the entries that hold it and no other."""
        owners = defaultdict(list)
        for tag in _ENTRIES:
            for entry in self._root.iter(tag):
                lines = [p for p in self._held(entry, "profile") if is_stat_line(self.profiles[p].cells)]
                if len(lines) == 1:
                    owners[lines[0]].append(entry)
        return owners

    def standard_kit(self, owners: list[Element]) -> StandardKit:
        """Returns what all these entries share, as differently armed models often have one stat line."""
        if not owners:
            return StandardKit()
        first, *others = (self._standard_kit(entry) for entry in owners)
        kit, rules = Counter(first.kit), dict.fromkeys(first.rules)
        for other in others:
            kit &= Counter(other.kit)
            rules = {rule: None for rule in rules if rule in other.rules}
        return StandardKit(tuple(kit.elements()), tuple(rules))

    def _standard_kit(self, entry: Element) -> StandardKit:
        selection = self._selection(entry)
        return StandardKit((*built_in(selection), *self._inside(entry, 0))[:MAX_WEAPONS], selection.rules)

    def _parts(self, element: Element) -> Iterator[tuple[Element, Element]]:
        """Yields each visible part with its link's target, or with itself. It skips links to other files."""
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
    """Returns how many of it a model must take."""
    stated = [
        constraint.get("value", "")
        for container in element.findall("constraints")
        for constraint in container
        if (constraint.get("type"), constraint.get("scope")) == ("min", "parent")
    ]
    whole = (stated[0] if stated else element.get("minSelections", "")).partition(".")[0]
    return min(int(whole), MAX_COPIES) if whole.isdecimal() and len(whole) < 9 else 0


def _typed(root: Element, profiles: dict[Element, Profile]) -> dict[Element, Profile]:
    """Returns the profiles with their types' names filled in.

    Most give only an id that is named in another file, so the name is taken from profiles with the same id.
    """
    same_type = defaultdict(list)
    for element, profile in profiles.items():
        same_type[type_id(element)].append(profile)
    names = {key: _type_name(group) for key, group in same_type.items() if key}
    names |= {kind.get("id", "?"): tidy(kind.get("name", "")) for kind in root.iter("profileType")}
    return {
        element: profile if profile.table else profile._replace(table=names.get(type_id(element), ""))
        for element, profile in profiles.items()
    }


def _type_name(same_type: list[Profile]) -> str:
    if named := next((profile.table for profile in same_type if profile.table), ""):
        return named
    flying = sum("flyer" in plain(p.cells.get("type", "")) for p in same_type if "front" in p.cells)
    return "Flyer" if flying > 0.8 * len(same_type) else ""
