"""Models and units while a roster is being read, before their wargear has changed their stats."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from rules.core.profiles import VEHICLE_TYPES, Weapon

from ..imported import Doubt, SourceLine
from ..names import plain
from ..stat_lines import StatLine
from .tree import Text

_COMPANION = re.compile(
    r"drone|(?:fenrisian |cyber.?)wol[fv]|servitor|\brunts?\b|oiler|orderly|squig|familiar|cherub"
    r"|\bcrew|thrall|\bhound|mastiff|servo.automat|watcher|gunner"
)


class Arm(NamedTuple):
    """One weapon, with each of its profiles."""

    name: str
    profiles: tuple[Weapon, ...]
    doubts: tuple[Doubt, ...] = ()
    sources: tuple[SourceLine, ...] = ()


class Item(NamedTuple):
    """One piece of wargear that is not a weapon."""

    name: str
    texts: tuple[Text, ...] = ()
    rules: tuple[Text, ...] = ()
    capacity: int | None = None


@dataclass
class ModelGroup:
    """`count` models that are alike."""

    name: str
    line: StatLine | None
    count: int
    kit: tuple[Arm | Item, ...] = ()
    rules: tuple[Text, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    dealt: int = 0
    """How many of the squad's special weapons it has been handed."""
    holds_a_pair: bool = False

    @property
    def arms(self) -> list[Arm]:
        return [piece for piece in self.kit if isinstance(piece, Arm)]

    @property
    def items(self) -> list[Item]:
        return [piece for piece in self.kit if isinstance(piece, Item)]

    @property
    def family(self) -> str:
        """Returns "foot" or a type of vehicle. Models of different families cannot share a unit."""
        return family_of(self.line)

    @property
    def is_character(self) -> bool:
        return self.line is not None and self.line.is_character

    @property
    def is_companion(self) -> bool:
        return is_companion(self.line.model.name if self.line else self.name) and not self.is_character


@dataclass
class UnitDraft:
    name: str
    points: Decimal = Decimal()
    groups: list[ModelGroup] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def family_of(line: StatLine | None) -> str:
    return line.type if line and line.type in VEHICLE_TYPES else "foot"


def is_companion(name: str) -> bool:
    """Returns whether this is a drone, a wolf or the like, which has its own stat line and kit."""
    return bool(_COMPANION.search(plain(name)))
