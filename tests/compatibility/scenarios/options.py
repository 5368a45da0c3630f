"""For each part of a ruleset, battles that it decides."""

from rules.core.ruleset import STANDARD
from rules.core.shapes import plain
from tests.compatibility.scenarios.script import (
    AGREED,
    NEXT_TURN,
    Scenario,
    charge,
    do,
    faces,
    fight,
    move,
    shoot,
    too_far,
    transport,
    veterans,
)
from tests.support.game import LASCANNON, blade, gun, marines, vehicle, walker

_RIFLES = veterans(gun(type="Assault 3", s=6, pen=1))
_HUNTERS = veterans(LASCANNON)
_EVADING = Scenario([_RIFLES], [marines(10, i=10, av=1)], [shoot(), NEXT_TURN, NEXT_TURN, shoot()])
_BLAST = {"explosion": {"pick": ["b3"]}, "models_in_blast": {"count": 3}}

_CHOICES = {
    "hull_points": (
        ("table", "every_hit", "both"),
        Scenario([_HUNTERS] * 2, [vehicle(LASCANNON, hp=20)], [shoot(results=[1, 2, 3, 4, 5]), shoot("a2")]),
    ),
    "open_topped_bonus": (
        (False, True),
        Scenario([_HUNTERS], [vehicle(rules=["Open-topped"])], [shoot(shows="damage")]),
    ),
    "explosion_hits": (
        ("per_unit", "per_model"),
        Scenario(
            [_HUNTERS],
            [transport(), marines(), marines()],
            [do("deploy", unit="b2", transport="b1"), shoot(results=[7], answers=_BLAST)],
        ),
    ),
    "evasion": (("per_model", "per_unit", "off"), _EVADING),
    "evasion_cap": (tuple(range(1, 11)), _EVADING._replace(second=[marines(10, i=10, av=0)])),
    "melee_pen": (("higher", "sum"), Scenario([veterans(blade(pen=2))], [veterans()], [charge(), fight()])),
    "ram_recoil": (
        (False, True),
        Scenario([vehicle()], [vehicle(front=14)], [do("ram", attacker="a1", target="b1", distance=9)]),
    ),
    "momentum": (
        ("none", "hammer_of_wrath", "furious_charge", "fleet"),
        Scenario(
            [veterans(type="beast")] * 2,
            [veterans()] * 2,
            [charge(), fight(), charge("a2", "b2", 9, entries=[faces("charge", 1, 1)], shows="charge")],
        ),
    ),
    "chris_save": (
        (False, True),
        Scenario([_RIFLES], [veterans()], [shoot(answers={"chris_save": {"pick": ["9"]}})]),
    ),
}


def _shot_at(targets, **ruleset):
    steps = [shoot(f"a{n}", f"b{n}", shows="save") for n in range(1, len(targets) + 1)]
    return Scenario([_RIFLES] * len(targets), targets, steps, ruleset)


def _firing(weapons, **ruleset):
    steps = [shoot(f"a{n}", shows="save") for n in range(1, len(weapons) + 1)]
    return Scenario([veterans(weapon) for weapon in weapons], [veterans(av=9, w=20)], steps, ruleset)


def _shifted(table):
    """Every row differs from the standard one."""
    return {key: value - 1 if value >= 4 else value + 1 for key, value in getattr(STANDARD, table).items()}


def _in_terrain(terrain):
    steps = [
        step
        for n, name in enumerate(terrain, 1)
        for step in (do("cover", unit="b1", terrain=name), shoot(f"a{n}", range=18))
    ]
    return Scenario([_RIFLES] * len(terrain), [veterans(w=20)], steps, {"terrain": terrain})


