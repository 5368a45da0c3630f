import csv
import io

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.services.leagues import founding, members
from tests.support.leagues import club


@pytest.fixture
def league(make_user, alice, bob):
    return club(make_user("olga"), alice, bob, make_user("cara"), make_user("dev"), time_zone="Europe/London")


def visit(user, league, where="", **posted):
    client = Client()
    if user:
        client.force_login(user)
    address = f"/campaigns/{league.id}/{where}"
    return client.post(address, posted) if posted else client.get(address)


def score(league, *points):
    return {"kind": "report"} | {f"_score.{seat}": n for seat, n in zip(league.seats, points, strict=False)}


@pytest.mark.parametrize("public", [False, True])
def test_members_read_every_page_and_others_only_in_a_public_campaign(league, make_user, alice, bob, public):
    founding.change(league.organizer, league.id, {"public": public})
    people = (league.organizer, alice, bob, make_user("outsider"), None)
    for where in ("", "standings/export/csv/", "games/", "games/1/"):
        answers = [visit(user, league, where).status_code for user in people]
        assert answers == [200, 200, 200, *([200, 200] if public else [404, 302])], where
    stranger = 403 if public else 404
    assert [visit(user, league, "pair/").status_code for user in people] == [200, 403, 403, stranger, 302]
    before = league.seen.league.seq
    for where, posted in [
        ("", {"kind": "award", "seat": league.seats[0], "points": 1, "reason": "Painted"}),
        ("games/", {"kind": "open_round"}),
        ("games/2/", {"kind": "begin"}),
        ("games/2/", {"kind": "forfeit", "seats": league.seats[2]}),
    ]:
        answers = [visit(user, league, where, **posted).status_code for user in people[1:]]
        assert answers == [403, 403, stranger, 302], posted
    assert league.seen.league.seq == before


def test_a_score_is_countered_then_confirmed_and_gets_a_receipt(league, alice, bob):
    visit(alice, league, "games/1/", **score(league, 5, 2))
    assert "Unconfirmed" in visit(bob, league, "games/").text
    visit(bob, league, "games/1/", **score(league, 5, 4))
    assert "Confirm this result" not in visit(bob, league, "games/1/").text
    visit(alice, league, "games/1/", kind="confirm", report=league.seen.game(1).report.seq)
    text = visit(bob, league, "games/1/").text
    assert "alice won 5\N{EN DASH}4 (score only)" in text
    assert league.seen.receipt in text


def test_a_score_stays_with_its_player_when_the_other_goes_first(league, alice, bob):
    begun = visit(bob, league, "games/1/", kind="begin", first=league.seats[1], dice="typed")
    assert begun["Location"] == f"/battles/{league.seen.game(1).battle}/"
    visit(alice, league, "games/1/", **score(league, 5, 2))
    assert "alice won 5" in visit(bob, league, "games/1/").text


def test_half_a_score_is_refused_and_kept(league, alice):
    answer = visit(alice, league, "games/1/", **score(league, 17, ""))
    assert answer.status_code == 400
    assert 'value="17"' in answer.text


def test_an_organizer_settling_their_own_game_is_marked(league, alice, bob):
    members.change_member(league.organizer, league.id, league.seats[0], organizer=True)
    visit(alice, league, "games/1/", ruling="on", **score(league, 5, 2))
    for where in ("games/", "games/1/"):
        assert "Ruled by alice, on their own game" in visit(bob, league, where).text


def test_both_players_forfeit_and_a_territory_is_staked(league, alice):
    league.do("add_territory", name="The Spire")
    visit(alice, league, "games/1/", kind="stake", territory=1)
    visit(league.organizer, league, "games/1/", kind="forfeit", seats=" ".join(league.seats[:2]))
    text = visit(alice, league, "games/1/").text
    assert "Both forfeited" in text
    assert "The Spire" in text


