"""The sheets for psychic powers, and the reminder of the Warp Charge that is left."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict
from msgspec.structs import replace

from campaigns.narration import counted
from campaigns.services.battles.powers import summary_of
from rules.battle import psykers
from rules.battle.actions.cast import declare
from rules.battle.actions.witchfire import aim_witchfire, tests_leadership
from rules.battle.commands import MAX_MASTERY_LEVEL, Cast
from rules.battle.perform import scratch
from rules.battle.psykers import Power
from rules.battle.state import ANYONE
from rules.core.rule_shapes import MAX_WARP_CHARGE
from rules.core.weapons import reach
from rules.system.cover import POINT_BLANK
from rules.system.matchup import together
from rules.system.psychic import HARNESS, chance_of_at_least, chance_of_perils, usual_spend
from rules.system.table_units import TableUnit

from ..charts.plots import percent
from . import shooting
from .menus import checked, facing_options
from .page import BattlePage, UnitSummary
from .sheet import Reminder, Sheet, in_play, legal, never, own_in_play

MOST_DICE_OFFERED = 12
MOST_POWER_BUTTONS = 8
SPARE_NAMES = 2


def _is_own_psyker(page: BattlePage, unit: UnitSummary) -> bool:
    return bool(psykers.mastery_level(page.table, page.table.unit(unit.id))) and own_in_play(page, unit)


def _last(typed: QueryDict, name: str) -> str:
    """Returns the field's last value that is not blank, which is the one that a command takes."""
    return next((value.strip() for value in reversed(typed.getlist(name)) if value.strip()), "")


def _number(typed: QueryDict, name: str) -> int:
    text = _last(typed, name)
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 4 else 0


def _on_offer(page: BattlePage, unit: TableUnit) -> list[Power]:
    """Returns the psyker's own powers, followed by all others until it has been given its powers."""
    table = page.table
    own = psykers.powers_of(table, unit)
    named = {table.rulebook.special.name_of(power.name) for power in own}
    others = [] if table.warp.known_by(unit.id).powers else psykers.every_power(table.rulebook.special)
    return own + [power for power in others if table.rulebook.special.name_of(power.name) not in named]


def _cast(page: BattlePage, typed: QueryDict, summary: UnitSummary) -> dict[str, Any]:
    table, unit = page.table, page.table.unit(summary.id)
    offered = [(one, not any(psykers.on_casting(table, unit, one))) for one in _on_offer(page, unit)]
    first = next((one.name for one, free in sorted(offered, key=lambda pair: not pair[1])), "")
    power = psykers.find_power(table, unit, _last(typed, "power")[:200] or first)
    cost = min(_number(typed, "warp_charge"), MAX_WARP_CHARGE) or power.cost or 1
    most = psykers.most_dice(table, unit.side)
    counts = range(cost, max(cost, min(most, MOST_DICE_OFFERED)) + 1)
    picked = _number(typed, "spend") if "spend" in typed.getlist("_changed") else 0
    spend = picked if picked in counts else min(usual_spend(cost, most), counts[-1])
    targets = psykers.targets(table, unit, power)
    lawful = [key for key, refusal in targets.items() if not refusal]
    target = (
        _last(typed, "target") if _last(typed, "target") in targets else next(iter(lawful or targets), "")
    )
    fields = dict(typed.lists()) | {"unit": [unit.id], "power": [power.name], "target": [target]}
    fields["spend"] = [str(spend)]
    ranges = _ranges(power)
    inches = _number(typed, "range") if _number(typed, "range") in ranges else max(ranges, default=0)
    fields["range"] = [str(inches or "")]
    if _last(typed, "_aimed") != f"{target} {bool(ranges)}":
        # The cover and facing on the form were another target's.
        fields |= {"visual_cover": [], "protective_cover": [], "facing": []}
    action, shown = checked(page, "cast", fields)
    need = together(table.squad(unit.id)).roll("manifest").of(HARNESS)
    shown |= {
        "powers": offered,
        "as_a_menu": len(offered) > MOST_POWER_BUTTONS,
        "power": power,
        "summary": summary_of(power),
        "every_power": psykers.every_power(table.rulebook.special),
        "most_warp_charge": MAX_WARP_CHARGE,
        "pool": _pool_in_words(page, unit.side),
        "counts": counts,
        "spend": spend,
        "targets": [(key, page.names.unit(key), refusal) for key, refusal in targets.items()],
        "aimed": target,
        "figures": [
            ("to manifest", percent(chance_of_at_least(cost, spend, need.chance), 0)),
            ("Perils", percent(chance_of_perils(spend, need), 0)),
        ],
    }
    if ranges and target:
        shown |= shooting.cover_choices(page, page.unit(target)) | {"ranges": ranges, "inches": inches}
        hull = table.squad(target).living[0]
        shown["facings"] = facing_options(hull) if hull.is_vehicle else []
        if isinstance(action, Cast) and not tests_leadership(power):
            shown["shot"] = _shot(page, action)
    return shown


