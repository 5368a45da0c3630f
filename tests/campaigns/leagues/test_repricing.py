import json

import pytest

from campaigns.services import battles, erasure
from campaigns.services.errors import NotFound
from campaigns.services.leagues import games, repricing
from rules.errors import BadInput
from rules.lab.figures import result_of
from tests.support.leagues import club

SHARPER = {"pen_overrides": {"Boltgun": 4}}
SHOT = {"kind": "shoot", "attacker": "b1", "target": "a2", "range": 12, "casualties": 1}


@pytest.fixture
def league(make_user, alice, bob):
    found = club(make_user("olive"), alice, bob, make_user("carol"), make_user("dave"))
    found.fight(1)
    return found


def frozen(league, ruleset=SHARPER, **more):
    inputs = {"kind": "reprice", "campaign": league.id, "ruleset": ruleset, **more}
    return repricing.frozen(league.organizer, inputs)


def figures(league, inputs):
    result = repricing.named(league.organizer, inputs, result_of(repricing.Repricing(inputs)))
    return {(*one["labels"], one["measure"]): one["value"] for one in result["figures"]}


def test_what_one_player_gains_the_other_suffers(league):
    league.fight(2)
    found = figures(league, frozen(league))
    gain = found["Player", "alice", "", "Net change"]
    assert gain > 0
    assert found["Player", "bob", "", "Net change"] == -gain
    assert found["Unit", "bob", "Bob Alpha", "Suffered: change"] == gain
    assert found["Weapon", "", "Boltgun", "Dealt: change"] == pytest.approx(2 * gain)
    assert found["Weapon", "", "Boltgun", "Dealt: attacks"] == found["Campaign", "", "", "Battles"] == 2


def test_a_draft_equal_to_the_rules_played_changes_nothing(league):
    found = figures(league, frozen(league, {}))
    assert {value for key, value in found.items() if key[-1].endswith("change")} == {0}
    assert found["Campaign", "", "", "Dealt as played"] > 0


def test_later_play_leaves_a_study_as_it_was(league):
    carol = league.players[2]
    battle = games.begin(carol, league.id, 2).id
    inputs = frozen(league)
    before = figures(league, inputs)
    battles.act(carol, battle, SHOT | {"attacker": "a1", "target": "b1"})
    assert figures(league, inputs) == before != figures(league, frozen(league))


def test_attacks_that_cannot_be_priced_are_counted_with_their_reason(league, monkeypatch):
    monkeypatch.setattr("rules.battle.repricing.MAX_ATTACKS", 0)
    assert figures(league, frozen(league))["Campaign", "", "", "Attacks not priced"] == 1
    assert "limit of work (1 attack)" in result_of(repricing.Repricing(frozen(league)))["notes"][-1]


def test_a_request_cannot_name_the_battles(league):
    other = [{"battle": "elsewhere", "last_event": 3, "seats": ["a", "b"]}]
    assert frozen(league, battles=other) == frozen(league)


def test_an_outsider_cannot_reprice_a_private_campaign(league, make_user):
    with pytest.raises(NotFound):
        repricing.frozen(make_user("eve"), {"kind": "reprice", "campaign": league.id})


def test_a_campaign_with_no_battles_says_so(make_user, alice, bob):
    with pytest.raises(BadInput, match="no logged battles"):
        repricing.Repricing(frozen(club(make_user("olive"), alice, bob)))


def test_a_deleted_account_is_named_neither_in_the_study_nor_when_it_is_shown(league, bob, password):
    inputs = frozen(league)
    assert "bob" not in json.dumps([inputs, result_of(repricing.Repricing(inputs))])
    erasure.delete_account(bob, password, "127.0.0.1")
    players = {key[1] for key in figures(league, inputs) if key[0] == "Player"}
    assert players == {"alice", f"Former player {league.seats[1][:4]}"}
