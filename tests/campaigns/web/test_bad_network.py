"""What a page shows and keeps while the network, the server or the login fails."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from campaigns.services.armies import armies
from campaigns.services.battles import battles, sharing
from rules.reading import read_army
from tests.support.battles import army_of, battle_between, log_in
from tests.support.game import BOLTGUN, marines, model, unit

FLAMER = {"name": "Flamer", "type": "Assault 1", "range": "Template", "s": 4, "pen": 0}
FRAG = {"name": "Frag", "type": "Heavy 1", "rules": ["Blast"], "range": 48, "s": 4, "pen": 0}


@pytest.fixture(autouse=True)
def failed_requests_are_expected(console_errors):
    yield
    expected = ("Failed to load resource", "htmx:sendError", "htmx:afterRequest")
    console_errors[:] = [error for error in console_errors if not error.startswith(expected)]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_calculator_withdraws_its_odds_until_the_new_ones_arrive(live_server, page, alice):
    log_in(page, alice, live_server.url)
    # Odds between starters would need no login.
    own = armies.from_starter(alice, "ashen-wardens").units.first().pk
    page.goto(f"{live_server.url}{reverse('lab')}?attacker={own}")
    odds, notice = page.locator("#odds .card").first, page.locator("#odds .stale-notice")
    failures = {
        "did not answer": lambda: page.route("**/lab/?*", lambda route: route.abort()),
        "had a fault": lambda: page.route("**/lab/?*", lambda route: route.fulfill(status=502)),
        "login ran out": lambda: Session.objects.all().delete(),
    }
    for inches, (words, fail) in zip(("20", "5", "22"), failures.items(), strict=True):
        before = odds.inner_text()
        fail()
        page.locator("#id_range").fill(inches)
        expect(notice).to_contain_text(words)
        expect(odds).to_be_hidden()
        expect(page.locator(".headline")).to_be_hidden()
        page.unroute("**/lab/?*")
        log_in(page, alice, live_server.url)
        expect(odds).to_be_visible(timeout=20_000)
        assert (odds.inner_text() != before, f"range={inches}" in page.url) == (True, True)


def test_the_builder_keeps_an_unsaved_unit_and_every_digit(live_server, page, alice):
    army, held = army_of(alice, "Red"), []
    url = live_server.url + reverse("army-unit", args=[army.pk, army.units.first().pk])
    log_in(page, alice, live_server.url)
    page.goto(url)
    page.route(url, lambda route: held.append(route), times=1)
    with page.expect_request(url):
        button(page, "Copy Marine").click()
    page.get_by_label("Points").fill("")
    page.keyboard.type("12")
    held[0].continue_()
    expect(page.locator("#unit-form > details")).to_have_count(2, timeout=20_000)
    page.keyboard.type("3")
    page.locator("#unit-models-1-name").fill("Sergeant")
    page.get_by_label("Search the armoury").fill("gun")
    page.locator("#found li:has(.badge:text('weapon')) button").first.click()
    expect(page.get_by_role("status").filter(has_text="Gave")).to_contain_text("Sergeant", timeout=20_000)

    page.reload()
    expect(page.get_by_label("Points")).to_have_value("123")
    Session.objects.all().delete()
    button(page, "Add a model").click()
    expect(page.locator("#logged-out")).to_contain_text("Your login ran out")
    button(page, "Save the unit").click()
    page.wait_for_url("**/login/**")
    log_in(page, alice, live_server.url)
    page.context.clear_cookies(name="csrftoken")
    page.goto(url)
    expect(page.locator("#restored")).to_be_visible()
    button(page, "Save the unit").click()
    page.locator("#unit-0").wait_for()
    saved = armies.get(alice, army.pk).profile().units[0]
    assert (saved.points, [len(one.weapons) for one in saved.models]) == (123, [1, 2])
    page.goto(url)
    page.get_by_label("Points").wait_for()
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('unit:'))") == []


def test_markers_and_the_clock_work_offline_and_a_sheet_hides_old_odds(live_server, page, alice):
    firers = unit(
        model("Burner", 1, FLAMER), model("Veteran", 1, FLAMER, bs=5), model("Gunner", 1, BOLTGUN, FRAG)
    )
    red = armies.create(alice, read_army({"name": "Red", "units": [firers]}))
    blue = armies.create(alice, read_army({"name": "Blue", "units": [marines(10)]}))
    battle = battles.accept(alice, battles.start(alice, [red.pk, blue.pk], "typed").id).id
    log_in(page, alice, live_server.url)
    with page.expect_response("**/*_sheet=offline") as spares:
        page.goto(f"{live_server.url}/battles/{battle}/")
    spares.value.finished()
    page.locator("#unit-a1").click()
    page.locator("#unit-b1").click()
    expect(page.locator("#needs .figures")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_label("Ruin").check()
    expect(page.locator("#sheet .stale-notice")).to_contain_text("did not answer")
    expect(page.locator("#needs .figures")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.locator("#needs .figures")).to_be_visible(timeout=20_000)

    page.context.set_offline(True)
    button(page, "Close").click()
    expect(page.locator("[data-trouble=offline]")).to_be_visible()
    page.locator("#unit-b1").click()
    page.get_by_text("if not the usual ones").click()
    for name, count in (("Range in inches", "6"), ("Boltgun", "0"), ("Frag", "1")):
        page.get_by_role("spinbutton", name=name).fill(count)
    for weapon, counts in (("Flamer", "731"), ("Frag", "421")):
        boxes = page.locator(".offline-weapon", has_text=weapon).get_by_role("spinbutton")
        for box, count in zip(boxes.all(), counts, strict=True):
            box.fill(count)
    button(page, "Keep this attack").click()
    expect(page.locator("#clock [aria-current]")).to_have_text("Shooting")
    button(page, "Next phase").click()
    expect(page.locator("#clock [aria-current]")).to_have_text("Assault")
    button(page, "Next turn").click()
    expect(page.locator("#clock h2")).to_contain_text("Blue")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    button(page, "Discard").first.click()
    button(page, "Discard").last.click()
    assert ["It will not be logged" in question for question in asked] == [False, True]
    page.context.set_offline(False)
    expect(page.locator("#outbox")).to_be_empty(timeout=20_000)
    for tally in ("7 hits, 3 wounds, 1 unsaved", "4 hits, 2 wounds, 1 unsaved"):
        expect(page.locator("#table")).to_contain_text(tally)


def test_a_spectator_with_no_account_opens_a_card_and_no_other_sheet(client, alice, bob):
    battle = battle_between(alice, bob)
    url = reverse("battle-sheet", args=[battle])
    assert client.get(url, {"_sheet": "card", "unit": "a1"}).status_code == 302
    client.get(reverse("battle-watch", args=[sharing.renew_link(alice, battle)]))
    assert "Red Alpha" in client.get(url, {"_sheet": "card", "unit": "a1"}).text
    for sheet in ("adjust", "cover", "note", "offline"):
        assert client.get(url, {"_sheet": sheet, "unit": "a1"}).status_code == 302
