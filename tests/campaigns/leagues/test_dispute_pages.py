"""Disputes and rulings, on their pages and on the battle's."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from campaigns.models.campaign import Campaign
from campaigns.models.event import Event
from campaigns.services import battles
from campaigns.services.leagues import disputes, games, members, rulings
from campaigns.web.battles.sheets import SHEETS
from rules.errors import Impossible
from tests.support.battles import army_of, client_of, log_in
from tests.support.leagues import club

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}


@pytest.fixture
def league(make_user, alice, bob):
    return club(make_user("olive"), alice, bob, attrition=True)


def url(name, league, *more, game=1):
    return reverse(f"campaign-{name}", args=[league.id, game, *more])


def dispute(league, attack=3):
    return league.do("dispute", league.players[1], game=1, attack=attack, reason="<b>Out of range</b>").seq


def rule(league, seq, verdict, by=None, **more):
    data = {"kind": "rule", "game": 1, "dispute": seq, "verdict": verdict, "reason": "Measured"}
    return rulings.rule(by or league.organizer, league.id, data | more)


def left(league, battle_id):
    return battles.get(league.organizer, battle_id).battle.board.units["b1"].models_left


def text(user, address):
    response = client_of(user).get(address)
    assert response.status_code == 200
    return response.text


def test_an_attack_is_disputed_previewed_and_amended_with_nothing_rewritten(league, alice, bob):
    battle_id, log = league.fight(), url("dispute-new", league) + "?attack=3"
    assert log in text(bob, reverse("battle-log", args=[battle_id]))
    assert "Confirm or dispute it" in text(bob, reverse("battle", args=[battle_id]))
    league.confirm()
    page = client_of(bob).post(log, {"reason": "<b>Out of range</b>"}).url
    shown = text(league.organizer, page)
    assert "&lt;b&gt;Out of range" in shown
    assert "<b>alice</b> declared it" in shown
    assert "10 → 7" in shown
    assert "provisional" in text(alice, reverse("battle", args=[battle_id]))
    before, organizer = set(Event.objects.values_list("line", flat=True)), client_of(league.organizer)
    form = {"verdict": "amend", "casualties": 1, "outcome": "score", "points.0": 1, "points.1": 2}
    seq = league.seen.game(1).disputes[0].seq
    preview = organizer.post(url("ruling-preview", league), form | {"dispute": seq}).text
    assert "7 → 9 models" in preview
    assert "bob won 2\N{EN DASH}1" in preview
    assert "100 → 50" in preview
    assert organizer.post(page, form | {"reason": " "}).status_code == 400
    assert set(Event.objects.values_list("line", flat=True)) == before
    assert organizer.post(page, form | {"reason": "<i>Measured</i>"}).status_code == 302
    assert set(Event.objects.values_list("line", flat=True)) > before
    assert (left(league, battle_id), league.seen.game(1).settled.result.winner) == (9, 1)
    assert "Amended by olive" in text(alice, page)
    assert "&lt;i&gt;Measured" in text(alice, page)
    assert "Entered by an organizer" in text(alice, reverse("battle-log", args=[battle_id]))
    assert organizer.post(page, form | {"reason": "Again"}).status_code == 422
    assert msgspec.to_builtins(disputes.case(league.seen, 1, seq))["ruling"]["casualties"] == 1


@pytest.mark.parametrize("public", [False, True])
def test_who_may_read_dispute_and_rule(league, alice, bob, make_user, public):
    league.fight()
    seq, rival = dispute(league), make_user("rival")
    members.join(rival, league.seen.row.live_invite)
    Campaign.objects.update(public=public)
    people = [client_of(user) for user in (league.organizer, alice, bob, rival, make_user("outsider"))]
    people.append(Client())
    shut_out = [403 if public else 404, 302]
    for address in (url("dispute", league, seq), url("ruling", league)):
        assert [one.get(address).status_code for one in people] == [200] * 4 + (
            [200, 200] if public else [404, 302]
        )
        assert [one.post(address, {"verdict": "void", "reason": "x"}).status_code for one in people[1:]] == [
            403
        ] * 3 + shut_out
    assert [one.get(url("dispute-new", league)).status_code for one in people] == [200] * 3 + [403, *shut_out]
    assert [one.post(url("ruling-preview", league)).status_code for one in people] == [
        200,
        403,
        403,
        403,
        *shut_out,
    ]
    table = reverse("battle-live", args=[league.seen.game(1).battle])
    assert ["Disputed: any result" in one.get(table).text for one in people] == [True] * 4 + [public] * 2
    assert league.seen.game(1).status == "disputed"


def test_only_an_attack_can_be_disputed(league, bob):
    league.fight()
    for attack in ("0", "1", "4", "999", "-1", "x"):
        assert client_of(bob).get(url("dispute-new", league), {"attack": attack}).status_code == 400


def test_a_ruling_in_an_unfinished_battle_waits_for_the_action_and_names_no_winner(league, alice, bob):
    battle_id = games.begin(alice, league.id, 1).id
    battles.act(alice, battle_id, SHOT | {"casualties": 3})
    seq = dispute(league)
    began = battles.act(alice, battle_id, SHOT | {"attacker": "a2", "dice": "typed"}).seq
    assert "An action is in progress" in text(league.organizer, url("dispute", league, seq))
    with pytest.raises(Impossible, match="in progress"):
        rule(league, seq, "void")
    battles.act(league.organizer, battle_id, {"kind": "cancel", "action": began})
    assert rule(league, seq, "void").result_after is None
    assert (left(league, battle_id), league.seen.game(1).status) == (10, "playing")
    with pytest.raises(Impossible, match="only an organizer"):
        battles.act(alice, battle_id, {"kind": "undo", "action": battles.get(bob, battle_id).seq})


def test_the_organizer_sees_who_gave_each_answer(league, alice, bob):
    battle_id = games.begin(alice, league.id, 1).id
    battles.act(alice, battle_id, SHOT | {"dice": "typed"})
    done = battles.act(bob, battle_id, {"kind": "answer", "entries": [{"count": 0}]})
    seq = dispute(league, done.seq)
    hands = disputes.case(league.seen, 1, seq).attack.hands
    assert [(hand.name, hand.answer) for hand in hands] == [("alice", ""), ("bob", "Gave a count of 0")]


def test_a_report_of_a_battle_taken_up_again_is_not_settled_by_a_ruling(league):
    battle_id = league.fight()
    seq = dispute(league)
    battles.act(league.organizer, battle_id, {"kind": "undo", "action": 4})
    assert not rule(league, seq, "uphold").settles
    assert league.seen.game(1).settled is None


def test_with_two_disputes_the_result_is_provisional_until_the_second_ruling(league):
    league.fight()
    first, second = dispute(league), dispute(league, None)
    assert not rule(league, first, "void").settles
    league.confirm()
    assert league.seen.game(1).status == "disputed"
    rule(league, second, "uphold")
    assert (league.seen.game(1).status, league.seen.league.supply_of(league.seats[0])) == ("settled", 100)


def test_an_organizer_mends_their_own_undisputed_game_once_and_everyone_sees_it(alice, bob):
    league = club(alice, bob)
    seat = league.seen.me.pk
    members.change_member(alice, league.id, seat, play=True)
    league.do("challenge", seats=[seat, league.seats[0]])
    league.do("report", bob, game=2, points=[1, 2])
    league.do("confirm", alice, game=2, report=league.seen.game(2).report.seq)
    page, form = (
        url("ruling", league, game=2),
        {"verdict": "amend", "points.0": 2, "points.1": 1, "reason": "Swapped"},
    )
    assert "You played in this game" in text(alice, page)
    assert "alice won" in client_of(alice).post(page, form | {"_preview": 1}).text
    assert [client_of(alice).post(page, form).status_code for _ in range(2)] == [302, 422]
    assert text(bob, page).count("Ruled on their own game") == 1


def test_a_side_with_no_account_never_agrees(league, alice):
    seat = members.fill_seat(league.organizer, league.id, "Walk-in").pk
    members.enrol(league.organizer, league.id, army_of(league.organizer, "Green").pk, seat)
    league.do("challenge", seats=[league.seats[0], seat])
    shown = text(alice, reverse("battle", args=[league.fight(2)]))
    assert "as Walk-in has no account" in shown
    assert "waits for an organizer" in shown
    assert league.seen.game(2).status == "unconfirmed"
    assert disputes.evidence(league.seen, league.seen.game(2), 3).hands[0].both_sides


def test_an_organizer_who_is_not_playing_can_open_every_page_and_sheet(league):
    battle_id, organizer = games.begin(league.organizer, league.id, 1).id, client_of(league.organizer)
    for name in ("battle", "battle-log", "battle-audit", "battle-report", "battle-share"):
        assert "round 1, game 1" in text(league.organizer, reverse(name, args=[battle_id])), name
    asked = {"unit": "a1", "attacker": "a1", "target": "b1"}
    answers = {
        sheet.name: organizer.get(
            reverse("battle-sheet", args=[battle_id]), asked | {"_sheet": sheet.name}
        ).status_code
        for sheet in SHEETS
    }
    assert answers["shoot"] == answers["adjust"] == 200
    assert max(answers.values()) < 500


@pytest.mark.django_db(transaction=True)
def test_of_two_people_confirming_at_once_one_settles_the_game(league, bob):
    league.fight()
    report = league.seen.game(1).report.seq

    def confirm(user):
        try:
            return league.do("confirm", user, game=1, report=report).type
        except Impossible as refusal:
            return refusal.rule
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(confirm, (bob, league.organizer))) == ["already_settled", "game_settled"]


def test_the_preview_follows_the_form_in_a_browser(live_server, page, league):
    battle_id = league.fight()
    log_in(page, league.organizer, live_server.url)
    page.goto(live_server.url + url("dispute", league, dispute(league)))
    page.get_by_text("This ruling settles the game").wait_for()
    page.get_by_label("Amend").check()
    page.get_by_label("should have lost").fill("1")
    page.get_by_text("7 → 9 models").wait_for()
    page.get_by_label("Reason").fill("Two were out of sight")
    page.get_by_role("button", name="Make the ruling").click()
    page.get_by_text("Amended by olive").wait_for()
    assert left(league, battle_id) == 9
