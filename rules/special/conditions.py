"""Whether an effect's `when` holds."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from ..core.profiles import Facing, Weapon
from ..core.rule_shapes import When
from ..core.weapons import parse_type

if TYPE_CHECKING:
    from .library import Library


class UnitFacts(NamedTuple):
    """What a condition can ask about one of the two units."""

    type: str = ""
    listed: frozenset[str] = frozenset()
    """The rules that its list names, by `Library.name_of`."""
    states: frozenset[str] = frozenset()


class Circumstances(NamedTuple):
    """One use of one weapon; or with no `attack`, a roll that one unit makes in view of another."""

    attack: Literal["", "shoot", "strike", "ram"] = ""
    inches: int = 0
    charged: bool = False
    moved: bool = False
    overwatch: bool = False
    first_round: bool = False
    duel: bool = False
    night: bool = False
    facing: Facing | None = None
    weapon: Weapon | None = None
    attacker: UnitFacts = UnitFacts()
    target: UnitFacts = UnitFacts()


_AS_GIVEN = ("attack", "charged", "moved", "overwatch", "first_round", "duel", "night", "facing")


def _several(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def holds(when: When, now: Circumstances, library: "Library", *, attacking: bool) -> bool:
    own, enemy = (now.attacker, now.target) if attacking else (now.target, now.attacker)
    return (
        all(getattr(when, key) in (None, getattr(now, key)) for key in _AS_GIVEN)
        and (when.within is None or now.inches <= when.within)
        and (when.beyond is None or now.inches > when.beyond)
        and (not when.unit_type or own.type in when.unit_type)
        and (not when.unit_is or when.unit_is in own.states)
        and when.unit_is_not not in own.states
        and (not when.enemy_type or enemy.type in _several(when.enemy_type))
        and (not when.enemy_has or library.name_of(when.enemy_has) in enemy.listed)
        and (not when.enemy_lacks or library.name_of(when.enemy_lacks) not in enemy.listed)
        and (not when.enemy_is or when.enemy_is in enemy.states)
        and _suits(when, now.weapon, library)
    )


def _suits(when: When, weapon: Weapon | None, library: "Library") -> bool:
    if weapon is None:
        return not (when.weapon or when.weapon_includes or when.weapon_type or when.weapon_has)
    name = weapon.name.casefold()
    listed = weapon.rules + ("Template",) * (weapon.range == "Template")
    rules = set(map(library.name_of, listed))
    return (
        (not when.weapon or name in map(str.casefold, _several(when.weapon)))
        and (
            not when.weapon_includes
            or any(word.casefold() in name for word in _several(when.weapon_includes))
        )
        and (not when.weapon_type or parse_type(weapon.type or "Melee").kind in when.weapon_type)
        and (not when.weapon_has or library.name_of(when.weapon_has) in rules)
        and (not when.weapon_lacks or library.name_of(when.weapon_lacks) not in rules)
    )
