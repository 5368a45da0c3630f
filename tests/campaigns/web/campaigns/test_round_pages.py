import csv
import io

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.services.campaigns import founding, members
from tests.support.campaigns import club


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob, make_user("cara"), make_user("dev"), time_zone="Europe/London")


def visit(user, campaign, where="", **posted):
    client = Client()
    if user:
        client.force_login(user)
    address = f"/campaigns/{campaign.id}/{where}"
    return client.post(address, posted) if posted else client.get(address)


def score(campaign, *points):
    return {"kind": "report"} | {f"_score.{seat}": n for seat, n in zip(campaign.seats, points, strict=False)}


@pytest.mark.parametrize("public", [False, True])
def test_members_read_every_page_and_others_only_in_a_public_campaign(
    campaign, make_user, alice, bob, public
):
    founding.change(campaign.organizer, campaign.id, {"public": public})
    people = (campaign.organizer, alice, bob, make_user("outsider"), None)
    for where in ("", "standings/export/csv/", "games/", "chronicle/", "debriefs/", "games/1/"):
        answers = [visit(user, campaign, where).status_code for user in people]
        assert answers == [200, 200, 200, *([200, 200] if public else [404, 302])], where
    stranger = 403 if public else 404
    assert [visit(user, campaign, "pair/").status_code for user in people] == [200, 403, 403, stranger, 302]
    before = campaign.seen.campaign.seq
    for where, posted in [
        ("", {"kind": "award", "seat": campaign.seats[0], "points": 1, "reason": "Painted"}),
        ("games/", {"kind": "open_round"}),
        ("games/2/", {"kind": "begin"}),
        ("games/2/", {"kind": "forfeit", "seats": campaign.seats[2]}),
    ]:
        answers = [visit(user, campaign, where, **posted).status_code for user in people[1:]]
        assert answers == [403, 403, stranger, 302], posted
    assert campaign.seen.campaign.seq == before


def test_a_score_is_countered_then_confirmed_and_gets_a_receipt(campaign, alice, bob):
    visit(alice, campaign, "games/1/", **score(campaign, 5, 2))
    assert "Unconfirmed" in visit(bob, campaign, "games/").text
    visit(bob, campaign, "games/1/", **score(campaign, 5, 4))
    assert "Confirm this result" not in visit(bob, campaign, "games/1/").text
    visit(alice, campaign, "games/1/", kind="confirm", report=campaign.seen.game(1).report.seq)
    text = visit(bob, campaign, "games/1/").text
    assert "alice won 5\N{EN DASH}4 (score only)" in text
    assert campaign.seen.receipt in text


def test_a_score_stays_with_its_player_when_the_other_goes_first(campaign, alice, bob):
    begun = visit(bob, campaign, "games/1/", kind="begin", first=campaign.seats[1], dice="typed")
    assert begun["Location"] == f"/battles/{campaign.seen.game(1).battle}/"
    visit(alice, campaign, "games/1/", **score(campaign, 5, 2))
    assert "alice won 5" in visit(bob, campaign, "games/1/").text


def test_half_a_score_is_refused_and_kept(campaign, alice):
    answer = visit(alice, campaign, "games/1/", **score(campaign, 17, ""))
    assert answer.status_code == 400
    assert 'value="17"' in answer.text


def test_an_organizer_settling_their_own_game_is_marked(campaign, alice, bob):
    members.change_member(campaign.organizer, campaign.id, campaign.seats[0], organizer=True)
    visit(alice, campaign, "games/1/", ruling="on", **score(campaign, 5, 2))
    for where in ("games/", "games/1/"):
        assert "Ruled by alice, on their own game" in visit(bob, campaign, where).text


def test_both_players_forfeit_and_a_territory_is_staked(campaign, alice):
    campaign.do("add_territory", name="The Spire")
    visit(alice, campaign, "games/1/", kind="stake", territory=1)
    visit(campaign.organizer, campaign, "games/1/", kind="forfeit", seats=" ".join(campaign.seats[:2]))
    text = visit(alice, campaign, "games/1/").text
    assert "Both forfeited" in text
    assert "The Spire" in text