def _ranges(power: Power) -> list[int]:
    """Returns the upper end of each range band within which a witchfire's odds stay the same."""
    return sorted({min(POINT_BLANK, reach(power.weapon)), reach(power.weapon)}) if power.weapon else []


def _shot(page: BattlePage, action: Cast) -> dict[str, Any]:
    action = replace(action, override="preview")
    play = scratch(page.battle, ANYONE, action)
    psyker, power, target, *_ = declare(play, action)
    return shooting.chances(page, aim_witchfire(play, action, psyker, power, target)[0])


def _pool_in_words(page: BattlePage, side: int) -> str:
    table = page.table
    if pool := table.warp.pool_at(table.clock.tick):
        left = counted(pool.dice[side], "die", "dice")
        return f"{left} left. The other side has {pool.dice[1 - side]} to deny with"
    return f"D6 + {psykers.levels(table, side)}, not rolled yet"


def _powers(page: BattlePage, typed: QueryDict, summary: UnitSummary) -> dict[str, Any]:
    table, unit = page.table, page.table.unit(summary.id)
    given, every = table.warp.known_by(unit.id).powers, psykers.every_power(table.rulebook.special)
    known = {power.name for power in every}
    return {
        "every_power": [(power, power.name in given) for power in every],
        "other_names": [name for name in given if name not in known] + [""] * SPARE_NAMES,
        "level": psykers.mastery_level(table, unit) or 1,
        "most_level": MAX_MASTERY_LEVEL,
    }


def _may_be_given_powers(page: BattlePage, unit: UnitSummary) -> bool:
    """Returns whether it is a psyker, or an Independent Character in a battle that has any psyker."""
    table = page.table
    own = table.unit(unit.id)
    if psykers.mastery_level(table, own) or table.warp.known_by(unit.id).mastery_level is not None:
        return own_in_play(page, unit)
    return own_in_play(page, unit) and own.figures[0].traits.independent and bool(psykers.psykers(table))


def _lacks_powers(page: BattlePage, unit: UnitSummary) -> bool:
    early = page.board.clock.game_turn == 1 and not page.board.warp.known_by(unit.id).powers
    return early and _is_own_psyker(page, unit)


def _ready(page: BattlePage) -> list[TableUnit]:
    if not (in_play(page) and page.seat.runs(page.board.clock.side)):
        return []
    return [unit for unit in psykers.ready(page.table) if page.seat.runs_unit(unit)]


def _warp_charge(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    return {
        "pool": _pool_in_words(page, page.board.clock.side),
        "ends_movement": page.board.clock.phase == "movement",
        "rolled": page.board.warp.pool_at(page.board.clock.tick),
        "psykers": [(page.unit(unit.id), psykers.mastery_level(page.table, unit)) for unit in _ready(page)],
    }


def reminders(page: BattlePage) -> Iterator[Reminder]:
    if ready := _ready(page):
        text = f"Warp Charge: {_pool_in_words(page, page.board.clock.side)}"
        if page.board.warp.pool_at(page.board.clock.tick) is None:
            yield Reminder(text, sheet="warp_charge", button="Roll")
        elif len(ready) == 1:
            yield Reminder(text, sheet="cast", button="Cast", unit=ready[0].id)
        else:
            yield Reminder(text, sheet="warp_charge", button="Cast")


CAST = Sheet("cast", "Cast", "unit", _cast, _is_own_psyker, legal("cast"))
SHEETS = (
    Sheet("powers", "Powers", "unit", _powers, _may_be_given_powers, _lacks_powers),
    Sheet("warp_charge", "Warp Charge", "battle", _warp_charge, lambda p: bool(_ready(p)), never),
)
