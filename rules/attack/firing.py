"""Who fires which weapon."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta

from ..dice import half
from ..errors import Impossible
from ..profiles import MAX_MODELS, Name, Record, Weapon
from ..special import AttackTraits, attack_traits_of, for_shots
from ..squad import Figure, Squad
from ..weapons import WeaponType, is_melee, missing_cells, parse_type, reach


class WeaponChoice(Record, frozen=True, kw_only=True):
    name: Name
    count: Annotated[int, Meta(ge=0, le=MAX_MODELS)] | None = None
    """How many of it are used. None is every one that can be."""


class Gun(NamedTuple):
    bearer: Figure
    position: int
    weapon: Weapon
    bs: int
    traits: AttackTraits
    type: WeaponType

    @property
    def is_template(self) -> bool:
        return self.traits.template or self.weapon.range == "Template"

    def reaches(self, inches: int, *, halved: bool = False) -> bool:
        if self.weapon.range is None:
            return True
        limit = half(reach(self.weapon)) if halved else reach(self.weapon)
        return self.weapon.min_range <= inches <= limit


@lru_cache(maxsize=1024)
def _ranged(
    weapons: tuple[Weapon, ...], rules: tuple[str, ...]
) -> dict[int, tuple[AttackTraits, WeaponType]]:
    return {
        position: (attack_traits_of(for_shots(rules) + weapon.rules), parse_type(weapon.type or ""))
        for position, weapon in enumerate(weapons)
        if not missing_cells(weapon) and not is_melee(weapon)
    }


def guns_of(figure: Figure) -> list[Gun]:
    """Every ranged profile that the model could still fire."""
    ranged, bs = _ranged(figure.model.weapons, figure.rules), figure.model.bs or 0
    return [
        Gun(figure, place, weapon, bs, *ranged[place])
        for place, weapon in figure.weapons()
        if place in ranged
    ]


class _Loadout:
    """Hands out weapons within each model's allowance."""

    def __init__(self, squad: Squad) -> None:
        self.living = squad.living
        crew = [f for f in squad.figures if f.troop.unit.type == "artillery" and not f.is_gun]
        self.crew, self.crewless = [figure for figure in crew if figure.wounds], not crew
        self.taken: dict[Figure, list[Gun]] = {}
        self.manning: set[Figure] = set()
        self.thrown = False
        self.guns: list[Gun] = []

    def is_free(self, gun: Gun) -> bool:
        """The weapon itself, in any of its profiles, is not firing yet."""
        mount, taken = gun.bearer.mount, self.taken.get(gun.bearer)
        return not taken or all(mount(other.position) != mount(gun.position) for other in taken)

    def has_room(self, gun: Gun) -> bool:
        bearer, allowance = gun.bearer, gun.bearer.troop.type.weapons
        if bearer in self.manning or (gun.traits.grenade and self.thrown):
            return False
        if bearer.is_gun and not self.crewless and self._idle_crewman() is None:
            return False
        return allowance is None or len(self.taken.get(bearer, ())) < allowance

    def _idle_crewman(self) -> Figure | None:
        return next((f for f in self.crew if f not in self.manning and f not in self.taken), None)

    def take(self, gun: Gun) -> None:
        if gun.bearer.is_gun and (crewman := self._idle_crewman()):
            self.manning.add(crewman)
            gun = gun._replace(bs=crewman.model.bs or 0)
        self.thrown |= gun.traits.grenade
        self.taken.setdefault(gun.bearer, []).append(gun)
        self.guns.append(gun)


def _arms_alike(one: Figure, other: Figure) -> bool:
    """Models of one entry choose alike, unless weapons have been lost or guns need their crew."""
    troop = one.troop
    same = other.model is one.model and other.troop is troop
    return same and not troop.effects and troop.unit.type != "artillery"


def first_guns(squad: Squad, within: int | None = None, *, overwatch: bool = False) -> list[Gun]:
    """Each model's first ranged weapons, as many as it may fire; with `within`, the first that reach."""
    loadout = _Loadout(squad)
    last: Figure | None = None
    pieces = [figure for figure in loadout.living if figure.is_gun]
    for figure in pieces + [figure for figure in loadout.living if not figure.is_gun]:
        if last and _arms_alike(last, figure) and not loadout.thrown:
            for _, position, weapon, bs, traits, kind in loadout.taken.get(last, ()):
                loadout.guns.append(Gun(figure, position, weapon, bs, traits, kind))
            continue
        last = figure
        for gun in guns_of(figure):
            if overwatch and gun.traits.blast:
                continue
            reaches = within is None or gun.reaches(within) or (overwatch and gun.is_template)
            if reaches and loadout.is_free(gun) and loadout.has_room(gun):
                loadout.take(gun)
    if not pieces:
        return loadout.guns
    order = {figure: place for place, figure in enumerate(loadout.living)}
    return sorted(loadout.guns, key=lambda gun: order[gun.bearer])


def chosen_guns(squad: Squad, choices: Sequence[WeaponChoice]) -> tuple[list[Gun], str]:
    """The named weapons, in that order, and the complaint if some model fires more than it may."""
    loadout, complaint = _Loadout(squad), ""
    everything = [gun for figure in loadout.living for gun in guns_of(figure)]
    wanted = {choice.name.casefold() for choice in choices if choice.count != 0}
    others = {
        figure: sum(gun.weapon.name.casefold() in wanted for gun in guns_of(figure))
        for figure in loadout.living
    }
    carried = [
        [gun for gun in everything if gun.weapon.name.casefold() == c.name.casefold()] for c in choices
    ]
    handed: dict[int, list[Gun]] = {}
    # Counted and scarcer weapons are handed out first, or "every boltgun" would take the plasma gunner too.
    for place in sorted(range(len(choices)), key=lambda n: _claim(choices[n], carried[n])):
        choice, copies, before = choices[place], carried[place], len(loadout.guns)
        if not copies and choice.count != 0:
            raise Impossible("no_such_weapon", f"No model left in {squad.name} can fire {choice.name}.")
        # A model with nothing else to fire goes first, which leaves the others free for their other weapons.
        copies.sort(key=lambda gun: others[gun.bearer])
        left = len(copies) if choice.count is None else choice.count
        for lawful in (True, False) if choice.count else (True,):
            for gun in copies:
                if left and loadout.is_free(gun) and (not lawful or loadout.has_room(gun)):
                    loadout.take(gun)
                    left -= 1
                    if not lawful:
                        complaint = f"{gun.bearer.name} may not fire {gun.weapon.name} on top of the rest."
        if left and choice.count:
            message = f"{squad.name} has {choice.count - left} of {choice.name} to fire, not {choice.count}."
            raise Impossible("no_such_weapon", message)
        handed[place] = loadout.guns[before:]
    return [gun for place in sorted(handed) for gun in handed[place]], complaint


def _claim(choice: WeaponChoice, copies: list[Gun]) -> tuple[bool, bool, int]:
    bearers = {gun.bearer for gun in copies}
    return choice.count is None, not any(bearer.is_gun for bearer in bearers), len(bearers)
