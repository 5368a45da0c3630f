"""A war of three chapters, from its set-up to its audit. Each step is tapped once, and then repeated."""

from playwright.sync_api import expect

from campaigns.services.campaigns import audits
from tests.support.battles import log_in
from tests.support.jobs import finish_all
from tests.support.pictures import upload
from tests.support.war import CHAPTERS, TEAMS, mustered


class Phone:
    def __init__(self, page, user, site, war):
        self.page, self.home = page, f"{site}/campaigns/{war.id}/"
        log_in(page, user, site)

    def follow(self, *links):
        """From the campaign's home."""
        self.page.goto(self.home)
        for link in links:
            self.tap(link, "link")
        return self.page

    def tap(self, name, role="button"):
        with self.page.expect_navigation():
            self.page.locator("main").get_by_role(role, name=name).first.click()
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 360
        assert self.page.locator(".notice.error").all_inner_texts() == []


def set_up(organizer):
    page = organizer.follow("More", "Teams")
    for name in TEAMS:
        page.locator("#name-new").fill(name)
        organizer.tap("Add the team")
    organizer.tap("Share them out evenly")

    organizer.follow("More", "Plan chapters")
    page.get_by_label("How many").fill("3")
    organizer.tap("Add them")
    for place, (title, mission) in enumerate(CHAPTERS.items()):
        page.get_by_label("Title").nth(place).fill(title)
        page.locator("select[name$=mission]").nth(place).select_option(mission)
    page.locator("summary", has_text="Briefing").first.click()
    page.locator("textarea").first.fill("Secure a **beachhead**.")
    organizer.tap("Save the chapters")

    organizer.follow("More", "The map")
    page.get_by_label("Territories", exact=True).fill("12")
    organizer.tap("Generate it")
    organizer.follow("More", "Honours and scars")
    organizer.tap("Turn on honours and scars")
    organizer.follow("Open round 1")
    organizer.tap("Open round 1")


def win_by_score(war, hero, winner, loser):
    page = winner.follow("Play ")
    for seat in war.game_of(hero).seats:
        page.locator(f"#score-{seat}").fill("7" if seat == war.seat(hero) else "3")
    winner.tap("Report the score")
    loser.follow("Confirm your result")
    loser.tap("Confirm this result")
    winner.follow("Debrief game")
    page.get_by_label("Kills: Ann Alpha", exact=True).fill("6")
    page.get_by_label("Unit of the match").select_option("0")
    winner.tap("Save the debrief")
    war.debrief(war.opponent_of(hero), losses=6)
    loser.follow("Look at ann's debrief")
    loser.tap("That looks right")


def test_two_teams_fight_a_war_of_three_chapters_and_it_audits_clean(new_page, live_server, make_user):
    war = mustered(make_user)
    ann = war.players[0]

    def phone_of(user):
        return Phone(new_page(), user, live_server.url, war)

    organizer, hero = phone_of(war.organizer), phone_of(ann)
    set_up(organizer)
    team_of = war.seen.campaign.team_of
    [mate] = (one for one in war.players[1:] if team_of(war.seat(one)) == team_of(war.seat(ann)))

    # Chapter 1: Ann attacks from the map, wins a score-only game, and takes the ground and an honour.
    page, land = hero.follow(), war.target_of(ann)
    expect(page.locator("#chapter strong", has_text="beachhead")).to_be_visible()
    hexagon = page.locator(f'.land[data-land="{land.id}"]')
    hexagon.click()
    hero.tap("Attack it")
    win_by_score(war, ann, hero, phone_of(war.opponent_of(ann)))
    assert war.seen.campaign.territories[land.id].holder == war.seat(ann) != land.holder
    hero.follow("Pick an honour")
    hero.tap("Pick Dead Eyes")
    war.win_by_log(mate)

    # Chapter 2: her honour reaches the dice.
    war.do("open_round")
    battle, attack = war.win_by_log(ann)
    assert "Dead Eyes (honour)" in repr(attack)
    page.goto(f"{live_server.url}/battles/{battle}/sheet/?_sheet=card&unit=a1")
    expect(page.locator("body")).to_contain_text("Dead Eyes (honour)")
    war.win_by_score(war.opponent_of(mate))

    # Chapter 3, and her post about it all.
    war.do("open_round")
    war.win_by_score(ann)
    war.win_by_log(mate)
    hero.follow("Story", "Write a post")
    page.get_by_label("Title").fill("A letter home")
    page.get_by_label("Text", exact=True).fill("We are *still here*.")
    photograph = {"name": "ridge.png", "mimeType": "image/png", "buffer": upload().read()}
    page.locator("#file").set_input_files(photograph)
    hero.tap("Post it")
    war.do("end")

    games = war.seen.campaign.games.values()
    assert sorted(game.settled.result.how for game in games) == ["logged"] * 3 + ["score_only"] * 3
    assert all(team_of(game.seats[0]) != team_of(game.seats[1]) for game in games)
    story = organizer.follow("Story").locator("main")
    for words in (*CHAPTERS, "We are still here.", land.name, "Dead Eyes"):
        expect(story).to_contain_text(words)
    expect(story.locator("img[src*='/pictures/']")).to_have_count(1)

    hero.follow()
    expect(page.locator(".team-table li").first).to_contain_text("5 won, 0 drawn, 1 lost")
    slider = page.get_by_label("The round to show")
    slider.press("Home")
    expect(page.locator(".map-replay output")).to_have_text("At the start")
    assert "held by ann" not in hexagon.get_attribute("aria-label")
    slider.press("ArrowRight")
    expect(page.locator(".map-replay output")).to_have_text("After round 1")
    assert "held by ann" in hexagon.get_attribute("aria-label")

    organizer.follow("More", "Audit")
    organizer.tap("Run the audit")
    finish_all()
    expect(organizer.page.locator("#audit h2.good")).to_be_visible()
    report = audits.report_of(audits.latest(war.organizer, war.seen), war.seen)
    assert (report.findings, len(report.streams), report.attested_debriefs) == ([], 4, 6)
