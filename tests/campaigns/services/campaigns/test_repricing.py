import json

import pytest

from campaigns.services.accounts import erasure
from campaigns.services.battles import battles
from campaigns.services.campaigns import games, repricing
from campaigns.services.errors import NotFound
from rules.errors import BadInput
from rules.lab.figures import result_of
from tests.support.campaigns import club

SHARPER = {"pen_overrides": {"Boltgun": 4}}
SHOT = {"kind": "shoot", "attacker": "b1", "target": "a2", "range": 12, "casualties": 1}


@pytest.fixture
def campaign(make_user, alice, bob):
    found = club(make_user("olive"), alice, bob, make_user("carol"), make_user("dave"))
    found.fight(1)
    return found


def frozen(campaign, ruleset=SHARPER, **more):
    inputs = {"kind": "reprice", "campaign": campaign.id, "ruleset": ruleset, **more}
    return repricing.frozen(campaign.organizer, inputs)


def figures(campaign, inputs):
    result = repricing.named(campaign.organizer, inputs, result_of(repricing.Repricing(inputs)))
    return {(*one["labels"], one["measure"]): one["value"] for one in result["figures"]}


def test_what_one_player_gains_the_other_suffers(campaign):
    campaign.fight(2)
    found = figures(campaign, frozen(campaign))
    gain = found["Player", "alice", "", "Net change"]
    assert gain > 0
    assert found["Player", "bob", "", "Net change"] == -gain
    assert found["Unit", "bob", "Bob Alpha", "Suffered: change"] == gain
    assert found["Weapon", "", "Boltgun", "Dealt: change"] == pytest.approx(2 * gain)
    assert found["Weapon", "", "Boltgun", "Dealt: attacks"] == found["Campaign", "", "", "Battles"] == 2


def test_a_draft_equal_to_the_rules_played_changes_nothing(campaign):
    found = figures(campaign, frozen(campaign, {}))
    assert {value for key, value in found.items() if key[-1].endswith("change")} == {0}
    assert found["Campaign", "", "", "Dealt as played"] > 0


def test_later_play_leaves_a_study_as_it_was(campaign):
    carol = campaign.players[2]
    battle = games.begin(carol, campaign.id, 2).id
    inputs = frozen(campaign)
    before = figures(campaign, inputs)
    battles.act(carol, battle, SHOT | {"attacker": "a1", "target": "b1"})
    assert figures(campaign, inputs) == before != figures(campaign, frozen(campaign))


def test_attacks_that_cannot_be_priced_are_counted_with_their_reason(campaign, monkeypatch):
    monkeypatch.setattr("rules.analysis.repricing.MAX_ATTACKS", 0)
    assert figures(campaign, frozen(campaign))["Campaign", "", "", "Attacks not priced"] == 1
    assert "limit of work (1 attack)" in result_of(repricing.Repricing(frozen(campaign)))["notes"][-1]


def test_a_request_cannot_name_the_battles(campaign):
    other = [{"battle": "elsewhere", "last_event": 3, "seats": ["a", "b"]}]
    assert frozen(campaign, battles=other) == frozen(campaign)


def test_an_outsider_cannot_reprice_a_private_campaign(campaign, make_user):
    with pytest.raises(NotFound):
        repricing.frozen(make_user("eve"), {"kind": "reprice", "campaign": campaign.id})


def test_a_campaign_with_no_battles_says_so(make_user, alice, bob):
    with pytest.raises(BadInput, match="no logged battles"):
        repricing.Repricing(frozen(club(make_user("olive"), alice, bob)))


def test_a_deleted_account_is_named_neither_in_the_study_nor_when_it_is_shown(campaign, bob, password):
    inputs = frozen(campaign)
    assert "bob" not in json.dumps([inputs, result_of(repricing.Repricing(inputs))])
    erasure.delete_account(bob, password, "127.0.0.1")
    players = {key[1] for key in figures(campaign, inputs) if key[0] == "Player"}
    assert players == {"alice", f"Former player {campaign.seats[1][:4]}"}
