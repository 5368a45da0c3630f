"""The corners of a turn: regrouping, charges, damaged drives, reserves and pursuit."""

from rules.revisions import Fix
from rules.system.unit_types import TYPES
from tests.compatibility.scenarios.script import (
    AGREED,
    NEXT_TURN,
    Scenario,
    anyway,
    asked,
    battery,
    charge,
    do,
    faces,
    fight,
    flees,
    led,
    lost,
    move,
    shoot,
    strike,
    too_far,
    transport,
    veterans,
)
from tests.support.game import BOLTGUN, LASCANNON, blade, guardsmen, gun, marines, vehicle, walker

_CARBINE = gun("Carbine", "Assault 2")
_KRAK = blade("Krak grenade", 6, 3, ["Grenade"])
_FIST, _CLAW = (blade(name, rules=["Specialist Weapon"]) for name in ("Fist", "Claw"))
_PISTOL = gun("Pistol", "Pistol")
_BROKEN = {"morale": {"faces": [6, 6]}}


def _pursuit(*rolls):
    return [faces("morale", 6, 6)] * 2 + [faces("pursuit", roll) for roll in rolls]


def _of_type(kind):
    if kind in ("vehicle", "flyer"):
        return vehicle(LASCANNON, BOLTGUN, type=kind)
    return walker(LASCANNON) if kind == "walker" else marines(5, LASCANNON, BOLTGUN, type=kind, w=3, t=5)


def _as_its_type(kind):
    """It moves, shoots, charges through a ruin if it may, and is shot at."""
    charges = [charge(difficult_terrain=True), fight()] * (kind not in ("vehicle", "flyer", "artillery"))
    steps = [
        move("a2", 18 if kind == "flyer" else 6),
        shoot("a2", "b2"),
        *charges,
        NEXT_TURN,
        shoot("b2", "a2"),
    ]
    runs = [flees("a2")] * (kind not in ("vehicle", "flyer", "walker"))
    return Scenario([_of_type(kind)] * 2, [veterans(t=5), veterans(gun(s=7), t=5)], steps + runs)


UNIT_TYPES = [_as_its_type(kind) for kind in TYPES]

