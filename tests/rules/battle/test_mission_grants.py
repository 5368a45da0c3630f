import pytest

from rules.battle.table import Table
from rules.errors import BadInput
from rules.missions.built_in import BUILT_IN_MISSIONS
from rules.missions.reading import mission_data, read_mission
from tests.support.game import Game, guardsmen, marines

SHARP = {"name": "Sharp Eyes", "effects": [{"roll": "hit", "reroll": "fails"}]}


def playing(**terms):
    return Game(marines(1), guardsmen(5), mission=read_mission({"name": "Test", **terms}, "test"))


def rules_of(game, unit):
    return {rule.name for rule in Table(game.battle).unit(unit).rules_in_force()}


def test_a_missions_own_rule_changes_the_dice_of_those_it_is_granted_to():
    game = playing(special_rules=[SHARP], grants=[{"rule": "sharp eyes"}])
    assert game.shoot(hits=[1], then=[6, 1]).casualties == 0  # The miss is rolled again, then fails to wound.


def test_a_rule_that_is_granted_to_nobody_changes_nothing():
    assert playing(special_rules=[SHARP]).shoot(hits=[1]).casualties == 0


def test_a_grant_follows_whoever_attacks_and_an_undo_takes_it_back():
    game = playing(attacker_and_defender=True, grants=[{"rule": "Stubborn", "to": "defender"}])

    def stubborn():
        return [unit for unit in ("a1", "b1") if "Stubborn" in rules_of(game, unit)]

    assert stubborn() == ["b1"]
    game.do("pregame", step="attacker", side=1)
    assert stubborn() == ["a1"]
    game.do("undo", action=game.seq)
    assert stubborn() == ["b1"]


def test_a_granted_timed_rule_rolls_when_it_falls_due():
    storm = {"name": "Acid Rain", "timed": {"at": "turn_end", "does": "take_hits", "on": 6}}
    event = playing(special_rules=[storm], grants=[{"rule": "Acid Rain"}]).do("next_turn", rolls=[1])
    assert list(event.rolled) == [1]


@pytest.mark.parametrize("mission", BUILT_IN_MISSIONS.values(), ids=BUILT_IN_MISSIONS)
def test_a_built_in_mission_passes_the_checks_that_anyones_must(mission):
    assert read_mission(mission_data(mission), mission.slug) == mission


@pytest.mark.parametrize(
    ("data", "fields"),
    [
        ([], [""]),
        ({"turns": 0, "deployement": "x"}, ["name", "turns", "deployement"]),
        ({"name": " ", "scored_from_turn": 9}, ["name", "scored_from_turn"]),
        ({"name": "A", "objectives": [{"name": "B"}] * 13}, ["objectives"]),
        ({"name": "A", "objectives": [{"name": "B"}, {"name": "b"}]}, ["objectives[1].name"]),
        (
            {"name": "A", "objectives": [{"name": "B", "points": 99}, {"name": "C", "only_for": "attacker"}]},
            ["objectives[0].points", "objectives[1].only_for"],
        ),
        ({"name": "A", "grants": [{"rule": "Stubborn"}, {"rule": "Stuborn Mules"}]}, ["grants[1].rule"]),
        ({"name": "A", "special_rules": [SHARP, SHARP]}, ["special_rules[1].name"]),
    ],
)
def test_every_fault_of_a_mission_is_named_by_its_field(data, fields):
    with pytest.raises(BadInput) as refused:
        read_mission(data, "test")
    assert [fault.field for fault in refused.value.faults] == fields
