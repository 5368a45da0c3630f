"""Small battles between a1 and b1, each of which shows what some stats, rolls and traits do.

They name no rule. `staging` gives one to a1 or b1, and arranges whatever the rule's conditions ask for.
"""

from typing import NamedTuple

from tests.compatibility.scenarios.script import (
    NEXT_TURN,
    Scenario,
    anyway,
    charge,
    do,
    fight,
    flees,
    lost,
    move,
    shoot,
)
from tests.support.game import blade, gun, hull, model, unit

READY = do("note", note="Abilities are used here, and questions answered.")
NEXT_PHASE = do("next_phase")
TO_SHOOTING = do("next_phase")
"""Left out after a power is cast, as that ends the Movement phase."""


class Trial(NamedTuple):
    scenario: Scenario
    of_first: frozenset
    """What it shows when a1 has it."""
    of_second: frozenset


def rifle(**more):
    return gun(**{"type": "Assault 3", "s": 5, "pen": 1} | more)


def squad(*weapons, count=4, rules=(), type="infantry", **stats):
    """Its stats are poor, so that a rule that sets a floor raises them."""
    line = {"ws": 3, "bs": 2, "w": 4, "i": 3, "a": 2, "ld": 7, "av": 2} | stats
    return unit(model("Trooper", count, *(weapons or [rifle(), blade()]), **line), rules=rules, type=type)


def machine(*weapons, type="vehicle", rules=(), **stats):
    line = {"bs": 2, "front": 10, "side": 10, "rear": 10, "hp": 20} | stats
    line |= {"ws": 3, "s": 6, "i": 3, "a": 3} if type == "walker" else {}
    return unit(hull("Machine", 1, *(weapons or [rifle()]), **line), rules=rules, type=type)


def trial(first, second, steps, of_first="", of_second="", **more):
    """Without `READY` among the steps, it comes first."""
    sides = ([side] if isinstance(side, dict) else side for side in (first, second))
    steps = steps if READY in steps else [READY, *steps]
    return Trial(Scenario(*sides, steps, **more), frozenset(of_first.split()), frozenset(of_second.split()))


def shooting(*steps, **fields):
    return [TO_SHOOTING, READY, *(steps or [shoot(**fields)])]


def melee(*after, **fields):
    return [charge(succeeded=True, overwatch=False), READY, fight(**fields), *after]


def in_reserve(*steps, **how):
    return [anyway(do("deploy", unit="a1", reserve=True, **how)), NEXT_TURN, NEXT_TURN, READY, *steps]


def cast(**fields):
    return anyway(do("cast", unit="a1", **{"power": "Enfeeble", "target": "b1"} | fields))


_SHARP = squad(bs=5)
_HUNTERS = squad(rifle(s=8), blade(s=8), bs=5, ws=6)
_FIGHTER = squad(count=1, a=8, w=16)
"""One model, as a fight costs time for each."""
_CHAMPION = squad(count=1, a=8, w=12, av=5, rules=["Character"])
_PSYKER = squad(count=1, rules=["Psyker (2)", "Enfeeble"])
_GUNS = [rifle(name=f"Gun {n}", type="Heavy 1") for n in range(5)]
_CARRIER = machine(capacity=40)
_BROKEN = {"morale": {"faces": [6, 6]}}
_HURT = do("adjust", unit="a1", wounds=[1])
_ON_A_SHOT = (
    "bs hit wound weapon_s weapon_pen weapon_shots twin_linked master_crafted rerolls_ones always_hits "
    "extra_hits_on_six wounds_on sniper graviton crushes entangles destroyer rerolls_wounds six_wounds "
    "six_pen instant_death six_slays wounds_each deflagrate severing concussive no_armour_save snap_fires "
    "no_invulnerable_save blast barrage template one_use gets_hot pinning grenade inflicts"
)
_UNDER_FIRE = "t av iv save feel_no_pain shrug visual_cover stealth shrouded"
_ON_A_HULL = (
    "penetrate damage haywire melta armourbane lance six_adds_d3 six_glances rerolls_penetration weapon_s "
    "weapon_pen"
)
_OF_A_HULL = "front side rear iv super_heavy"
_IN_MELEE = (
    "ws s i a hit wound hatred hammer_of_wrath furious_charge rage smash unwieldy rampage combat_bonus"
)

