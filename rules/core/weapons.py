"""What a weapon's type and Strength cells mean."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from .dice import Amount, parse_amount
from .profiles import Weapon

TEMPLATE_RANGE = 8
MAX_STRENGTH = 10

Kind = Literal["Assault", "Pistol", "Rapid Fire", "Heavy", "Salvo", "Ordnance", "Bomb", "Melee"]
_KINDS: dict[str, Kind] = {
    "assault": "Assault",
    "pistol": "Pistol",
    "rapid fire": "Rapid Fire",
    "heavy": "Heavy",
    "salvo": "Salvo",
    "ordnance": "Ordnance",
    "primary weapon": "Ordnance",
    "bomb": "Bomb",
    "melee": "Melee",
}
_TYPE = re.compile(f"({'|'.join(_KINDS)}) ?(.*)")
_RELATIVE = re.compile(r"(?:user|s)?([-+x])(\d{1,2})", re.ASCII)


class WeaponType(NamedTuple):
    kind: Kind
    shots: Amount = Amount(1)
    shots_on_the_move: Amount = Amount(1)
    """A Salvo's first number."""


@lru_cache(maxsize=512)
def parse_type(text: str) -> WeaponType:
    """Read "Heavy 2", "Assault D6" or "Salvo 2/4". Raises ValueError, with the cause."""
    found = _TYPE.fullmatch(" ".join(text.casefold().split()))
    if not found:
        raise ValueError(f'"{text}" is not a weapon type: use {", ".join(kind.title() for kind in _KINDS)}')
    kind, shots = _KINDS[found[1]], found[2]
    if kind == "Salvo":
        moving, slash, still = shots.partition("/")
        if not slash:
            raise ValueError(f'"{text}" needs two numbers of shots, such as Salvo 2/4')
        return WeaponType(kind, parse_amount(still), parse_amount(moving))
    if kind in ("Melee", "Rapid Fire") and shots not in ("", "1"):
        raise ValueError(f'"{text}" takes no number of shots; special rules go in "rules"')
    return WeaponType(kind, parse_amount(shots or 1))


class Strength(NamedTuple):
    """`times` x the bearer's Strength, plus an amount."""

    times: int
    amount: Amount
    destroyer: bool = False

    def of(self, bearer: int, bonus: int = 0) -> int:
        """Returns the Strength before any dice. A bonus is added after doubling."""
        return max(0, min(MAX_STRENGTH, bearer * self.times + self.amount.plus + bonus))


@lru_cache(maxsize=512)
def parse_strength(value: int | str) -> Strength:
    """Read 4, "D", "User", "+2", "x2" or "D6+1". Raises ValueError, with the cause."""
    text = str(value).casefold().replace(" ", "").replace("\N{MULTIPLICATION SIGN}", "x")
    if text == "d":
        return Strength(0, Amount(MAX_STRENGTH), destroyer=True)
    if text == "user":
        return Strength(1, Amount())
    if found := _RELATIVE.fullmatch(text):
        sign, number = found.groups()
        return Strength(int(number), Amount()) if sign == "x" else Strength(1, Amount(int(sign + number)))
    try:
        amount = parse_amount(text)
    except ValueError:
        raise ValueError(f'"{value}" is not a Strength: use 0-10, D, User, +N, x2 or dice') from None
    if amount.plus > MAX_STRENGTH:
        raise ValueError(f'"{value}" is above the highest Strength, {MAX_STRENGTH}')
    return Strength(0, amount)


def is_melee(weapon: Weapon) -> bool:
    return weapon.type is not None and parse_type(weapon.type).kind == "Melee"


def missing_cells(weapon: Weapon) -> list[str]:
    """Returns the stats that it lacks. A weapon that lacks any stays on the profile, but is not used."""
    needs_range = weapon.type is None or parse_type(weapon.type).kind not in ("Melee", "Bomb")
    cells = ("type", "range", "s", "pen") if needs_range else ("s", "pen")
    return [cell for cell in cells if getattr(weapon, cell) is None]


def reach(weapon: Weapon) -> int:
    """Maximum range in inches."""
    return TEMPLATE_RANGE if weapon.range == "Template" else weapon.range or 0
