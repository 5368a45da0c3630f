"""A played game counts however it is settled, and then only an organizer changes it.

Alice, Bob and the organizer are three accounts. Every test ends by auditing and rebuilding its campaign.
"""

import io
from functools import partial
from unittest.mock import patch

import pytest
from django.db import transaction

from campaigns.ledger.audit.export import audit
from campaigns.services import rebuilding
from campaigns.services.battles import battles
from campaigns.services.campaigns import disputes, games, imports, logs, members, rulings, timeline
from rules.campaign.records import service_records
from rules.campaign.standings import standings
from rules.errors import Impossible, NotYours
from rules.revisions import REVISION
from rules.rulebook import Rulebook
from tests.support.battles import army_of
from tests.support.campaigns import club
from tests.support.logs import forged

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 2}
POINTS = {"kind": "score", "side": 0, "points": 3}
FINISH = {"kind": "finish", "points": [3, 1]}
ABANDON = {"kind": "abandon"}


def exported(campaign):
    return b"".join(logs.export(campaign.organizer, campaign.id))


@pytest.fixture
def found(make_user, alice, bob):
    made = []

    def found(**terms):
        made.append(club(make_user("olga"), alice, bob, **{"attrition": True} | terms))
        return made[-1]

    yield found
    for campaign in made:
        state = campaign.seen.campaign
        assert audit(exported(campaign).splitlines()).findings == []
        assert [why for _, _, why in rebuilding.rebuild() if why] == []
        assert campaign.seen.campaign == state
        assert timeline.page(campaign.seen).rounds


@pytest.fixture
def campaign(found):
    return found()


def play(campaign, user, *commands, game=1):
    battle_id = games.begin(user, campaign.id, game).id
    for command in commands:
        battles.act(user, battle_id, command)
    return battle_id


def undo(user, battle_id):
    latest = battles.get(user, battle_id).battle.progress.standing.seq
    assert battles.act(user, battle_id, {"kind": "undo", "action": latest}).event.type == "action_undone"


def rule(campaign, verdict, game=1, **more):
    data = {"kind": "rule", "game": game, "verdict": verdict, "reason": "I saw it"}
    return rulings.rule(campaign.organizer, campaign.id, data | more)


def counted(campaign):
    """Bob's casualties, Alice's kills, her victory points, and the supply of each."""
    state, (alice, bob) = campaign.seen.campaign, campaign.seats
    return (
        state.players[bob].army.cards[0].wounds.count(0),
        service_records(state, alice)[0].kills,
        next(row.vp_for for row in standings(state) if row.seat == alice),
        (state.supply_of(alice), state.supply_of(bob)),
    )


def forfeit(campaign, by=None):
    return campaign.do("forfeit", by or campaign.players[1], game=1, seats=[campaign.seats[1]])


def agree_on_a_score(campaign):
    campaign.do("report", campaign.players[0], game=1, points=[3, 1])
    campaign.confirm()


def organizer_reports(campaign):
    campaign.do("report", game=1, points=[3, 1])


IN_FULL = (2, 2, 3, (100, 50))


@pytest.mark.parametrize("ending", [[FINISH], [], [ABANDON]], ids=["finished", "unfinished", "abandoned"])
@pytest.mark.parametrize("settle", [forfeit, agree_on_a_score, organizer_reports])
def test_what_a_battle_logged_counts_however_its_game_is_settled(campaign, alice, ending, settle):
    play(campaign, alice, SHOT, POINTS, *ending)
    settle(campaign)
    assert counted(campaign) == IN_FULL


def test_a_forfeit_before_anything_happens_earns_nothing_whatever_is_entered_after(campaign, alice, bob):
    battle_id = play(campaign, alice)
    forfeit(campaign)
    battles.act(bob, battle_id, {"kind": "finish", "points": [0, 99]})
    assert counted(campaign) == (0, 0, 0, (0, 0))
    assert campaign.seen.game(1).settled.result.points == (0, 0)


def test_a_battle_settled_early_can_still_be_finished_and_its_result_stands(campaign, alice, bob):
    battle_id = play(campaign, alice, SHOT)
    agree_on_a_score(campaign)
    view = battles.act(bob, battle_id, {"kind": "finish", "points": [0, 9]})
    assert view.battle.progress.seed.revealed
    assert counted(campaign) == IN_FULL