TRIALS = (
    # Shooting
    trial(squad(), squad(), shooting(), _ON_A_SHOT, _UNDER_FIRE),
    trial(_SHARP, squad(t=9, av=7, iv=1, s=2), shooting(), _ON_A_SHOT, _UNDER_FIRE),
    trial(_SHARP, squad(), shooting(range=18, visual_cover=2), "ignores_cover barrage", _UNDER_FIRE),
    trial(_SHARP, squad(), shooting(range=24, visual_cover=1), "", "visual_cover"),
    trial(_SHARP, squad(), shooting(range=24, visual_cover=3), "", "visual_cover"),
    trial([squad(), _SHARP], squad(), shooting(shoot("a2", range=24, visual_cover=3)), "", "visual_cover"),
    trial([squad(), _SHARP], squad(), shooting(shoot("a2", range=24, visual_cover=1)), "", "visual_cover"),
    trial(squad(rifle(rules=["Pinning"]), bs=5), squad(), shooting(), "", "never_pinned"),
    trial(squad(rifle(s=8), bs=5), squad(), shooting(), "", "eternal_warrior shrug"),
    trial(_HUNTERS, machine(), shooting(), _ON_A_HULL, _OF_A_HULL),
    trial(_HUNTERS, machine(front=14), shooting(), f"{_ON_A_HULL} barrage"),
    trial(_HUNTERS, machine(), shooting(facing="side"), "", "side"),
    trial(_HUNTERS, machine(), shooting(shoot(shows="damage")), "", "extra_armour unshaken steady_on"),
    trial(_SHARP, machine(type="flyer"), shooting(), "skyfire"),
    trial(squad(rifle(range=8)), squad(), shooting(anyway(shoot(range=30))), "weapon_range"),
    trial(squad(rifle(range=40)), squad(), shooting(), "weapon_range"),
    trial(_SHARP, squad(), shooting(anyway(shoot(jink=True))), "", "jink"),
    trial(_SHARP, squad(type="bike"), shooting(jink=True, range=18), "", "visual_cover"),
    trial(
        _SHARP,
        squad(),
        [do("night_fighting", on=True), *shooting(range=18)],
        "night_vision",
        "illuminated",
    ),
    trial(
        squad(),
        squad(),
        [NEXT_TURN, READY, charge("b1", "a1", succeeded=True)],
        "snap_bs slow",
    ),
    trial(
        [squad(), squad()],
        squad(),
        [NEXT_TURN, READY, charge("b1", "a2", succeeded=True, ask=True)],
        "supporting_fire",
    ),
    trial(squad(rifle(type="Heavy 2"), bs=4), squad(), shooting(moved=True), "relentless"),
    trial(squad(*_GUNS, count=1), squad(), shooting(), "weapons_fired"),
    trial(machine(*_GUNS, bs=4), squad(), [move("a1", 12), *shooting()], "machine_spirit fast heavy"),
    trial(squad(), squad(), shooting(anyway(shoot(split_fire="a1.0"))), "split_fire own_target"),
    trial(squad(), squad(), shooting(shoot(), anyway(do("run", unit="a1"))), "runs_after_shooting"),
    trial(squad(), squad(), shooting(do("run", unit="a1"), anyway(shoot())), "shoots_after_running"),
    trial(
        squad(count=1),
        squad(count=2),
        shooting(shoot(look_out=True)),
        "",
        "look_out_on",
    ),
    trial(
        squad(),
        [unit(*squad(count=1, t=7)["models"], *squad()["models"], type="artillery")],
        shooting(),
        "",
        "gun",
    ),
    # Melee
    trial(_FIGHTER, _FIGHTER, melee(), f"{_IN_MELEE} {_ON_A_SHOT}", f"{_UNDER_FIRE} counter_attack"),
    trial(_FIGHTER, squad(count=1, w=16, t=9, av=7), melee(), _ON_A_SHOT),
    trial(squad(blade(pen=6), count=1, a=8), squad(count=1, w=16, av=8), melee(), "weapon_pen", "save"),
    trial(squad(blade(), rifle(type="Pistol")), squad(), melee(), "two_handed"),
    trial(squad(blade(), blade("Claw", rules=["Specialist Weapon"])), squad(), melee(), "specialist"),
    trial(_FIGHTER, _FIGHTER, melee(), "momentum", ruleset={"momentum": "furious_charge"}),
    trial(squad(blade(s=8), count=1, a=8), machine(), melee(), _ON_A_HULL, _OF_A_HULL),
    trial(_FIGHTER, machine(front=14, side=14, rear=14), melee(), _ON_A_HULL),
    trial(_FIGHTER, machine(), melee(), _ON_A_HULL),
    trial(
        _CHAMPION,
        _CHAMPION,
        melee(challenger="a1.0", rival="b1.0", shows="duelled"),
        f"{_IN_MELEE} save six_wounds",
    ),
    trial(_FIGHTER, _FIGHTER, melee(), "fear"),
    trial(squad(rules=["Fear"]), squad(), melee(), "", "fear ignores_fear"),
    trial(squad(a=4), squad(), melee(sweeps=[{"model": "a1.0", "contact": ["b1.0", "b1.1"]}]), "sweep"),
    trial(_FIGHTER, _FIGHTER, melee(anyway(do("hit_and_run", unit="a1"))), "hit_and_run"),
    trial(
        _FIGHTER,
        _FIGHTER,
        [charge(distance=3, overwatch=False, difficult_terrain=True), fight()],
        "assault_grenades move_through_cover",
    ),
    trial(
        squad(),
        squad(),
        [charge(distance=8, overwatch=False, shows="charge")],
        "charge fleet rerolls_charge_die",
    ),
    trial(
        squad(count=1, a=8),
        squad(count=3, w=1),
        melee(losses=lost(b1=2), dice="typed", answers=_BROKEN),
        "pursuit never_pursues",
        "stubborn fearless knows_no_fear fall_back",
    ),
    # Nerve
    trial(
        squad(), squad(), [do("test", unit="a1", test="morale")], "morale leadership ld fearless fall_back"
    ),
    trial(squad(), squad(), [do("test", unit="a1", test="pinning")], "pinning"),
    trial(squad(), squad(), [flees("a1"), NEXT_TURN, READY, NEXT_TURN], "regroup"),
    trial(
        squad(count=10),
        squad(),
        [
            do("adjust", unit="a1", models_left=2, effects=[{"name": "falling_back"}]),
            READY,
            NEXT_TURN,
            NEXT_TURN,
        ],
        "regroups_when_few",
    ),
    trial(squad(), squad(w=1), [shoot(casualties=2), NEXT_PHASE], "", "ignores_losses"),
    trial(
        [squad(), squad(rules=["Voice of Command", "Vox-caster"])],
        squad(),
        shooting(do("ability", unit="a2", ability="Take Aim!", target="a1")),
        "order",
    ),
    # For an effect on the "enemy", that of an order is the unit that receives it.
    trial(
        [squad(rules=["Voice of Command"]), squad()],
        squad(),
        shooting(do("ability", unit="a1", ability="Take Aim!", target="a2")),
        "",
        "order",
    ),
    # Moving
    trial(squad(), squad(), shooting(do("run", unit="a1")), "run"),
    trial(squad(), squad(), [anyway(move("a1", 12))], "move"),
    trial(squad(), squad(), [anyway(move("a1", 13))], "move"),
    trial(squad(), squad(), [anyway(move("a1", 18))], "move"),
    trial(squad(), squad(), [anyway(move("a1", 19))], "move"),
    trial(machine(), squad(), [anyway(move("a1", 12))], "immobile heavy"),
    trial(machine(type="flyer"), squad(), [anyway(move("a1", 6, hover=True))], "hover"),
    trial(machine(), machine(), [do("ram", attacker="a1", target="b1", distance=9)], "tank ram_bonus"),
    *(
        trial(
            [squad(count=1), machine(capacity=room)],
            squad(),
            [anyway(do("embark", unit="a1", transport="a2"))],
            "seats",
        )
        for room in range(1, 6)
    ),
    trial([machine(), squad()], squad(), [anyway(do("embark", unit="a2", transport="a1"))], "transport"),
    trial(
        [_CARRIER, squad()],
        squad(),
        [do("deploy", unit="a2", transport="a1"), anyway(shoot("a2"))],
        "fire_points",
    ),
    trial(
        [_CARRIER, squad()],
        squad(),
        [do("deploy", unit="a2", transport="a1"), do("disembark", unit="a2"), anyway(charge("a2"))],
        "assault_vehicle open_topped",
    ),
    trial([squad(count=1), squad()], squad(), [anyway(do("join", unit="a1", host="a2"))], "independent"),
    trial(
        squad(count=10),
        squad(),
        [anyway(do("split", unit="a1", models=[f"a1.{n}" for n in range(5)]))],
        "combat_squads",
    ),
    trial(
        [squad(), squad(rules=["Combined Squad"])],
        squad(),
        [anyway(do("merge", unit="a1", others=["a2"]))],
        "combines",
    ),
    trial(
        [squad(), squad()],
        squad(),
        [anyway(do("assign", unit="a1", leaders=[{"model": "a1.0", "host": "a2"}]))],
        "court",
    ),
    # Arriving
    trial([squad(), squad()], squad(), in_reserve(do("arrive", unit="a1")), "reserves"),
    trial([squad(), squad()], squad(), [anyway(do("deploy", unit="a1", arrival="walk"))], "deep_strike_only"),
    *(
        trial([squad(), squad()], squad(), [anyway(do("deploy", unit="a1", arrival=way))], way)
        for way in ("deep_strike", "outflank")
    ),
    trial(
        [squad(), squad()],
        squad(),
        in_reserve(do("arrive", unit="a1", ask=True, shows="deep_struck"), arrival="deep_strike"),
        "scatters_less never_scatters",
    ),
    trial(
        [squad(), squad()],
        squad(),
        in_reserve(do("arrive", unit="a1", ask=True), arrival="outflank"),
        "rerolls_outflank",
    ),
    trial(
        [machine(), squad()],
        squad(),
        [do("deploy", unit="a1", reserve=True), anyway(do("arrive", unit="a1"))],
        "drop_pod",
    ),
    # Psykers
    trial(squad(), squad(), [do("warp_charge")], "mastery_level brotherhood"),
    trial(_PSYKER, squad(), [cast(spend=2, deny=2)], "manifest", "deny_the_witch"),
    trial(
        _PSYKER,
        [squad(count=1, rules=["Psyker (3)"]), squad()],
        [cast(target="b2", spend=2, deny=2, ask=True)],
        "",
        "psychic_hood",
    ),
    trial(
        squad(count=1, rules=["Psyker (3)"]), squad(), [cast(power="Gun", deny=0)], "warp_charge always_hits"
    ),
    # Abilities and timed rules
    trial(squad(), squad(), [], "ability"),
    trial(machine(), squad(), [do("adjust", unit="a1", effects=[{"name": "immobilised"}]), READY], "ability"),
    trial(_SHARP, squad(av=7, iv=1, t=5, ld=3), [], "witchfire"),
    trial(squad(), squad(), [do("cover", unit="b1", visual_cover=2, protective_cover=2)], "witchfire"),
    trial(squad(count=1), squad(), [_HURT, NEXT_TURN], "regain_wounds regain"),
    trial(squad(av=7), squad(), [NEXT_TURN, NEXT_TURN], "take_hits"),
    trial(squad(rifle(rules=["Soul Blaze"])), squad(), [shoot(), NEXT_TURN], "take_hits"),
    trial(_SHARP, squad(w=1), [shoot(casualties=2), NEXT_PHASE], "", "return_models"),
    trial(_SHARP, [squad(w=1), squad()], [shoot(casualties=4), NEXT_PHASE], "", "return_models"),
    trial(
        _SHARP, squad(w=1, rules=["Reanimation Protocols"]), [shoot(casualties=2), NEXT_PHASE], "", "return"
    ),
)
