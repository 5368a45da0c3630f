import pytest
from django.db import connection

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from campaigns.services import battles
from campaigns.services.errors import Forbidden, NotFound
from campaigns.services.leagues import acts, founding, games, logs, members, rulings
from rules.errors import BadInput, Impossible
from rules.league.pairings import propose
from rules.league.records import service_records
from tests.support.battles import army_of, client_of
from tests.support.leagues import club


@pytest.fixture
def league(make_user, alice, bob):
    return club(make_user("olga"), alice, bob, attrition=True)


def wounds(league, side=1):
    return league.seen.league.players[league.seats[side]].army.cards[0].wounds


def test_finishing_a_battle_reports_it_and_confirming_settles_it_at_its_head(league, alice):
    battle_id = league.fight()
    assert league.seen.game(1).status == "unconfirmed"
    league.confirm()
    facts = league.seen.game(1).settled.result.facts
    assert (facts.battle, facts.head) == (battle_id, battles.get(alice, battle_id).head)
    assert wounds(league).count(0) == 3
    assert CAMPAIGN.replay(store.lines(league.id, 1, 99)) == league.seen.league


def test_a_settled_battle_cannot_be_reopened_but_a_correction_is_followed(league):
    battle_id = league.fight()
    league.confirm()
    with pytest.raises(Impossible, match="settled"):
        battles.act(league.organizer, battle_id, {"kind": "undo", "action": 4})
    fixed = battles.act(league.organizer, battle_id, {"kind": "adjust", "unit": "b1", "models_left": 9})
    assert league.seen.game(1).settled.result.facts.head == fixed.head
    assert wounds(league).count(0) == 1


def test_a_preview_shows_what_a_ruling_changes_and_changes_nothing(league, alice, bob):
    battle_id = league.fight()
    league.confirm()
    dispute = league.do("dispute", bob, game=1, attack=3, reason="They were out of sight").seq
    ruling = {"kind": "rule", "game": 1, "dispute": dispute, "verdict": "void", "points": [1, 3]}
    heads = (league.seen.receipt, battles.get(alice, battle_id).receipt)
    preview = rulings.preview(league.organizer, league.id, ruling)
    assert [(unit.models_before, unit.models_after) for unit in preview.units] == [(7, 10)]
    assert [(moved.before.place, moved.after.place) for moved in preview.standings] == [(2, 1), (1, 2)]
    assert heads == (league.seen.receipt, battles.get(alice, battle_id).receipt)
    assert rulings.rule(league.organizer, league.id, ruling | {"reason": "I saw it"}) == preview
    assert service_records(league.seen.league, league.seats[0])[0].kills == 0


def test_the_next_battle_starts_with_the_losses_and_the_rules_of_the_day(league, alice):
    first = league.fight()
    league.confirm()
    founding.change(league.organizer, league.id, {"ruleset": {"evasion": "off"}})
    league.do("challenge", seats=league.seats)
    second = games.begin(alice, league.id, 2).id
    assert battles.get(alice, second).battle.board.units["b1"].models_left == 7
    assert [battles.get(alice, one).battle.setup.ruleset.evasion for one in (first, second)] == [
        "per_model",
        "off",
    ]


def test_a_rounds_seed_is_revealed_only_when_it_closes(league):
    league.fight()
    league.confirm()
    assert league.seen.league.seed.revealed is None
    assert len(league.do("close_round").rolled) == 3
    assert league.seen.league.seed.revealed


def test_a_seat_with_no_account_is_run_by_its_opponent_until_it_is_handed_over(league, alice, make_user):
    seat = members.fill_seat(league.organizer, league.id, "Walk-in").pk
    members.enrol(league.organizer, league.id, army_of(league.organizer, "Green").pk, seat)
    league.do("challenge", seats=[league.seats[0], seat])
    battle_id = games.begin(alice, league.id, 2).id
    assert battles.get(alice, battle_id).seat.sides == (0, 1)
    newcomer = make_user("newcomer")
    members.claim_seat(newcomer, members.offer_seat(league.organizer, league.id, seat).live_claim)
    assert [battles.get(user, battle_id).seat.sides for user in (alice, newcomer)] == [(0,), (1,)]


def test_members_watch_a_campaigns_battles_and_outsiders_only_if_it_is_public(league, make_user):
    battle_id, watcher, outsider = league.fight(), make_user("watcher"), make_user("outsider")
    members.join(watcher, league.seen.row.live_invite, play=False)
    with pytest.raises(Forbidden):
        battles.act(watcher, battle_id, {"kind": "note", "note": "Hello"})
    with pytest.raises(NotFound):
        battles.get(outsider, battle_id)
    founding.change(league.organizer, league.id, {"public": True})
    assert not battles.get(battles.Visitor(), battle_id).plays


def test_a_deadline_must_be_in_the_calendar(league):
    with pytest.raises(BadInput, match="deadline"):
        league.do("deadline", round=1, deadline="2027-13-01T20:00:00Z")


def test_voiding_a_game_gives_back_only_its_own_losses(league):
    for game, casualties in ((1, 3), (2, 2)):
        league.fight(game, casualties)
        league.confirm(game)
        league.do("challenge", seats=league.seats)
    void = {"kind": "rule", "verdict": "void", "reason": "Wrong mission"}
    assert rulings.preview(league.organizer, league.id, void | {"game": 1}).armies_left == list(league.seats)
    assert rulings.rule(league.organizer, league.id, void | {"game": 2}).armies_changed == [league.seats[1]]
    assert wounds(league).count(0) == 3


def test_reopening_a_campaign_that_has_not_ended_leaves_its_round_open(league):
    league.do("end", ended=False)
    assert league.seen.league.round_is_open


def test_a_round_is_paired_outside_the_lock_unless_someone_joins_meanwhile(league, monkeypatch, make_user):
    depths, outside, late = [], len(connection.atomic_blocks), make_user("late")

    def watched(state):
        depths.append(len(connection.atomic_blocks) - outside)
        members.join(late, league.seen.row.live_invite)
        return propose(state)

    monkeypatch.setattr(acts, "propose", watched)
    assert sorted(len(game.seats) for game in league.do("open_round").change.games) == [1, 2]
    league.do("open_round")
    assert depths == [0, 1, 0]


def test_a_newcomer_is_told_of_a_seat_in_their_name_and_numbered_if_they_join(league, make_user):
    members.fill_seat(league.organizer, league.id, "Carl")
    carl, token = make_user("carl"), league.seen.row.live_invite
    assert "There is a seat for Carl already" in client_of(carl).get(f"/invite/{token}/").text
    assert members.join(carl, token).me.name == "carl (2)"


def test_a_visitors_export_names_no_spectator(league, make_user):
    members.join(make_user("lurker"), league.seen.row.live_invite, play=False)
    founding.change(league.organizer, league.id, {"public": True})
    exports = [b"".join(logs.export(user, league.id)) for user in (league.organizer, None)]
    assert [b"lurker" in export for export in exports] == [True, False]
