import pytest

from campaigns.rosters.starters import STARTERS
from rules.lab.armies import ArmyFight
from rules.lab.figures import result_of
from rules.lab.matrix import Matrix
from rules.lab.sweep import Sweep
from rules.odds import scenario_odds
from rules.odds.simulation import simulate
from rules.reading import army_data, unit_data
from rules.scenario import read_scenario

UNITS = {unit.name: unit_data(unit) for army in STARTERS.values() for unit in army.units}
FIRST, SECOND = (
    army_data(army) | {"units": army_data(army)["units"][:1]} for army in [*STARTERS.values()][:2]
)
SIDES = {"attacker": FIRST["units"][0], "target": SECOND["units"][0]}
WALKER = next(unit for unit in UNITS.values() if unit.get("type") == "walker")


def warns(notes):
    return any('visual cover does nothing within 12"' in note for note in notes)


@pytest.mark.parametrize("system", ["fluffhammer", "7th"])
@pytest.mark.parametrize("inches", [12, 13])
def test_the_odds_say_that_visual_cover_does_nothing_just_when_it_does_nothing(system, inches):
    bare, hidden = (
        scenario_odds(read_scenario(SIDES | {"ruleset": {"system": system}, "attack": attack}))
        for attack in ({"kind": "shoot", "range": inches, "visual_cover": cover} for cover in (0, 2))
    )
    assert not warns(bare.notes)
    assert warns(hidden.notes) == (hidden.casualties == bare.casualties) == (system != "7th" and inches == 12)


@pytest.mark.parametrize(("system", "said"), [("fluffhammer", True), ("7th", False)])
def test_every_study_of_shooting_says_so_too(system, said):
    rules, attack = {"ruleset": {"system": system}}, {"kind": "shoot", "range": 12, "visual_cover": 2}
    fight = read_scenario(SIDES | rules | {"attack": attack | {"kind": "firefight", "rounds": 1}})
    armies = {"army_a": FIRST, "army_b": SECOND, "visual_cover": 2, "trials": 2, "rounds": 1} | rules
    studies = [
        Matrix({"attackers": FIRST, "targets": SECOND, "attack": attack} | rules),
        Sweep(
            {"scenario": SIDES | {"attack": attack}, "vary": [{"what": "range", "values": [6, 18]}]} | rules
        ),
        ArmyFight(armies),
        ArmyFight(armies | {"range": 24, "assault": True}),
    ]
    results = [simulate(fight, 10, 1), *map(result_of, studies)]
    assert [warns(result["notes"]) for result in results] == [said] * 5
    assert not warns(result_of(ArmyFight(armies | {"range": 24}))["notes"])


@pytest.mark.parametrize(
    ("attacker", "target", "notes"),
    [
        (SIDES["attacker"], UNITS["Rhino"], ["Melee blows strike a vehicle's rear armour."]),
        (SIDES["attacker"], WALKER, ["Melee blows strike a walker's front armour."]),
        (
            UNITS["Bike Squad"],
            UNITS["Rhino"],
            [
                "Hammer of Wrath strikes a vehicle's side armour.",
                "Melee blows strike a vehicle's rear armour.",
            ],
        ),
        (SIDES["attacker"], SIDES["target"], []),
    ],
)
def test_a_melee_says_which_armour_it_really_strikes(attacker, target, notes):
    attack = {"kind": "strike", "charged": True, "facing": "side"}
    odds = scenario_odds(read_scenario({"attacker": attacker, "target": target, "attack": attack}))
    assert [note for note in odds.notes if "armour" in note] == notes
