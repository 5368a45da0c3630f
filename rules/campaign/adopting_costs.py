"""An organizer adopts costs for the campaign's units, edits them, or gives them up."""

from collections.abc import Sequence

from ..errors import BadInput, Impossible
from . import commands as c
from .costs import cost_key, plain_name
from .decision import Decision, check_room
from .state import UnitCosts


def adopt(decision: Decision, command: c.AdoptCosts) -> None:
    decision.organizer_only()
    _write(decision, {}, command.costs)


def edit(decision: Decision, command: c.EditCosts) -> None:
    decision.organizer_only()
    _write(decision, decision.campaign.costs, command.costs)


def _write(decision: Decision, kept: dict[str, UnitCosts], entries: Sequence[c.UnitCost]) -> None:
    names = {key: one.name for key, one in kept.items()}
    costs: dict[str, dict[int, int | None]] = {key: dict(one.costs) for key, one in kept.items()}
    given: dict[tuple[str, int], int] = {}
    for place, entry in enumerate(entries):
        if not (key := cost_key(entry.name)):
            raise BadInput(f"costs[{place}].name", "cannot be blank")
        if (first := given.setdefault((key, entry.published), place)) != place:
            raise BadInput(f"costs[{place}]", f"has the same name and published cost as costs[{first}]")
        names.setdefault(key, plain_name(entry.name))
        costs.setdefault(key, {})[entry.published] = entry.cost
    table = {
        key: UnitCosts(key=key, name=names[key], costs=tuple(pairs))
        for key in costs
        if (pairs := sorted((base, cost) for base, cost in costs[key].items() if cost is not None))
    }
    check_room(sum(len(one.costs) for one in table.values()), c.MAX_COSTS, "costs")
    if table == decision.campaign.costs:
        raise Impossible("no_change", "Those are the campaign's costs already.")
    gone = tuple(key for key in decision.campaign.costs if key not in table)
    decision.write(costs=tuple(table.values()), removed_costs=gone)
