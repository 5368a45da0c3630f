import pytest
from django.db import connection

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from campaigns.services.battles import battles
from campaigns.services.battles.seats import Visitor
from campaigns.services.campaigns import acts, founding, games, logs, members, rulings
from campaigns.services.errors import Forbidden, NotFound
from rules.campaign.pairings import propose
from rules.campaign.records import service_records
from rules.errors import BadInput, Impossible
from tests.support.battles import army_of, client_of
from tests.support.campaigns import club


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob, attrition=True)


def wounds(campaign, side=1):
    return campaign.seen.campaign.players[campaign.seats[side]].army.cards[0].wounds


def test_finishing_a_battle_reports_it_and_confirming_settles_it_at_its_head(campaign, alice):
    battle_id = campaign.fight()
    assert campaign.seen.game(1).status == "unconfirmed"
    campaign.confirm()
    facts = campaign.seen.game(1).settled.result.facts
    assert (facts.battle, facts.head) == (battle_id, battles.get(alice, battle_id).head)
    assert wounds(campaign).count(0) == 3
    assert CAMPAIGN.replay(store.lines(campaign.id, 1, 99)) == campaign.seen.campaign


def test_a_settled_battle_cannot_be_reopened_but_a_correction_is_followed(campaign):
    battle_id = campaign.fight()
    campaign.confirm()
    with pytest.raises(Impossible, match="settled"):
        battles.act(campaign.organizer, battle_id, {"kind": "undo", "action": 4})
    fixed = battles.act(campaign.organizer, battle_id, {"kind": "adjust", "unit": "b1", "models_left": 9})
    assert campaign.seen.game(1).settled.result.facts.head == fixed.head
    assert wounds(campaign).count(0) == 1


def test_a_preview_shows_what_a_ruling_changes_and_changes_nothing(campaign, alice, bob):
    battle_id = campaign.fight()
    campaign.confirm()
    dispute = campaign.do("dispute", bob, game=1, attack=3, reason="They were out of sight").seq
    ruling = {"kind": "rule", "game": 1, "dispute": dispute, "verdict": "void", "points": [1, 3]}
    heads = (campaign.seen.receipt, battles.get(alice, battle_id).receipt)
    preview = rulings.preview(campaign.organizer, campaign.id, ruling)
    assert [(unit.models_before, unit.models_after) for unit in preview.units] == [(7, 10)]
    assert [(moved.before.place, moved.after.place) for moved in preview.standings] == [(2, 1), (1, 2)]
    assert heads == (campaign.seen.receipt, battles.get(alice, battle_id).receipt)
    assert rulings.rule(campaign.organizer, campaign.id, ruling | {"reason": "I saw it"}) == preview
    assert service_records(campaign.seen.campaign, campaign.seats[0])[0].kills == 0


def test_the_next_battle_starts_with_the_losses_and_the_rules_of_the_day(campaign, alice):
    first = campaign.fight()
    campaign.confirm()
    founding.change(campaign.organizer, campaign.id, {"ruleset": {"evasion": "off"}})
    campaign.do("challenge", seats=campaign.seats)
    second = games.begin(alice, campaign.id, 2).id
    assert battles.get(alice, second).battle.board.units["b1"].models_left == 7
    assert [battles.get(alice, one).battle.setup.ruleset.evasion for one in (first, second)] == [
        "per_model",
        "off",
    ]


def test_a_rounds_seed_is_revealed_only_when_it_closes(campaign):
    campaign.fight()
    campaign.confirm()
    assert campaign.seen.campaign.seed.revealed is None
    assert len(campaign.do("close_round").rolled) == 3
    assert campaign.seen.campaign.seed.revealed


def test_a_seat_with_no_account_is_run_by_its_opponent_until_it_is_handed_over(campaign, alice, make_user):
    seat = members.fill_seat(campaign.organizer, campaign.id, "Walk-in").pk
    members.enrol(campaign.organizer, campaign.id, army_of(campaign.organizer, "Green").pk, seat)
    campaign.do("challenge", seats=[campaign.seats[0], seat])
    battle_id = games.begin(alice, campaign.id, 2).id
    assert battles.get(alice, battle_id).seat.sides == (0, 1)
    newcomer = make_user("newcomer")
    members.claim_seat(newcomer, members.offer_seat(campaign.organizer, campaign.id, seat).live_claim)
    assert [battles.get(user, battle_id).seat.sides for user in (alice, newcomer)] == [(0,), (1,)]


