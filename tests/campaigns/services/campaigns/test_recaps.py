import re
from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.models.highlights import KeptHighlights
from campaigns.narration.recaps import sentences
from campaigns.narration.recaps.record import Fall, Feat, GameRecord, Highlights, Mention, plain
from campaigns.services.battles import battles
from campaigns.services.campaigns import chapters, games, looks, rulings
from campaigns.services.campaigns.chronicle import entries, recaps
from campaigns.services.missions import missions
from rules.campaign.state import Campaign, Game, Result, Settlement, Stake, Territory
from rules.campaign.terms import Terms
from tests.support.battles import client_of
from tests.support.campaigns import club


def told(result, *, number=1, allies=((), ()), stakes=(), by=None, **more):
    settled = Settlement(seq=9, result=result, ruled_by=by)
    game = Game(id=number, round=1, seats=("Ann", "Bo"), allies=allies, stakes=stakes, settled=settled)
    lands = {n: Territory(id=n, name=name, decided_by=number) for n, name in enumerate(("Ford", "Mill"), 1)}
    campaign = Campaign(seq=9, revision=2, terms=Terms(), games={number: game}, territories=lands)
    return [plain(one) for one in sentences(GameRecord(campaign, game, result, str, **more))]


def score(first, second, how="score_only"):
    return Result(how=how, points=(first, second), winner=None if first == second else int(second > first))


def feat(seat, name, kills=0, wiped_out=False, **more):
    return Feat(Mention(seat, name, name), kills, 5 * wiped_out, wiped_out, **more)


FULL = {
    "stakes": (Stake(territory=1, holder="Bo"), Stake(territory=2)),
    "feats": [
        feat("Ann", "Guard", 7, of_the_match=True, honours=("Keen",)),
        feat("Bo", "Mob", 1, True, scars=("Shaken",)),
    ],
    "highlights": Highlights("Relay", (Fall(1, 0, "Mob", 2),), (Fall(1, 0, "Mob", 3, True),)),
}
RESULTS = [
    *(
        score(*points, how)
        for points in [(0, 0), (2, 2), (3, 2), (2, 5), (9, 1)]
        for how in ("logged", "score_only")
    ),
    Result(how="logged", points=(1, 4), winner=0),
    Result(how="forfeit", winner=1),
    Result(how="forfeit"),
    Result(how="void"),
]


def test_every_kind_of_result_takes_three_to_five_whole_sentences():
    for result, more, allies, by in product(
        RESULTS, ({}, FULL), [((), ()), (("Cy",), ("Di",))], (None, "Olga")
    ):
        recap = told(result, allies=allies, by=by, **more)
        assert 3 <= len(recap) <= 5, recap
        assert all(re.fullmatch(r"[A-Z][^{}]*[^ .]\.", one) for one in recap), recap
        assert all(name in recap[0] for name in ("Ann", "Bo", *allies[0], *allies[1]))


def test_a_full_record_is_told_in_full():
    result, ground, turning, toll, laurels = told(score(9, 1, "logged"), **FULL)
    assert "9\N{EN DASH}1" in result
    assert "in Relay" in result
    assert "Ann took Ford from Bo and claimed Mill." in ground
    assert "First Blood" in turning
    assert "Bo's Warlord was slain in turn 3 in the ranks of Mob" in turning
    assert re.search(r"Ann's Guard .* seven kills; Bo saw Mob wiped out", toll)
    for words in ("unit of the match", "earned the honour Keen", "Bo's Mob took the scar Shaken"):
        assert words in laurels


def test_a_game_is_always_told_alike_and_the_next_one_differently():
    assert told(score(5, 2)) == told(score(5, 2))
    assert len({told(score(5, 2), number=number)[0] for number in range(1, 5)}) == 4


def test_a_draw_moves_no_ground_and_a_void_game_has_no_heroes():
    assert "no territory changed hands" in told(score(2, 2), **FULL)[1]
    assert not re.search("Guard|Mob|took", " ".join(told(Result(how="void"), **FULL)))


def test_a_win_against_the_score_does_not_claim_the_score():
    assert "4\N{EN DASH}1 in Bo's favour" in told(Result(how="logged", points=(1, 4), winner=0))[0]


def test_ground_goes_to_the_ally_who_attacked_it():
    stakes = (Stake(territory=1, holder="Bo", attacker="Cy"), Stake(territory=2, holder="Ann", attacker="Bo"))
    ground = told(score(3, 1), allies=(("Cy",), ()), stakes=stakes)[1]
    assert "Cy took Ford from Bo, while Ann held Mill." in ground


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob)


def text(campaign):
    recap = recaps.of(campaign.seen, campaign.seen.game(1))
    return recap.text if recap else ""


