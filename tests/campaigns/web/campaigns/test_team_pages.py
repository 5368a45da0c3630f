import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from campaigns.ledger.audit.export import audit
from campaigns.services.campaigns import founding, logs, members, teams
from tests.campaigns.services.campaigns.test_import import send
from tests.support.battles import client_of
from tests.support.campaigns import club

from .test_round_pages import visit


@pytest.fixture
def war(make_user, alice, bob):
    war = club(make_user("olga"), alice, bob, make_user("cara"), make_user("dev"))
    for name in ("Iron <Pact>", "=Wardens"):
        visit(war.organizer, war, "teams/", kind="add_team", name=name)
    return war


def chosen(war):
    return [war.seen.campaign.players[seat].team for seat in war.seats]


@pytest.mark.parametrize("public", [False, True])
def test_whoever_sees_the_campaign_sees_its_teams_and_only_an_organizer_arranges_them(
    war, make_user, alice, public
):
    founding.change(war.organizer, war.id, {"public": public})
    people = (alice, make_user("outsider"), None)
    for where in ("", "standings/", "teams/", "standings/teams/export/csv/"):
        answers = [visit(user, war, where).status_code for user in people]
        assert answers == [200, *([200, 200] if public else [404, 302])]
    for posted in (
        {"_assign": "evenly"},
        {"kind": "add_team", "name": "Mine"},
        {"kind": "edit_team", "team": 1, "name": "Mine"},
        {"kind": "remove_team", "team": 1},
        {"kind": "set_team", "seat": war.seats[1], "team": 1},
    ):
        answers = [visit(user, war, "teams/", **posted).status_code for user in people]
        assert answers == [403, 403 if public else 404, 302]
    assert chosen(war) == [None] * 4


def test_sharing_out_keeps_the_organizers_choices_and_a_pick_made_since_the_page_was_drawn(war, alice):
    a, b, *_ = war.seats
    assert "Pick a team" in visit(alice, war).text
    visit(alice, war, "teams/", kind="set_team", seat=a, team=2)
    form = {f"_team.{a}": "", f"_was.{a}": "", f"_team.{b}": "2", f"_was.{b}": ""}
    visit(war.organizer, war, "teams/", _assign="evenly", **form)
    assert chosen(war) == [2, 2, 1, 1]
    assert "Pick a team" not in visit(alice, war).text


def test_team_mates_are_paired_only_after_asking(war):
    teams.assign(war.organizer, war.id, dict(zip(war.seats, [1, 2, 1, 1], strict=True)))
    a, b, c, d = war.seats
    for where, posted in [
        ("games/", {"kind": "swap", "seats.0": b, "seats.1": c}),
        ("games/", {"kind": "challenge", "seats.0": a, "seats.1": d}),
        ("pair/", {"kind": "open_round", f"_table.{a}": 1, f"_table.{c}": 1}),
        ("games/", {"kind": "open_round"}),
    ]:
        before = war.seen.campaign.seq
        asked = visit(war.organizer, war, where, **posted)
        assert "between team-mates, and earns Iron &lt;Pact&gt; nothing" in asked.text
        assert war.seen.campaign.seq == before
        assert visit(war.organizer, war, where, _anyway=1, **posted).status_code == 302


def test_the_teams_table_is_shown_downloaded_and_audited_with_names_as_text(war, alice):
    teams.assign(war.organizer, war.id, dict(zip(war.seats, [1, 2, 1, 2], strict=True)))
    war.do("report", game=1, points=[1, 6])
    war.do("set_team", seat=war.seats[1], team=1)
    for where in ("", "games/", "games/1/", "players/"):
        assert 'aria-label="Iron &lt;Pact&gt;"' in visit(alice, war, where).text
    sheet = visit(alice, war, "standings/teams/export/csv/").content.decode("utf-8-sig")
    assert sheet.splitlines()[1].startswith("1,'=Wardens,1,3,")
    war.do("remove_team", team=2)
    assert audit(b"".join(logs.export(war.organizer, war.id)).splitlines()).sound


def test_the_teams_pages_cost_the_same_queries_for_8_players_and_for_64(war, client):
    client.force_login(war.organizer)
    counts = []
    for size in (8, 64):
        for number in range(len(war.seen.campaign.players), size):
            members.fill_seat(war.organizer, war.id, f"Player {number}")
        teams.assign(war.organizer, war.id, {}, evenly=True)
        war.do("open_round")
        with CaptureQueriesContext(connection) as queries:
            for to in ("", "standings/", "teams/", "games/", "players/", "standings/teams/export/csv/"):
                assert client.get(f"/campaigns/{war.id}/{to}").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_wars_home_has_your_next_game_and_a_plain_leagues_is_its_table(war, alice):
    assert "Your next game" in visit(alice, war).text
    assert "Download as CSV" in visit(alice, war, "standings/").text
    for team in (1, 2):
        war.do("remove_team", team=team)
    home = visit(alice, war).text
    assert "Download as CSV" in home
    assert "Your next game" not in home


def test_teams_and_a_change_of_sides_survive_a_rebuild_and_a_move(make_user, alice, bob):
    with transaction.atomic():
        war = club(make_user("olga"), alice, bob)
        for name in ("North", "South"):
            war.do("add_team", name=name)
        teams.assign(war.organizer, war.id, {}, evenly=True)
        war.do("report", game=1, points=[4, 1])
        war.do("set_team", seat=war.seats[0], team=2)
        call_command("rebuild", verbosity=0)
        exported = b"".join(logs.export(war.organizer, war.id))
        transaction.set_rollback(True)
    client = client_of(alice)
    assert send(client, exported).status_code == 201
    rows = client.get(f"/api/v1/campaigns/{war.id}/standings/teams/").json()
    assert [(row["id"], row["points"], len(row["seats"])) for row in rows] == [(1, 3, 0), (2, 0, 2)]
