"""BattleScribe catalogues and game systems, 1.13 to 2.03, as an armoury."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from rules.core.profiles import Weapon
from rules.core.weapons import missing_cells

from ..armoury import Armoury, TypedModel
from ..cells import TO_FILL_IN, UNREADABLE
from ..names import nouns, plain, tidy
from ..stat_lines import converted, is_stat_line
from ..weapon_lines import distinct_rules
from ..words import label_of
from .ambiguous_rules import rename_ambiguous_rules
from .catalogue_editions import check_catalogue_edition
from .catalogue_tree import CatalogueTree, StandardKit
from .drafts import Arm, ModelGroup
from .kit import built_in
from .loadouts import loadout
from .special_rules import own_rules
from .tree import Profile, Selection, Text
from .wargear import outfit

_OLD_COLUMNS = {"pen": "AP", "av": "Save"}


def read_catalogue(root: Element, fallback_name: str) -> Armoury:
    rename_ambiguous_rules(root)
    tree = CatalogueTree(root)
    check_catalogue_edition(root, tree.profiles.values())
    alike: dict[object, list[Element]] = defaultdict(list)
    for element, profile in tree.profiles.items():
        alike[profile.name.casefold(), plain(profile.table), frozenset(profile.cells.items())].append(element)
    owners = tree.owners()
    contents = _Contents({_hull(p): p.cells["hp"] for p in tree.profiles.values() if p.cells.get("hp")})
    for elements in alike.values():
        profile = tree.profiles[elements[0]]
        if is_stat_line(profile.cells):
            contents.add_model(
                profile, tree.standard_kit([entry for it in elements for entry in owners.get(it, ())])
            )
        elif profile.is_weapon:
            contents.add_weapon(profile)
        elif {"s", "ap"} <= profile.cells.keys():
            cause = "is a psychic power" if "warp charge" in profile.cells else "has no Range column"
            contents.left_out.append(f"{profile.name or 'A profile'} is left out: it {cause}.")
    if not (contents.models or contents.weapons or contents.left_out):
        contents.guesses.append("The catalogue holds no stat lines or weapon profiles of its own.")
    return Armoury(
        tidy(root.get("name", "")) or tidy(fallback_name) or "Catalogue",
        tuple(dict.fromkeys(contents.models)),
        tuple(dict.fromkeys(contents.weapons)),
        tuple(dict.fromkeys(contents.left_out)),
        tuple(dict.fromkeys(contents.guesses)),
    )


class _Contents:
    def __init__(self, hull_points: Mapping[object, str]) -> None:
        self.hull_points = hull_points
        self.models: list[TypedModel] = []
        self.weapons: list[Weapon] = []
        self.left_out: list[str] = []
        self.guesses: list[str] = []

    def add_model(self, profile: Profile, standard: StandardKit) -> None:
        if not profile.cells.get("hp") and (hp := self.hull_points.get(_hull(profile))):
            profile = profile._replace(cells=profile.cells | {"hp": hp})
            self._guess(profile.name, ("HP is empty, and is taken from another profile of the same vehicle",))
        if "pg" in profile.cells and not profile.table and not profile.cells.keys() & {"type", "front"}:
            profile = profile._replace(table="Monstrous Creature")
            self._guess(
                profile.name, ("it has no Unit Type, so it is read as a 6th edition monstrous creature",)
            )
        line = profile.line
        if line.model.invulnerable:
            standard = _by_name_only(standard)
        kit = tuple(piece for piece in standard.kit if not isinstance(piece, Arm) or _is_usable(piece))
        group = ModelGroup(line.model.name, line, 1, kit, standard.rules)
        outfitted, weapons = outfit(group), loadout(group.arms)
        rules, _ = own_rules([*(rule.name for rule in standard.rules), *outfitted.rules], weapons)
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
        self.guesses += [f"{name}: {doubt}." for doubt in doubts if TO_FILL_IN not in doubt]


def _hull(profile: Profile) -> object:
    return nouns(profile.name), *map(profile.cells.get, ("front", "side", "rear", "armour value"))


def _by_name_only(standard: StandardKit) -> StandardKit:
    """Returns the kit without its descriptions, so that none overrules the Save cell's invulnerable save."""

    def named(texts: tuple[Text, ...]) -> tuple[Text, ...]:
        return tuple(Text(text.name) for text in texts)

    kit = (
        piece
        if isinstance(piece, Arm)
        else piece._replace(texts=named(piece.texts), rules=named(piece.rules))
        for piece in standard.kit
    )
    return StandardKit(tuple(kit), named(standard.rules))


def _is_usable(arm: Arm) -> bool:
    return not any(map(missing_cells, arm.profiles))


def _causes(gaps: list[str], cells: Mapping[str, str]) -> str:
    """Returns why a profile cannot be used, quoting the catalogue's own columns and cells."""
    labels = [_OLD_COLUMNS.get(gap) or label_of(gap) for gap in gaps]
    return "; ".join(
        f'{label} "{tidy(text, 60)}" cannot be played'
        if (text := cells.get(label.casefold()))
        else f"{label} is empty"
        for label in labels
    )
