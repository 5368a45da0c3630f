from datetime import UTC, datetime

import icalendar
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.services.campaigns import calendars, chapters, extras, founding, game_dates, logs, members
from campaigns.services.campaigns.chapters import ChapterChanges
from rules.missions.built_in import BUILT_IN_MISSIONS
from tests.support.campaigns import club

MISSION = next(iter(BUILT_IN_MISSIONS.values()))
EVENING = datetime(2097, 7, 3, 18, tzinfo=UTC)


@pytest.fixture
def war(make_user, alice, bob):
    war = club(make_user("olga"), alice, bob, time_zone="Europe/London")
    words = {"title": "Frost", "briefing": "**Hold** <b>on</b>", "mission": MISSION.slug}
    chapters.plan(
        war.organizer, war.id, {1: ChapterChanges(**words, starts="2097-07-01", deadline="2097-07-07")}
    )
    return war


def browser_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def url(war, name, *more):
    return reverse(name, args=[war.id, *more])


def events_at(address):
    answer = Client().get(address)
    assert answer["Content-Type"] == "text/calendar; charset=utf-8"
    return {one["uid"].split(".")[0]: one for one in icalendar.Calendar.from_ical(answer.content).events}


def test_one_form_plans_six_weekly_chapters_that_escalate_across_a_change_of_the_clocks(war):
    run = {"first": 2, "count": 6, "starts": "2097-10-07", "days": 7, "points_limit": 500, "rise": 250}
    posted = {f"run-{name}": value for name, value in run.items()} | {"run-missions": "on", "add": "1"}
    client = browser_of(war.organizer)
    assert client.post(url(war, "campaign-plan"), posted).status_code == 302
    planned = list(war.seen.campaign.chapters.values())[1:]
    assert [one.points_limit for one in planned] == [500, 750, 1000, 1250, 1500, 1750]
    assert (planned[0].deadline, planned[-1].deadline) == ("2097-10-13T22:59:00Z", "2097-11-17T23:59:00Z")
    assert all(one.mission for one in planned)
    assert "The plan has changed" in client.post(url(war, "campaign-plan"), posted).text


def test_the_plan_saves_only_what_was_changed_and_keeps_what_was_typed_when_refused(war):
    client = browser_of(war.organizer)
    posted = {
        "1-title": "Stale",
        "initial-1-title": "Stale",
        "1-points_limit": 900,
        "1-deadline": "2097-01-01T10:00",
    }
    refused = client.post(url(war, "campaign-plan"), posted)
    assert refused.status_code == 400
    assert "Deadline cannot be before the chapter starts." in refused.text
    assert 'value="900"' in refused.text
    client.post(url(war, "campaign-plan"), posted | {"1-deadline": ""})
    shown = chapters.get(war.seen, 1)
    assert (shown.title, shown.points_limit, shown.mission.slug) == ("Frost", 900, MISSION.slug)


@pytest.mark.parametrize(
    "page", [("campaign",), ("campaign-rounds",), ("campaign-game", 1), ("campaign-chapters",)]
)
def test_a_player_reads_the_chapter_and_its_markup_is_harmless(war, alice, page):
    text = browser_of(alice).get(url(war, *page)).text
    assert "Chapter 1: Frost" in text
    assert "<strong>Hold</strong> &lt;b&gt;" in text
    assert 'name="mission"' not in text


def test_the_api_plans_chapters_and_names_a_bad_field(war, api):
    client, route = api(war.organizer), url(war, "api:campaign-chapters")
    refused = client.post(route, {"chapters": [{}, {"starts": "soon"}]})
    assert refused.status_code == 400
    assert "chapters[1].starts" in refused.text
    made = client.post(route, {"chapters": [{"title": "Thaw", "deadline": "2097-07-14T21:00:00+02:00"}]})
    assert (made.json()[0]["round"], made.json()[0]["deadline"]) == (2, "2097-07-14T19:00:00Z")
    assert client.patch(url(war, "api:campaign-chapter", 1), {"mission": None}).json()["mission"] is None
    assert client.delete(url(war, "api:campaign-chapter", 2)).status_code == 204


def test_one_proposes_a_date_and_the_opponent_counters_or_accepts(war, alice, bob):
    ann, ben, route = browser_of(alice), browser_of(bob), url(war, "campaign-game-date", 1)
    ann.post(route, {"do": "propose", "at": "2097-07-02T19:00"})
    assert "Answer a proposed date" in ben.get(url(war, "campaign")).text
    assert ann.post(route, {"do": "accept", "at": "2097-07-02T19:00"}).status_code == 403
    assert ann.post(route, {"do": "set", "at": "2097-07-02T19:00"}).status_code == 403
    assert "Date is in the past" in ben.post(route, {"do": "propose", "at": "2001-07-03T19:00"}).text
    ben.post(route, {"do": "propose", "at": "2097-07-03T19:00"})
    assert ann.post(route, {"do": "accept", "at": "2097-07-02T19:00"}).status_code == 409
    ann.post(route, {"do": "accept", "at": "2097-07-03T19:00:00+01:00"})
    assert game_dates.of_game(war.seen, 1) == game_dates.Dates(EVENING)
    assert "Play bob on Wed 3 Jul, 19:00" in ann.get(url(war, "campaign")).text


def test_a_date_lapses_when_the_pair_changes(war):
    game_dates.propose(war.organizer, war.id, 1, "2097-07-03 19:00")
    war.do("swap", seats=[war.seats[0], members.fill_seat(war.organizer, war.id, "Cy").pk])
    assert game_dates.of_game(war.seen, 1) == game_dates.Dates()