def test_a_logged_game_tells_its_mission_and_first_blood_and_reads_its_battle_once(campaign, alice):
    mission = missions.create(alice, {"name": "Club Night", "first_blood": 1, "slay_the_warlord": 1})
    battle = games.begin(alice, campaign.id, 1, mission=mission.slug).id
    battles.act(
        alice, battle, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 10}
    )
    battles.act(alice, battle, {"kind": "finish"})
    assert text(campaign) == ""
    campaign.confirm()
    recap = text(campaign)
    for words in ("in Club Night", "First Blood", "alice's Alice Alpha", "ten kills", "Bob Alpha wiped out"):
        assert words in recap
    assert "attest" not in recap
    with CaptureQueriesContext(connection) as queries:
        assert text(campaign) == recap
    assert not [one for one in queries if battle in one["sql"] and "highlights" not in one["sql"]]
    KeptHighlights.objects.update(head="another", highlights={"mission": "Stale"})
    assert text(campaign) == recap


def test_a_debriefed_game_says_that_it_is_attested_and_follows_rulings(campaign, alice, bob):
    for player in (alice, bob):
        campaign.do("report", player, game=1, points=[4, 3])
    assert "attested by both sides" in text(campaign)
    campaign.do(
        "debrief", alice, game=1, seat=campaign.seats[0], units=[{"unit": 1, "kills": 6, "losses": 0}]
    )
    assert re.search(r"alice's Alice Beta made six kills.* attested .* debriefs", text(campaign))

    def rule(**ruling):
        rulings.rule(
            campaign.organizer, campaign.id, {"kind": "rule", "game": 1, "reason": "Checked", **ruling}
        )
        return text(campaign)

    assert "olga's ruling" in rule(verdict="amend", points=[0, 9])
    assert "9\N{EN DASH}0" in text(campaign)
    assert "declared void" in rule(verdict="void")
    assert "Beta" not in text(campaign)


def test_the_ending_names_the_winners(campaign):
    campaign.do("add_team", name="Crown")
    campaign.do("set_team", seat=campaign.seats[0], team=1)
    campaign.do("report", game=1, points=[4, 3])
    campaign.do("close_round")
    campaign.do("end")
    first, muster = entries.page(campaign.seen).sections
    assert [entry.kind for entry in first.entries] == ["ending", "game"]
    assert "Crown won the war, on 3 points. alice finished top" in first.entries[0].text
    assert muster.entries[0].text == "For Crown: alice."


def test_honours_and_scars_are_told_in_the_game_that_brought_them_until_a_ruling_undoes_it(
    campaign, alice, bob
):
    red, blue = campaign.seats
    campaign.do("set_growth", avoid_on=6)
    looks.set_nickname(campaign.seen, red, "Alice Alpha", "The Faithful")
    campaign.fight(casualties=10)
    campaign.confirm()
    campaign.do("take_honour", alice, seat=red, unit=0)
    campaign.do("roll_scars", bob, seat=blue)
    state = campaign.seen.campaign
    honour, scar = (state.growth.entry(state.players[seat].gains[0].entry) for seat in (red, blue))
    assert f"alice's The Faithful earned the honour {honour.name}" in text(campaign)
    assert (
        (f"Bob Alpha took the scar {scar.name}" in text(campaign)) if scar else "scar" not in text(campaign)
    )
    page = client_of(bob).get(reverse("campaign-chronicle", args=[campaign.id])).text
    assert f'<a href="{reverse("campaign-unit", args=[campaign.id, red, 0])}">The Faithful</a>' in page
    rulings.rule(
        campaign.organizer, campaign.id, {"kind": "rule", "game": 1, "reason": "No", "verdict": "void"}
    )
    assert not re.search("honour|scar", text(campaign))


def test_an_honour_that_an_award_brought_is_not_credited_to_a_game(campaign, alice):
    campaign.do("set_growth")
    campaign.do("award", seat=campaign.seats[0], unit=1, experience=3, reason="Painted")
    campaign.do("take_honour", alice, seat=campaign.seats[0], unit=1)
    campaign.fight()
    campaign.confirm()
    assert "honour" not in text(campaign)


def test_a_chapter_enters_the_chronicle_as_its_round_opens(campaign):
    plan = chapters.ChapterChanges(
        title="Thaw", briefing="*Ice* breaks.", points_limit=1500, mission="ring-of-fire"
    )
    chapters.plan(campaign.organizer, campaign.id, {2: plan})
    assert entries.page(campaign.seen).sections == []
    campaign.do("report", game=1, points=[4, 3])
    campaign.do("open_round")
    latest = entries.page(campaign.seen).sections[0]
    assert latest.title == "Chapter 2: Thaw"
    assert (
        latest.entries[0].text
        == "*Ice* breaks.\n\nThe mission is Ring of Fire. Armies are limited to 1,500 points."
    )
