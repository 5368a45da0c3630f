"""For each special rule, a battle that it decides, under each of its spellings."""

from functools import partial

from tests.compatibility.scenarios.script import (
    NEXT_TURN,
    Scenario,
    battery,
    charge,
    choices,
    do,
    faces,
    fight,
    flees,
    led,
    lost,
    move,
    shoot,
    too_far,
    transport,
    veterans,
)
from tests.support.game import BOLTGUN, LASCANNON, blade, guardsmen, gun, marines, vehicle


def on_attacks(rule, s=7, target=None):
    """On a gun and then on its bearer, against a squad in cover, a giant and a hull; then on blows."""
    plain, special = (gun(type="Assault 4", s=s, pen=1, range=48, rules=rules) for rules in ([], [rule]))
    squad = target or marines(10, w=6, iv=1, rules=[] if rule == "Pinning" else ["Fearless"])
    targets = [squad, veterans(t=10, w=20), vehicle(front=13, side=12, hp=60, count=3)]
    armed, gifted = veterans(special), veterans(plain, rules=[rule])
    cover = {"range": 18, "visual_cover": 2, "protective_cover": 2}
    return Scenario(
        [armed] * 3 + [gifted] * 3 + [veterans(rules=[rule], s=s)],
        targets * 2 + [veterans()],
        [*(shoot(f"a{n}", f"b{n}", **cover) for n in range(1, 7)), charge("a7", "b7"), fight("a7")],
    )


def in_melee(rule):
    """Charges on level and on difficult ground, one that is too long, and a later round."""
    fighters = veterans(blade(rules=[rule]), gun("Pistol", "Pistol"), rules=[rule], s=5)
    steps = [
        charge(),
        charge("a2", "b2", 5, difficult_terrain=True, entries=[faces("charge", 3, 4)]),
        charge("a3", "b3", 7, difficult_terrain=True, entries=[faces("charge", 3, 4)], shows="charge"),
        fight(),
        fight("a2"),
        NEXT_TURN._replace(by="both"),
        fight("b1"),
    ]
    return Scenario([fighters] * 3, [fighters, veterans(), veterans()], steps, {"momentum": "furious_charge"})


def under_fire(rule):
    """Small arms at long range, then shots and blows that slay outright."""
    rifles, cannon = veterans(gun(type="Assault 6", s=5, pen=3)), veterans(gun(type="Assault 2", s=8, pen=6))
    steps = [shoot(range=18, visual_cover=2), shoot("a2", range=18), charge(), fight()]
    return Scenario([rifles, cannon], [marines(20, w=3, rules=[rule, "Fearless"])], steps)


def nerve(rule):
    """A lost combat with a slow flight, and a failed test with the turn after it."""
    caught = {"morale": {"faces": [6, 6]}, "pursuit": {"faces": [3]}}
    steps = [
        shoot("a2", "b2", casualties=4),
        charge(dice="typed", answers=caught),
        fight(losses=lost(a1=0, b1=3), dice="typed", answers=caught),
        NEXT_TURN,
    ]
    return Scenario([veterans(), veterans()], [marines(10, rules=[rule])] * 2, steps)


def leads(rule):
    looks_out = [choices(1, look_out="yes"), shoot(shows="look_out"), charge("a2", "b2")]
    duel = fight("a2", challenger="a2.0", shows="duelled")
    return Scenario([veterans(gun(type="Assault 4")), led([rule])], [led([rule])] * 2, [*looks_out, duel])


def joins(rule):
    steps = [
        choices(0, look_out="yes"),
        do("join", unit="a2", host="a1"),
        NEXT_TURN,
        shoot("b1", "a1", order=["a2.0"], shows="look_out"),
    ]
    return Scenario([veterans(), marines(1, w=4, rules=[rule])], [veterans(gun(type="Assault 4"))], steps)


def sweeps(rule):
    sweep = fight(sweeps=[{"model": "a1.0", "contact": ["b1.0", "b1.1"]}])
    return Scenario([veterans(rules=[rule], a=4, s=6)], [veterans()], [charge(), sweep])


def breaks_away(rule):
    steps = [charge(), fight(), do("hit_and_run", unit="a1", shows="broke_away")]
    return Scenario([veterans(rules=[rule])], [veterans()], steps)


def jinks(rule):
    steps = [shoot(answers={"jink": {"pick": ["yes"]}}, shows="jinked"), NEXT_TURN, shoot("b1", "a1")]
    return Scenario([veterans(LASCANNON)], [veterans(t=5, rules=[rule])], steps)


def fires_on_the_move(rule):
    steps = [move("a1", 6), shoot(), charge()]
    return Scenario([veterans(LASCANNON, rules=[rule])], [veterans(t=5)], steps)


