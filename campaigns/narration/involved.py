"""Which units took part in a fight or a ram. Its event also holds bystanders, and tests that fell due."""

from rules.battle import commands as c
from rules.battle import events as e
from rules.system.vehicles import DAMAGE_TABLE, DETONATION, MAJOR_DETONATION

BLASTS = {DAMAGE_TABLE[DETONATION].name, DAMAGE_TABLE[MAJOR_DETONATION].name, "Crash"}


def _blasted(event: e.Resolved) -> set[str]:
    return {tally.target for tally in event.tallies if tally.weapon in BLASTS}


def combatants(event: e.AttackResolved) -> set[str]:
    """Returns the units in a fight's combat, whether or not they struck or were harmed."""
    found = {event.attacker, event.target}
    found |= {unit for t in event.tallies if t.weapon not in BLASTS for unit in (t.attacker, t.target)}
    found |= {unit for step in event.working if step.happened == "lost_combat" for unit in step.about}
    fought = [unit for unit in event.change.units if any(one.name == "fought" for one in unit.effects)]
    # A blast can change a unit that fought earlier this turn, in a combat of its own.
    blasted = _blasted(event)
    found |= {unit.id for unit in fought if blasted.isdisjoint((unit.id, unit.host))}
    found |= {unit.id for unit in fought if found.intersection(unit.engaged)}
    return found | {unit.id for unit in fought if unit.host in found}


def in_path(ram: c.Ram) -> list[str]:
    """Returns the units that a ram was aimed through, nearest first."""
    return [ram.target] if ram.target else list(dict.fromkeys(part.unit for part in ram.path))


def reached(event: e.Resolved, ram: c.Ram) -> list[str]:
    """Returns the units in a ram's path that it came to, nearest first, with those that dodged."""
    met = {tally.target for tally in event.tallies if tally.weapon == "Ram"}
    met |= {step.unit for step in event.working if step.step in ("dodge", "death_or_glory")}
    met |= {part.unit for part in ram.path if any(model.partition(".")[0] in met for model in part.models)}
    path = in_path(ram)
    if any(step.happened in ("ram_stopped", "halted") for step in event.working):
        while path and path[-1] not in met:
            path.pop()
    # A hit on a joined character is tallied under its squad. So one that was passed counts as met,
    # unless a blast got there first.
    blasted = _blasted(event)
    return [unit for unit in path if unit in met or unit not in blasted]
