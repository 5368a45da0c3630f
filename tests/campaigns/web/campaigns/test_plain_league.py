"""A league with none of a war's parts is as quick to run as it was in 1.0.0."""

import re
from pathlib import Path

from tests.support.phone import Phone

ROSTER = Path(__file__).parents[3] / "fixtures" / "rosters" / "border-patrol.ros"
# Counted on the pages of 1.0.0, for these same steps by people who already have accounts.
TAPS, FIELDS = 36, 8
OLD_CARDS = ["Settings", "Rules", "Territories", "Dice", "Audit", "Re-price", "Export"]


def join_with_a_roster(player, link):
    player.page.goto(link)
    player.taps += 1
    player.press("Join as a player")
    player.follow("Add it")
    player.page.locator("[type=file]").set_input_files(ROSTER)
    player.fields += 1
    player.press("Upload")
    player.follow("Enrol it in")
    player.press("Enrol this army")


def top_of(phone, text):
    return phone.page.locator("main").get_by_text(text).locator("visible=true").first.bounding_box()["y"]


def test_a_plain_league_takes_no_more_taps_and_fields_than_in_1_0_0(new_page, live_server, make_user):
    phones = [Phone(new_page(), make_user(name), live_server.url) for name in ("olga", "ann", "ned")]
    olga, ann, ned = phones
    olga.home()
    olga.follow("Campaigns", "Start a campaign")
    olga.fill("Name", "Winter Campaign")
    olga.touch(olga.page.get_by_label("I am playing too"))
    olga.press("Start the campaign")
    olga.touch(olga.page.get_by_role("button", name="Copy"))
    for player in (ann, ned):
        join_with_a_roster(player, olga.page.get_by_label("One link for players").input_value())
    olga.page.reload()
    for _ in (ann, ned):
        olga.follow("Review")
        olga.press("Approve")
    olga.follow("Open round 1")
    olga.press("Open round 1")

    ann.home()
    ann.follow("Play ned")
    assert top_of(ann, "Report the score") < top_of(ann, "Agree a date")
    ann.fill(re.compile("ann.s VP"), 7)
    ann.fill(re.compile("ned.s VP"), 3)
    ann.press("Report the score")
    ned.home()
    ned.follow("Confirm your result")
    ned.press("Confirm this result")
    assert top_of(ned, "Receipt") < top_of(ned, "The story")
    ned.follow("Dispute")
    ned.fill("What is wrong with it?", "I had five.")
    ned.press("Raise the dispute")

    olga.home()
    olga.follow("Rule on a dispute")
    olga.touch(olga.page.get_by_text("Amend", exact=True))
    olga.fill(re.compile("ned.s VP"), 5)
    olga.fill("Reason, for everyone", "Counted again.")
    olga.press("Make the ruling")
    olga.shows("ann won 7\N{EN DASH}5")
    olga.tab("More")
    assert olga.page.locator("a.card h2").all_inner_texts()[: len(OLD_CARDS)] == OLD_CARDS
    olga.follow("Settings")
    olga.press("End the campaign")
    olga.shows("Final standings")
    assert sum(one.taps for one in phones) <= TAPS
    assert sum(one.fields for one in phones) <= FIELDS