def test_a_three_way_tie_says_what_placed_each_row(campaign):
    a, b, c, _ = campaign.seats
    campaign.do("report", game=1, points=[9, 0])
    for game, pair, points in [(3, [b, c], [5, 0]), (4, [c, a], [1, 0])]:
        campaign.do("open_round", pairings=[pair])
        campaign.do("report", game=game, points=points)
    assert "3-way tie: placed by victory point difference (+8)" in visit(campaign.organizer, campaign).text
    assert "3-way tie: placed" not in visit(campaign.organizer, campaign, "?as_of=2").text
    assert visit(campaign.organizer, campaign, "?as_of=4").status_code == 400


def test_a_penalty_is_listed_with_its_reason_and_names_stay_text(campaign, alice):
    members.change_member(campaign.organizer, campaign.id, campaign.seats[0], name="=<i>A</i>")
    visit(campaign.organizer, campaign, kind="award", seat=campaign.seats[0], points=-2, reason="<i>Late</i>")
    assert "&lt;i&gt;Late" in visit(alice, campaign).text
    for where in ("", "games/", "games/1/", "pair/"):
        assert "<i>" not in visit(campaign.organizer, campaign, where).text
    rows = list(
        csv.DictReader(
            io.StringIO(visit(alice, campaign, "standings/export/csv/").content.decode("utf-8-sig"))
        )
    )
    assert (rows[-1]["Player"], rows[-1]["Points"]) == ("'=<i>A</i>", "-2")


def test_a_second_tap_opens_no_second_round(campaign):
    posted = {"kind": "open_round", "_latest": 1, "_deadline": "2097-07-07T21:00"}
    assert [visit(campaign.organizer, campaign, "games/", **posted).status_code for _ in "12"] == [302, 409]
    assert [one.deadline for one in campaign.seen.campaign.rounds.values()] == [None, "2097-07-07T20:00:00Z"]
    assert 'value="2097-07-14T21:00"' in visit(campaign.organizer, campaign, "games/").text


def test_a_deadline_that_comes_twice_asks_which_and_a_past_one_is_overdue(campaign):
    posted = {"kind": "deadline", "round": 1, "_deadline": "2020-10-25T01:30"}
    assert "The second 01:30" in visit(campaign.organizer, campaign, "games/", **posted).text
    visit(campaign.organizer, campaign, "games/", _which="first", **posted)
    text = visit(campaign.organizer, campaign, "games/").text
    assert "01:30, Europe/London time (UTC+0100)" in text
    assert "Overdue" in text


def test_pairing_by_hand_gives_games_and_byes_and_refuses_a_crowded_table(campaign):
    def pair(*tables):
        posted = {f"_table.{seat}": table for seat, table in zip(campaign.seats, tables, strict=True)}
        return visit(campaign.organizer, campaign, "pair/", kind="open_round", **posted)

    assert "has 3 players: alice, bob, cara" in pair(1, 1, 1, 2).text
    pair(1, 2, 1, "")
    a, b, c, d = campaign.seats
    visit(campaign.organizer, campaign, "games/", kind="swap", **{"seats.0": c, "seats.1": d})
    assert [game.seats for game in campaign.seen.campaign.games.values() if game.round == 2] == [(a, d), (b,)]


def test_standings_cost_the_same_queries_for_8_players_and_for_64(campaign, client):
    client.force_login(campaign.organizer)
    campaign.do("award", seat=campaign.seats[0], points=1, reason="Painted")
    counts = []
    for size in (8, 64):
        for number in range(len(campaign.seen.campaign.players), size):
            members.fill_seat(campaign.organizer, campaign.id, f"Player {number}")
        campaign.do("open_round")
        with CaptureQueriesContext(connection) as queries:
            pages = [
                client.get(f"/campaigns/{campaign.id}/{to}") for to in ("", "standings/export/csv/", "games/")
            ]
        counts.append(len(queries))
        assert pages[0].text.count("<polyline") == 4
        assert len(pages[1].content.splitlines()) == size + 1
    assert counts[0] == counts[1]


def test_a_player_with_losses_and_supply_is_told_to_reinforce_before_beginning(campaign, alice, bob):
    founding.change(campaign.organizer, campaign.id, {"attrition": True, "recovers_on": 6})
    campaign.fight(casualties=10)
    campaign.do("open_round", pairings=[list(campaign.seats[:2])])
    rematch = f"games/{max(campaign.seen.campaign.games)}/"
    assert "Reinforce it" not in visit(bob, campaign, rematch).text
    assert "Not going to be played?" not in visit(bob, campaign, "games/1/").text
    campaign.confirm()
    assert ["Reinforce it" in visit(user, campaign, rematch).text for user in (alice, bob)] == [False, True]
