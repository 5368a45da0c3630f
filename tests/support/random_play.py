"""A player who tries every kind of action at random, lawful or not."""

from rules.attack.questions import NeedRoll
from rules.battle.abilities import abilities_of
from rules.battle.commands import KINDS
from rules.battle.parts import pins_of
from rules.battle.table import Table
from rules.core.effects import LABELS
from tests.support import random_arrivals, random_scoring, random_splits
from tests.support.random_pregame import pregame_fields
from tests.support.random_psychic import PSYCHIC, psychic_fields

RULESETS = (
    {},
    {"hull_points": "both", "explosion_hits": "per_model", "ram_recoil": True, "evasion": "per_unit"},
    {"hull_points": "every_hit", "melee_pen": "sum", "momentum": "fleet", "chris_save": True},
)
TAUGHT = {
    "special_rules": [
        {"name": "Frag Grenades", "effects": [{"grant": name} for name in ("Steady", "Grudge", "Get Up")]},
        {
            "name": "Steady",
            "effects": [{"roll": "hit", "reroll": "ones"}],
            "ability": {"target": "friend", "test": "order", "pool": "Orders"},
        },
        {"name": "Grudge", "question": "An old foe?", "effects": [{"roll": "wound", "add": 1}]},
        {"name": "Get Up", "timed": {"at": "phase_end", "does": "return_models", "on": 5}},
    ]
}
"""Gives most of the starters' infantry an order, a switch and a timed rule."""
MODIFIERS = {"attacker": [{"roll": "hit", "reroll": "ones"}], "target": [{"grant": "Stealth"}]}
WEIGHTS = {
    "shoot": 10,
    "charge": 7,
    "fight": 10,
    "ram": 3,
    "cast": 4,
    "next_turn": 3,
    "undo": 2,
    "deploy": 2,
    "embark": 2,
    "join": 2,
    "split": 3,
    "merge": 2,
    "finish": 0.1,
    "abandon": 0.1,
}


def random_entry(random, question):
    if random.random() < 0.15:
        return {"auto": True}
    if isinstance(question, NeedRoll):
        if question.counted and random.random() < 0.5:
            count = random.randint(0, 1 if question.counted == "test" else question.dice)
            return {"count": count, "sixes": random.randint(0, count), "ones": random.randint(0, 1)}
        return {"faces": [random.randint(question.lowest, 6) for _ in range(question.dice)]}
    values = [option.value for option in question.options]
    if not values:
        return {"count": random.randint(0, min(4, question.most))}
    return {"pick": random.sample(values, random.randint(0, min(3, len(values))) if question.many else 1)}


def _special(random, battle, kind, unit, friend):
    table = Table(battle)
    if kind == "ability":
        names = [rule.name for rule, _ in abilities_of(table.unit(unit))] or ["Nothing"]
        return {"ability": random.choice(names), "target": random.choice([unit, friend])}
    names = [rule.name for rule in table.switches_of(table.squad(unit))] or ["Nothing"]
    return {"switches": [{"unit": unit, "rule": random.choice(names), "on": random.random() < 0.7}]}


