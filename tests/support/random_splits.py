"""Random splits, merges and split fire, for `random_play`."""

from rules.battle.parts import listed_id, pins_of


def fields_for(random, battle, kind, fields):
    """What to add to a command of this kind."""
    units, pins = battle.board.units, pins_of(battle)

    def models(key):
        return [f"{key}.{n}" for n, left in enumerate(units[key].wounds) if left]

    if kind == "shoot" and random.random() < 0.1 and models(fields["attacker"]):
        return {"split_fire": random.choice(models(fields["attacker"]))}
    if kind not in ("split", "merge", "assign"):
        return {}
    unit = random.choice([key for key in pins if units[key].models_left > 1] or list(pins))
    friends = [key for key in pins if pins[key].side == pins[unit].side and key != unit]
    some = random.sample(models(unit), len(models(unit)) // 2)
    if kind == "split":
        return {"unit": unit, "models": some}
    if kind == "assign":
        return {"unit": unit, "leaders": [{"model": one, "host": random.choice(friends)} for one in some[:2]]}
    if (parts := [key for key in pins if listed_id(key) != key]) and random.random() < 0.6:
        part = random.choice(parts)
        unit, other = random.sample([part, listed_id(part)], 2)
        return {"unit": unit, "others": [other]}
    return {"unit": unit, "others": random.sample(friends, min(2, len(friends)))}
