"""Who fires which weapon."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from ..core.dice import half
from ..core.profiles import MAX_MODELS, Name, Record, Weapon
from ..core.traits import AttackTraits
from ..core.weapons import WeaponType, is_melee, missing_cells, parse_strength, parse_type, reach
from ..errors import Impossible
from ..revisions import Fix
from ..rulebook import Rulebook
from ..special.changes import Changes
from ..system.matchup import Defence
from ..system.squads import Squad
from ..system.table_units import Figure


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
    changes: Changes
    relentless: bool
    crewman: Figure | None = None
    """Who aims an artillery gun."""
    defence: Defence | None = None
    unlisted: Weapon | None = None
    """The profile of a psychic power that is not among its bearer's weapons."""

    @property
    def is_template(self) -> bool:
        return self.traits.template or self.weapon.range == "Template"

    def reaches(self, inches: int, *, halved: bool = False) -> bool:
        if self.weapon.range is None:
            return True
        limit = half(reach(self.weapon)) if halved else reach(self.weapon)
        return self.weapon.min_range <= inches <= limit


def with_changes(weapon: Weapon, changes: Changes) -> Weapon:
    """Returns the weapon with its Pen and range after effects. A changed Pen drops the old AP."""
    if not changes.stats:
        return weapon
    inches = changes.stat("weapon_range", weapon.range) if isinstance(weapon.range, int) else weapon.range
    pen = changes.stat("weapon_pen", weapon.pen or 0)
    return replace(weapon, range=inches, pen=pen, ap=weapon.ap if pen == (weapon.pen or 0) else None)


def gun_of(figure: Figure, position: int, weapon: Weapon) -> Gun:
    """Returns the gun, with the effects that have no condition."""
    changes = figure.changes_with(weapon, shooting=True)
    return Gun(
        figure,
        position,
        with_changes(weapon, changes),
        figure.model.bs or 0,
        changes.attack_traits,
        parse_type(weapon.type or ""),
        changes,
        figure.traits.relentless,
    )


def guns_of(figure: Figure) -> list[Gun]:
    """Every ranged profile that the model could still fire. A witchfire is cast, and so is not one."""
    return [
        gun_of(figure, place, weapon)
        for place, weapon in figure.weapons()
        if not (is_melee(weapon) or missing_cells(weapon))
        if not (weapon.rules and figure.special.traits_of(weapon.rules).warp_charge)
    ]


class _Loadout:
    """Hands out weapons within each model's allowance."""

    def __init__(self, squad: Squad) -> None:
        self.living = squad.living
        crew = [f for f in squad.figures if f.unit.profile.type == "artillery" and not f.is_gun]
        self.crew, self.crewless = [figure for figure in crew if figure.wounds], not crew
        self.taken: dict[Figure, list[Gun]] = {}
        self.manning: set[Figure] = set()
        self.thrown = False
        self.guns: list[Gun] = []

    def is_free(self, gun: Gun) -> bool:
        """Whether none of this weapon's profiles is firing yet."""
        mount, taken = gun.bearer.mount, self.taken.get(gun.bearer)
        return not taken or all(mount(other.position) != mount(gun.position) for other in taken)

    def has_room(self, gun: Gun) -> bool:
        bearer, allowance = gun.bearer, gun.bearer.weapons_fired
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
            gun = gun._replace(bs=crewman.model.bs or 0, crewman=crewman)
        self.thrown |= gun.traits.grenade
        self.taken.setdefault(gun.bearer, []).append(gun)
        self.guns.append(gun)


def _chooses_alike(one: Figure, other: Figure) -> bool:
    """Whether both pick the same weapons: they are of one entry, with no effects and no guns to crew."""
    unit = one.unit
    same = other.model is one.model and other.unit is unit
    return same and not unit.effects and unit.profile.type != "artillery"


def guns_are_silent(rulebook: Rulebook, *, overwatch: bool, moved: bool) -> bool:
    """Whether artillery pieces hold their fire, which leaves their crews free."""
    return (overwatch or moved) and rulebook.has(Fix.ARTILLERY_STANDS)


def first_guns(
    squad: Squad, within: int | None = None, *, overwatch: bool = False, moved: bool = False
) -> list[Gun]:
    """Each model's first ranged weapons, as many as it may fire; with `within`, the first that reach."""
    loadout = _Loadout(squad)
    last: Figure | None = None
    pieces = [figure for figure in loadout.living if figure.is_gun]
    manned = [] if guns_are_silent(squad.rulebook, overwatch=overwatch, moved=moved) else pieces
    for figure in manned + [figure for figure in loadout.living if not figure.is_gun]:
        if last and _chooses_alike(last, figure) and not loadout.thrown:
            loadout.guns += [Gun(figure, *gun[1:]) for gun in loadout.taken.get(last, ())]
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
    for place in sorted(range(len(choices)), key=lambda n: _priority(choices[n], carried[n])):
        choice, copies, before = choices[place], carried[place], len(loadout.guns)
        if not copies and choice.count != 0:
            raise Impossible("no_such_weapon", f"No model left in {squad.name} can fire {choice.name}.")
        # A model with nothing else to fire goes first, which leaves the others free for their other weapons.
        copies.sort(key=lambda gun: others[gun.bearer])
        left = len(copies) if choice.count is None else choice.count
        for within_limit in (True, False) if choice.count else (True,):
            for gun in copies:
                if left and loadout.is_free(gun) and (not within_limit or loadout.has_room(gun)):
                    loadout.take(gun)
                    left -= 1
                    if not within_limit:
                        complaint = f"{gun.bearer.name} may not fire {gun.weapon.name} on top of the rest."
        if left and choice.count:
            message = f"{squad.name} has {choice.count - left} of {choice.name} to fire, not {choice.count}."
            raise Impossible("no_such_weapon", message)
        handed[place] = loadout.guns[before:]
    return [gun for place in sorted(handed) for gun in handed[place]], complaint


def _priority(choice: WeaponChoice, copies: list[Gun]) -> tuple[bool, bool, int]:
    bearers = {gun.bearer for gun in copies}
    return choice.count is None, not any(bearer.is_gun for bearer in bearers), len(bearers)


def through_fire_points(guns: list[Gun], room: int) -> list[Gun]:
    """The guns of so many models, the strongest first."""
    strongest = sorted(guns, key=lambda gun: -parse_strength(gun.weapon.s or 0).of(gun.bearer.model.s or 0))
    firers = list(dict.fromkeys(gun.bearer for gun in strongest))[:room]
    return [gun for gun in guns if gun.bearer in firers]