def test_a_three_way_tie_says_what_placed_each_row(league):
    a, b, c, _ = league.seats
    league.do("report", game=1, points=[9, 0])
    for game, pair, points in [(3, [b, c], [5, 0]), (4, [c, a], [1, 0])]:
        league.do("open_round", pairings=[pair])
        league.do("report", game=game, points=points)
    assert "3-way tie: placed by victory point difference (+8)" in visit(league.organizer, league).text
    assert "3-way tie: placed" not in visit(league.organizer, league, "?as_of=2").text
    assert visit(league.organizer, league, "?as_of=4").status_code == 400


def test_a_penalty_is_listed_with_its_reason_and_names_stay_text(league, alice):
    members.change_member(league.organizer, league.id, league.seats[0], name="=<i>A</i>")
    visit(league.organizer, league, kind="award", seat=league.seats[0], points=-2, reason="<i>Late</i>")
    assert "&lt;i&gt;Late" in visit(alice, league).text
    for where in ("", "games/", "games/1/", "pair/"):
        assert "<i>" not in visit(league.organizer, league, where).text
    rows = list(
        csv.DictReader(io.StringIO(visit(alice, league, "standings/export/csv/").content.decode("utf-8-sig")))
    )
    assert (rows[-1]["Player"], rows[-1]["Points"]) == ("'=<i>A</i>", "-2")


def test_a_second_tap_opens_no_second_round(league):
    posted = {"kind": "open_round", "_latest": 1, "_deadline": "2097-07-07T21:00"}
    assert [visit(league.organizer, league, "games/", **posted).status_code for _ in "12"] == [302, 409]
    assert [one.deadline for one in league.seen.league.rounds.values()] == [None, "2097-07-07T20:00:00Z"]
    assert 'value="2097-07-14T21:00"' in visit(league.organizer, league, "games/").text


def test_a_deadline_that_comes_twice_asks_which_and_a_past_one_is_overdue(league):
    posted = {"kind": "deadline", "round": 1, "_deadline": "2020-10-25T01:30"}
    assert "The second 01:30" in visit(league.organizer, league, "games/", **posted).text
    visit(league.organizer, league, "games/", _which="first", **posted)
    text = visit(league.organizer, league, "games/").text
    assert "01:30, Europe/London time (UTC+0100)" in text
    assert "Overdue" in text


def test_pairing_by_hand_gives_games_and_byes_and_refuses_a_crowded_table(league):
    def pair(*tables):
        posted = {f"_table.{seat}": table for seat, table in zip(league.seats, tables, strict=True)}
        return visit(league.organizer, league, "pair/", kind="open_round", **posted)

    assert "has 3 players: alice, bob, cara" in pair(1, 1, 1, 2).text
    pair(1, 2, 1, "")
    a, b, c, d = league.seats
    visit(league.organizer, league, "games/", kind="swap", **{"seats.0": c, "seats.1": d})
    assert [game.seats for game in league.seen.league.games.values() if game.round == 2] == [(a, d), (b,)]


def test_standings_cost_the_same_queries_for_8_players_and_for_64(league, client):
    client.force_login(league.organizer)
    league.do("award", seat=league.seats[0], points=1, reason="Painted")
    counts = []
    for size in (8, 64):
        for number in range(len(league.seen.league.players), size):
            members.fill_seat(league.organizer, league.id, f"Player {number}")
        league.do("open_round")
        with CaptureQueriesContext(connection) as queries:
            pages = [
                client.get(f"/campaigns/{league.id}/{to}") for to in ("", "standings/export/csv/", "games/")
            ]
        counts.append(len(queries))
        assert pages[0].text.count("<polyline") == 4
        assert len(pages[1].content.splitlines()) == size + 1
    assert counts[0] == counts[1]


def test_a_player_with_losses_and_supply_is_told_to_reinforce_before_beginning(league, alice, bob):
    founding.change(league.organizer, league.id, {"attrition": True})
    league.fight()
    league.do("open_round", pairings=[list(league.seats[:2])])
    rematch = f"games/{max(league.seen.league.games)}/"
    assert "Reinforce it" not in visit(bob, league, rematch).text
    assert "Not going to be played?" not in visit(bob, league, "games/1/").text
    league.confirm()
    assert ["Reinforce it" in visit(user, league, rematch).text for user in (alice, bob)] == [False, True]
