"""Every page tells the result that stands, and an organizer is warned before an odd choice."""

import html

import pytest
from django.urls import reverse

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.campaigns import founding, games, members, rulings
from rules.reading import read_army
from rules.revisions import REVISION
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.game import marines

DASH = "\N{EN DASH}"


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob)


def text(user, name, *args):
    response = client_of(user).get(reverse(name, args=args))
    assert response.status_code == 200
    return html.unescape(response.text)


def post(user, name, *args, **fields):
    return client_of(user).post(reverse(name, args=args), fields, follow=True)


def amend(campaign, **more):
    ruling = {"kind": "rule", "game": 1, "verdict": "amend", "points": [2, 6], "reason": "Recounted"}
    rulings.rule(campaign.organizer, campaign.id, ruling | more)


def test_after_a_ruling_the_table_report_and_list_name_the_new_winner(campaign, alice, api):
    battle_id = campaign.fight()
    campaign.confirm()
    amend(campaign)
    for page in ("battle", "battle-report"):
        shown = text(alice, page, battle_id)
        assert f"<h2>Bob won, 6{DASH}2, by a ruling" in shown
        assert f"As logged: Alice won, 3{DASH}1" in shown
    listed = text(alice, "battles")
    assert f"Finished, 2{DASH}6, by a ruling" in listed
    assert 'bob</span> <span class="badge sided">Won' in listed
    assert listed.count(">Won<") == 1
    [summary] = api(alice).get("/api/v1/battles/").json()
    assert summary["settled"] == {"how": "logged", "points": [2, 6], "winner": 1, "by_organizer": True}


def test_a_void_game_has_no_winner_on_any_page(campaign, alice):
    battle_id = campaign.fight()
    campaign.confirm()
    amend(campaign, verdict="void", points=None)
    assert "<h2>No result, by a ruling" in text(alice, "battle", battle_id)
    assert ">Won<" not in text(alice, "battles")


@pytest.fixture
def conceded(campaign, alice, bob):
    """Bob concedes while he leads by two."""
    battle_id = games.begin(alice, campaign.id, 1).id
    battles.act(bob, battle_id, {"kind": "finish", "points": [0, 2], "conceded_by": 1})
    campaign.do("confirm", alice, game=1, report=campaign.seen.game(1).report.seq)
    return battle_id


def test_a_concession_is_told_as_one_everywhere(campaign, conceded, alice):
    pages = [text(alice, page, conceded) for page in ("battle", "battle-report", "battle-log")]
    pages += [text(alice, "campaign-game", campaign.id, 1), text(alice, "campaign-timeline", campaign.id)]
    for shown in pages:
        assert f"by concession (VP 0{DASH}2)" in shown
        assert f"won, 0{DASH}2" not in shown
    assert ">Conceded<" in text(alice, "battles")
    assert "Won by concession" in text(alice, "campaign-player", campaign.id, campaign.seats[0])


def test_the_api_has_one_name_for_a_concession(campaign, conceded, api):
    client, game = api(campaign.organizer), f"/api/v1/campaigns/{campaign.id}/games/1/"
    preview = client.post(f"{game}rulings/preview/", {"verdict": "void"}).json()
    assert client.get(game).json()["result"]["conceded"] is preview["result_before"]["conceded"] is True


def test_the_ruling_form_starts_with_a_conceded_games_winner(campaign, conceded):
    assert '<option value="0" selected>alice' in text(campaign.organizer, "campaign-ruling", campaign.id, 1)


def test_an_amended_result_keeps_the_disputed_score_in_sight(campaign, bob):
    campaign.fight()
    dispute = campaign.do("dispute", bob, game=1, reason="I held the hill").seq
    amend(campaign, dispute=dispute)
    old = f"alice beat bob, 3{DASH}1"
    assert f"The disputed result: {old}" in text(bob, "campaign-dispute", campaign.id, 1, dispute)
    assert f"Before this ruling: {old}" in text(bob, "campaign-ruling", campaign.id, 1)
    assert f"Before the ruling: {old}" in text(bob, "campaign-game", campaign.id, 1)
    assert f"Before that: {old}" in text(bob, "campaign-timeline", campaign.id)


def test_a_settled_battle_offers_corrections_only_to_an_organizer(campaign, alice):
    battle_id = campaign.fight()
    assert "Correct this" in text(alice, "battle-log", battle_id)
    campaign.confirm()
    assert "Correct this" not in text(alice, "battle-log", battle_id)
    assert "Correct this" in text(campaign.organizer, "battle-log", battle_id)


