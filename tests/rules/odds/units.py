"""Small units and scenarios to take odds on."""

from rules.scenario import read_scenario


def gun(name="Boltgun", type="Rapid Fire", s=4, pen=2, *rules, range=24):
    return {"name": name, "type": type, "range": range, "s": s, "pen": pen, "rules": list(rules)}


def blade(name, s, pen, *rules):
    return {"name": name, "type": "Melee", "s": s, "pen": pen, "rules": list(rules)}


BOLTGUN = gun()
LASGUN = gun("Lasgun", "Rapid Fire", 3, 0)
PLASMA = gun("Plasma gun", "Rapid Fire", 7, 5, "Gets Hot")
AUTOCANNON = gun("Autocannon", "Heavy 2", 7, 3)
LASCANNON = gun("Lascannon", "Heavy 1", 9, 5)


def marine(count=1, *weapons, **stats):
    profile = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 8, "av": 5}
    return {"name": "Marine", "count": count, **profile, "weapons": list(weapons or [BOLTGUN]), **stats}


def guardsman(count=1, *weapons, **stats):
    profile = {"name": "Guardsman", "ws": 3, "bs": 3, "s": 3, "t": 3, "i": 3, "ld": 7, "av": 2}
    return marine(count, *(weapons or [LASGUN]), **profile | stats)


def tank(count=1, *weapons, **stats):
    profile = {"bs": 4, "front": 11, "side": 11, "rear": 10, "hp": 3}
    return {"name": "Tank", "count": count, **profile, "weapons": list(weapons), **stats}


def unit(*models, type=None, rules=()):
    kind = type or ("vehicle" if "hp" in models[0] else "infantry")
    return {"name": models[0]["name"], "type": kind, "rules": list(rules), "models": list(models)}


def document(attacker, target, ruleset=None, **attack):
    attacker, target = (side if "models" in side else unit(side) for side in (attacker, target))
    attack = {"kind": "shoot", "range": 12} | attack
    return {"ruleset": ruleset or {}, "attacker": attacker, "target": target, "attack": attack}


def scenario(attacker, target, ruleset=None, **attack):
    return read_scenario(document(attacker, target, ruleset, **attack))


def firefight(attacker, target, ruleset=None, **attack):
    return scenario(attacker, target, ruleset, **{"kind": "firefight", "rounds": 3} | attack)
