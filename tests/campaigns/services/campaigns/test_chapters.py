import io
import json

import pytest
from django.core.management import call_command
from django.db import transaction
from msgspec.structs import replace

from campaigns.ledger.audit.export import audit
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.campaigns import (
    access,
    chapters,
    duties,
    game_dates,
    games,
    imports,
    logs,
    members,
    timeline,
)
from campaigns.services.campaigns.chapters import ChapterChanges
from campaigns.services.errors import Forbidden
from campaigns.services.missions import missions
from rules.errors import BadInput, Breach, Impossible, NotYours
from rules.missions.built_in import BUILT_IN_MISSIONS
from rules.reading import read_army
from tests.support.campaigns import club
from tests.support.game import marines

MISSION, OTHER = list(BUILT_IN_MISSIONS)[:2]


@pytest.fixture
def war(make_user, alice, bob):
    return club(make_user("olga"), alice, bob, time_zone="Europe/London", attrition=True)


def plan(war, number, **changes):
    return chapters.plan(war.organizer, war.id, {number: ChapterChanges(**changes)})


def enrol(war, player, points, *, approve=True):
    army = armies.create(
        player, read_army({"name": f"List {points}", "units": [marines(5) | {"points": points}]})
    )
    seen = members.enrol(player, war.id, army.pk)
    if approve:
        war.do("approve", seat=seen.me.pk, army=seen.campaign.seq)


def fielded(war):
    seen = war.seen
    return seen.campaign.players[war.seats[0]].army.points, seen.member(war.seats[0]).army_name


def exported(war, viewer=None):
    return b"".join(logs.export(viewer or war.organizer, war.id))


def findings(war):
    return [one.detail for one in audit(io.BytesIO(exported(war)).read().splitlines()).findings]


def duty_texts(war, player):
    return [one.text for one in duties.duties_of(access.get(player, war.id))]


@pytest.mark.parametrize("revision", [1, 2])
def test_a_round_takes_its_chapters_deadline_and_the_mission_as_it_was_pinned(
    make_user, alice, bob, revision
):
    war = club(make_user("olga"), alice, bob, time_zone="Europe/London", revision=revision)
    mission = missions.create(war.organizer, {"name": "Hold the Ford", "turns": 4})
    plan(war, 2, title="Thaw", starts="2097-07-01", deadline="2097-07-07", mission=mission.slug)
    missions.delete(war.organizer, mission.slug)
    plan(war, 2, points_limit=5000)
    war.do("open_round", pairings=[war.seats])
    assert war.seen.campaign.rounds[2].deadline == "2097-07-07T22:59:00Z"
    assert battles.view_of(games.begin(alice, war.id, 2)).battle.setup.mission == mission
    before = war.seen.campaign
    call_command("rebuild", verbosity=0)
    assert war.seen.campaign == before
    assert findings(war) == []
    assert b"Thaw" not in exported(war).split(b"\n", 1)[1]


def test_only_an_organizer_swaps_the_mission_and_the_story_says_so(war, alice):
    plan(war, 1, mission=MISSION)
    with pytest.raises(Forbidden, match="An organizer can swap it"):
        games.begin(alice, war.id, 1, mission=OTHER)
    assert (
        battles.view_of(games.begin(war.organizer, war.id, 1, mission=OTHER)).battle.setup.mission.slug
        == OTHER
    )
    assert "set the chapter's mission aside" in timeline.page(war.seen).rounds[0].entries[0].details[0]
    assert findings(war) == []


def test_the_audit_finds_a_battle_that_did_not_get_its_chapters_mission(war, alice, monkeypatch):
    plan(war, 1, mission=MISSION)
    monkeypatch.setattr(chapters, "whole_mission", lambda *_: replace(BUILT_IN_MISSIONS[MISSION], turns=2))
    games.begin(alice, war.id, 1)
    assert findings(war) == ["Event 1 does not open with its chapter's mission."]


def test_a_list_sent_ahead_is_played_only_once_its_chapter_opens(war, alice):
    plan(war, 1, points_limit=500)
    plan(war, 2, points_limit=750)
    enrol(war, alice, 500)
    with pytest.raises(Impossible, match=r"the limit is 500\. In chapter 2 it is 750"):
        enrol(war, alice, 751)
    enrol(war, alice, 750)
    assert not any("Approve" in text for text in duty_texts(war, war.organizer))
    war.do("close_round")
    assert fielded(war) == (500, "List 500")
    war.do("open_round")
    assert fielded(war) == (750, "List 750")
    assert findings(war) == []