def test_a_ruling_keeps_a_forfeited_games_losses_and_voiding_gives_them_back(campaign, alice):
    play(campaign, alice, SHOT, FINISH)
    forfeit(campaign)
    rule(campaign, "amend", points=[5, 1])
    assert counted(campaign) == (2, 2, 5, (100, 50))
    rule(campaign, "void")
    assert counted(campaign) == (0, 0, 0, (0, 0))
    rule(campaign, "amend", points=[3, 1])
    assert counted(campaign) == IN_FULL


@pytest.mark.parametrize("verdict", ["amend", "uphold"])
def test_once_revision_2_is_taken_up_a_ruling_brings_back_what_a_forfeit_lost(found, alice, verdict):
    campaign = found(revision=1)
    play(campaign, alice, SHOT, FINISH)
    forfeit(campaign)
    campaign.do("adopt_revision")
    assert counted(campaign) == (0, 0, 0, (0, 0))
    dispute = campaign.do("dispute", alice, game=1, reason="We played it").seq
    rule(campaign, verdict, dispute=dispute, **({"points": [3, 1]} if verdict == "amend" else {}))
    assert counted(campaign) == IN_FULL


def test_a_forfeit_that_leaves_its_battle_out_fails_the_audit(found, alice):
    campaign = found(revision=1)
    play(campaign, alice, SHOT, FINISH)
    seq = forfeit(campaign).seq
    own = exported(campaign).splitlines()[: seq + 1]
    findings = audit(forged(own, lambda events: events[0].update(revision=2))).findings
    assert any(one.seq == seq and "battle are missing" in one.detail for one in findings)


@pytest.fixture
def against_a_walk_in(found, alice, request):
    """Game 2, and its battle, in which Alice runs both sides. Both pin the revision asked for."""
    campaign = found(revision=request.param)
    seat = members.fill_seat(campaign.organizer, campaign.id, "Walk-in").pk
    members.enrol(campaign.organizer, campaign.id, army_of(campaign.organizer, "Green").pk, seat)
    campaign.do("challenge", seats=[campaign.seats[0], seat])
    with patch("rules.campaign.battles.Rulebook") as rulebook:
        rulebook.of = partial(Rulebook.of, revision=request.param)
        return campaign, play(campaign, alice, SHOT, game=2)


@pytest.mark.parametrize("against_a_walk_in", [1, REVISION], indirect=True)
@pytest.mark.parametrize("finished", [True, False])
def test_only_an_organizer_changes_a_settled_battle(against_a_walk_in, alice, finished):
    campaign, battle_id = against_a_walk_in
    if finished:
        battles.act(alice, battle_id, FINISH)
    campaign.do("report", game=2, points=[3, 1])
    rule(campaign, "void", 2, dispute=campaign.do("dispute", game=2, attack=3, reason="Hidden").seq)
    before = battles.get(alice, battle_id)
    for command in (
        {"kind": "adjust", "unit": "b1", "models_left": 8, "corrects": 3},
        {"kind": "adjust", "unit": "b2", "models_left": 0},
        {"kind": "undo", "action": before.battle.progress.standing.seq},
        SHOT | {"attacker": "a2"},
        POINTS,
    ):
        with pytest.raises(Impossible, match=r"is settled|is over"):
            battles.act(alice, battle_id, command)
    assert battles.get(alice, battle_id).head == before.head
    battles.act(alice, battle_id, {"kind": "note", "note": "Unfair"})
    fixed = battles.act(campaign.organizer, battle_id, {"kind": "adjust", "unit": "b2", "models_left": 9})
    assert fixed.battle.board.units["b2"].models_left == 9


@pytest.mark.parametrize("against_a_walk_in", [1, REVISION], indirect=True)
def test_a_ruling_on_an_attack_is_not_corrected_away_or_added_to(against_a_walk_in, alice):
    campaign, battle_id = against_a_walk_in
    fix = {"kind": "adjust", "unit": "b1", "models_left": 7, "corrects": 3}
    battles.act(alice, battle_id, fix)
    dispute = campaign.do("dispute", game=2, attack=3, reason="Hidden").seq
    rule(campaign, "void", 2, dispute=dispute)
    with pytest.raises(Impossible, match="has ruled on that attack"):
        battles.act(alice, battle_id, fix)
    case = disputes.case(campaign.seen, 2, dispute)
    assert (case.attack.line.corrected_by, case.ruling.corrections) == ([4, 5], [5])