RULINGS = {
    Fix.REGROUPING: Scenario(
        [marines(10, _CARBINE), marines(10, _CARBINE, rules=["ATSKNF"]), marines(10)],
        [veterans()],
        [
            *map(flees, ("a1", "a2", "a3")),
            NEXT_TURN,
            do("next_turn", shows="regrouped", hides="fell_back"),
            too_far("a1", 4),
            move("a2", 6),
            shoot(),
            shoot("a2"),
            anyway(do("run", unit="a3")),
            anyway(charge()),
            charge("a2"),
            fight(),
        ],
    ),
    Fix.NO_PINNING_IN_FLIGHT: Scenario(
        [veterans(gun(type="Assault 2", pen=5, rules=["Pinning"]))] * 2,
        [guardsmen(20)] * 3,
        [
            *map(flees, ("b1", "b2", "b3")),
            shoot(shows="save", hides="pinning"),
            shoot("a2", "b2", casualties=1, hides="pinning"),
            NEXT_TURN,
        ],
    ),
    Fix.CHARGE_WHAT_WAS_SHOT: Scenario(
        [veterans(_CARBINE)] * 3,
        [veterans()] * 2,
        [
            *(shoot(key) for key in ("a1", "a2", "a3")),
            anyway(charge(target="b2")),
            anyway(charge("a2", also=["b2"])),
            anyway(strike("a3", "b2", charged=True)),
            fight(),
        ],
    ),
    Fix.WRECKED_PASSENGERS: Scenario(
        [veterans(LASCANNON)] * 3,
        [transport(), transport("Open-topped"), transport("Assault Vehicle"), *[veterans()] * 3],
        [
            *(do("deploy", unit=f"b{n + 3}", transport=f"b{n}") for n in (1, 2, 3)),
            *(shoot(f"a{n}", f"b{n}", casualties=1, shows="got_out") for n in (1, 2, 3)),
            NEXT_TURN,
            *(anyway(charge(f"b{n + 3}", f"a{n}")) for n in (1, 2, 3)),
        ],
    ),
    Fix.ALREADY_LOCKED: Scenario(
        [veterans(rules=["Hatred"])] * 2,
        [veterans(rules=["Hatred", "Counter-attack"])],
        [charge(), fight(), NEXT_TURN, fight("b1"), NEXT_TURN, charge("a2"), fight(shows="hit")],
    ),
    Fix.REFUSED_DUEL: Scenario(
        [led(a=3), led()],
        [led(), led()],
        [
            charge(),
            charge("a2", "b2"),
            fight(
                challenger="a1.0",
                orders=[{"unit": "b1", "order": [f"b1.{n}" for n in range(1, 10)]}],
                answers={"duel": {"pick": ["refuse"]}},
                shows="refused_duel morale",
            ),
            fight(
                "a2",
                challenger="a2.0",
                orders=[{"unit": "b2", "order": ["b2.1", "b2.2"]}],
                answers={"duel": {"pick": ["refuse"]}},
                losses=lost(b2=2),
                shows="refused_duel morale",
            ),
        ],
    ),
    Fix.MELEE_GRENADES: Scenario(
        [veterans(_KRAK, blade())] * 4 + [veterans(gun("Krak grenade", s=6, range=8, rules=["Grenade"]))],
        [veterans(), vehicle(), walker(), veterans(type="monstrous_creature", t=6), vehicle()],
        [
            *(charge(f"a{n}", f"b{n}") for n in range(1, 6)),
            fight(),
            *(fight(f"a{n}", orders=[{"unit": f"a{n}", "weapons": ["Krak grenade"]}]) for n in range(2, 6)),
        ],
    ),
    "two weapons and specialist weapons": Scenario(
        [
            veterans(*held)
            for held in ((_FIST, _PISTOL), (_FIST, _CLAW), (blade(), _FIST), (blade(), _FIST, _PISTOL))
        ],
        [veterans(w=20)],
        [*(charge(f"a{n}") for n in range(1, 5)), fight()],
    ),
    Fix.DAMAGED_DRIVE: Scenario(
        [veterans(LASCANNON)] * 6,
        [vehicle(), vehicle(), *[walker()] * 4],
        [
            *(shoot(f"a{n}", f"b{n}", results=[3 if n % 2 else 5]) for n in range(1, 7)),
            NEXT_TURN,
            move("b1", 4),
            *(anyway(do("run", unit=f"b{n}", shows="ran")) for n in range(1, 5)),
            *(anyway(charge(f"b{n}", f"a{n}", 3, overwatch=False, shows="charge")) for n in (5, 6)),
        ],
    ),
    Fix.ARTILLERY_STANDS: Scenario(
        [battery(gun("Cannon", kind, 7)) for kind in ("Heavy 4", "Assault 2")],
        [veterans()],
        [
            move("a1", 6),
            shoot(),
            shoot("a2", moved=True),
            NEXT_TURN,
            charge("b1", "a1", shows="fired_overwatch"),
        ],
    ),
    Fix.ZOOMING_SPEED: Scenario(
        [vehicle(*(gun(f"Gun {n}", "Heavy 2") for n in range(5)), type="flyer", capacity=10)] * 2
        + [marines()],
        [veterans(LASCANNON, t=5)],
        [
            do("deploy", unit="a3", transport="a1"),
            move("a2", 18),
            shoot(),
            shoot("a2"),
            shoot("a3"),
            NEXT_TURN,
            shoot("b1", "a2", results=[3]),
            NEXT_TURN,
            do("deploy", unit="a1", reserve=True),
            move("a2", 18),
            NEXT_TURN,
            shoot("b1", "a2"),
        ],
    ),
    Fix.RESERVES_ARE_ROLLED: Scenario(
        [marines()] * 4,
        [marines()] * 2,
        [
            *(do("deploy", unit=key, reserve=True) for key in ("a2", "a3", "a4", "b2")),
            *[NEXT_TURN] * 2,
            do("arrive", unit="a2", shows="stayed_in_reserve"),
            do("arrive", unit="a3", shows="arrived"),
            *[do("next_phase")] * 3,
            *[NEXT_TURN] * 3,
            shoot(),
            *[NEXT_TURN] * 2,
            *[NEXT_TURN] * 2,
        ],
    ),
    Fix.EMPTY_TABLE: Scenario(
        [veterans()],
        [marines()],
        [shoot(casualties=5), NEXT_TURN, do("next_turn", shows="battle_ended")],
    ),
    "a side with only reserves loses": Scenario(
        [veterans()],
        [marines()] * 2,
        [
            do("deploy", unit="b2", reserve=True),
            shoot(casualties=5),
            *[NEXT_TURN] * 2,
            do("finish", points=[0, 1]),
        ],
    ),
    Fix.ONE_PURSUIT_ROLL: Scenario(
        [veterans()] * 4,
        [marines(10)] * 4,
        [
            charge(also=["b2"]),
            charge("a2", also=["b2"]),
            fight(losses=lost(b1=2, b2=2), entries=_pursuit(3, 3), shows="pursuit"),
            charge("a3", "b3", also=["b4"]),
            charge("a4", "b3", also=["b4"]),
            fight("a3", losses=lost(b3=4, b4=4), shows="pursuit"),
        ],
    ),
    "a fleeing unit is charged or loses a fight": Scenario(
        [veterans()] * 4,
        [marines(10)] * 4,
        [
            *map(flees, ("b2", "b3", "b4")),
            charge(),
            *asked(do("adjust", unit="b1", effects=[{"name": "falling_back"}]), of="a"),
            fight(losses=lost(b1=1), shows="morale", hides="pursuit"),
            charge("a2", "b2", shows="regroup reached"),
            fight("a2", losses=lost(b2=3), dice="typed", answers=_BROKEN, shows="pursuit"),
            charge("a3", "b3", entries=[faces("regroup", 6, 6)], shows="cut_down"),
            strike("a4", "b4", casualties=3, override=AGREED),
            fight("a4", losses=[], dice="typed", answers=_BROKEN, shows="pursuit"),
            NEXT_TURN,
        ],
    ),
}
