"""A Guard army and a Necron army of our own, with rules spelt as real lists spell them."""

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.reading import read_army, read_ruleset
from tests.support.game import LASGUN, blade, guardsmen, gun, model, unit, vehicle

COMMAND, FIRST_SQUAD, SECOND_SQUAD, CHIMERA = "a1", "a2", "a3", "a4"
WARRIORS, IMMORTALS, LORD = "b1", "b2", "b3"
RANK_FIRE = "First Rank, Fire! Second Rank, Fire!"

_HUMAN = {"ws": 3, "s": 3, "t": 3, "i": 3, "av": 2}
_NECRON = {"i": 2, "ld": 10, "av": 4}
_RISES = ["Reanimation Protocols"]
GUARD = [
    unit(
        model("Veteran", 4, LASGUN, ld=7, **_HUMAN),
        model("Commander", 1, LASGUN, w=3, ld=9, **_HUMAN) | {"rules": ["Character", "Senior Officer"]},
        name="Command Squad",
    ),
    guardsmen(rules=["Frag Grenades"]) | {"name": "First Squad"},
    guardsmen(rules=["Frag Grenades", "Hatred (Necrons)"]) | {"name": "Second Squad"},
    vehicle(
        gun("Multi-laser", "Heavy 3", 6, 1, 36),
        name="Chimera",
        rules=["Tank", "Searchlight and Smoke Launchers"],
        bs=3,
        front=12,
    ),
]
NECRONS = [
    unit(
        model("Warrior", 20, gun("Gauss flayer", "Rapid Fire", 4, 2, rules=["Gauss"]), **_NECRON),
        rules=_RISES,
        name="Warriors",
    ),
    unit(
        model("Immortal", 5, gun("Gauss blaster", "Rapid Fire", 5, 3, rules=["Gauss"]), **_NECRON),
        rules=_RISES,
        name="Immortals",
    ),
    unit(
        model("Lord", 1, blade("Warscythe", 7, 6), t=5, w=3, **_NECRON),
        rules=[*_RISES, "Independent Character", "Ever-Living", "Resurrection Orb"],
    ),
]


def guard_against_necrons(first, second, dice="typed", guard=GUARD, **ruleset):
    lists = ((first, "Guard", guard), (second, "Necrons", NECRONS))
    ids = [armies.create(user, read_army({"name": name, "units": units})).pk for user, name, units in lists]
    return battles.accept(second, battles.start(first, ids, dice, read_ruleset(ruleset)).id).id
