"""A whole game with a mission, from the challenge to the report, on two phones with real dice."""

from playwright.sync_api import expect

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.missions import missions
from rules.battle.events import Resolved
from rules.reading import read_army
from tests.campaigns.web.battles.test_battle_table import aim, button, fits
from tests.campaigns.web.battles.test_guard_against_necrons import Phone
from tests.support.battles import log_in
from tests.support.game import BOLTGUN, LASGUN, guardsmen, marines, model, unit

RED = [
    marines(10, rules=["Combat Squads"]) | {"name": "Tacticals"},
    unit(model("Librarian", 1, BOLTGUN, w=2), rules=["Psyker (Mastery Level 2)", "Independent Character"]),
    marines(5, rules=["Deep Strike"]) | {"name": "Terminators"},
]
BLUE = [unit(model("Colonel", 1, LASGUN, t=3, av=2), rules=["Independent Character"]), guardsmen()]
TACTICALS, HALF, LIBRARIAN, TERMINATORS, COLONEL = "a1", "a1b", "a2", "a3", "b1"
SKIRMISH = {
    "name": "Skirmish",
    "briefing": "Take the hill before dark.",
    "objectives": [{"name": "The hill", "points": 2}],
    "scored_from_turn": 1,
    "kill_points": 1,
    "turns": 2,
    "extra_turns": 1,
    "night_fighting": "never",
}


class Player(Phone):
    def taps_in(self, part, name):
        self.sends(button(self.page.locator(part), name))

    def throws(self, face):
        self.catches_up()
        self.sends(self.page.locator(f"#prompt .faces [value='{face}']"))

    def reminded(self, words):
        self.catches_up()
        self.page.locator("#reminders").get_by_role("button", name=words).click()


def challenge(red, blue, site):
    red.goto(f"{site}/battles/new/")
    red.get_by_label("Against").select_option("friend")
    red.get_by_label("Mission").select_option(label="Skirmish")
    red.locator("[name=dice][value=typed]").check()
    button(red, "Start the battle").click()
    blue.goto(red.get_by_label("Join link", exact=True).input_value())
    expect(blue.locator("main")).to_contain_text("The mission is Skirmish.")
    expect(blue.locator("main")).not_to_contain_text("the first turn")
    button(blue, "Join the battle").click()
    expect(red.locator("#due-pregame")).to_be_visible()


def go_through_the_checklist(red, blue):
    for player in (red, blue):
        player.reminded("Before turn 1")
    red.taps_in("#step-deployment", "Roll")
    red.throws(5)
    blue.shows("#step-deployment h3", "Diagonal")
    red.taps_in("#step-warlord-0-0", "Roll its trait")
    red.throws(3)
    blue.shows("#step-warlord-0-0", "Charmed Life")
    blue.taps_in("#step-warlord-1-0", "No trait")
    red.page.click("#fold-reserves summary")
    red.page.click(f"#fold-reserves [data-subject={TERMINATORS}]")
    red.sheet.get_by_label("Where it starts").select_option(label="In reserve, to Deep Strike")
    red.taps_on("Place the unit")
    blue.shows("#step-reserves", "Terminators")
    blue.taps_in("#step-first_turn", "Roll off")
    red.throws(2)
    blue.throws(6)
    red.taps_in("#step-seize", "Roll (6+)")
    red.shows("#question", "Is the Initiative seized?")
    red.taps_in("#prompt", "No")
    for player in (red, blue):
        player.shows("#step-seize h3", "Not seized")
        fits(player.page)
        button(player.page, "To the table").click()
        expect(player.page.locator("#due-pregame")).to_have_count(0)


def end_the_first_turn_with_no_connection(blue, console_errors):
    blue.catches_up()
    blue.page.context.set_offline(True)
    button(blue.page, "Next turn").click()
    blue.shows("#clock [data-unsent] h2", "Turn 1 · Red")
    blue.page.context.set_offline(False)
    blue.shows("#latest", "The turn ended")
    console_errors[:] = [error for error in console_errors if "ERR_INTERNET_DISCONNECTED" not in error]


