"""Armies with something of every kind, for battles that are played at random."""

from msgspec.structs import replace

from tests.compatibility.scenarios.script import Scenario, battery, led, transport
from tests.support.game import (
    BOLTGUN,
    LASCANNON,
    MELTAGUN,
    PLASMA_GUN,
    blade,
    guardsmen,
    gun,
    marines,
    vehicle,
    walker,
)
from tests.support.random_play import RULESETS
from tests.support.random_scoring import SHORT_MISSION

_FLAMER = gun("Flamer", pen=2, range="Template")
_FIST = blade("Fist", "x2", 5, ["Unwieldy", "Specialist Weapon"])

_FIRST = [
    led(rules=["ATSKNF"]),
    marines(1, PLASMA_GUN, _FIST, w=4, a=3, iv=2, rules=["Independent Character", "Zealot"]),
    marines(8, _FLAMER, blade(), type="jump_infantry", rules=["Bulky", "Hatred (Orks)"]),
    marines(4, MELTAGUN, type="bike", t=5, rules=["Counter-attack"]),
    transport("Tank", "Searchlight", "Smoke Launchers"),
    walker(LASCANNON, _FIST, rules=["It Will Not Die"]),
    vehicle(LASCANNON, BOLTGUN, type="flyer", rules=["Hover"], name="Gunship"),
]
_SECOND = [
    guardsmen(20, rules=["Preferred Enemy (Orks)", "Stealth"]),
    marines(1, blade(rules=["Rending"]), w=3, a=4, rules=["Independent Character", "Fear", "FNP (4+)"]),
    marines(10, gun(pen=2, rules=["Gauss"]), rules=["Reanimation Protocols"]),
    marines(6, blade(), type="beast", w=3, t=3, av=1, rules=["Swarms", "Hatred"]),
    marines(1, gun(type="Assault D6", s=6), type="monstrous_creature", s=6, t=6, w=6, a=4, rules=["Fear"]),
    battery(gun("Mortar", "Heavy 1", 5, 1, 48, ["Barrage", "Pinning"])),
    vehicle(BOLTGUN, count=2, capacity=20, rules=["Open-topped", "Fast", "Skimmer"], name="Skiff"),
]

_LONG_MISSION = replace(SHORT_MISSION, turns=12)

MIXED = [
    Scenario(*armies, [], ruleset, mission=mission)
    for ruleset in RULESETS
    for *armies, mission in ((_FIRST, _SECOND, None), (_SECOND, _FIRST, _LONG_MISSION))
]