def test_the_feed_is_in_utc_keeps_text_as_text_and_counts_each_entrys_changes(war, alice, api):
    name = "War; one,\\two END:VEVENT é" + "x" * 80
    founding.change(war.organizer, war.id, {"name": name})
    game_dates.propose(war.organizer, war.id, 1, "2097-07-03 19:00")
    link = api(alice).post(url(war, "api:campaign-calendar"))
    assert (link.status_code, set(link.json())) == (201, {"url", "token", "expires_at"})
    first = events_at(link.json()["url"])
    assert set(first) == {"chapter-1", "deadline-1", "game-1"}
    assert first["game-1"]["summary"] == f"alice v bob ({name})"
    assert b"DTSTART:20970703T180000Z" in first["game-1"].to_ical()
    game_dates.propose(war.organizer, war.id, 1, "2097-07-04 19:00")
    later = events_at(link.json()["url"])
    assert [later[key]["sequence"] for key in first] == [0, 0, 1]
    assert [later[key]["uid"] for key in first] == [one["uid"] for one in first.values()]
    assert link.json()["token"].encode() not in b"".join(logs.export(alice, war.id))
    assert "game-1" not in events_at(api(war.organizer).post(url(war, "api:campaign-calendar")).json()["url"])


@pytest.mark.parametrize("how", ["renewed", "revoked", "left"])
def test_a_feed_stops(war, alice, api, how):
    client, route = api(alice), url(war, "api:campaign-calendar")
    link = client.post(route).json()
    assert client.get(route).json() == link
    if how == "left":
        members.remove_member(alice, war.id, war.seats[0])
    else:
        (client.post if how == "renewed" else client.delete)(route)
    assert Client().get(link["url"]).status_code == 404


def test_a_feed_that_fails_leaves_its_token_out_of_the_servers_log(war, alice, caplog, monkeypatch):
    token = calendars.renew(alice, war.id)
    monkeypatch.setattr(calendars, "feed", lambda *_: 1 / 0)
    assert (
        Client(raise_request_exception=False).get(reverse("calendar-feed", args=[token])).status_code == 500
    )
    assert "/calendar/TOKEN/" in caplog.text
    assert token not in caplog.text


def test_words_and_dates_arrive_from_an_export_as_they_left(war, alice):
    game_dates.propose(alice, war.id, 1, "2097-07-03 19:00")
    seen, left = war.seen, extras.exported(war.seen)
    extras.erase_campaign(war.id)
    assert chapters.get(seen, 1).title == ""
    for row in extras.arriving(extras.Arrival(war.id, seen.campaign, frozenset(seen.members), {}), left):
        row.save()
    assert chapters.get(seen, 1).title == "Frost"
    assert game_dates.of_game(seen, 1) == game_dates.Dates(None, EVENING, war.seats[0])


AT = {"at": "2097-07-03T19:00"}
# Who is let through, from the fewest up: organizer, player, another player, spectator, outsider, no login.
ROUTES = [
    ("get", "campaign-chapters", (), None, 6),
    ("get", "campaign-chapter-mission", (1,), None, 6),
    ("get", "campaign-plan", (), None, 1),
    ("post", "campaign-plan", (), {}, 1),
    ("post", "campaign-game-date", (1,), AT, 2),
    ("get", "campaign-calendar", (), None, 4),
    ("post", "campaign-calendar", (), {}, 4),
    ("get", "api:campaign-chapters", (), None, 6),
    ("get", "api:campaign-chapter", (1,), None, 6),
    ("get", "api:campaign-chapter-mission", (1,), None, 6),
    ("post", "api:campaign-chapters", (), {"chapters": [{}]}, 1),
    ("patch", "api:campaign-chapter", (2,), {"title": "Thaw"}, 1),
    ("delete", "api:campaign-chapter", (2,), None, 1),
    ("get", "api:campaign-game-date", (1,), None, 4),
    ("put", "api:campaign-game-date", (1,), AT, 2),
    ("post", "api:campaign-date-accept", (1,), AT, 2),
    ("delete", "api:campaign-game-date", (1,), None, 2),
    *((method, "api:campaign-calendar", (), None, 4) for method in ("get", "post", "delete")),
]


@pytest.mark.parametrize("public", [False, True])
def test_each_route_lets_in_only_those_it_is_for(war, alice, make_user, api, public):
    founding.change(war.organizer, war.id, {"public": public})
    people = [war.organizer, alice, *map(make_user, ("cy", "di", "eve")), None]
    for person, play in ((people[2], True), (people[3], False)):
        members.join(person, war.seen.row.live_invite, play=play)
    clients = [(browser_of(one), api(one)) for one in people]
    for method, name, more, body, allowed in ROUTES:
        by_api = name.startswith("api:")
        for place, pair in enumerate(clients):
            answer = getattr(pair[by_api], method)(url(war, name, *more), *[body] * (body is not None))
            status = 401 if "login" in answer.get("Location", "") else answer.status_code
            if place < allowed and (public or place < 4):
                assert status < 400, (method, name, place)
            else:
                assert status == (401 if place == 5 else 404 if place == 4 and not public else 403), (
                    method,
                    name,
                    place,
                )


def test_the_pages_and_the_feed_cost_the_same_queries_for_8_players_and_for_64(war, alice):
    client, counts = browser_of(war.organizer), []
    addresses = [url(war, name) for name in ("campaign-chapters", "campaign-plan", "campaign-calendar")]
    addresses += [
        url(war, "campaign-game", 1),
        reverse("calendar-feed", args=[calendars.renew(alice, war.id)]),
    ]
    for size in (8, 64):
        for number in range(len(war.seen.campaign.players), size):
            members.fill_seat(war.organizer, war.id, f"Player {number}")
        client.get(addresses[-1])
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(address).status_code for address in addresses} == {200}
        counts.append(len(queries))
    assert counts[0] == counts[1]
