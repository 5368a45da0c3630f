"""BattleScribe catalogues and game systems, 1.13 to 2.03, as an armoury."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from rules.core.profiles import Weapon
from rules.core.weapons import missing_cells

from ..armoury import Armoury, TypedModel
from ..cells import UNREADABLE
from ..imported import label_of
from ..names import nouns, plain, tidy
from ..stat_lines import converted, is_stat_line
from ..weapon_lines import distinct_rules
from .catalogue_editions import check_catalogue_edition
from .catalogue_tree import CatalogueTree, Issue
from .figures import Arm, Figure
from .kit import built_in
from .loadouts import loadout
from .namesakes import tell_apart
from .special_rules import own_rules
from .tree import Profile, Selection, Text
from .wargear import outfit

_OLD_COLUMNS = {"pen": "AP", "av": "Save"}


def read_catalogue(root: Element, fallback_name: str) -> Armoury:
    tell_apart(root)
    tree = CatalogueTree(root)
    check_catalogue_edition(root, tree.profiles.values())
    alike: dict[object, list[Element]] = defaultdict(list)
    for element, profile in tree.profiles.items():
        alike[profile.name.casefold(), plain(profile.table), frozenset(profile.cells.items())].append(element)
    owners = tree.owners()
    shelf = _Shelf({_hull(p): p.cells["hp"] for p in tree.profiles.values() if p.cells.get("hp")})
    for elements in alike.values():
        profile = tree.profiles[elements[0]]
        if is_stat_line(profile.cells):
            shelf.add_model(profile, tree.issue([entry for it in elements for entry in owners.get(it, ())]))
        elif profile.is_weapon:
            shelf.add_weapon(profile)
        elif {"s", "ap"} <= profile.cells.keys():
            cause = "is a psychic power" if "warp charge" in profile.cells else "has no Range column"
            shelf.left_out.append(f"{profile.name or 'A profile'} is left out: it {cause}.")
    if not (shelf.models or shelf.weapons or shelf.left_out):
        shelf.guesses.append("The catalogue holds no stat lines or weapon profiles of its own.")
    return Armoury(
        tidy(root.get("name", "")) or tidy(fallback_name) or "Catalogue",
        tuple(dict.fromkeys(shelf.models)),
        tuple(dict.fromkeys(shelf.weapons)),
        tuple(dict.fromkeys(shelf.left_out)),
        tuple(dict.fromkeys(shelf.guesses)),
    )


class _Shelf:
    def __init__(self, hull_points: Mapping[object, str]) -> None:
        self.hull_points = hull_points
        self.models: list[TypedModel] = []
        self.weapons: list[Weapon] = []
        self.left_out: list[str] = []
        self.guesses: list[str] = []

    def add_model(self, profile: Profile, issue: Issue) -> None:
        if not profile.cells.get("hp") and (hp := self.hull_points.get(_hull(profile))):
            profile = profile._replace(cells=profile.cells | {"hp": hp})
            self._guess(profile.name, ("HP is empty, and is taken from another profile of the same hull",))
        if "pg" in profile.cells and not profile.table and not profile.cells.keys() & {"type", "front"}:
            profile = profile._replace(table="Monstrous Creature")
            self._guess(
                profile.name, ("it has no Unit Type, which in sixth edition marks a monstrous creature",)
            )
        line = profile.line
        if line.model.invulnerable:
            issue = _by_name_only(issue)
        kit = tuple(piece for piece in issue.kit if not isinstance(piece, Arm) or _is_usable(piece))
        figure = Figure(line.model.name, line, 1, kit, issue.rules)
        outfitted, weapons = outfit(figure), loadout(figure.arms)
        rules, _ = own_rules([*(rule.name for rule in issue.rules), *outfitted.rules], weapons)
        model = replace(outfitted.model, rules=distinct_rules((*line.model.rules, *rules)), weapons=weapons)
        typed = TypedModel(converted(model), outfitted.type)
        if gaps := [stat for _, stat in typed.unit().missing_stats()]:
            self.left_out.append(f"{model.name} (model) is left out: {_causes(gaps, profile.cells)}.")
        else:
            self.models.append(typed)
            self._guess(model.name, tuple(doubt.text for doubt in (*line.doubts, *outfitted.doubts)))

    def add_weapon(self, profile: Profile) -> None:
        for arm in built_in(Selection("", "", 1, Decimal(), (profile,), (), ())):
            assert isinstance(arm, Arm)
            for weapon in arm.profiles:
                if gaps := missing_cells(weapon):
                    self.left_out.append(
                        f"{weapon.name} (weapon) is left out: {_causes(gaps, profile.cells)}."
                    )
                else:
                    self.weapons.append(weapon)
            if not all(map(missing_cells, arm.profiles)):
                self.guesses += [f"{doubt.text}." for doubt in arm.doubts if UNREADABLE not in doubt.text]

    def _guess(self, name: str, doubts: tuple[str, ...]) -> None:
        self.guesses += [f"{name}: {doubt}." for doubt in doubts if "left for you to fill in" not in doubt]


def _hull(profile: Profile) -> object:
    return nouns(profile.name), *map(profile.cells.get, ("front", "side", "rear", "armour value"))


def _by_name_only(issue: Issue) -> Issue:
    """A Save cell that states a field outranks whatever a description seems to promise."""

    def named(texts: tuple[Text, ...]) -> tuple[Text, ...]:
        return tuple(Text(text.name) for text in texts)

    kit = (
        piece
        if isinstance(piece, Arm)
        else piece._replace(texts=named(piece.texts), rules=named(piece.rules))
        for piece in issue.kit
    )
    return Issue(tuple(kit), named(issue.rules))


def _is_usable(arm: Arm) -> bool:
    return not any(map(missing_cells, arm.profiles))


def _causes(gaps: list[str], cells: Mapping[str, str]) -> str:
    """In the catalogue's own columns and cells."""
    labels = [_OLD_COLUMNS.get(gap) or label_of(gap) for gap in gaps]
    return "; ".join(
        f'{label} "{tidy(text, 60)}" cannot be played'
        if (text := cells.get(label.casefold()))
        else f"{label} is empty"
        for label in labels
    )
