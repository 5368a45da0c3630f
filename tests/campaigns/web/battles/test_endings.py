"""A small weapon's real dice, entered in one tap."""

import re
from html import unescape
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from campaigns.services.battles import battles
from tests.campaigns.web.battles.test_at_a_glance import act, playing
from tests.campaigns.web.battles.test_battle_entry import MIXED
from tests.campaigns.web.battles.test_battle_pages import SHOT
from tests.campaigns.web.battles.test_battle_table import aim, browser, button, fits, phone
from tests.support.game import BOLTGUN, LASCANNON, PLASMA_GUN, guardsmen, gun, marines, model, unit, vehicle

__all__ = ["browser", "phone"]

HEAVY_BOLTER = gun("Heavy bolter", "Heavy 3", 5, 3, 36)
TACTICAL = unit(model("Marine", 8, BOLTGUN), model("Gunner", 1, PLASMA_GUN), model("Heavy", 1, HEAVY_BOLTER))


def offered(player):
    found = re.findall(r'data-fields="([^"]+)"[^>]*>([^<]+)<', player.get("live/").text)
    return {label: dict(parse_qsl(unescape(fields))) for fields, label in found}


def firing(user, weapon, target):
    red = playing(user, [marines(1, weapon)], [target], "typed")
    act(red, **SHOT)
    return red


@pytest.mark.parametrize(
    ("weapon", "target", "labels"),
    [
        (gun(), marines(), ["Did not wound", "Wounded, saved", "Wounded, not saved"]),
        (LASCANNON, marines(), ["Did not wound", "Wounded"]),
        (LASCANNON, vehicle(), ["Bounced off", "Glanced or penetrated"]),
        (gun(rules=["Rending"]), marines(), []),
        (gun(s=1), marines(t=10), []),
        (gun(type="Assault 5"), marines(), []),
    ],
    ids=["a save", "no save", "a vehicle", "sixes matter", "cannot wound", "many dice"],
)
def test_only_rolls_that_the_rules_would_ask_for_are_offered(alice, weapon, target, labels):
    assert list(offered(firing(alice, weapon, target))) == labels


@pytest.mark.parametrize("target", [marines(), guardsmen(), MIXED], ids=["plain", "evading", "mixed armour"])
def test_each_ending_is_logged_as_its_counts_would_be_one_at_a_time(alice, target):
    red = firing(alice, gun(type="Assault 2"), target)
    endings = offered(red)
    assert len(endings) >= 8

    def logged_and_struck_out():
        event = battles.events(alice, red.id, red.seq)[0].event
        pending = battles.get(alice, red.id).battle.progress.pending
        act(red, "cancel" if pending else "undo", action=pending.began if pending else event.seq)
        act(red, **SHOT)
        return event.working, pending and pending.question

    for fields in endings.values():
        assert red.posts(fields, kind="answer").status_code == 200
        at_once = logged_and_struck_out()
        for count in (value for name, value in fields.items() if name.endswith("count")):
            act(red, "answer", entries=[{"count": int(count)}])
        assert logged_and_struck_out() == at_once


def test_a_weapon_that_began_on_the_pad_is_finished_there(alice):
    red = firing(alice, HEAVY_BOLTER, marines())
    act(red, "answer", entries=[{"count": 2}])
    assert offered(red) == {}


@pytest.mark.parametrize(
    ("answers", "taps"),
    [
        (["6", "3", "1", "1", "1", "2", "1", "1"], 12),
        (["6", "3", "1", "Wounded", "2 hit, 1 wounded, 1 saves failed"], 9),
    ],
    ids=["count by count", "by endings"],
)
def test_three_weapons_take_nine_taps_with_real_dice(phone, alice, answers, taps):
    page = phone(alice, playing(alice, [TACTICAL], dice="typed").id)
    aim(page, "a1", "b1")
    page.get_by_label('12\N{EN DASH}24"').check()
    button(page, "Roll real dice").click()
    for seq, answer in enumerate(answers, 3):
        expect(page.locator("#clock")).to_have_attribute("data-seq", str(seq))
        fits(page)
        button(page, answer).click()
    expect(page.locator("#latest")).to_contain_text("lost 3 models")
    expect(page.locator("#latest")).to_contain_text("Heavy bolter: 3 shots, 2 hits, 1 wound, 1 unsaved")
    assert page.evaluate("taps") == taps