def cast_and_kill_the_warlord(red, blue):
    red.opens(LIBRARIAN, "Cast")
    red.sheet.get_by_label("Power", exact=True).select_option("Guide")
    red.shows("#needs", "re-roll")
    red.sheet.get_by_label("Target").select_option(HALF)
    red.taps_in("#sheet", "Cast")
    red.throws(4)
    red.taps_on("2")
    blue.shows("#question", "Deny Guide?")
    blue.taps_on("0")
    blue.shows(f"#unit-{HALF}", "Guide")
    red.catches_up()
    aim(red.page, HALF, COLONEL)
    red.sheet.get_by_label('12\N{EN DASH}24"').check()
    red.rolls(5, 1)
    blue.taps_on("1")
    blue.shows("#latest", "Slay the Warlord")
    blue.shows("#score", "3\N{EN DASH}0")


def tick_the_hill(player, holder):
    player.reminded("Objectives score")
    player.sheet.get_by_role("group", name="The hill").get_by_label(holder).check()
    fits(player.page)
    player.sends(player.sheet.locator(".dock .primary"))


def roll_a_scatter_die(player):
    player.catches_up()
    player.page.click("#open-menu")
    button(player.sheet, "Roll dice").click()
    player.sheet.get_by_label("Read as").select_option("scatter")
    player.sheet.get_by_label("What it is for").fill("Where the wind blows")
    player.sheet.locator("[name=dice][value=server]").check()
    player.sends(player.sheet.locator(".dock .primary"))


def test_two_players_play_a_mission_from_the_challenge_to_the_report(
    live_server, new_page, alice, bob, console_errors
):
    missions.create(alice, SKIRMISH)
    pages = {alice: new_page(), bob: new_page()}
    for user, name, units in ((alice, "Red", RED), (bob, "Blue", BLUE)):
        armies.create(user, read_army({"name": name, "units": units}))
        log_in(pages[user], user, live_server.url)
    challenge(*pages.values(), live_server.url)
    battle = battles.of(alice)[0].id
    red, blue = (Player(page, user, live_server.url, battle) for user, page in pages.items())

    red.opens(TACTICALS, "Split")
    red.taps_on("Split the unit")
    blue.shows(f"#unit-{HALF}", "5/5")
    go_through_the_checklist(red, blue)

    red.shows("#clock h2", "Turn 1 · Blue")
    end_the_first_turn_with_no_connection(blue, console_errors)
    cast_and_kill_the_warlord(red, blue)
    tick_the_hill(red, "Red")
    red.taps_on("Next turn")
    blue.shows("#score", "5\N{EN DASH}0")

    roll_a_scatter_die(blue)
    red.shows("#latest", "Where the wind blows")
    expect(red.page.locator("#latest .arrow svg").first).to_be_visible()
    blue.taps_on("Next turn")
    red.reminded("1 unit due from reserve")
    red.taps_on("Roll for reserves")
    red.taps_in("#prompt", "Yes")
    red.shows("#question", "roll any scatter")
    red.taps_on("It landed safely")
    blue.shows("#latest", "arrived by Deep Strike")
    tick_the_hill(blue, "Blue")
    red.shows("#reminders", "End-of-game roll (3+)")
    red.taps_on("Next turn")
    red.throws(2)

    blue.reminded("The game is over")
    blue.taps_on("Finish the battle")
    red.page.get_by_role("link", name="Read the report").click()
    red.shows(".report h2", "Red won")
    by_source, by_turn = (red.page.get_by_role("table", name=f"points by {by}") for by in ("source", "turn"))
    for row in ("Objectives 2 2", "Units destroyed 1 0", "First Blood 1 0", "Slay the Warlord 1 0"):
        expect(by_source.get_by_role("row", name=row)).to_be_visible()
    for row in ("Turn 1 5 0", "Turn 2 0 2"):
        expect(by_turn.get_by_role("row", name=row)).to_be_visible()
    done = [one.event for one in battles.events(alice, battle, 1) if isinstance(one.event, Resolved)]
    assert not [event for event in done if event.breaches]
    assert battles.audit(bob, battle).sound
