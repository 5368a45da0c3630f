"""What spares a player with real dice from entering more than they must."""

import re

import pytest
from playwright.sync_api import expect

from campaigns.services.battles import battles
from tests.campaigns.web.battles.test_battle_pages import SHOT, Player
from tests.campaigns.web.battles.test_two_phones import button, phone_of
from tests.support.battles import battle_between
from tests.support.sheets import CHIMERA, GUARD, RHINO, TACTICAL, Form, starter_battle

RETAKE = "sheet/?_sheet=retake"


@pytest.fixture
def red(alice, bob):
    return Player(alice, battle_between(alice, bob, "typed"))


@pytest.fixture
def blue(red, bob):
    return Player(bob, red.id)


def now(player):
    return battles.get(player.user, player.id).battle.progress


def act(player, kind, **fields):
    return battles.act(player.user, player.id, {"kind": kind, **fields})


def answer(player, *entries):
    for entry in entries:
        act(player, "answer", entries=[entry if isinstance(entry, dict) else {"count": entry}])


def strike_out(player, opponent):
    pending, standing = now(player).pending, now(player).standing
    act(player, "cancel" if pending else "undo", action=pending.began if pending else standing.seq)
    act(opponent, "consent", request=player.seq, agree=True)


def rolls(player):
    return re.findall(r'name="asked" value="(\d+)">.*?</span> (.*?)<', player.get(RETAKE).text)


def retake(player, place, **more):
    return player.posts({"kind": "retake", "asked": rolls(player)[place][0]}, **more)


def test_an_undone_attack_is_entered_again_from_its_wrong_count_with_its_note(red, blue):
    act(red, **SHOT, note="For the hive")
    answer(red, 14, 7, 6)
    assert "Enter it again" not in red.reads()
    strike_out(red, blue)
    assert ["Enter it again" in one.reads() for one in (red, blue)] == [True, False]
    assert [words for _, words in rolls(red)] == ["14 of 20 hit", "7 of 14 wounded", "6 of 7 saves failed"]
    fields = {"kind": "retake", "asked": rolls(red)[2][0], "_key": "once"}
    assert [red.posts(fields).status_code for _ in range(2)] == [200, 200]
    answer(red, 1)
    latest = red.reads("live/").partition("Earlier")[0]
    assert "lost 1 model" in latest
    assert "14 hits, 7 wounds" in latest
    assert "For the hive" in latest
    assert "Enter it again" not in latest


def test_dice_that_the_server_rolled_are_never_carried_over_or_past(red, blue):
    act(red, **SHOT)
    answer(red, 20, {"auto": True})
    if now(red).pending:
        answer(red, 0)
    strike_out(red, blue)
    assert [words for _, words in rolls(red)] == ["20 of 20 hit"]


def test_the_opponent_makes_their_choice_afresh_and_the_dice_wait_for_it(red, blue):
    act(blue, "choices", side=1, choices={"go_to_ground": "ask"})
    act(red, **SHOT)

    def play_on(*counts):
        counts = list(counts)
        while (step := now(red).pending.question.step) == "go_to_ground" or counts:
            answer(blue, {"pick": ["no"]} if step == "go_to_ground" else counts.pop(0))
        return now(red).pending

    before = play_on(14, 7)
    strike_out(red, blue)
    assert retake(red, 1).status_code == 200
    after = play_on(7)
    assert (after.question, after.answers) == (before.question, before.answers)


def test_every_roll_offered_from_a_fight_comes_round_again_as_it_was(red, blue):
    act(red, "charge", attacker="a1", target="b1", distance=3, succeeded=True, ask=False, overwatch=False)
    act(red, "fight", unit="a1", ask=False)
    asked = []
    while pending := now(red).pending:
        asked.append(pending)
        answer(red, min(pending.question.dice, 6 - len(asked) % 3))
    strike_out(red, blue)
    offered = rolls(red)
    assert len(offered) == len(asked) > 3
    for (seq, _), before in zip(offered, asked, strict=True):
        assert red.posts({"kind": "retake", "asked": seq}).status_code == 200
        after = now(red).pending
        assert (after.question, after.answers) == (before.question, before.answers)
        act(red, "cancel", action=after.began)
        if now(red).pending:
            act(blue, "consent", request=red.seq, agree=True)


@pytest.mark.parametrize("asked", ["", "1", "-4", "999999999999", "x"])
def test_a_roll_that_was_never_asked_for_is_refused(red, asked):
    seq = red.seq
    assert red.posts({"kind": "retake", "asked": asked}).status_code == 400
    assert red.seq == seq


@pytest.mark.parametrize(
    ("pair", "more", "fired"),
    [
        ((GUARD, RHINO), "", ["Plasma gun"]),
        ((GUARD, RHINO), "&dice=server", ["Lasgun", "Plasma gun", "Laspistol"]),
        ((GUARD, TACTICAL), "", ["Lasgun", "Plasma gun", "Laspistol"]),
        ((TACTICAL, CHIMERA), "", ["Boltgun"]),
    ],
)
def test_weapons_that_cannot_hurt_are_left_out_while_others_can(alice, pair, more, fired):
    player = Player(alice, starter_battle(alice, alice, dice="typed"))
    units = f"attacker={pair[0]}&target={pair[1]}"
    sheet = player.get(f"sheet/?_sheet=shoot&{units}{more}").text
    fields = Form(sheet).fields()
    counts = [name for name, value in fields.items() if re.match(r"weapons.*count", name) and value != ["0"]]
    assert [fields[name.replace("count", "name")][0] for name in counts] == fired
    assert ("do not fire: Lasgun, Laspistol" in sheet) == (fired == ["Plasma gun"])


def test_a_mis_tap_is_mended_on_a_phone_and_finishing_shows_the_result(live_server, new_page, red, blue):
    act(red, **SHOT)
    answer(red, 14, 1)
    phone = phone_of(red.user, new_page, live_server.url, red.id)
    phone.set_viewport_size({"width": 360, "height": 480})
    button(phone, "Mis-tap? Drop it").click()
    expect(button(phone, "Withdraw")).to_be_visible()
    act(blue, "consent", request=red.seq, agree=True)
    phone.get_by_role("button", name="Enter it again").click()
    phone.get_by_role("button", name="1 of 14 wounded").click()
    expect(phone.locator("#question")).to_contain_text("Roll 14 dice")
    button(phone, "0").click()
    button(phone, "Finish").click()
    button(phone, "Finish the battle").click()
    expect(phone.get_by_role("link", name="Read the report")).to_be_in_viewport()