def test_a_list_sent_ahead_waits_for_a_battle_in_progress_and_takes_on_its_losses(war, alice, bob):
    plan(war, 1, points_limit=500)
    plan(war, 2, points_limit=750)
    for player in (alice, bob):
        enrol(war, player, 500)
    war.fight(casualties=3)
    enrol(war, bob, 750)
    war.do("open_round", pairings=[war.seats])
    assert war.seen.campaign.players[war.seats[1]].army.points == 500
    rolled = war.do("confirm", bob, game=1, report=war.seen.game(1).report.seq).recoveries
    army = war.seen.campaign.players[war.seats[1]].army
    assert (army.points, army.cards[0].wounds.count(0)) == (750, 3 - sum(one.models for one in rolled))
    games.begin(alice, war.id, 2)
    assert findings(war) == []


def test_an_army_over_the_limit_plays_only_by_an_organizers_override(war, alice, bob):
    enrol(war, alice, 800)
    enrol(war, bob, 300)
    plan(war, 1, points_limit=500)
    assert "Cut your army to 500 pts" in duty_texts(war, alice)
    assert "Enlarge your army to 500 pts" in duty_texts(war, bob)
    for user in (alice, war.organizer):
        with pytest.raises(Breach, match="800 points, and the limit of chapter 1 is 500"):
            games.begin(user, war.id, 1)
    with pytest.raises(NotYours):
        games.begin(alice, war.id, 1, override="Please")
    games.begin(war.organizer, war.id, 1, override="Both agree")
    assert timeline.page(war.seen).rounds[0].entries[0].reason == "Both agree"
    assert findings(war) == []


def test_a_chapter_is_removed_until_it_opens_and_mended_until_it_closes(war):
    plan(war, 2, title="Gone")
    assert chapters.of(chapters.plan(war.organizer, war.id, {2: None})) == []
    plan(war, 1, deadline="2097-01-01 21:00")
    war.do("deadline", round=1, deadline="2097-01-02T21:00:00Z")
    assert plan(war, 1, points_limit=900).campaign.rounds[1].deadline == "2097-01-02T21:00:00Z"
    with pytest.raises(Impossible, match="has opened"):
        chapters.plan(war.organizer, war.id, {1: None})
    war.do("close_round")
    with pytest.raises(Impossible, match="is closed"):
        plan(war, 1, points_limit=1000)
    assert chapters.get(plan(war, 1, title="Frost"), 1).title == "Frost"


def test_one_bad_chapter_saves_none(war):
    changes = {2: ChapterChanges(title="Fine"), 3: ChapterChanges(starts="2097-02-02", deadline="2097-02-01")}
    with pytest.raises(BadInput, match="deadline: cannot be before"):
        chapters.plan(war.organizer, war.id, changes)
    assert chapters.of(war.seen) == []


def test_a_briefing_that_is_held_back_reaches_no_player_until_its_chapter_opens(war, alice):
    plan(war, 2, title="Thaw", briefing="The abbot is a traitor", held_back=True)
    assert chapters.get(access.get(alice, war.id), 2).briefing is None
    assert b"traitor" not in exported(war, alice)
    assert json.loads(exported(war).splitlines()[0])["extras"]["chapter_texts"][0]["held_back"]
    war.do("open_round")
    assert chapters.get(access.get(alice, war.id), 2).briefing == "The abbot is a traitor"


def test_a_plan_its_words_and_agreed_dates_move_to_another_server(make_user, alice, bob):
    with transaction.atomic():
        war = club(make_user("olga"), alice, bob)
        plan(war, 2, title="Thaw", briefing="Secret", held_back=True, mission=MISSION, points_limit=750)
        dates = game_dates.propose(alice, war.id, 1, "2097-07-03 19:00")
        planned, file = chapters.of(war.seen), exported(war)
        transaction.set_rollback(True)
    seen = imports.take_in(bob, io.BytesIO(file))
    assert (chapters.of(seen), game_dates.of_game(seen, 1)) == (planned, dates)
    assert chapters.mission_in(seen, 2) == BUILT_IN_MISSIONS[MISSION]
