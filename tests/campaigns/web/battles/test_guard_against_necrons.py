"""Two whole turns of a codex game, on two phones, with real dice."""

from playwright.sync_api import expect

from campaigns.services.battles import battles
from rules.battle.events import AttackResolved, Resolved
from tests.campaigns.web.battles.test_battle_table import COUNT_TAPS, aim, button, fits
from tests.support.battles import log_in
from tests.support.codices import (
    CHIMERA,
    COMMAND,
    FIRST_SQUAD,
    IMMORTALS,
    RANK_FIRE,
    SECOND_SQUAD,
    WARRIORS,
    guard_against_necrons,
)


class Phone:
    def __init__(self, page, user, site, battle):
        self.page, self.user, self.battle = page, user, battle
        log_in(page, user, site)
        page.add_init_script(COUNT_TAPS)
        with page.expect_response("**/*_sheet=offline"):
            page.goto(f"{site}/battles/{battle}/")
        self.sheet = page.get_by_role("dialog")

    @property
    def seq(self):
        return battles.get(self.user, self.battle).seq

    def taps(self):
        """Since they were last counted."""
        return self.page.evaluate("[taps, taps = 0][0]")

    def catches_up(self):
        expect(self.page.locator("#clock")).to_have_attribute("data-seq", str(self.seq))

    def shows(self, part, words):
        expect(self.page.locator(part)).to_contain_text(words)

    def sends(self, control):
        with self.page.expect_response("**/act/") as answer:
            control.click()
        assert answer.value.ok, answer.value.text()
        self.catches_up()

    def taps_on(self, name):
        self.catches_up()
        self.sends(button(self.page, name))

    def opens(self, unit, sheet):
        self.catches_up()
        self.page.click(f"#unit-{unit}")
        button(self.page.locator("#picked"), sheet).click()

    def orders(self, order, target, result):
        self.opens(COMMAND, "Orders")
        self.sheet.get_by_label(order).click()
        fits(self.page)
        self.sends(button(self.sheet.get_by_role("group", name=target), result))

    def aims(self, attacker, target):
        self.catches_up()
        aim(self.page, attacker, target)
        expect(self.sheet).not_to_contain_text("Not automated")

    def rolls(self, *counts):
        for name in ("Roll real dice", *counts):
            self.taps_on(str(name))


def test_guard_and_necrons_play_two_turns_with_orders_and_reanimation(live_server, new_page, alice, bob):
    battle = guard_against_necrons(alice, bob)
    guard, necrons = (Phone(new_page(), user, live_server.url, battle) for user in (alice, bob))

    guard.opens(CHIMERA, "Ability")
    guard.sheet.get_by_label("Smoke Launchers").click()
    guard.sends(button(guard.sheet, "Use it"))
    assert guard.taps() == 4
    guard.orders(RANK_FIRE, "First Squad", "Passed")
    assert guard.taps() == 4
    necrons.shows(f"#unit-{FIRST_SQUAD}", f"{RANK_FIRE}, to the end of this Shooting phase")
    guard.orders("Take Aim!", "Second Squad", "Failed")
    guard.shows("#latest", "Command Squad used Take Aim! on Second Squad. It failed.")

    guard.aims(FIRST_SQUAD, WARRIORS)
    guard.shows("#needs", "30 shots, 4+, 5+")
    guard.shows("#needs", "stay down")
    guard.taps()
    guard.sheet.locator("summary", has_text="Modifiers").click()
    guard.sheet.get_by_label("To hit: +1").check()
    assert guard.taps() == 2
    guard.shows("#needs", "30 shots, 3+, 5+")
    fits(guard.page)
    guard.rolls()
    necrons.shows("#prompt", "Modifier for First Squad: +1 on rolls to hit.")
    for count in ("20", "8", "4"):
        guard.taps_on(count)
    necrons.shows("#latest", "Modifier for First Squad")
    necrons.shows(f"#unit-{WARRIORS}", "4 may get up")
    guard.taps_on("Next turn")
    necrons.shows("#question", "4 fell: roll Reanimation Protocols for 5+. How many got up?")
    necrons.taps_on("3")
    guard.shows("#latest", "Reanimation Protocols brought back 3 models of Warriors.")
    guard.shows(f"#unit-{WARRIORS}", "19/20")
    expect(guard.page.locator(f"#unit-{FIRST_SQUAD}")).not_to_contain_text("First Rank")

    necrons.shows(f"#unit-{CHIMERA}", "Smoke Launchers")
    necrons.aims(IMMORTALS, FIRST_SQUAD)
    necrons.rolls(2, 1, 1)
    necrons.taps_on("Next turn")

    guard.orders(RANK_FIRE, "First Squad", "Passed")
    guard.aims(FIRST_SQUAD, WARRIORS)
    guard.shows("#needs", "27 shots, 4+, 5+")
    guard.rolls(12, 4, 2)
    guard.aims(SECOND_SQUAD, IMMORTALS)
    button(guard.sheet, "Charge").click()
    guard.sheet.get_by_label("It made it").check()
    guard.sheet.get_by_label("Hatred (Necrons)").check()
    guard.taps_on("Log the charge")
    necrons.shows("#question", "2 fell: roll Reanimation Protocols")
    necrons.taps_on("1")
    necrons.taps_on("0")  # Overwatch.
    guard.shows("#latest", "Before that, Reanimation Protocols brought back 1 model of Warriors.")
    guard.aims(SECOND_SQUAD, IMMORTALS)
    expect(guard.sheet.get_by_label("Hatred (Necrons)")).to_be_checked()
    guard.shows("#needs", "Hatred")
    guard.rolls(0, 0)
    guard.taps_on("Next turn")

    necrons.aims(WARRIORS, FIRST_SQUAD)
    necrons.rolls(0)
    necrons.aims(IMMORTALS, SECOND_SQUAD)
    necrons.rolls(0, 0)
    necrons.taps_on("Next turn")

    assert battles.get(alice, battle).battle.board.clock.game_turn == 3
    done = [one.event for one in battles.events(alice, battle, 1) if isinstance(one.event, Resolved)]
    assert not [event for event in done if event.breaches or event.flags or event.action.kind == "adjust"]
    assert {event.not_automated for event in done if isinstance(event, AttackResolved)} == {()}
    assert battles.audit(bob, battle).sound
    necrons.page.get_by_role("link", name="Report").click()
    expect(necrons.page.get_by_role("row", name="Warriors 4 got up again")).to_contain_text("2/20")
    necrons.shows("main", "Warriors lost 4 models, of which 3 got up again.")


def test_a_modifier_entered_with_no_connection_is_sent_with_its_attack(
    live_server, new_page, alice, bob, console_errors
):
    guard = Phone(new_page(), alice, live_server.url, guard_against_necrons(alice, bob))
    guard.page.wait_for_load_state("load")
    guard.page.context.set_offline(True)
    guard.aims(FIRST_SQUAD, WARRIORS)
    guard.sheet.locator("summary", has_text="Modifiers").click()
    guard.sheet.get_by_label("Shots: +1").check()
    for label, count in (("Hits", "25"), ("Wounds", "0")):
        guard.sheet.get_by_role("spinbutton", name=label, exact=True).fill(count)
    button(guard.sheet, "Keep this attack").click()
    guard.shows("#outbox", "Pending")
    guard.page.context.set_offline(False)
    guard.shows("#latest", "30 shots, 25 hits")
    guard.shows("#latest", "Modifier for First Squad: +1 shots.")
    console_errors[:] = [error for error in console_errors if "ERR_INTERNET_DISCONNECTED" not in error]
