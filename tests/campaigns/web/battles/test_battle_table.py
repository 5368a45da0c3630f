"""The battle page in Chromium, on a phone, at an address that is not a secure context."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from campaigns.services.battles import battles
from tests.campaigns.web.test_design import SMALL_TARGETS
from tests.support.battles import battle_between, log_in
from tests.support.browser import chromium

COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++, true)"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(browser):
    """Chromium trusts localhost, so the test's own server is given another name."""
    flags = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP shop.lan 127.0.0.1"]
    with browser.browser_type.launch(executable_path=chromium(), args=flags) as launched:
        yield launched


@pytest.fixture
def phone(live_server, new_page):
    def open_battle(user, battle_id):
        page = new_page()
        site = live_server.url.replace("localhost", "shop.lan")
        log_in(page, user, site)
        page.add_init_script(COUNT_TAPS)
        with page.expect_response("**/*_sheet=offline") as spares:
            page.goto(f"{site}/battles/{battle_id}/")
        spares.value.finished()
        assert not page.evaluate("isSecureContext")
        return page

    return open_battle


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def aim(page, attacker, target):
    page.click(f"#unit-{attacker}")
    page.click(f"#unit-{target}")
    expect(page.get_by_role("dialog")).to_be_visible()


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(SMALL_TARGETS.replace("input:not([type=hidden])", ".unit-button, .chip")) == []


def actions(user, battle_id):
    return [logged.event.command for logged in battles.events(user, battle_id, 3)]


def test_five_taps_log_an_attack_and_the_other_phone_follows_with_its_form_intact(phone, alice, bob):
    battle = battle_between(alice, bob)
    red, blue = phone(alice, battle), phone(bob, battle)
    button(blue, "Add a note").click()
    blue.get_by_label("For the log").fill("Half a thou")
    aim(red, "a1", "b1")
    red.get_by_label('12\N{EN DASH}24"').check()
    red.get_by_label("Ruin").check()
    expect(red.locator("#needs")).to_contain_text("10 shots, 3+, 4+, save 3+")
    fits(red)
    button(red, "Roll").click()
    for page in (red, blue):
        expect(page.locator("#latest")).to_contain_text('Red Alpha fired at Blue Alpha within 24"')
        expect(page.locator("#unit-b1")).to_contain_text("Ruin")
    assert red.evaluate("taps") == 5
    blue.keyboard.type("ght")
    button(blue, "Save").click()
    expect(red.locator("#latest")).to_contain_text("Half a thought")


def test_real_dice_take_seven_taps_as_counts_and_may_be_typed_as_faces(phone, alice, bob):
    battle = battle_between(alice, bob, "typed")
    red = phone(alice, battle)
    aim(red, "a1", "b1")
    red.get_by_label('12\N{EN DASH}24"').check()
    button(red, "Roll real dice").click()
    for question, count in (
        ("How many hit?", "7"),
        ("How many wounded?", "4"),
        ("How many saves failed?", "2"),
    ):
        expect(red.locator("#question")).to_contain_text(question)
        fits(red)
        button(red, count).click()
    expect(red.locator("#latest")).to_contain_text("Blue Alpha lost 2 models, leaving 8.")
    assert red.evaluate("taps") == 7

    aim(red, "a2", "b2")
    red.get_by_role("dialog").locator("summary", has_text="Weapons").click()
    red.get_by_role("spinbutton", name="Boltgun").fill("1")
    button(red, "Roll real dice").click()
    red.get_by_text("Type the faces instead").click()
    red.click("[data-face='6']")
    button(red, "Enter 1/2").click()
    expect(red.locator("#outbox")).to_contain_text("is 2 dice, not 1")
    red.click("[data-face='1']")
    button(red, "Enter 2/2").click()
    expect(red.locator("#question")).to_contain_text("Roll 1 die for 4+")
    expect(red.locator("#outbox")).to_be_empty()
    button(red.locator("#by-faces"), "2").click()
    expect(red.locator("#latest")).to_contain_text("Typed dice")


def test_a_double_tap_is_one_event_and_a_breach_can_be_overridden(phone, alice):
    battle = battle_between(alice, alice)
    page = phone(alice, battle)
    button(page, "Next turn").dblclick(delay=80)
    expect(page.locator("#clock")).to_contain_text("Blue")
    aim(page, "a1", "b1")
    page.get_by_label("give a reason").fill("We forgot them")
    button(page, "Roll").dblclick()
    expect(page.locator("#latest")).to_contain_text("We forgot them")
    assert [action.kind for action in actions(alice, battle)] == ["next_turn", "shoot"]


def test_entries_made_offline_outlast_the_page_and_the_login(phone, alice, bob, console_errors):
    battle = battle_between(alice, bob)
    red = phone(alice, battle)
    address = red.url

    def enter_offline(attacker, target):
        aim(red, attacker, target)
        red.get_by_label("Casualties only").check()
        red.get_by_role("spinbutton", name="Models lost").fill("1")
        button(red, "Keep this attack").click()
        expect(red.get_by_role("dialog")).to_be_hidden()

    red.context.set_offline(True)
    enter_offline("a1", "b1")
    enter_offline("a2", "b2")
    expect(red.get_by_text("Pending")).to_have_count(2)
    red.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    red.context.set_offline(False)
    expect(red.get_by_text("Your login ran out")).to_be_visible()
    red.goto("about:blank")
    log_in(red, alice, address.partition("/battles")[0])
    red.goto(address)
    expect(red.locator("#latest")).to_contain_text("Red Beta fired")
    assert [action.attacker for action in actions(alice, battle)] == ["a1", "a2"]

    red.context.set_offline(True)
    button(red, "Next phase").click()
    expect(red.get_by_text("Pending")).to_be_visible()
    battles.act(bob, battle, {"kind": "cover", "unit": "b3", "terrain": "Forest"})
    red.context.set_offline(False)
    expect(red.locator("#outbox")).to_contain_text("Blue Rhino took cover (Forest)")
    button(red, "Send it anyway").click()
    expect(red.locator("#clock [aria-current]")).to_have_text("Assault")
    assert not [key for key in red.evaluate("Object.keys(localStorage)") if key.startswith("outbox")]
    console_errors[:] = [error for error in console_errors if "ERR_INTERNET_DISCONNECTED" not in error]
