"""The same six weeks on two phones: the organizer's and Ben's. Everyone else uses the API."""

import re

from playwright.sync_api import expect

from campaigns.ledger.audit.export import audit
from campaigns.services.lab import rulesets
from rules.core.ruleset import Ruleset
from tests.support.phone import Phone
from tests.support.weeks import ABSENT, TOP_THREE, Weeks


class WeeksOnPhones(Weeks):
    def __init__(self, api, make_user, new_page, site):
        super().__init__(api, make_user)
        self.olga, self.ben = (Phone(new_page(), user, site) for user in (self.organizer, self.users["Ben"]))

    def found(self):
        self.olga.home()
        self.olga.follow("Campaigns", "Start a campaign")
        self.olga.fill("Name", "Winter Campaign")
        self.olga.page.get_by_label("Attrition").check()
        self.olga.page.get_by_label("I am playing too").uncheck()
        self.olga.press("Start the campaign")
        self.id = self.olga.page.url.split("/")[4]
        self.link = self.olga.page.get_by_label("One link for players").input_value()

    def seat(self, name):
        if name == "Ben":
            self.ben.page.goto(self.link)
            self.ben.press("Join as a player")
        elif name == ABSENT:
            self.olga.tab("Players")
            self.olga.fill("Name", name)
            self.olga.press("Add the player")
        else:
            super().seat(name)

    def enrol(self, name):
        if name == "Ben":
            self.ben.page.locator("select[name=army]").select_option(self.armies[name])
            self.ben.press("Enrol this army")
            self.olga.home()
            self.olga.follow("Approve Ben")
            self.olga.press("Approve")
        elif name == ABSENT:
            self.olga.follow(f"Manage {name}")
            self.olga.page.locator("select[name=army]").select_option(self.armies[name])
            self.olga.press("Enrol and approve")
        else:
            super().enrol(name)

    def open_round(self):
        self.olga.tab("Games")
        self.olga.press("Open round")

    def drop(self, name):
        self.olga.tab("Players")
        self.olga.follow(f"Manage {name}")
        self.olga.press("Drop")

    def change_a_house_rule(self):
        rulesets.create(self.organizer, "No evasion", Ruleset(evasion="off"))
        self.olga.tab("More")
        self.olga.follow("Settings")
        choice = self.olga.page.locator("option", has_text="No evasion").get_attribute("value")
        self.olga.page.locator("select[name=ruleset]").select_option(choice)
        self.olga.fill("Why the change?", "Evasion slows the game.")
        self.olga.press("Save the settings")

    def begin(self, game, name):
        if name != "Ben":
            return super().begin(game, name)
        self.ben.home()
        self.ben.follow(re.compile(r"^Play \w+$"))
        self.ben.press("Begin the battle")
        return self.get(f"games/{game}/")["battle"]

    def report(self, game, name, points):
        if name != "Ben":
            return super().report(game, name, points)
        self.ben.game(game)
        for box, figure in zip(self.ben.page.get_by_label("s VP").all(), points, strict=True):
            box.fill(str(figure))
        return self.ben.press("Report the score")

    def confirm(self, game, name):
        if name == "Ben":
            self.ben.home()
            self.ben.follow("Confirm your result")
            self.ben.press("Confirm this result")
        elif name == ABSENT:
            self.olga.home()
            self.olga.follow("Confirm a result")
            self.olga.press("Rule that it stands")
        else:
            super().confirm(game, name)

    def dispute(self, game, name, attack):
        self.ben.game(game)
        self.ben.follow("Dispute", "the log")
        self.ben.page.get_by_text("Details").first.click()
        self.ben.follow("Dispute this")
        self.ben.fill("What is wrong with it?", "Two of them were out of sight.")
        self.ben.press("Raise the dispute")

    def rule(self, game):
        self.olga.home()
        self.olga.follow("Rule on a dispute")
        self.olga.shows("Two of them were out of sight.")
        self.olga.page.get_by_text("Amend", exact=True).click()
        self.olga.fill("should have lost", 1)
        expect(self.olga.page.locator("#consequences")).to_contain_text(re.compile(r"\d+ → \d+ models"))
        self.olga.fill("Reason, for everyone", "They were.")
        self.olga.look()
        self.olga.press("Make the ruling")
        self.olga.shows("Amended by Olga")

    def end(self):
        self.olga.tab("More")
        self.olga.follow("Settings")
        self.olga.press("End the campaign")


def test_an_organizer_and_a_player_get_through_a_season_on_their_phones(
    api, make_user, new_page, live_server
):
    season = WeeksOnPhones(api, make_user, new_page, live_server.url)
    season.play()
    assert (season.evasion[4], season.evasion[5]) == ("per_model", "off")

    ben = season.ben
    ben.tab("Standings")
    ben.shows(re.compile(".*".join(f"{name}.*3-way tie" for name in TOP_THREE), re.DOTALL))
    ben.follow("Story", "Every event")
    ben.shows("Evasion slows the game.")
    ben.follow("Players", re.compile("^Ben$"))
    ben.shows("Ben Alpha")
    ben.follow("More", "Audit")
    with ben.page.expect_download() as download:
        ben.page.get_by_role("link", name="Export the campaign").click()
    report = audit(download.value.path().read_bytes().splitlines())
    assert (report.sound, len(report.streams)) == (True, 12)