def _at_full_stretch(distances):
    """Each kind of unit goes as far as it may, and another an inch further."""
    paces = [
        (marines(), distances["move"], {}),
        (walker(), distances["move"], {}),
        (marines(type="cavalry"), distances["cavalry_move"], {}),
        (marines(type="beast"), distances["beast_move"], {}),
        (marines(type="jump_infantry"), distances["jump_pack_move"], {"pack": True}),
        (marines(type="jet_pack_infantry"), 4 * distances["jet_pack_per_initiative"], {"pack": True}),
        (marines(type="bike"), 4 * distances["bike_per_initiative"], {}),
        (vehicle(), distances["vehicle_move"], {}),
        (vehicle(rules=["Heavy"]), distances["heavy_vehicle_move"], {}),
        (vehicle(rules=["Fast"]), distances["fast_vehicle_move"], {}),
        (vehicle(rules=["Immobile"]), distances["immobile_vehicle_move"], {}),
        (vehicle(type="flyer"), distances["flyer_move"], {}),
    ]
    steps, straight = [], 4 * distances["bike_no_turn_per_initiative"]
    for n, (_, inches, how) in enumerate(paces, 1):
        steps += [move(f"a{2 * n - 1}", inches, **how), too_far(f"a{2 * n}", inches + 1, **how)]
    steps += [
        do("run", unit="a1"),
        do("run", unit="a15"),
        NEXT_TURN,
        move("b1", straight - 1, turned=True),
        move("b2", straight, turned=True, override=AGREED, shows="no_turning"),
    ]
    movers = [one for one, _, _ in paces for _ in range(2)]
    return Scenario(movers, [marines(type="jetbike")] * 2, steps, {"distances": distances})


_DISTANCES = {name: getattr(STANDARD.distances, name) for name in STANDARD.distances.__struct_fields__}
_TERRAIN = plain(STANDARD.terrain)
_BY_AP = [
    gun(type="Assault 4", pen=pen, ap=ap if ap == "-" else int(ap)) for ap, pen in STANDARD.pen_by_ap.items()
]
_BY_SAVE = [veterans(av=av, save=save, iv=1, i=1) for save, av in STANDARD.av_by_save.items()]
_BY_WARD = [veterans(iv=iv, invulnerable=save) for save, iv in STANDARD.iv_by_invulnerable.items()]
_BY_NAME = [veterans(av=av, save="3+", armour=name) for name, av in STANDARD.av_by_name.items()]
_EDITED = veterans(av=7, save="3+", iv=1, invulnerable="4+", armour="Scale")
"""Conversions leave a value that a player has set. Overrides do not."""
_TERMINATORS = veterans(av=8, save="2+", invulnerable="5+", armour="Terminator armour")

OPTIONS = {
    name: [scenario._replace(ruleset={name: value}) for value in values]
    for name, (values, scenario) in _CHOICES.items()
} | {
    "pen_by_ap": [_firing([*_BY_AP, gun(type="Assault 4", pen=7, ap=5)], pen_by_ap=_shifted("pen_by_ap"))],
    "av_by_save": [_shot_at([*_BY_SAVE, _EDITED], av_by_save=_shifted("av_by_save"))],
    "iv_by_invulnerable": [
        _shot_at([*_BY_WARD, _EDITED, _TERMINATORS], iv_by_invulnerable=_shifted("iv_by_invulnerable"))
    ],
    "av_by_name": [_shot_at([*_BY_NAME, _EDITED], av_by_name=_shifted("av_by_name"))],
    "av_overrides": [_shot_at([_EDITED, _TERMINATORS], av_overrides={"Scale": 3, "terminator armor": 6})],
    "pen_overrides": [_firing([gun("Rifle", "Assault 4", pen=1)], pen_overrides={"rifle": 4})],
    "terrain": [
        _in_terrain(_TERRAIN),
        _in_terrain({name: {"visual": 3, "protective": 5} for name in (*_TERRAIN, "Slag heap")}),
    ],
    "distances": [
        _at_full_stretch(_DISTANCES),
        _at_full_stretch({name: value + 2 for name, value in _DISTANCES.items()}),
    ],
}