def test_a_request_from_before_the_settlement_cannot_be_granted_by_a_player(campaign, alice, bob):
    battle_id = play(campaign, alice, SHOT, FINISH)
    asked = battles.act(alice, battle_id, {"kind": "adjust", "unit": "b2", "models_left": 0}).seq
    campaign.confirm()
    with pytest.raises(Impossible, match="is settled"):
        battles.act(bob, battle_id, {"kind": "consent", "request": asked, "agree": True})


@pytest.mark.parametrize("then", [[], ["open_round"]], ids=["between rounds", "in the next round"])
def test_an_army_that_missed_the_rounds_recovery_rolls_when_its_game_settles(campaign, alice, bob, then):
    play(campaign, alice, SHOT, FINISH)
    assert campaign.do("close_round").recoveries == ()
    for kind in then:
        campaign.do(kind)
    settled = campaign.do("confirm", bob, game=1, report=campaign.seen.game(1).report.seq)
    [recovery] = settled.recoveries
    assert (recovery.seat, recovery.faces) == (campaign.seats[1], settled.rolled)
    assert len(settled.rolled) == 2
    assert counted(campaign)[0] == sum(face < 4 for face in settled.rolled)
    assert timeline.entries(campaign.seen, settled.seq, settled.seq)[0].rolls
    assert bool(campaign.seen.campaign.seed.revealed) == (not then)
    assert rule(campaign, "amend", points=[4, 1]).armies_changed == []


def test_a_rounds_dice_are_revealed_even_while_a_late_recovery_is_owed(campaign, alice, bob):
    play(campaign, alice, SHOT, FINISH)
    campaign.confirm()
    carl = members.fill_seat(campaign.organizer, campaign.id, "Carl").pk
    members.enrol(campaign.organizer, campaign.id, army_of(campaign.organizer, "Green").pk, carl)
    campaign.do("challenge", seats=[campaign.seats[0], carl])
    play(campaign, alice, SHOT, game=2)
    assert len(campaign.do("close_round").rolled) == 2
    assert audit(exported(campaign).splitlines()).streams[0].checks["dice"].status == "passed"
    assert len(campaign.do("report", game=2, points=[1, 0]).rolled) == 2


def test_abandoning_frees_the_game_and_both_armies_for_another_battle(campaign, alice, bob):
    first = play(campaign, alice, SHOT, ABANDON)
    assert campaign.seen.game(1).status == "unplayed"
    second = games.begin(bob, campaign.id, 1, first=campaign.seats[1])
    assert second.id != first
    assert battles.get(bob, second.id).battle.board.units["a1"].models_left == 10
    assert list(campaign.seen.game(1).battles) == [first, second.id]


def test_undoing_an_abandonment_or_a_finish_puts_the_game_back_in_play(campaign, alice, bob):
    battle_id = play(campaign, alice, SHOT)
    for ending, status in ((ABANDON, "unplayed"), (FINISH, "unconfirmed")):
        battles.act(alice, battle_id, ending)
        assert campaign.seen.game(1).status == status
        undo(bob, battle_id)
        assert campaign.seen.game(1).status == "playing"
    battles.act(alice, battle_id, FINISH)
    campaign.confirm()
    assert counted(campaign) == IN_FULL


def test_the_loser_cannot_escape_a_battle_by_abandoning_it(found, alice, bob):
    campaign = found(pairing="free")
    first = play(campaign, alice, SHOT)
    battles.act(bob, first, ABANDON)
    with pytest.raises(NotYours):
        campaign.do("withdraw", bob, game=1)
    second = games.begin(bob, campaign.id, 1, first=campaign.seats[1]).id
    with pytest.raises(NotYours, match="abandoned an earlier battle"):
        forfeit(campaign)
    battles.act(alice, second, ABANDON)
    undo(alice, first)
    assert campaign.seen.game(1).battle == first
    with pytest.raises(Impossible, match="newer battle"):
        undo(bob, second)
    battles.act(alice, first, FINISH)
    campaign.confirm()
    assert counted(campaign) == IN_FULL


def test_a_ruling_on_an_attack_stays_with_its_battle_once_that_is_replaced(campaign, alice, bob):
    first = play(campaign, alice, SHOT, ABANDON)
    dispute = campaign.do("dispute", bob, game=1, attack=3, reason="Hidden").seq
    rule(campaign, "uphold", dispute=dispute)
    play(campaign, alice)
    assert disputes.case(campaign.seen, 1, dispute).attack.battle == first


