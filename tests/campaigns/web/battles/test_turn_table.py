"""A turn on two phones."""

from playwright.sync_api import expect

from tests.campaigns.web.battles.test_battle_table import button, fits
from tests.support.battles import log_in
from tests.support.sheets import BIKES, CHIMERA, JUMPERS, RHINO, TACTICAL, starter_battle


def test_a_turn_with_a_transport_a_pack_move_a_reserve_and_an_agreed_adjustment(
    live_server, new_page, alice, bob
):
    battle = starter_battle(alice, bob)
    red, blue = new_page(), new_page()
    for page, user in ((red, alice), (blue, bob)):
        log_in(page, user, live_server.url)
        page.goto(f"{live_server.url}/battles/{battle}/")
    sheet = red.get_by_role("dialog")

    def order(unit, label):
        red.click(f"#unit-{unit}")
        fits(red)
        button(red.locator("#picked"), label).click()

    def confirm(verb, unit, words):
        fits(red)
        button(sheet, verb).click()
        expect(red.locator(f"#unit-{unit}")).to_contain_text(words)

    order(BIKES, "Deploy")
    confirm("Place the unit", BIKES, "In reserve")
    order(TACTICAL, "Embark")
    confirm("Get in", TACTICAL, "In Rhino")
    order(RHINO, "Move")
    confirm("Log the move", RHINO, 'Moved 6"')
    order(JUMPERS, "Move")
    sheet.get_by_label("Jump pack, Movement phase").check()
    confirm("Log the move", JUMPERS, 'Moved 12"')

    order(BIKES, "More")
    button(sheet, "Arrive").click()
    button(sheet, "Roll to arrive").click()
    sheet.get_by_label("To go ahead anyway").fill("The mission brings them on early")
    confirm("Override and go ahead", BIKES, "Arrived from reserve")

    order(CHIMERA, "Adjust")
    sheet.locator("summary", has_text="Effects").click()
    sheet.get_by_label("Add an effect").select_option("Drive Damaged")
    button(sheet, "Save").click()
    expect(red.locator("#requests")).to_contain_text("Withdraw")
    expect(red.locator(f"#unit-{CHIMERA}")).not_to_contain_text("Drive Damaged")
    expect(blue.locator("#requests")).to_contain_text("with its effects set to Drive Damaged")
    button(blue, "Agree").click()
    expect(red.locator(f"#unit-{CHIMERA}")).to_contain_text("Drive Damaged, to the end of turn 1")
