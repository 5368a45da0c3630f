"""The sheets for charging, fighting and ramming, and when each is on offer."""

from rules.attack.firing import guns_of
from rules.attack.melee import can_strike
from rules.battle.table import locks

from . import charging, fighting, ramming
from .scene import Piece, Scene
from .sheet import Sheet, in_play


def _commands(scene: Scene, unit: Piece, *others: Piece) -> bool:
    return scene.seat.runs(unit.side) and in_play(scene, unit, *others)


def _engaged(scene: Scene, unit: Piece, target: Piece | None = None) -> bool:
    """Either player may log the round."""
    enemies = scene.board.units[unit.id].engaged
    return in_play(scene, unit) and (target.id in enemies if target else bool(enemies))


def _may_charge(scene: Scene, attacker: Piece, target: Piece) -> bool:
    able = locks(scene.table.troop(attacker.id)) and not _engaged(scene, attacker, target)
    return able and _commands(scene, attacker, target)


def _may_strike(scene: Scene, attacker: Piece, target: Piece) -> bool:
    return _commands(scene, attacker, target) and any(map(can_strike, scene.table.squad(attacker.id).living))


def _may_ram(scene: Scene, attacker: Piece, *target: Piece) -> bool:
    return attacker.is_vehicle and _commands(scene, attacker, *target)


def _may_break_away(scene: Scene, unit: Piece) -> bool:
    return (
        _commands(scene, unit) and _engaged(scene, unit) and scene.table.squad(unit.id).anyone("hit_and_run")
    )


def _has_fought(scene: Scene, unit: Piece) -> bool:
    return scene.table.squad(unit.id).has("fought")


def _is_moving(scene: Scene, unit: Piece) -> bool:
    clock = scene.board.clock
    return (clock.side, clock.phase) == (unit.side, "movement") and not scene.table.squad(unit.id).has(
        "moved"
    )


def likeliest(scene: Scene, attacker: Piece, target: Piece) -> str:
    """The name of the sheet that a player who taps this pair most likely wants."""
    if _engaged(scene, attacker, target):
        return "melee"
    squad, phase = scene.table.squad(attacker.id), scene.board.clock.phase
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
    Sheet(
        "fight", "Fight", "unit", fighting.fight, _engaged, lambda scene, unit: not _has_fought(scene, unit)
    ),
    Sheet("hit_and_run", "Hit & Run", "unit", charging.hit_and_run, _may_break_away, _has_fought),
    Sheet("ram_ahead", "Ram", "unit", ramming.ram, _may_ram, _is_moving),
)
