"""The scenarios that the lab's benchmarks share, as they would be written in a file."""

from typing import Any

Data = dict[str, Any]
MODELS, TURNS = 10, 5


def marines(count: int, **stats: int) -> Data:
    boltgun = {"name": "Boltgun", "type": "Rapid Fire", "range": 24, "s": 4, "pen": 2}
    profile = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 8, "av": 5}
    return {"name": "Marine", "count": count, "weapons": [boltgun]} | profile | stats


def _scenario(attackers: list[Data], targets: list[Data], **attack: object) -> Data:
    return {
        "attacker": {"name": "Attackers", "type": "infantry", "models": attackers},
        "target": {"name": "Targets", "type": "infantry", "models": targets},
        "attack": {"kind": "shoot", "range": 12} | attack,
    }


MIXED_UNIT = _scenario([marines(10)], [marines(5), marines(2, av=7), marines(3, av=4)])
TWO_WOUNDS = _scenario([marines(50)], [marines(10, w=2)])
FIREFIGHT = _scenario([marines(MODELS)], [marines(MODELS)], kind="firefight", rounds=TURNS)
