"""The sheets that split a unit, merge units, or share a court out among other squads."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.http import QueryDict

from rules.battle import splitting
from rules.battle.commands.splitting import MAX_LEADERS, MAX_MERGED
from rules.battle.table import model_id
from rules.system.table_units import Figure

from .page import BattlePage, UnitSummary
from .sheet import Sheet, legal, own_in_play

MOST_TO_TICK = 60


def told_apart(figures: Sequence[Figure]) -> dict[Figure, str]:
    """Returns each model's name, with its rarest weapon if no more than half of them carry that."""
    carried = {
        figure: dict.fromkeys(w.profile_of or w.name for _, w in figure.weapons()) for figure in figures
    }
    bearers = Counter(name for names in carried.values() for name in names)
    labels = {}
    for figure, names in carried.items():
        rarest = min(names, key=bearers.__getitem__, default="")
        labels[figure] = figure.name + f", {rarest}" * (0 < 2 * bearers[rarest] <= len(figures))
    return labels


def _could_split(page: BattlePage, unit: UnitSummary) -> bool:
    if not own_in_play(page, unit) or unit.left < 2:
        return False
    squad = page.table.squad(unit.id)
    return squad.anyone("combat_squads") or splitting.is_deploying(page.table, squad)


def _could_merge(page: BattlePage, unit: UnitSummary) -> bool:
    on_table = page.table.unit(unit.id)
    able = own_in_play(page, unit) and (on_table.away or splitting.combines(on_table))
    return bool(able and splitting.partners(page.table, on_table))


def _could_assign(page: BattlePage, unit: UnitSummary) -> bool:
    free = own_in_play(page, unit) and not page.board.units[unit.id].host
    return free and splitting.is_court(page.table.unit(unit.id)) and bool(_hosts(page, unit))


def _split(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    on_table = page.table.unit(unit.id)
    half = set(splitting.usual_half(on_table))
    return {
        "models": [(model_id(one), label, one in half) for one, label in told_apart(on_table.living).items()],
        "horde": unit.left > MOST_TO_TICK,
        "lawful": not splitting.fault_in_split(on_table, len(half)),
    }


def _merge(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    on_table = page.table.unit(unit.id)
    partners = splitting.partners(page.table, on_table)[:MAX_MERGED]
    following = [one for one in partners if page.table.position_of(one) > page.table.position_of(on_table)]
    usual = (following or partners)[0]
    return {
        "partners": [(one.id, page.names.unit(one.id), one is usual) for one in partners],
        "reunites": all(splitting.are_parts(on_table, one) for one in partners),
    }


def _hosts(page: BattlePage, unit: UnitSummary) -> list[tuple[str, str]]:
    """Returns the squads of its own army that a model could lead."""
    pins = page.table.pins
    leads = (squad.lead for squad in page.friends(unit.side) if len(squad.lead.members) > 1)
    return [
        (lead.id, page.names.unit(lead.id))
        for lead in leads
        if lead.id != unit.id and pins[lead.id].army == pins[unit.id].army
        if not (lead.is_vehicle or lead.type.monster)
    ]


def _assign(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    labels = told_apart(page.table.unit(unit.id).living[:MAX_LEADERS])
    return {"models": [(model_id(one), label) for one, label in labels.items()], "hosts": _hosts(page, unit)}


SHEETS = (
    Sheet("split", "Split", "unit", _split, _could_split, legal("split")),
    Sheet("merge", "Merge", "unit", _merge, _could_merge, legal("merge")),
    Sheet("assign", "Assign", "unit", _assign, _could_assign, legal("assign")),
)
