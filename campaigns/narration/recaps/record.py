"""What a recap is written from, and the pieces that its sentences are made of."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from rules.campaign.state import Campaign, Game, Result

from ..names import Namer, listed


class Mention(Struct, frozen=True):
    """A unit in a sentence, which a page can link."""

    seat: str
    unit: str
    """Its key in its army at the time."""
    name: str
    position: int | None = None
    """Among its player's service records."""

    def __str__(self) -> str:
        return self.name


Sentence = list[str | Mention]
"""Or a part of one. It is empty if there is nothing to say."""


class Fall(Struct, frozen=True):
    """A unit that was destroyed, or whose Warlord was slain."""

    side: int
    army: int
    unit: str
    turn: int
    among_others: bool = False
    """The Warlord was not the unit's only model."""


class Highlights(Struct, frozen=True):
    """What a recap takes from the battle's log."""

    mission: str = ""
    first_blood: tuple[Fall, ...] = ()
    warlords: tuple[Fall, ...] = ()


class Feat(NamedTuple):
    """What one unit did, and what came of it."""

    unit: Mention
    kills: int
    losses: int
    wiped_out: bool
    of_the_match: bool = False
    honours: tuple[str, ...] = ()
    scars: tuple[str, ...] = ()


class GameRecord(NamedTuple):
    campaign: Campaign
    game: Game
    result: Result
    name: Namer
    feats: Sequence[Feat] = ()
    highlights: Highlights = Highlights()

    @property
    def is_whole(self) -> bool:
        """Whether every army's feats are known, as they are not while a debrief is owed."""
        return {one.unit.seat for one in self.feats} == set(self.game.players)

    def side(self, side: int) -> str:
        return listed(map(self.name, self.game.sides[side]))

    def owned(self, unit: Mention) -> Sentence:
        return [f"{self.name(unit.seat)}'s ", unit]

    def say(self, *wordings: str, **blanks: str | Sentence) -> Sentence:
        """Returns one of the wordings, filled in. A game always gets the same one, and the next another."""
        wording = wordings[(self.game.id + zlib.crc32(wordings[0].encode())) % len(wordings)]
        said: Sentence = []
        for position, part in enumerate(re.split(r"\{(\w+)\}", wording)):
            filled = blanks[part] if position % 2 else part
            said += [filled] if isinstance(filled, str) else filled
        return [part for part in said if part]


def joined(parts: Sequence[Sentence], last: str = " and ", between: str = ", ") -> Sentence:
    parts = [part for part in parts if part]
    whole: Sentence = []
    for position, part in enumerate(parts):
        whole += [last if position == len(parts) - 1 else between, *part] if position else part
    return whole


def plain(sentence: Sentence) -> str:
    return "".join(map(str, sentence))


def number(count: int) -> str:
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    return words[count] if 0 <= count < len(words) else f"{count:,}"


def several(count: int, thing: str) -> str:
    return f"{number(count)} {thing}{'' if count == 1 else 's'}"
