"""Random rolls, tests and arrivals, for `random_play`."""

TESTS = ("morale", "pinning", "morale", "pinning", "leadership", "toughness", "initiative", "attacks")


def fields_for(random, battle, kind):
    """What to add to a command of this kind."""
    if kind == "roll":
        read_as = random.choice([{}, {"need": 4}, {"d3": True}, {"scatter": True}])
        return {"count": random.randint(1, 4)} | read_as
    if kind == "test":
        return {"test": random.choice(TESTS), "modifier": random.choice([0, 0, -2, 1])}
    if kind == "deploy" and random.random() < 0.4:
        way = random.choice(["walk", "deep_strike", "deep_strike", "outflank"])
        return {"arrival": way, "transport": None, "host": None, "override": "Agreed"}
    if kind == "reserves":
        waiting = [unit.id for unit in battle.board.units.values() if unit.reserve]
        return {"units": waiting, "override": "Agreed"} if waiting and random.random() < 0.5 else {}
    return {}