def test_members_watch_a_campaigns_battles_and_outsiders_only_if_it_is_public(campaign, make_user):
    battle_id, watcher, outsider = campaign.fight(), make_user("watcher"), make_user("outsider")
    members.join(watcher, campaign.seen.row.live_invite, play=False)
    with pytest.raises(Forbidden):
        battles.act(watcher, battle_id, {"kind": "note", "note": "Hello"})
    with pytest.raises(NotFound):
        battles.get(outsider, battle_id)
    founding.change(campaign.organizer, campaign.id, {"public": True})
    assert not battles.get(Visitor(), battle_id).plays


@pytest.mark.parametrize(
    "sent", ["2027-03-29T01:00:00+05:00", "2027-03-28T20:00:00.250Z", "2027-03-28 15:00-05"]
)
def test_a_deadline_with_any_offset_is_logged_in_utc(campaign, sent):
    campaign.do("deadline", round=1, deadline=sent)
    assert campaign.seen.campaign.rounds[1].deadline == "2027-03-28T20:00:00Z"


@pytest.mark.parametrize("sent", ["Friday", "2027-03-28T20:00", "", "9999-12-31T23:00:00-05:00"])
def test_a_deadline_that_is_no_instant_is_refused_with_an_example(campaign, sent):
    with pytest.raises(BadInput, match="such as 2027"):
        campaign.do("deadline", round=1, deadline=sent)


def test_a_deadline_must_be_in_the_calendar(campaign):
    with pytest.raises(BadInput, match="deadline"):
        campaign.do("deadline", round=1, deadline="2027-13-01T20:00:00Z")


def test_voiding_a_game_gives_back_only_its_own_losses(campaign):
    for game, casualties in ((1, 3), (2, 2)):
        campaign.fight(game, casualties)
        campaign.confirm(game)
        campaign.do("challenge", seats=campaign.seats)
    void = {"kind": "rule", "verdict": "void", "reason": "Wrong mission"}
    assert rulings.preview(campaign.organizer, campaign.id, void | {"game": 1}).armies_left == list(
        campaign.seats
    )
    assert rulings.rule(campaign.organizer, campaign.id, void | {"game": 2}).armies_changed == [
        campaign.seats[1]
    ]
    assert wounds(campaign).count(0) == 3


def test_reopening_a_campaign_that_has_not_ended_leaves_its_round_open(campaign):
    campaign.do("end", ended=False)
    assert campaign.seen.campaign.round_is_open


def test_a_round_is_paired_outside_the_lock_unless_someone_joins_meanwhile(campaign, monkeypatch, make_user):
    depths, outside, late = [], len(connection.atomic_blocks), make_user("late")

    def watched(state):
        depths.append(len(connection.atomic_blocks) - outside)
        members.join(late, campaign.seen.row.live_invite)
        return propose(state)

    monkeypatch.setattr(acts, "propose", watched)
    assert sorted(len(game.seats) for game in campaign.do("open_round").change.games) == [1, 2]
    campaign.do("open_round")
    assert depths == [0, 1, 0]


def test_a_newcomer_is_told_of_a_seat_in_their_name_and_numbered_if_they_join(campaign, make_user):
    members.fill_seat(campaign.organizer, campaign.id, "Carl")
    carl, token = make_user("carl"), campaign.seen.row.live_invite
    assert "There is a seat for Carl already" in client_of(carl).get(f"/invite/{token}/").text
    assert members.join(carl, token).me.name == "carl (2)"


def test_a_visitors_export_names_no_spectator(campaign, make_user):
    members.join(make_user("lurker"), campaign.seen.row.live_invite, play=False)
    founding.change(campaign.organizer, campaign.id, {"public": True})
    exports = [b"".join(logs.export(user, campaign.id)) for user in (campaign.organizer, None)]
    assert [b"lurker" in export for export in exports] == [True, False]