def test_the_standings_say_that_the_opponents_tie_break_leaves_out_bonuses(campaign, alice):
    assert "opponents' campaign points before bonuses and penalties" in text(alice, "campaign", campaign.id)


def test_a_swap_that_makes_a_rematch_is_asked_about_first(make_user, alice, bob, api):
    campaign = club(make_user("olga"), alice, bob, make_user("carl"), make_user("dana"))
    a, b, c, d = campaign.seats
    campaign.do("open_round", pairings=[[a, c], [b, d]])
    swap, warning = {"kind": "swap", "seats.0": b, "seats.1": c}, "alice against bob is a rematch of round 1."
    assert warning in post(campaign.organizer, "campaign-rounds", campaign.id, **swap).text
    assert campaign.seen.game(3).seats == (a, c)
    post(campaign.organizer, "campaign-rounds", campaign.id, _anyway="1", **swap)
    assert campaign.seen.game(3).seats == (a, b)
    actions, command = f"/api/v1/campaigns/{campaign.id}/actions/", {"kind": "swap", "seats": [b, c]}
    back, again = (api(campaign.organizer).post(actions, command).json()["warnings"] for _ in range(2))
    assert (back, warning in again) == ([], True)


def test_swiss_offers_the_pairing_with_the_fewest_rematches(campaign, api):
    assert (
        "This pairing has the fewest"
        in post(campaign.organizer, "campaign-rounds", campaign.id, kind="open_round").text
    )
    assert (campaign.seen.campaign.round, campaign.seen.campaign.round_is_open) == (1, True)
    opened = api(campaign.organizer).post(f"/api/v1/campaigns/{campaign.id}/actions/", {"kind": "open_round"})
    assert opened.json()["warnings"] == ["alice against bob is a rematch of round 1."]


@pytest.mark.parametrize("claimed", [None, 100], ids=["no stated total", "its total is understated"])
def test_a_list_over_the_limit_is_approved_only_with_a_warning(campaign, alice, api, claimed):
    army = read_army({"name": "Big", "points": claimed, "units": [marines(10) | {"points": 600}]})
    enrolled = members.enrol(alice, campaign.id, armies.create(alice, army).pk).campaign.seq
    founding.change(campaign.organizer, campaign.id, {"points_limit": 500})
    warning = "This list comes to 600 points, which is over the limit of 500."
    assert warning in text(campaign.organizer, "campaign-seat", campaign.id, campaign.seats[0])
    approve = {"kind": "approve", "seat": campaign.seats[0], "army": enrolled}
    approved = api(campaign.organizer).post(f"/api/v1/campaigns/{campaign.id}/actions/", approve)
    assert approved.json()["warnings"] == [warning]


def test_a_challenge_is_accepted_and_a_stake_taken_back_on_the_games_page(make_user, alice, bob):
    campaign = club(make_user("olga"), alice, bob, pairing="free")
    campaign.do("withdraw", game=1)
    campaign.do("add_territory", name="The Ridge")
    campaign.do("challenge", alice, seats=campaign.seats)
    campaign.do("stake", alice, game=2, territory=1)
    pages = [text(user, "campaign-game", campaign.id, 2) for user in (alice, bob)]
    assert [("Cancel the stake" in one, "Accept the challenge" in one) for one in pages] == [
        (True, False),
        (False, True),
    ]
    post(alice, "campaign-game", campaign.id, 2, kind="unstake", territory=1)
    post(bob, "campaign-game", campaign.id, 2, kind="accept")
    assert (campaign.seen.game(2).stakes, campaign.seen.game(2).awaits) == ((), None)


def test_an_organizer_takes_up_the_latest_revision_in_the_settings(make_user, alice, bob):
    campaign, offer = club(make_user("olga"), alice, bob, revision=1), f"Take up revision {REVISION}"
    assert offer in text(campaign.organizer, "campaign-settings", campaign.id)
    assert post(alice, "campaign-revision", campaign.id).status_code == 403
    assert offer not in post(campaign.organizer, "campaign-revision", campaign.id).text
    assert campaign.seen.campaign.revision == REVISION


def test_the_offer_to_undo_an_opponents_finish_goes_once_the_game_is_settled(campaign, bob):
    battle_id = campaign.fight()
    assert "Undo it" in text(bob, "battle", battle_id)
    campaign.confirm()
    assert "Undo it" not in text(bob, "battle", battle_id)