def random_command(random, battle):
    """Plain data, as the API takes it."""
    now, units = battle.progress, battle.board.units
    if now.pending and random.random() < 0.9:
        return {"kind": "answer", "entries": [random_entry(random, now.pending.question)]}
    if battle.board.outcome.status != "playing" and random.random() < 0.5:
        return {"kind": "undo", "action": now.standing.seq}
    (kind,) = random.choices(list(KINDS), [WEIGHTS.get(kind, 1) for kind in KINDS])
    if now.pending:
        kind = random.choice([kind, "cancel"])
    elif random.random() < 0.08:
        # These are seldom possible, so they are tried more often when they are.
        ties = {"arrive": "reserve", "leave": "host", "disembark": "inside"}
        able = [rare for rare, tie in ties.items() if any(getattr(unit, tie) for unit in units.values())]
        kind = random.choice(able or ["join", "embark"])
    if not (now.pending or battle.board.tick) and random.random() < 0.4:
        kind = random.choice(["pregame", "warlord"])
    pins, side = pins_of(battle).values(), battle.board.clock.side

    def maybe(chance=0.2):
        return random.random() < chance

    def some(where=lambda pin: True):
        return random.choice(
            [pin.id for pin in pins if where(pin) and units[pin.id].models_left] or list(units)
        )

    def one_of(unit):
        return f"{unit}.{random.choice([n for n, left in enumerate(units[unit].wounds) if left] or [0])}"

    def loss(unit):
        return {"unit": unit, "casualties": random.randint(0, 2)}

    mine, theirs = some(lambda pin: pin.side == side), some(lambda pin: pin.side != side)
    friend, tank = (
        some(lambda pin: pin.side == side),
        some(lambda pin: pin.side == side and pin.unit.is_vehicle),
    )
    hero = some(lambda pin: pin.side == side and pin.unit.size == 1 and not pin.unit.is_vehicle)
    fighter = some(lambda pin: units[pin.id].engaged)
    foe = random.choice(units[fighter].engaged or [theirs])
    attack = {"attacker": mine, "target": theirs, "facing": random.choice(["front", "side", "rear"])}
    fields = {
        "shoot": attack
        | {"range": random.choice([3, 6, 12, 20]), "moved": maybe(), "look_out": maybe(0.5)}
        | ({"casualties": random.randint(0, 2)} if maybe() else {"order": [one_of(theirs)]})
        | (
            {"visual_cover": 2, "protective_cover": 2, "gone_to_ground": maybe(), "jink": maybe()}
            if maybe()
            else {}
        ),
        "strike": attack | {"charged": True},
        "charge": attack
        | {"distance": random.randint(1, 8), "difficult_terrain": maybe(), "pack": maybe(0.1)}
        | {"also": [some()] * maybe(0.1)},
        "fight": {"unit": fighter}
        | ({"challenger": one_of(fighter)} if maybe(0.3) else {})
        | ({"sweeps": [{"model": one_of(fighter), "contact": [one_of(foe), one_of(foe)]}]} if maybe() else {})
        | ({"losses": [loss(fighter), loss(foe)]} if maybe() else {}),
        "ram": {"attacker": tank, "path": [{"unit": some(), "distance": inches} for inches in (2, 4, 6)]},
        "move": {"unit": mine, "distance": random.randint(0, 18), "pack": maybe(), "turned": maybe()},
        "embark": {"unit": mine, "transport": tank},
        "disembark": {"unit": some(lambda pin: units[pin.id].inside)},
        "join": {"unit": hero, "host": friend},
        "leave": {"unit": some(lambda pin: units[pin.id].host)},
        "deploy": {"unit": mine}
        | random.choice([{"reserve": True}, {"transport": tank}, {"host": friend}, {}]),
        "arrive": {"unit": some(lambda pin: units[pin.id].reserve)},
        "hit_and_run": {"unit": fighter},
        "test": {"unit": mine, "test": random.choice(["morale", "pinning"])},
        "cover": {"unit": theirs, "terrain": "Ruin"},
        "adjust": {"unit": random.choice(list(units))}
        | random.choice(
            [{"models_left": 1}, {"models_left": 0}, {"effects": [{"name": random.choice(list(LABELS))}]}]
        ),
        "catch_up": {"turns": random.randint(0, 2), "losses": [loss(some())]},
        "score": {"side": side, "points": 1},
        "night_fighting": {"on": maybe(0.5)},
        "teach": {"rule": {"name": "Bolter Drill", "effects": [{"stat": "bs", "add": random.randint(1, 3)}]}},
        "answer": {"entries": [{"auto": True}]},
        "cancel": {"action": now.pending.began if now.pending else 1},
        "undo": {"action": now.standing.seq if now.standing else 1},
        "consent": {"request": random.choice([r.seq for r in now.requests] or [1]), "agree": maybe(0.8)},
        "choices": {"side": side, "choices": {"go_to_ground": "ask", "order": "ask", "look_out": "yes"}},
        "note": {"note": "A note"},
    }.get(kind, {"unit": mine} if "unit" in KINDS[kind].__struct_fields__ else {})
    if kind in ("pregame", "warlord"):
        fields = pregame_fields(random, battle, kind)
    if kind in ("ability", "switch"):
        fields |= _special(random, battle, kind, mine, friend)
    elif kind in ("shoot", "strike", "charge") and battle.setup.engine > 1 and now.seq % 5 == 0:
        fields |= {"modifiers": MODIFIERS}
    fields |= random_arrivals.fields_for(random, battle, kind)
    fields |= random_scoring.fields_for(random, battle, kind)
    if kind in PSYCHIC:
        fields = psychic_fields(random, battle, kind, mine, theirs)
    fields |= random_splits.fields_for(random, battle, kind, fields)
    if "entries" in KINDS[kind].__struct_fields__ and kind != "answer":
        fields |= {"dice": "typed" if maybe() else "server", "ask": maybe(0.5)}
    return {"kind": kind, **fields} | ({"override": "We agreed"} if maybe(0.3) else {})
