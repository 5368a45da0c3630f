"""Joining, defending and watching, each on a phone of its own."""

from playwright.sync_api import expect

from campaigns.services.battles import battles
from tests.campaigns.web.battles.test_sharing import SHOT
from tests.support.battles import army_of, battle_between, log_in


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def phone_of(user, new_page, site, battle):
    page = new_page()
    log_in(page, user, site)
    page.goto(f"{site}/battles/{battle}/")
    return page


def test_a_friend_with_no_account_joins_by_link_then_lends_their_side(live_server, new_page, alice, password):
    host = phone_of(alice, new_page, live_server.url, battles.start(alice, [army_of(alice, "Red").pk]).id)
    friend = new_page()
    friend.goto(host.get_by_label("Join link", exact=True).input_value())
    friend.get_by_role("link", name="New here? Create an account").click()
    friend.fill("[name=username]", "dana")
    for field in friend.locator("[type=password]").all():
        field.fill(password)
    button(friend, "Create my account").click()
    button(friend, "Join the battle").click()
    expect(host.locator("#unit-b1")).to_be_visible(timeout=20_000)

    friend.get_by_role("link", name="Share").click()
    button(friend, "Hand over my side").click()
    expect(host.locator("#seating")).to_contain_text("dana has handed you", timeout=20_000)
    button(friend, "Take it back").click()
    expect(host.locator("#seating")).not_to_contain_text("both sides", timeout=20_000)


def test_the_defender_is_asked_while_a_spectator_watches_until_shut_out(live_server, new_page, alice, bob):
    battle = battle_between(alice, bob)
    battles.act(bob, battle, {"kind": "choices", "side": 1, "choices": {"go_to_ground": "ask"}})
    red, blue = (phone_of(user, new_page, live_server.url, battle) for user in (alice, bob))
    red.get_by_role("link", name="Share").click()
    button(red, "Make a link").click()
    tabs = red.get_by_role("navigation", name="This battle")
    assert tabs.evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth && tabs.clientHeight < 60")
    watcher = new_page()
    watcher.goto(red.locator("#watch-link").input_value())
    red.get_by_role("link", name="Table").click()

    battles.act(alice, battle, SHOT)
    button(blue, "Yes").click()
    expect(watcher.locator("#unit-b1")).to_contain_text("Gone to ground", ignore_case=True, timeout=20_000)
    battles.act(alice, battle, SHOT | {"attacker": "a2", "target": "b2"})
    expect(watcher.locator("#prompt")).to_contain_text("Go to ground?", timeout=20_000)
    expect(watcher.locator("#table form button:visible")).to_have_count(0)
    button(red, "Go on without them").click()
    expect(blue.locator("#latest")).to_contain_text("Red Beta fired at Blue Beta", timeout=20_000)

    red.get_by_role("link", name="Share").click()
    button(red, "Revoke the link").click()
    expect(watcher.locator("main")).to_contain_text("link has been withdrawn", timeout=20_000)


def test_two_phones_answering_at_once_make_one_event_and_one_roll(live_server, new_page, alice, bob):
    battle = battle_between(alice, bob, "typed")
    asked = battles.act(alice, battle, SHOT).seq
    phones = [phone_of(user, new_page, live_server.url, battle) for user in (alice, bob)]
    held = []
    for page in phones:
        page.route("**/act/", lambda route: held.append(route))
        button(page, "Roll for me").click()
    while len(held) < len(phones):
        phones[0].wait_for_timeout(20)
    with phones[0].expect_response("**/act/") as first, phones[1].expect_response("**/act/") as second:
        for route in held:
            route.continue_()
    assert sorted([first.value.ok, second.value.ok]) == [False, True]
    now = battles.get(alice, battle)
    assert (now.seq, now.battle.progress.seed.drawn) == (asked + 1, 20)