@pytest.fixture
def challenged(found, alice):
    """Game 2 is Alice's challenge to Bob, and she has begun its battle."""
    campaign = found(pairing="free")
    campaign.do("withdraw", game=1)
    campaign.do("challenge", alice, seats=campaign.seats)
    return campaign, play(campaign, alice, SHOT, game=2)


def replace_bobs_army(campaign):
    bob = campaign.players[1]
    enrolled = members.enrol(bob, campaign.id, army_of(bob, "New").pk)
    campaign.do("approve", seat=campaign.seats[1], army=enrolled.campaign.seq)


def test_a_challenge_does_not_lock_a_rival_who_has_not_accepted_and_can_turn_it_down(challenged, alice, bob):
    campaign, _ = challenged
    replace_bobs_army(campaign)
    with pytest.raises(NotYours):
        campaign.do("accept", alice, game=2)
    campaign.do("withdraw", bob, game=2)
    campaign.do("challenge", bob, seats=campaign.seats)
    assert play(campaign, alice, game=3)
    assert campaign.seen.game(3).awaits is None


@pytest.mark.parametrize("by_playing", [True, False])
def test_accepting_a_challenge_or_playing_in_it_binds_the_rival(challenged, bob, by_playing):
    campaign, battle_id = challenged
    if by_playing:
        battles.act(bob, battle_id, POINTS | {"side": 1})
    else:
        campaign.do("accept", bob, game=2)
    with pytest.raises(Impossible, match="in a battle"):
        replace_bobs_army(campaign)
    with pytest.raises(Impossible, match="has a battle"):
        campaign.do("withdraw", bob, game=2)


def test_a_stake_is_taken_back_by_its_player_before_play_and_by_an_organizer_after(campaign, alice, bob):
    campaign.do("add_territory", name="The Ridge")
    stake = {"game": 1, "territory": 1}
    campaign.do("stake", alice, **stake)
    with pytest.raises(NotYours):
        campaign.do("unstake", bob, **stake)
    campaign.do("unstake", alice, **stake)
    campaign.do("stake", bob, **stake)
    play(campaign, alice, ABANDON)
    with pytest.raises(NotYours):
        campaign.do("unstake", bob, **stake)
    campaign.do("unstake", **stake)
    organizer_reports(campaign)
    assert campaign.seen.campaign.territories[1].holder is None


def test_an_old_campaign_takes_up_the_revision_and_catches_up_with_its_games(found, alice, api):
    campaign = found(revision=1)
    battle_id = play(campaign, alice, SHOT, ABANDON)
    assert battles.get(alice, battle_id).battle.rulebook.revision == REVISION
    campaign.do("close_round")
    assert campaign.seen.game(1).status == "playing"
    actions, command = f"/api/v1/campaigns/{campaign.id}/actions/", {"kind": "adopt_revision"}
    assert api(alice).post(actions, command).status_code == 403
    assert api(campaign.organizer).post(actions, command | {"revision": REVISION + 1}).status_code == 400
    assert api(campaign.organizer).post(actions, command).json()["campaign"]["revision"] == REVISION
    assert api(campaign.organizer).post(actions, command).status_code == 422
    assert campaign.seen.game(1).status == "unplayed"
    assert len(forfeit(campaign).rolled) == 2


def test_a_revision_that_this_release_lacks_cannot_be_checked(found):
    campaign = found(revision=1)
    campaign.do("adopt_revision")

    def later(events):
        events[-1]["command"]["revision"] = events[-1]["change"]["revision"] = REVISION + 1

    report = audit(forged(exported(campaign).splitlines(), later))
    assert (report.findings, report.streams[0].checks["rules"].status) == ([], "cannot check")


def test_a_campaign_with_all_of_this_in_it_is_imported_whole(make_user, alice, bob):
    olga = make_user("olga")
    with transaction.atomic():
        campaign = club(olga, alice, bob, revision=1, attrition=True)
        first = play(campaign, alice, SHOT, ABANDON)
        campaign.do("adopt_revision")
        second = games.begin(bob, campaign.id, 1, first=campaign.seats[1]).id
        battles.act(bob, second, SHOT)
        campaign.do("close_round")
        campaign.do("forfeit", game=1, seats=[campaign.seats[0]])
        file, state = exported(campaign), campaign.seen.campaign
        transaction.set_rollback(True)
    assert imports.take_in(olga, io.BytesIO(file)).campaign == state
    assert [battles.get(olga, one).sides[0].player for one in (first, second)] == ["alice", "bob"]
