"""From an empty install to the first logged attack. The counts are those of release 1.0.0."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


class Newcomer:
    """Counts what they tap, and the fields that they fill in or change."""

    def __init__(self, page):
        self.page, self.taps, self.fields = page, 0, 0

    def tap(self, role, name):
        self.tap_on(self.page.get_by_role(role, name=name).first)

    def tap_on(self, control):
        control.click()
        self.taps += 1

    def field(self, label):
        self.fields += 1
        return self.page.get_by_label(label, exact=True)

    def signs_up(self, address, name, password):
        self.page.goto(address)
        self.tap("link", "Create an account")
        for label, text in (("Name", name), ("Password", password), ("Password again", password)):
            self.field(label).fill(text)
        self.tap("button", "Create my account")

    def starts_the_battle(self):
        """What a plain battle asks for is on the first screen, above every newer option."""
        for control in ("[name=army]", "[name=against]", "[name=dice]", ".dock .primary"):
            expect(self.page.locator(control).first).to_be_in_viewport(ratio=1)
        self.tap("button", "Start the battle")

    def shoots(self):
        for unit in ("a1", "b1"):
            self.tap_on(self.page.locator(f"#unit-{unit}"))
        roll = self.page.locator("#sheet .dock .primary")
        expect(roll).to_be_in_viewport(ratio=1)
        self.tap_on(roll)
        expect(self.page.locator("#latest")).to_contain_text("fired at")


def test_a_first_attack_against_a_starter_takes_nine_taps_and_three_fields(live_server, page, password):
    alice = Newcomer(page)
    alice.signs_up(live_server.url, "alice", password)
    alice.tap("link", "Add an army")
    alice.tap("button", "Take")
    alice.tap("link", "Start a battle")
    alice.starts_the_battle()
    alice.shoots()
    assert (alice.taps, alice.fields) == (9, 3)


def test_a_first_attack_against_a_friend_takes_twelve_taps_and_seven_fields(live_server, new_page, password):
    alice, bob = Newcomer(new_page()), Newcomer(new_page())
    alice.signs_up(live_server.url, "alice", password)
    alice.tap("link", "Add an army")
    alice.tap("button", "Take")
    alice.tap("link", "Start a battle")
    alice.field("Against").select_option("friend")
    alice.starts_the_battle()
    bob.signs_up(alice.page.get_by_label("Join link", exact=True).input_value(), "bob", password)
    bob.tap("button", "Join the battle")
    alice.shoots()
    assert (alice.taps + bob.taps, alice.fields + bob.fields) == (12, 7)


def test_on_slow_wifi_the_table_is_not_drawn_until_it_can_answer_a_tap(live_server, page, password):
    alice, held = Newcomer(page), []
    alice.signs_up(live_server.url, "alice", password)
    for role, name in (("link", "Add an army"), ("button", "Take"), ("link", "Start a battle")):
        alice.tap(role, name)
    page.route("**/js/battle/live.js", lambda route: held.append(route))
    alice.starts_the_battle()
    page.wait_for_selector("#unit-b1", state="attached")
    page.wait_for_timeout(500)
    assert page.evaluate("performance.getEntriesByType('paint').length") == 0
    held[0].continue_()
    page.click("#unit-a1")
    expect(page.locator("#unit-a1")).to_have_attribute("aria-pressed", "true")
