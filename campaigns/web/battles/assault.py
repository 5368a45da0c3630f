"""The sheets for charging, fighting and ramming, and when each is on offer."""

from rules.attack.firing import guns_of
from rules.attack.melee import can_strike
from rules.battle.table import locks

from . import charging, fighting, ramming
from .page import BattlePage, UnitSummary
from .sheet import Sheet, in_play, legal, own_in_play


def _engaged(page: BattlePage, unit: UnitSummary, target: UnitSummary | None = None) -> bool:
    """Returns whether the unit is in combat, whoever runs it, as either player may log the round."""
    enemies = page.board.units[unit.id].engaged
    return in_play(page, unit) and (target.id in enemies if target else bool(enemies))


def _may_charge(page: BattlePage, attacker: UnitSummary, target: UnitSummary) -> bool:
    able = locks(page.table.unit(attacker.id)) and not _engaged(page, attacker, target)
    return able and own_in_play(page, attacker, target)


def _may_strike(page: BattlePage, attacker: UnitSummary, target: UnitSummary) -> bool:
    return own_in_play(page, attacker, target) and any(map(can_strike, page.table.squad(attacker.id).living))


def _may_ram(page: BattlePage, attacker: UnitSummary, *target: UnitSummary) -> bool:
    return attacker.is_vehicle and own_in_play(page, attacker, *target)


def _may_break_away(page: BattlePage, unit: UnitSummary) -> bool:
    return (
        own_in_play(page, unit) and _engaged(page, unit) and page.table.squad(unit.id).anyone("hit_and_run")
    )


def likeliest(page: BattlePage, attacker: UnitSummary, target: UnitSummary) -> str:
    """Returns the name of the sheet that a player who taps this pair most likely wants."""
    if _engaged(page, attacker, target):
        return "melee"
    squad, phase = page.table.squad(attacker.id), page.board.clock.phase
    armed = any(gun.weapon.range is not None for figure in squad.living for gun in guns_of(figure))
    if locks(squad.lead):
        return "shoot" if armed and phase != "assault" and not squad.has("fired") else "charge"
    return "shoot" if armed else "ram"


# A sheet has one scope, so a fight and a ram each have a second name.
SHEETS = (
    Sheet("melee", "Fight", "pair", fighting.fight, _engaged),
    Sheet("charge", "Charge", "pair", charging.charge, _may_charge),
    Sheet("strike", "Strike", "pair", fighting.strike, _may_strike),
    Sheet("ram", "Ram", "pair", ramming.ram, _may_ram),
    Sheet("fight", "Fight", "unit", fighting.fight, _engaged, legal("fight")),
    Sheet("hit_and_run", "Hit & Run", "unit", charging.hit_and_run, _may_break_away, legal("hit_and_run")),
    Sheet("ram_ahead", "Ram", "unit", ramming.ram, _may_ram, legal("ram")),
)
