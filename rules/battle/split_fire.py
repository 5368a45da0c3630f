"""Split Fire: one model shoots first, and the rest of its unit then shoot at another target."""

from ..system.squads import Squad
from ..system.table_units import Figure
from .restrictions import Broken
from .table import Table


def _yet_to_fire(squad: Squad) -> list[Figure]:
    return [figure for figure in squad.living if not figure.has("fired_apart")]


def may_fire_apart(squad: Squad) -> list[Figure]:
    """Returns the models that the rules let fire at a target of their own now."""
    left = _yet_to_fire(squad) if len(squad.living) > 1 else []
    # Models with a target of their own do not use up the unit's one.
    used = any(f.has("fired_apart") and not f.traits.own_target for f in squad.figures)
    anyone = squad.anyone("split_fire") and not used
    return [figure for figure in left if anyone or figure.traits.own_target]


def firers(squad: Squad, apart: Figure | None) -> Squad:
    """Returns who fires: that model, with a crewman if it is a gun, or else all who have not yet."""
    if apart is None:
        return squad.only(_yet_to_fire(squad)) if squad.has("split_fire") else squad
    crew = [f for f in _yet_to_fire(squad) if apart.is_gun and f.unit is apart.unit and not f.is_gun]
    return squad.only([apart, *crew[:1]])


def on_firing(table: Table, squad: Squad, apart: Figure | None, target: Squad) -> Broken:
    if apart is not None and apart not in may_fire_apart(squad):
        if squad.anyone("split_fire") and squad.has("split_fire"):
            yield "already_fired", f"One model of {squad.name} has already fired at a target of its own."
        else:
            yield "no_split_fire", f"{squad.name} cannot split its fire."
    taken = {e.value for unit in squad.units for e in unit.effects if e.name == "split_fire"}
    if taken and squad.anyone("split_fire") and taken & {table.position_of(unit) for unit in target.units}:
        yield "split_fire", f"{squad.name} split its fire, so the rest may not shoot at {target.name}."


def record(table: Table, squad: Squad, apart: Figure | None, target: Squad) -> None:
    """Leaves the rest of the squad its shots, or marks them as taken."""
    until = table.clock.end_of_turn
    if apart is not None:
        for figure in firers(squad, apart).living:
            figure.gain("fired_apart", until)
        # The rest may not shoot at whoever gets out of its wreck, either.
        for struck in (target, *table.carried_by(target)):
            squad.gain("split_fire", until, table.position_of(struck.lead))
    if apart is None or not _yet_to_fire(squad):
        squad.lose("split_fire", "fired_apart")
