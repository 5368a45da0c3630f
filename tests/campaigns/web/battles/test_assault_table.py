"""A ram, an explosion, a charge and a duel, in Chromium on a phone."""

from playwright.sync_api import expect

from tests.campaigns.web.battles.test_assault import skirmish
from tests.campaigns.web.battles.test_battle_table import aim, button, fits
from tests.support.battles import log_in


def open_sheet(page, attacker, target, label):
    aim(page, attacker, target)
    page.get_by_role("dialog").get_by_role("button", name=label, exact=True).click()
    expect(page.locator("#sheet [aria-pressed=true]")).to_have_text(label)


def roll(page, about, face):
    expect(page.locator("#prompt .eyebrow").first).to_contain_text(about)
    if page.locator("#by-faces:not([open])").count():
        page.click("#by-faces summary")
    button(page.locator("#prompt .faces"), face).click()


def test_a_tank_blows_up_another_and_two_sergeants_duel(live_server, page, alice):
    log_in(page, alice, live_server.url)
    page.goto(f"{live_server.url}/battles/{skirmish(alice)}/")
    open_sheet(page, "a3", "b3", "Ram")
    page.get_by_label("Distance").select_option("12")
    page.get_by_label("Facing").select_option("rear")
    expect(page.locator("#needs")).to_contain_text("Pen 4")
    fits(page)
    button(page, "Roll real dice").click()
    roll(page, "Penetration", "6")
    roll(page, "Damage", "5")
    expect(page.locator("#question")).to_contain_text("Blue Tank explodes")
    page.locator("#prompt").get_by_label("Blue Raptors").check()
    button(page, "Confirm").click()
    roll(page, "To wound", "6")
    roll(page, "Save", "1")
    expect(page.locator("#latest")).to_contain_text("The blast of Blue Tank caught Blue Raptors.")

    open_sheet(page, "a1", "b1", "Charge")
    page.get_by_label("It made it").check()
    page.locator("#sheet summary", has_text="Overwatch").click()
    page.get_by_label("Target fires Overwatch").select_option("No")
    fits(page)
    button(page, "Log the charge").click()
    expect(page.locator("#latest")).to_contain_text("Red Squad reached Blue Squad.")

    open_sheet(page, "a1", "b1", "Fight")
    page.get_by_label("Challenger").select_option("a1.4")
    page.locator("#sheet summary", has_text="More").click()
    page.get_by_label("The server's").check()
    fits(page)
    button(page, "Roll").click()
    page.locator("#prompt").get_by_role("button", name="Blue Sergeant").click()
    expect(page.locator("#latest")).to_contain_text("Red Sergeant duelled Blue Sergeant.")


def test_on_a_slow_network_a_tab_that_is_tapped_wipes_out_nothing_typed_after_it(live_server, page, alice):
    log_in(page, alice, live_server.url)
    page.goto(f"{live_server.url}/battles/{skirmish(alice)}/")
    open_sheet(page, "a1", "b1", "Charge")
    page.get_by_label("It made it").check()
    page.locator("#sheet summary", has_text="Overwatch").click()
    page.get_by_label("Target fires Overwatch").select_option("No")
    button(page, "Log the charge").click()
    expect(page.locator("#latest")).to_contain_text("Red Squad reached Blue Squad.")
    aim(page, "a1", "b1")
    expect(page.locator("#sheet [aria-pressed=true]")).to_have_text("Fight")

    held, form = [], page.locator("#sheet form")
    page.route(lambda url: "_sheet=" in url and "kind=" not in url, lambda route: held.append(route))
    button(page.get_by_role("dialog"), "Fight").click()
    page.get_by_label("Challenger").select_option("a1.4")
    expect(page.get_by_label("Accepted by")).to_be_visible()
    assert held == []

    # The form that is about to go takes no input, until its player changes their mind.
    other = page.locator("#sheet .attacks [aria-pressed=false]").first
    other.click()
    expect(form).to_have_attribute("inert", "")
    button(page.get_by_role("dialog"), "Fight").click()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(other).not_to_have_attribute("aria-busy", "true")
    expect(form).not_to_have_attribute("inert", "")
    expect(page.get_by_label("Challenger")).to_have_value("a1.4")
