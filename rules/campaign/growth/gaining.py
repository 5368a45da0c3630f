"""Units taking their honours and scars, and spending supply."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...core.dice import pick_evenly
from ...errors import BadInput, Impossible
from .. import commands as c
from ..attrition import check_not_fighting, is_fighting
from ..decision import Decision, check_room
from ..state import Campaign
from .shapes import MAX_GAINS, MAX_ITEMS, Gain, GrowthEntry, How, Table
from .standing import UnitGrowth, owes_scars, units_of


def _check_on(campaign: Campaign) -> None:
    if not campaign.grows:
        raise Impossible("growth_off", "This campaign does not use honours and scars.")


def _unit(decision: Decision, command: c.ForUnit) -> UnitGrowth:
    decision.only_for(command.seat)
    player = decision.active_player(command.seat)
    _check_on(decision.campaign)
    units = units_of(decision.campaign, player.id)
    if command.unit >= len(units):
        raise Impossible("unknown_unit", "There is no such unit in that army.")
    check_not_fighting(decision.campaign, player.id)
    return units[command.unit]


def _record(decision: Decision, seat: str, gain: Gain, instead_of: Gain | None = None) -> None:
    player = decision.campaign.players[seat]
    gains = (*(one for one in player.gains if one is not instead_of), gain)
    decision.write(players=(replace(player, gains=gains),))


def _check_room(decision: Decision, seat: str) -> None:
    """Refuses more honours or items past the limit. Scars are exempt, or a full record would avoid them."""
    check_room(len(decision.campaign.players[seat].gains) + 1, MAX_GAINS, "honours and items for one player")


def _rolled(decision: Decision, choices: Sequence[GrowthEntry]) -> GrowthEntry:
    return choices[pick_evenly(len(choices), lambda dice: [decision.roll() for _ in range(dice)])]


def _picked(unit: UnitGrowth, table: Table, number: int, how: How = "pick") -> GrowthEntry:
    if how != "pick":
        raise BadInput("entry", f"{table}s are rolled in this campaign, so leave it out")
    if entry := next((one for one in unit.choices(table) if one.id == number), None):
        return entry
    message = (
        f"{unit.card.key} already has that {table} or does not suit it, or the {table} has been removed."
    )
    raise Impossible("not_a_choice", message)


def take_honour(decision: Decision, command: c.TakeHonour) -> None:
    unit = _unit(decision, command)
    if not unit.ranks_owed:
        raise Impossible("nothing_owed", f"{unit.card.key} has no honour to take.")
    _check_room(decision, command.seat)
    if command.entry is None:
        entry = _rolled(decision, unit.choices("honour"))
    else:
        entry = _picked(unit, "honour", command.entry, unit.growth.honours)
    gain = Gain(unit=unit.card.key, table="honour", cause=unit.ranks_owed[0], entry=entry.id)
    _record(decision, command.seat, gain)


def take_scar(decision: Decision, command: c.TakeScar) -> None:
    unit = _unit(decision, command)
    if not unit.scars_owed:
        raise Impossible("nothing_owed", f"{unit.card.key} has no scar to roll for.")
    if command.entry is None:
        _roll_for_scar(decision, command.seat, unit, unit.scars_owed[0], may_pick=unit.growth.scars == "pick")
        return
    entry = _picked(unit, "scar", command.entry, unit.growth.scars)
    if not unit.scars_to_pick:
        raise Impossible("roll_first", f"{unit.card.key} must first roll to avoid the scar.")
    waiting = unit.scars_to_pick[0]
    _record(decision, command.seat, replace(waiting, entry=entry.id, status="held"), waiting)


def _roll_for_scar(decision: Decision, seat: str, unit: UnitGrowth, game: int, *, may_pick: bool) -> None:
    waiting = next((gain for gain in unit.scars_to_pick if gain.cause == game), None)
    gain, choices = Gain(unit=unit.card.key, table="scar", cause=game), unit.choices("scar")
    if not choices or (not waiting and decision.roll() >= unit.growth.avoid_on):
        gain = replace(gain, status="avoided")
    elif may_pick and not waiting:
        gain = replace(gain, status="to_pick")
    else:
        gain = replace(gain, entry=_rolled(decision, choices).id)
    _record(decision, seat, gain, waiting)


def _roll_all(decision: Decision, seat: str, *, may_pick: bool = False) -> None:
    """With `may_pick`, a scar that is not avoided now waits to be picked. One that was waiting is rolled."""
    for unit in units_of(decision.campaign, seat):
        for game in unit.scars_owed:
            gains = tuple(
                gain for gain in decision.campaign.players[seat].gains if gain.unit == unit.card.key
            )
            _roll_for_scar(decision, seat, unit._replace(gains=gains), game, may_pick=may_pick)


def next_players(campaign: Campaign, seat: str) -> list[str]:
    """Returns the players of the games that this seat has yet to begin."""
    return [one for game in campaign.games_of(seat) if game.status == "unplayed" for one in game.players]


def roll_scars(decision: Decision, command: c.RollScars) -> None:
    campaign, seat = decision.campaign, decision.player(command.seat).id
    waiting = next_players(campaign, seat)
    decision.only_for(seat, *waiting)
    _check_on(campaign)
    if not waiting:  # Otherwise one unsettled battle would keep scars out of every later one.
        check_not_fighting(campaign, seat)
    if not owes_scars(campaign, seat):
        raise Impossible("nothing_owed", "That army has no scars to roll for.")
    _roll_all(decision, seat)


def roll_overdue_scars(decision: Decision) -> None:
    """As a round closes, rolls what players have left, so that games with no log do not escape."""
    campaign = decision.campaign
    for seat in campaign.active if campaign.growth else ():
        if campaign.growth and not is_fighting(campaign, seat):
            _roll_all(decision, seat, may_pick=campaign.growth.scars == "pick")


def check_scars_taken(campaign: Campaign, seats: Sequence[str]) -> None:
    if any(owes_scars(campaign, seat) for seat in seats):
        raise Impossible("scars_owed", "Scars that are owed must be rolled before the next battle.")


def remove_scar(decision: Decision, command: c.RemoveScar) -> None:
    unit = _unit(decision, command)
    scars = (
        gain for gain in unit.gains if (gain.table, gain.status) == ("scar", "held") and unit.stands(gain)
    )
    if (scar := next((gain for gain in scars if gain.entry == command.entry), None)) is None:
        raise Impossible("no_such_scar", f"{unit.card.key} does not have that scar.")
    paid = unit.growth.removal_cost
    decision.check_supply(command.seat, paid)
    _record(decision, command.seat, replace(scar, status="removed", paid=paid), scar)


def buy_item(decision: Decision, command: c.BuyItem) -> None:
    unit = _unit(decision, command)
    if sum(entry.table == "item" for entry in unit.held) >= MAX_ITEMS:
        raise Impossible("limit", f"A unit carries at most {MAX_ITEMS} items.")
    _check_room(decision, command.seat)
    entry = _picked(unit, "item", command.entry)
    decision.check_supply(command.seat, entry.cost)
    _record(decision, command.seat, Gain(unit=unit.card.key, table="item", entry=entry.id, paid=entry.cost))
