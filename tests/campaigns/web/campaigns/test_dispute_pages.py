"""Disputes and rulings, on their pages and on the battle's."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from campaigns.models.campaign import Campaign
from campaigns.models.event import Event
from campaigns.services.battles import battles
from campaigns.services.campaigns import attack_evidence, disputes, games, members, rulings
from campaigns.web.battles.sheets import SHEETS
from rules.errors import Impossible
from tests.support.battles import army_of, client_of, log_in
from tests.support.campaigns import club

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olive"), alice, bob, attrition=True)


def url(name, campaign, *more, game=1):
    return reverse(f"campaign-{name}", args=[campaign.id, game, *more])


def dispute(campaign, attack=3):
    return campaign.do(
        "dispute", campaign.players[1], game=1, attack=attack, reason="<b>Out of range</b>"
    ).seq


def rule(campaign, seq, verdict, by=None, **more):
    data = {"kind": "rule", "game": 1, "dispute": seq, "verdict": verdict, "reason": "Measured"}
    return rulings.rule(by or campaign.organizer, campaign.id, data | more)


def left(campaign, battle_id):
    return battles.get(campaign.organizer, battle_id).battle.board.units["b1"].models_left


def text(user, address):
    response = client_of(user).get(address)
    assert response.status_code == 200
    return response.text


def test_an_attack_is_disputed_previewed_and_amended_with_nothing_rewritten(campaign, alice, bob):
    battle_id, log = campaign.fight(), url("dispute-new", campaign) + "?attack=3"
    assert log in text(bob, reverse("battle-log", args=[battle_id]))
    assert "Confirm or dispute it" in text(bob, reverse("battle", args=[battle_id]))
    campaign.confirm()
    page = client_of(bob).post(log, {"reason": "<b>Out of range</b>"}).url
    shown = text(campaign.organizer, page)
    assert "&lt;b&gt;Out of range" in shown
    assert "<b>alice</b> declared it" in shown
    assert "10 → 7" in shown
    assert "provisional" in text(alice, reverse("battle", args=[battle_id]))
    before, organizer = set(Event.objects.values_list("line", flat=True)), client_of(campaign.organizer)
    form = {"verdict": "amend", "casualties": 1, "outcome": "score", "points.0": 1, "points.1": 2}
    seq = campaign.seen.game(1).disputes[0].seq
    preview = organizer.post(url("ruling-preview", campaign), form | {"dispute": seq}).text
    assert "7 → 9 models" in preview
    assert "bob won 2\N{EN DASH}1" in preview
    assert "100 → 50" in preview
    assert organizer.post(page, form | {"reason": " "}).status_code == 400
    assert set(Event.objects.values_list("line", flat=True)) == before
    assert organizer.post(page, form | {"reason": "<i>Measured</i>"}).status_code == 302
    assert set(Event.objects.values_list("line", flat=True)) > before
    assert (left(campaign, battle_id), campaign.seen.game(1).settled.result.winner) == (9, 1)
    assert "Amended by olive" in text(alice, page)
    assert "&lt;i&gt;Measured" in text(alice, page)
    assert "Entered by an organizer" in text(alice, reverse("battle-log", args=[battle_id]))
    assert organizer.post(page, form | {"reason": "Again"}).status_code == 422
    assert msgspec.to_builtins(disputes.case(campaign.seen, 1, seq))["ruling"]["casualties"] == 1


@pytest.mark.parametrize("public", [False, True])
def test_who_may_read_dispute_and_rule(campaign, alice, bob, make_user, public):
    campaign.fight()
    seq, rival = dispute(campaign), make_user("rival")
    members.join(rival, campaign.seen.row.live_invite)
    Campaign.objects.update(public=public)
    people = [client_of(user) for user in (campaign.organizer, alice, bob, rival, make_user("outsider"))]
    people.append(Client())
    shut_out = [403 if public else 404, 302]
    for address in (url("dispute", campaign, seq), url("ruling", campaign)):
        assert [one.get(address).status_code for one in people] == [200] * 4 + (
            [200, 200] if public else [404, 302]
        )
        assert [one.post(address, {"verdict": "void", "reason": "x"}).status_code for one in people[1:]] == [
            403
        ] * 3 + shut_out
    assert [one.get(url("dispute-new", campaign)).status_code for one in people] == [200] * 3 + [
        403,
        *shut_out,
    ]
    assert [one.post(url("ruling-preview", campaign)).status_code for one in people] == [
        200,
        403,
        403,
        403,
        *shut_out,
    ]
    table = reverse("battle-live", args=[campaign.seen.game(1).battle])
    assert ["game is disputed" in one.get(table).text for one in people] == [True] * 4 + [public] * 2
    assert campaign.seen.game(1).status == "disputed"


def test_only_an_attack_can_be_disputed(campaign, bob):
    campaign.fight()
    for attack in ("0", "1", "4", "999", "-1", "x"):
        assert client_of(bob).get(url("dispute-new", campaign), {"attack": attack}).status_code == 400


def test_a_ruling_in_an_unfinished_battle_waits_for_the_action_and_names_no_winner(campaign, alice, bob):
    battle_id = games.begin(alice, campaign.id, 1).id
    battles.act(alice, battle_id, SHOT | {"casualties": 3})
    seq = dispute(campaign)
    began = battles.act(alice, battle_id, SHOT | {"attacker": "a2", "dice": "typed"}).seq
    assert "An action is in progress" in text(campaign.organizer, url("dispute", campaign, seq))
    with pytest.raises(Impossible, match="in progress"):
        rule(campaign, seq, "void")
    battles.act(campaign.organizer, battle_id, {"kind": "cancel", "action": began})
    assert rule(campaign, seq, "void").result_after is None
    assert (left(campaign, battle_id), campaign.seen.game(1).status) == (10, "playing")
    with pytest.raises(Impossible, match="only an organizer"):
        battles.act(alice, battle_id, {"kind": "undo", "action": battles.get(bob, battle_id).seq})


def test_the_organizer_sees_who_gave_each_answer(campaign, alice, bob):
    battle_id = games.begin(alice, campaign.id, 1).id
    battles.act(alice, battle_id, SHOT | {"dice": "typed"})
    done = battles.act(bob, battle_id, {"kind": "answer", "entries": [{"count": 0}]})
    seq = dispute(campaign, done.seq)
    hands = disputes.case(campaign.seen, 1, seq).attack.hands
    assert [(hand.name, hand.answer) for hand in hands] == [("alice", ""), ("bob", "Gave a count of 0")]


def test_a_report_of_a_battle_taken_up_again_is_not_settled_by_a_ruling(campaign):
    battle_id = campaign.fight()
    seq = dispute(campaign)
    battles.act(campaign.organizer, battle_id, {"kind": "undo", "action": 4})
    assert not rule(campaign, seq, "uphold").settles
    assert campaign.seen.game(1).settled is None


def test_with_two_disputes_the_result_is_provisional_until_the_second_ruling(campaign):
    campaign.fight()
    first, second = dispute(campaign), dispute(campaign, None)
    assert not rule(campaign, first, "void").settles
    campaign.confirm()
    assert campaign.seen.game(1).status == "disputed"
    rule(campaign, second, "uphold")
    assert (campaign.seen.game(1).status, campaign.seen.campaign.supply_of(campaign.seats[0])) == (
        "settled",
        100,
    )


def test_an_organizer_mends_their_own_undisputed_game_once_and_everyone_sees_it(alice, bob):
    campaign = club(alice, bob)
    seat = campaign.seen.me.pk
    members.change_member(alice, campaign.id, seat, play=True)
    campaign.do("challenge", seats=[seat, campaign.seats[0]])
    campaign.do("report", bob, game=2, points=[1, 2])
    campaign.do("confirm", alice, game=2, report=campaign.seen.game(2).report.seq)
    page, form = (
        url("ruling", campaign, game=2),
        {"verdict": "amend", "points.0": 2, "points.1": 1, "reason": "Swapped"},
    )
    assert "You played in this game" in text(alice, page)
    assert "alice won" in client_of(alice).post(page, form | {"_preview": 1}).text
    assert [client_of(alice).post(page, form).status_code for _ in range(2)] == [302, 422]
    assert text(bob, page).count("Ruled on their own game") == 1


def test_a_side_with_no_account_never_agrees(campaign, alice):
    seat = members.fill_seat(campaign.organizer, campaign.id, "Walk-in").pk
    members.enrol(campaign.organizer, campaign.id, army_of(campaign.organizer, "Green").pk, seat)
    campaign.do("challenge", seats=[campaign.seats[0], seat])
    shown = text(alice, reverse("battle", args=[campaign.fight(2)]))
    assert "as Walk-in has no account" in shown
    assert "waits for an organizer" in shown
    assert campaign.seen.game(2).status == "unconfirmed"
    assert attack_evidence.of(campaign.seen, campaign.seen.game(2), 3).hands[0].both_sides


def test_an_organizer_who_is_not_playing_can_open_every_page_and_sheet(campaign):
    battle_id, organizer = games.begin(campaign.organizer, campaign.id, 1).id, client_of(campaign.organizer)
    for name in ("battle", "battle-log", "battle-audit", "battle-report", "battle-share"):
        assert "round 1, game 1" in text(campaign.organizer, reverse(name, args=[battle_id])), name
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
def test_of_two_people_confirming_at_once_one_settles_the_game(campaign, bob):
    campaign.fight()
    report = campaign.seen.game(1).report.seq

    def confirm(user):
        try:
            return campaign.do("confirm", user, game=1, report=report).type
        except Impossible as refusal:
            return refusal.rule
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(confirm, (bob, campaign.organizer))) == ["already_settled", "game_settled"]


def test_the_preview_follows_the_form_in_a_browser(live_server, page, campaign):
    battle_id = campaign.fight()
    log_in(page, campaign.organizer, live_server.url)
    page.goto(live_server.url + url("dispute", campaign, dispute(campaign)))
    page.get_by_text("This ruling settles the game").wait_for()
    page.get_by_label("Amend").check()
    page.get_by_label("should have lost").fill("1")
    page.get_by_text("7 → 9 models").wait_for()
    page.get_by_label("Reason").fill("Two were out of sight")
    page.get_by_role("button", name="Make the ruling").click()
    page.get_by_text("Amended by olive").wait_for()
    assert left(campaign, battle_id) == 9
