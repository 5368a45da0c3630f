"""Small battles, and their exported logs."""

import json

from campaigns.ledger.chain import GENESIS, digest
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.reading import read_army

STATS = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 10, "av": 3}
BOLTGUN = {"name": "Boltgun", "type": "Rapid Fire", "range": 24, "s": 4, "pen": 2}
SHOOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 20}
SHOOT_BACK = SHOOT | {"attacker": "b1", "target": "a1"}
NEXT_TURN = {"kind": "next_turn"}
FINISH = {"kind": "finish"}


def muster(user, name="Wardens"):
    models = [{"name": "Marine", "count": 10, **STATS, "weapons": [BOLTGUN]}]
    units = [
        {"name": squad, "type": "infantry", "models": models} for squad in ("First", "Zw\u00f6lf\u2028te")
    ]
    return armies.create(user, read_army({"name": name, "units": units})).pk


def friendly(user, *actions, dice="server"):
    """One account on both sides."""
    battle_id = battles.start(user, [muster(user), muster(user, "Raiders")], dice).id
    for action in actions:
        battles.act(user, battle_id, action)
    return battle_id


def duel(first, second):
    battle_id = battles.start(first, [muster(first), muster(second, "Raiders")]).id
    battles.accept(second, battle_id)
    return battle_id


def lines(user, battle_id):
    return b"".join(battles.export(user, battle_id)).splitlines()


def forged(log, tamper):
    """`tamper` changes the list of events. Then every number and hash is made to fit."""
    header, *events = map(json.loads, log)
    tamper(events)
    head, sealed = GENESIS, []
    for seq, event in enumerate(events, 1):
        sealed.append(json.dumps(event | {"seq": seq, "prev": head}).encode())
        head = digest(sealed[-1])
    return [json.dumps(header | {"events": len(sealed), "head": head}).encode(), *sealed]
