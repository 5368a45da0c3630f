"""A campaign's honours, scars and items, as its pages and its API show them."""

from msgspec import Struct

from campaigns.narration.growth import entry_in_words
from rules.campaign.attrition import is_fighting
from rules.campaign.enrolment import predecessors
from rules.campaign.growth import standing
from rules.campaign.growth.shapes import Growth, GrowthEntry, How, Suits, Table
from rules.campaign.state import Game
from rules.core.rule_shapes import SpecialRule

from .access import Seen


class ShownGrowthEntry(Struct):
    id: int
    table: Table
    name: str
    meaning: str
    """What its rule does, in words."""
    rule: SpecialRule
    suits: Suits
    worth: int
    cost: int


class GrowthTables(Struct):
    on: bool
    honours: How
    scars: How
    avoid_on: int
    removal_cost: int
    entries: list[ShownGrowthEntry]
    worth: dict[str, int]
    """By seat, in army points."""


class GrownUnit(Struct):
    position: int
    unit: str
    held: list[ShownGrowthEntry]
    suspended: list[ShownGrowthEntry]
    """A ruling took back the rank or the game that gave these. They return if it is restored."""
    worth: int
    honours_owed: int
    scars_to_roll: int
    scars_to_pick: int
    honour_choices: list[ShownGrowthEntry]
    scar_choices: list[ShownGrowthEntry]
    item_choices: list[ShownGrowthEntry]

    @property
    def owes(self) -> bool:
        return bool(self.honours_owed or self.scars_to_roll or self.scars_to_pick)


class GrownArmy(Struct):
    seat: str
    worth: int
    supply: int
    fighting: bool
    """Nothing can be taken or bought until its battle is settled."""
    units: list[GrownUnit]
    """Empty while units do not grow."""


class SideInPoints(Struct):
    seats: tuple[str, ...]
    points: int
    worth: int


class GameWorth(Struct):
    """The two sides as they are today."""

    sides: list[SideInPoints]
    gap: int
    """Between their points, with worth added."""
    lopsided: bool


def _shown(entries: list[GrowthEntry]) -> list[ShownGrowthEntry]:
    return [
        ShownGrowthEntry(
            one.id, one.table, one.name, entry_in_words(one), one.rule, one.suits, one.worth, one.cost
        )
        for one in entries
    ]


def tables(seen: Seen) -> GrowthTables:
    campaign = seen.campaign
    growth = campaign.growth or Growth()
    return GrowthTables(
        on=growth.on,
        honours=growth.honours,
        scars=growth.scars,
        avoid_on=growth.avoid_on,
        removal_cost=growth.removal_cost,
        entries=_shown([one for one in growth.entries if not one.retired]),
        worth={seat: standing.worth_of(campaign, seat) for seat in campaign.players},
    )


def _grown(unit: standing.UnitGrowth) -> GrownUnit:
    return GrownUnit(
        position=unit.position,
        unit=unit.card.key,
        held=_shown(unit.held),
        suspended=_shown(unit.suspended),
        worth=unit.worth,
        honours_owed=len(unit.ranks_owed),
        scars_to_roll=len(unit.wipe_outs_owed),
        scars_to_pick=len(unit.scars_to_pick),
        honour_choices=_shown(unit.choices("honour") if unit.ranks_owed else []),
        scar_choices=_shown(unit.choices("scar") if unit.scars_to_pick else []),
        item_choices=_shown(unit.choices("item")),
    )


def army(seen: Seen, seat: str) -> GrownArmy:
    campaign, seat = seen.campaign, seen.player(seat).id
    units = [_grown(unit) for unit in standing.units_of(campaign, seat)]
    worth = sum(unit.worth for unit in units)
    return GrownArmy(seat, worth, campaign.supply_of(seat), is_fighting(campaign, seat), units)


def may_command(seen: Seen, grown: GrownArmy) -> bool:
    """Whether the viewer can pick, roll and spend for this army now."""
    return seen.acts_for(grown.seat) and not grown.fighting and grown.seat in seen.campaign.active


def game_worth(seen: Seen, game: Game) -> GameWorth:
    sides = standing.sides_worth(seen.campaign, game)
    totals = [one.points + one.worth for one in sides]
    shown = [SideInPoints(seats, *one) for seats, one in zip(game.sides, sides, strict=True)]
    return GameWorth(shown, max(totals) - min(totals), standing.is_lopsided(sides))


def owing_scars(seen: Seen, game: Game) -> list[str]:
    """Returns the players of a game not yet begun whose scars the viewer may roll now."""
    involved = seen.me is not None and (seen.organizes or seen.me.pk in game.players)
    seats = game.players if involved and game.status == "unplayed" else ()
    return [seat for seat in seats if standing.owes_scars(seen.campaign, seat)]


def scars_left_behind(seen: Seen, seat: str) -> list[str]:
    """Returns the units whose scars, held or owed, would go if the list that waits were approved."""
    player = seen.campaign.players[seat]
    kept = {card.key for card in predecessors(player).values()}
    return [
        unit.card.key
        for unit in (standing.units_of(seen.campaign, seat) if player.proposed else ())
        if unit.card.key not in kept and (unit.scars_owed or any(one.table == "scar" for one in unit.held))
    ]
