"""Two allies and their opponent, each on a phone of their own."""

from playwright.sync_api import expect

from campaigns.services.battles import battles
from tests.campaigns.web.battles.test_two_phones import button
from tests.support.battles import army_of, log_in


def fire(page, attacker, target):
    page.locator(f"#unit-{attacker}").click()
    page.locator(f"#unit-{target}").click()
    expect(page.locator("#sheet").get_by_role("button", name="Roll").last).to_be_visible()


def test_allies_join_by_link_and_enter_attacks_at_the_same_time(live_server, new_page, alice, bob, make_user):
    carol = make_user("carol")
    red, blue, pink = phones = [new_page() for _ in range(3)]
    for page, user, name in zip(phones, (alice, bob, carol), ("Red", "Blue", "Pink"), strict=True):
        army_of(user, name)
        log_in(page, user, live_server.url)
    red.goto(f"{live_server.url}/battles/new/")
    red.get_by_label("Against").select_option("friend")
    red.get_by_text("Add allies").click()
    red.get_by_label("Your ally").select_option("friend")
    button(red, "Start the battle").click()
    link = red.get_by_label("Join link", exact=True).input_value()
    pink.goto(link)
    pink.get_by_text("With Red").click()
    button(pink, "Join the battle").click()
    expect(red.locator("main")).to_contain_text("Pink", timeout=20_000)
    blue.goto(link)
    button(blue, "Join the battle").click()
    for page, own in zip(phones, ("a1", "b1", "a4"), strict=True):
        expect(page.locator("[data-unit]").first).to_have_attribute("data-unit", own, timeout=20_000)

    battle = battles.of(alice)[0].id
    battles.act(bob, battle, {"kind": "choices", "side": 1, "choices": {"go_to_ground": "ask"}})
    for page, attacker, target in ((red, "a1", "b1"), (pink, "a4", "b2")):
        page.reload()
        fire(page, attacker, target)
    button(red.locator("#sheet"), "Roll").click()
    expect(blue.locator("#prompt")).to_contain_text("Blue Alpha", timeout=20_000)
    button(pink.locator("#sheet"), "Roll").click()
    expect(pink.locator("#outbox")).to_contain_text("Pending")
    button(blue, "No").click()
    expect(blue.locator("#prompt")).to_contain_text("Blue Beta", timeout=20_000)
    button(blue, "No").click()
    expect(red.locator("#latest")).to_contain_text("Pink Alpha fired at Blue Beta", timeout=20_000)
    expect(pink.locator("#outbox li")).to_have_count(0)
