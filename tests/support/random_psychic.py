"""Psychic actions for the random player. The starters have no psyker, so it makes some."""

from rules.battle.psykers import psykers
from rules.battle.table import Table

PSYCHIC = ("cast", "warp_charge", "powers")
POWERS = ("Smite", "Psychic Shriek", "Flame Breath", "Assail", "Doom", "Invisibility", "Iron Arm", "Mirage")


def psychic_fields(random, battle, kind, mine, theirs):
    if kind == "warp_charge":
        return {}
    if kind == "powers":
        return {"unit": mine, "powers": random.sample(POWERS, 4), "mastery_level": random.randint(1, 4)}
    table = Table(battle)
    unit = random.choice([one.id for one in psykers(table) if one.side == table.clock.side] or [mine])
    power = random.choice(table.warp.known_by(unit).powers or POWERS)
    target = {"Invisibility": mine, "Iron Arm": unit}.get(power, theirs)
    fields = {"unit": unit, "power": power, "target": target, "spend": random.randint(2, 7)}
    return fields | {"warp_charge": 2} | ({"deny": random.randint(0, 3)} if random.random() < 0.2 else {})
