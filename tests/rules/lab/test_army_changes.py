import pytest

from campaigns.rosters.starters import STARTERS
from rules.errors import BadInput
from rules.lab.army_changes.attribution import Stages
from rules.lab.army_changes.causes import CAUSES
from rules.lab.army_changes.study import ArmyChanges
from rules.lab.figures import result_of
from rules.lab.values.field import field_of, meetings_of, value_of
from rules.lab.values.means import Valuer
from rules.reading import read_ruleset
from rules.system.fluffhammer import FLUFFHAMMER
from rules.system.stages import STAGES

STATS = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 2, "a": 1, "ld": 8, "av": 5}
FLAYER = {"name": "Gauss flayer", "type": "Rapid Fire", "range": 24, "s": 4, "pen": 2, "rules": ["Gauss"]}
PLASMA = FLAYER | {"name": "Plasma gun", "s": 7, "pen": 5, "rules": []}


def squad(name, count, *weapons, type="infantry", **stats):
    model = {"name": name, "count": count, **STATS, "weapons": list(weapons), **stats}
    return {"name": name, "type": type, "points": 100, "models": [model]}


def army(*units):
    return {"name": "Army", "units": list(units)}


WARRIORS, MARINES = squad("Necron Warriors", 20, FLAYER, av=3), squad("Marines", 10, i=4)
HULL = {"name": "Hull", "bs": 4, "front": 11, "side": 11, "rear": 10, "hp": 3}
TRUCK = {"name": "Truck", "type": "vehicle", "points": 35, "models": [HULL]}


def changed(unit, *enemies, **ruleset):
    return result_of(ArmyChanges({"army": army(unit), "field": [army(*enemies)], "ruleset": ruleset}))[
        "units"
    ][0]


def test_the_stages_follow_the_causes_and_end_at_fluffhammer():
    assert list(STAGES) == list(CAUSES)
    assert list(STAGES.values())[-1] == FLUFFHAMMER


@pytest.mark.parametrize(
    "options",
    [{}, {"pen_overrides": {"Boltgun": 7}, "av_by_save": {"3+": 6}, "momentum": "hammer_of_wrath"}],
)
def test_the_last_stage_comes_to_what_the_ruleset_does_in_one_go(options):
    ruleset, (first, second) = read_ruleset(options), (one.units for one in STARTERS.values())
    stages, whole = Stages(ruleset), Valuer(ruleset)
    field = field_of([*first[::5], *second[4:6], second[8], second[10]])
    for unit in (first[0], first[1], first[6], first[9]):
        results = stages.results(unit, field)
        assert value_of(results.stages[-1]) == pytest.approx(value_of(meetings_of(whole, unit, field)))


def test_twenty_necron_warriors_kill_half_as_many_marines_again():
    unit = changed(WARRIORS | {"models": [WARRIORS["models"][0] | {"ws": 0}]}, MARINES)
    assert [10 * loss for loss in unit["attacks"][0]["shooting"]] == pytest.approx([4.4, 6.6], abs=0.05)
    assert unit["kills"]["reasons"][0]["example"] == (
        'Necron Warriors against Marines, at 12" in the open. Gauss flayer: leaves a 4+ save, not 3+. '
        "The attack removes 6.6 of 10 models, not 4.4."
    )
    assert sum(unit["kills"]["causes"].values()) == pytest.approx(unit["kills"]["change"], abs=1e-6)


@pytest.mark.parametrize(
    ("unit", "enemy", "way", "cause", "sign", "words"),
    [
        (squad("Shields", 5, av=8, iv=4), squad("Foe", 5, PLASMA), "survives", "force_fields", 1, "not 3+"),
        (
            squad("Quick", 9, av=0, i=5),
            squad("Foe", 5, PLASMA, ws=0),
            "survives",
            "evasion",
            1,
            "evaded on 2+",
        ),
        (squad("Slow", 9, av=0, i=0), squad("Foe", 5, PLASMA, ws=0), "survives", "cover", -1, "in a ruin"),
        (squad("Brutes", 3, s=8), MARINES, "kills", "melee", 1, "a 6+ save, not 3+"),
        (
            squad("Riders", 3, type="bike"),
            squad("Foe", 9, av=0),
            "kills",
            "unit_type",
            1,
            "Strength 5, not 4",
        ),
        (squad("Warriors", 5, FLAYER), TRUCK, "kills", "damage", -1, "unsaved hits, not 3.0"),
    ],
)
def test_the_main_reason_is_the_rule_that_matters(unit, enemy, way, cause, sign, words):
    found = changed(unit, enemy)[way]
    assert (found["reasons"][0]["cause"], found["change"] * sign > 0) == (cause, True)
    assert words in found["reasons"][0]["example"]


def test_a_rule_that_the_ruleset_turns_off_is_no_cause():
    found = changed(squad("Quick", 9, av=0, i=5), squad("Foe", 5, PLASMA), evasion="off")["survives"]
    assert found["causes"]["evasion"] == 0


def test_unarmed_and_incomplete_units_are_said_to_be_so():
    gapped = squad("Sketch", 1, t=None)
    result = result_of(ArmyChanges({"army": army(TRUCK, gapped, MARINES)}))
    truck, sketch, marines = result["units"]
    assert (truck["note"], truck["kills"]["change"]) == ("It is unarmed.", None)
    assert truck["survives"]["change"] is not None
    assert "incomplete" in sketch["note"]
    assert "basic melee attacks" in marines["note"]
    assert any("so they are left out" in note and "Sketch" in note for note in result["notes"])


def test_a_unit_that_nothing_can_harm_has_no_figure_for_survival():
    assert changed(MARINES, TRUCK)["survives"]["why"] == "No enemy unit can harm it."


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"ruleset": {"system": "7th"}}, "ruleset"),
        ({"army": army()}, "army"),
        ({"field": [army(squad("Sketch", 1, t=None))]}, "field"),
        ({"field": [army(MARINES)] * 21}, "field"),
    ],
)
def test_bad_input_names_its_field(change, field):
    with pytest.raises(BadInput) as raised:
        ArmyChanges({"army": army(MARINES)} | change)
    assert raised.value.field == field
