"""What each unit has and is owed today. It is worked out from the games, so it follows rulings."""

from collections.abc import Iterator
from typing import NamedTuple

from ...special.spelling import key_of
from ..costs import total_of
from ..given import Given
from ..state import Campaign, EnrolledUnit, Game
from .earnings import Earned, earned_by
from .shapes import MAX_ITEMS, MAX_SCARS, Gain, Growth, GrowthEntry, Table

LOPSIDED_PERCENT = 10
"""Of the larger side's points: the gap in worth from which a game is called lopsided."""


class UnitGrowth(NamedTuple):
    """One unit of a present army."""

    position: int
    card: EnrolledUnit
    growth: Growth
    earned: Earned
    gains: tuple[Gain, ...]

    def stands(self, gain: Gain) -> bool:
        """Whether its rank or its wipe-out still counts."""
        if gain.table == "honour":
            return gain.cause <= self.earned.rank
        return gain.table == "item" or gain.cause in self.earned.wiped_out_in

    def _kept(self) -> Iterator[tuple[Gain, GrowthEntry]]:
        for gain in self.gains:
            if gain.status == "held" and (entry := self.growth.entry(gain.entry)):
                yield gain, entry

    @property
    def held(self) -> list[GrowthEntry]:
        return [entry for gain, entry in self._kept() if self.stands(gain)]

    @property
    def suspended(self) -> list[GrowthEntry]:
        """Those whose cause a ruling has taken back. They return with it."""
        return [entry for gain, entry in self._kept() if not self.stands(gain)]

    @property
    def worth(self) -> int:
        return sum(entry.worth for entry in self.held)

    def choices(self, table: Table) -> list[GrowthEntry]:
        """Returns the entries that suit it and that it lacks, or none once it is at its limit."""
        kept = [key_of(entry.name) for _, entry in self._kept() if entry.table == table]
        if table != "honour" and len(kept) >= (MAX_SCARS if table == "scar" else MAX_ITEMS):
            return []
        suits = ("all", *self.card.suits)
        return [
            one for one in self.growth.table(table) if one.suits in suits and key_of(one.name) not in kept
        ]

    def _answered(self, table: Table) -> set[int]:
        return {gain.cause for gain in self.gains if gain.table == table}

    @property
    def ranks_owed(self) -> list[int]:
        """The ranks that have no honour yet, while the table has one to give."""
        owed = [rank for rank in range(1, self.earned.rank + 1) if rank not in self._answered("honour")]
        return owed[: len(self.choices("honour"))] if owed else []

    @property
    def scars_to_pick(self) -> list[Gain]:
        return [gain for gain in self.gains if gain.status == "to_pick" and self.stands(gain)]

    @property
    def wipe_outs_owed(self) -> list[int]:
        """The games for which it has yet to roll to avoid a scar."""
        return [game for game in self.earned.wiped_out_in if game not in self._answered("scar")]

    @property
    def scars_owed(self) -> list[int]:
        """The games for which it has a roll or a pick to make."""
        return [gain.cause for gain in self.scars_to_pick] + self.wipe_outs_owed


def units_of(campaign: Campaign, seat: str) -> list[UnitGrowth]:
    """Returns the seat's present units, or none while units do not grow."""
    player, growth = campaign.players[seat], campaign.growth
    if not (growth and growth.on and player.army):
        return []
    earned, units = earned_by(campaign, seat), []
    for position, card in enumerate(player.army.cards):
        rank, games = earned.get(card.key, Earned())
        at_risk = tuple(game for game in games if game not in growth.spared)
        gains = tuple(gain for gain in player.gains if gain.unit == card.key)
        units.append(UnitGrowth(position, card, growth, Earned(rank, at_risk), gains))
    return units


def owes_scars(campaign: Campaign, seat: str) -> bool:
    return any(unit.scars_owed for unit in units_of(campaign, seat))


def given_by_growth(campaign: Campaign, seat: str) -> Iterator[Given]:
    for unit in units_of(campaign, seat):
        yield from (Given(entry.rule, entry.table, unit.card.key) for entry in unit.held)


def worth_of(campaign: Campaign, seat: str) -> int:
    """Returns the army points that a seat's honours and items are worth, less its scars."""
    return sum(unit.worth for unit in units_of(campaign, seat)) if campaign.players[seat].gains else 0


class SideWorth(NamedTuple):
    points: int
    worth: int


def sides_worth(campaign: Campaign, game: Game) -> list[SideWorth]:
    """Returns each side's list points and worth as they are today, allies included."""
    return [
        SideWorth(
            sum(total_of(campaign, army) for seat in seats if (army := campaign.players[seat].army)),
            sum(worth_of(campaign, seat) for seat in seats),
        )
        for seats in game.sides
    ]


def is_lopsided(sides: list[SideWorth]) -> bool:
    """Returns whether the sides differ in worth, and are far apart once it is added to their points."""
    worths, totals = [one.worth for one in sides], [one.points + one.worth for one in sides]
    gap = max(totals) - min(totals)
    return (
        min(worths) != max(worths)
        and gap > 0
        and 100 * gap >= LOPSIDED_PERCENT * max(s.points for s in sides)
    )