def drives(rule, inches):
    car = vehicle(*(gun(f"Gun {n}", "Heavy 2") for n in (1, 2, 3)), rules=[rule])
    steps = [move("a1", inches), too_far("a2", inches + 1), shoot(), shoot("a2")]
    return Scenario([car, car], [veterans()], steps)


def carries(rule):
    """Passengers who get out and charge, and others whose transport explodes."""
    steps = [
        do("deploy", unit="a1", transport="a2"),
        do("deploy", unit="b2", transport="b3"),
        do("disembark", unit="a1"),
        shoot("a3", "b3", results=[7]),
        charge(),
    ]
    return Scenario(
        [veterans(), transport(rule), veterans(LASCANNON)], [veterans(), marines(), transport(rule)], steps
    )


def has_room(rule):
    steps = [do("embark", unit="a1", transport="a2")]
    return Scenario([marines(), vehicle(rules=[rule])], [marines()], steps)


def rams(rule):
    steps = [do("ram", attacker="a1", target="b1", distance=9, shows="penetrate")]
    return Scenario([vehicle(rules=[rule], front=13)], [vehicle()], steps)


def hovers(rule):
    flyer = vehicle(BOLTGUN, type="flyer", rules=[rule])
    return Scenario([flyer], [veterans()], [move("a1", 6, hover=True), NEXT_TURN, shoot("b1", "a1")])


def is_crewed(rule):
    return Scenario([battery(LASCANNON, rule)], [veterans()], [shoot(), NEXT_TURN, shoot("b1", "a1")])


def regroups(rule):
    steps = [flees("a1"), NEXT_TURN, do("next_turn", shows="regrouped", hides="regroup")]
    return Scenario([guardsmen(rules=[rule])], [marines()], steps)


def spent(rule):
    rocket = gun("Rocket", rules=[rule])
    return Scenario([veterans(rocket, BOLTGUN)], [veterans()], [shoot(), NEXT_TURN, NEXT_TURN, shoot()])


_PLAYS = (
    (
        [on_attacks],
        "Armourbane|Armorbane; Barrage|Apocalyptic Barrage; Concussive; Destroyer; Fleshbane; Gets Hot; "
        'Blast|Large Blast|Small Blast|Massive Blast|Apocalyptic Blast|Apocalyptic Mega-blast|Blast (5"); '
        "Graviton; Grenade; Haywire; Ignores Cover|Ignore Cover; Instant Death; Lance; Master-crafted; "
        "Melta; No Armour Save|No Armor Save; No Invulnerable Save; Pinning; Preferred Enemy; Shred; "
        "Poisoned|Poison|Poisoned (2+)|Poison 3+|Poisoned (5+); Sniper; Sunder; Tank Hunters|Tank Hunter; "
        "Template; Tesla; Twin-linked|twin linked",
    ),
    ([partial(on_attacks, s=4)], "Gauss; Rending"),
    ([partial(on_attacks, target=vehicle(type="flyer", hp=60, count=3))], "Skyfire"),
    ([on_attacks, spent], "One Use Only|One Use|One Shot|One Shot Only"),
    (
        [in_melee],
        "Assault Grenades|Frag Grenades|Frag and Krak Grenades|Plasma Grenades|Stikkbombs; Counter-attack; "
        "Fleet; Furious Charge; Hammer of Wrath; Hatred; Momentum; Move Through Cover; Rage; Skyborne; "
        "Specialist Weapon|Specialist; Two-handed; Unwieldy; Grenade",
    ),
    (
        [under_fire],
        "Daemon|Demon; Eternal Warrior; Feel No Pain|FNP|FNP (4+)|Feel No Pain (6+)|Feel No Pain 2+; "
        "Shrouded; Stealth",
    ),
    ([nerve], "Fearless; Stubborn"),
    ([nerve, regroups], "And They Shall Know No Fear|ATSKNF|They Shall Know No Fear"),
    ([leads], "Character|Look Out, Sir"),
    ([leads, joins], "Independent Character"),
    ([sweeps], "Smash; Sweep"),
    ([breaks_away], "Hit & Run|Hit and Run"),
    ([jinks], "Jink|Skimmer"),
    ([fires_on_the_move], "Relentless"),
    ([partial(drives, inches=18)], "Fast"),
    ([partial(drives, inches=6)], "Heavy"),
    ([partial(drives, inches=0)], "Immobile"),
    ([carries], "Assault Vehicle; Open-topped"),
    ([has_room], "Transport"),
    ([rams], "Tank"),
    ([hovers], "Hover"),
    ([is_crewed], "Gun"),
)
"""Semicolons part the rules, and bars the spellings of one."""

RULES = {}
for plays, listed in _PLAYS:
    for spellings in (rule.split("|") for rule in listed.split("; ")):
        RULES.setdefault(spellings[0], []).extend(play(one) for one in spellings for play in plays)
