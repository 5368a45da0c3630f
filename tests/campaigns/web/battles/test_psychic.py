"""The sheets and the reminder for psychic powers."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from campaigns.services.battles import battles
from campaigns.web.fields import command_data
from tests.campaigns.web.battles.test_battle_pages import Player
from tests.support.battles import log_in
from tests.support.codices import GUARD, guard_against_necrons
from tests.support.game import LASGUN, model, unit
from tests.support.sheets import Form

SEER = unit(model("Seer", 1, LASGUN, w=2), rules=["Psyker (Mastery Level 2)", "Independent Character"])


@pytest.fixture
def guard(alice, bob):
    return Player(alice, guard_against_necrons(alice, bob, guard=[*GUARD, SEER]))


def sheet(player, name, **fields):
    return player.get(f"sheet/?{urlencode({'_sheet': name} | fields)}")


def send(player, form):
    return battles.act(player.user, player.id, command_data(form.fields().items()))


def answer(player, **entry):
    return battles.act(player.user, player.id, {"kind": "answer", "entries": [entry]})


def test_a_battle_with_no_psyker_says_nothing_of_powers(alice, bob):
    player = Player(alice, guard_against_necrons(alice, bob))
    assert "Warp Charge" not in player.get("").text
    assert "Deny the Witch" not in sheet(player, "choices").text
    assert "Powers" not in sheet(Player(bob, player.id), "unit_menu", unit="b3").text


def test_the_pool_is_a_reminder_for_the_side_that_casts(guard, bob):
    assert "Warp Charge: D6 + 2, not rolled yet" in guard.get("").text
    send(guard, Form(sheet(guard, "warp_charge").text))
    answer(guard, faces=[3])
    assert "Warp Charge: 5 dice left. The other side has 3 to deny with" in guard.get("").text
    theirs = Player(bob, guard.id)
    assert "dice left" not in theirs.get("").text
    assert "Deny the Witch" in sheet(theirs, "choices").text
    assert sheet(theirs, "cast", unit="a5").status_code == 404


def test_the_cast_sheet_shows_the_chances_of_the_dice_picked(guard):
    shown = sheet(guard, "cast", unit="a5", power="Doom", spend=5, _changed="spend").context
    assert shown["figures"] == [("to manifest", "81%"), ("Perils", "20%")]
    assert [key for key, *_ in shown["targets"]] == ["b1", "b2", "b3"]


def test_every_built_in_power_opens_ready_to_cast(guard):
    for power, _ in sheet(guard, "cast", unit="a5").context["powers"]:
        shown = sheet(guard, "cast", unit="a5", power=power.name).context
        assert ("problem" in shown, shown["breaches"]) == (False, []), power.name


def test_a_psyker_is_given_its_powers_casts_one_and_the_log_and_report_tell_it(guard, bob):
    form = Form(sheet(guard, "powers", unit="a5").text)
    form.enter("powers", "Smite")
    send(guard, form)
    page = sheet(guard, "cast", unit="a5")
    assert [power.name for power, _ in page.context["powers"]] == ["Smite"]
    assert "4 shots, 3+, 4+, no save" in page.text
    send(guard, Form(page.text))
    for entry in ({"faces": [4]}, {"count": 2, "sixes": 2}, {"faces": [4]}):
        answer(guard, **entry)
    theirs = Player(bob, guard.id)
    assert "Deny Smite? You need 6+ on 2 of the dice that you spend. You have 4." in theirs.get("").text
    for player, count in ((theirs, 3), (theirs, 1), (guard, 3), (guard, 2)):
        answer(player, count=count)
    log = guard.get("log/").text
    assert "Seer tried to cast Smite on Warriors." in log
    assert (
        "The pool held 6 dice to cast with. The other side had 4 to deny with. "
        "It was manifested on 2 dice. "
        "Seer suffered Perils of the Warp (Seared). An attempt to deny it with 3 dice failed. "
        "Seer lost 1 wound. Warriors lost 2 models, leaving 18."
    ) in log
    assert "1 of 1 worked, 0 denied, 1 Perils of the Warp" in guard.get("report/").text


def test_a_power_is_cast_on_one_phone_and_denied_on_the_other(live_server, new_page, guard, bob):
    battles.act(guard.user, guard.id, {"kind": "powers", "unit": "a5", "powers": ["Guide", "Doom"]})
    battles.act(guard.user, guard.id, {"kind": "warp_charge", "entries": [{"faces": [4]}]})
    ours, theirs = new_page(), new_page()
    for page, user in ((ours, guard.user), (theirs, bob)):
        log_in(page, user, live_server.url)
        page.goto(f"{live_server.url}/battles/{guard.id}/")
    ours.get_by_role("button", name="Warp Charge: 6 dice left").click()
    form = ours.get_by_role("dialog")
    form.locator("label", has_text="Doom").click()
    expect(form.locator("#needs")).to_contain_text("69%")
    form.get_by_label("Target").select_option("b2")
    form.get_by_role("button", name="Cast", exact=True).click()
    ours.locator("#prompt").get_by_role("button", name="2", exact=True).click()
    expect(theirs.locator("#question")).to_contain_text("Deny Doom?")
    theirs.locator("#prompt").get_by_role("button", name="0", exact=True).click()
    expect(ours.locator('[data-unit="b2"]')).to_contain_text("Doom")
