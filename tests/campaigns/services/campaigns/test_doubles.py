"""A campaign's game with allies."""

import pytest

from campaigns.ledger.audit.export import audit
from campaigns.services.battles import battles
from campaigns.services.campaigns import careers, duties, games, logs, repricing, rulings
from campaigns.services.campaigns.access import get
from rules.campaign.pairings import propose
from rules.campaign.standings import standings
from rules.errors import BadInput, Impossible, NotYours
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.season import Season


@pytest.fixture
def doubles(make_user, alice, bob):
    """Alice and Cara against Bob and Dev."""
    made = club(make_user("olga"), alice, bob, make_user("cara"), make_user("dev"), attrition=True)
    made.do("withdraw", game=2)
    made.do("set_allies", game=1, allies=[[made.seats[2]], [made.seats[3]]])
    return made


def fight(doubles):
    """Dev's side goes first, and his first squad kills three of Cara's second."""
    dev = doubles.players[3]
    battle = games.begin(dev, doubles.id, 1, first=doubles.seats[3]).id
    battles.act(
        dev, battle, {"kind": "shoot", "attacker": "a4", "target": "b5", "range": 12, "casualties": 3}
    )
    battles.act(dev, battle, {"kind": "finish", "points": [3, 1]})
    return battle


def confirm(doubles, user):
    doubles.do("confirm", user, game=1, report=doubles.seen.game(1).report.seq)


def test_everyone_on_a_side_gets_its_result_and_their_own_losses(doubles):
    fight(doubles)
    confirm(doubles, doubles.players[2])
    found = [careers.of(doubles.seen, seat) for seat in doubles.seats]
    assert [one.fixtures[0].outcome for one in found] == ["lost", "won", "lost", "won"]
    assert [one.standing.vp_for for one in found] == [1, 3, 1, 3]
    assert found[0].supply == found[2].supply < found[1].supply == found[3].supply
    assert [[unit.left for unit in one.strengths] for one in found[::2]] == [[10, 10, 1], [10, 7, 1]]
    assert [[unit.kills for unit in one.records] for one in found[1::2]] == [[0, 0, 0], [3, 0, 0]]
    assert audit(b"".join(logs.export(doubles.organizer, doubles.id)).splitlines()).first_bad is None


def test_an_allys_losses_come_to_its_next_battle(doubles):
    fight(doubles)
    confirm(doubles, doubles.players[0])
    doubles.do("challenge", seats=doubles.seats[:2])
    doubles.do("set_allies", game=3, allies=[[], [doubles.seats[2]]])
    listing = games.begin(doubles.players[2], doubles.id, 3)
    units = battles.view_of(listing).battle.board.units
    assert {key: unit.models_left for key, unit in units.items() if 0 in unit.wounds} == {"b5": 7}
    assert audit(b"".join(logs.export(doubles.organizer, doubles.id)).splitlines()).first_bad is None


def test_an_ally_cannot_confirm_a_sides_own_report(doubles, alice, bob):
    fight(doubles)
    with pytest.raises(NotYours):
        confirm(doubles, bob)
    doubles.do("report", bob, game=1)
    assert doubles.seen.game(1).status == "unconfirmed"
    asked = [[duty.text for duty in duties.duties_of(get(user, doubles.id))] for user in doubles.players]
    assert ["Confirm your result" in texts for texts in asked] == [True, False, True, False]


def test_a_ruling_mends_only_the_army_that_was_struck(doubles):
    fight(doubles)
    confirm(doubles, doubles.players[0])
    dispute = doubles.do("dispute", doubles.players[2], game=1, attack=3, reason="Out of range").seq
    ruling = {"kind": "rule", "game": 1, "dispute": dispute, "verdict": "void", "reason": "It was"}
    rulings.rule(doubles.organizer, doubles.id, ruling)
    assert [unit.left for unit in careers.of(doubles.seen, doubles.seats[2]).strengths] == [10, 10, 1]


def test_repricing_credits_each_ally(doubles):
    fight(doubles)
    inputs = repricing.frozen(doubles.organizer, {"kind": "reprice", "campaign": doubles.id, "ruleset": {}})
    assert inputs["battles"][0]["seats"] == [doubles.seats[n] for n in (1, 3, 0, 2)]
    told = str(repricing.Repricing(inputs).run(0))
    assert [seat in told for seat in doubles.seats] == [False, False, True, True]


def test_an_organizer_sets_the_sides_on_the_games_page(make_user, alice, bob):
    made = club(make_user("olga"), alice, bob, make_user("cara"))
    address, form = f"/campaigns/{made.id}/games/1/", {"kind": "set_allies"}
    form[f"_allies.{made.seats[1]}"] = ["", made.seats[2]]
    assert "doubles" not in client_of(alice).get(address).text
    assert client_of(alice).post(address, form).status_code == 403
    page = client_of(made.organizer).post(address, form, follow=True).text
    assert "alice v bob &amp; cara" in page
    assert "cara also has a bye in this round" in page
    assert "We forfeit" in client_of(made.players[2]).get(address).text


@pytest.fixture
def season():
    made = Season("abcdef")
    made.next_round(("a", "b"))
    made.do("set_allies", game=1, allies=[["c"], ["d"]])
    return made


def test_sides_are_checked(season):
    with pytest.raises(BadInput, match="twice"):
        season.do("set_allies", game=1, allies=[["c"], ["c"]])
    with pytest.raises(BadInput, match="allies"):
        season.do("set_allies", game=1, allies=[["c", "d", "e"], []])
    season.do("report", by="c", game=1, points=[1, 0])
    with pytest.raises(Impossible, match="already"):
        season.do("set_allies", game=1, allies=[[], []])


def test_whoever_drops_out_leaves_the_game_to_their_allies(season):
    season.do("drop", seat="a")
    assert season.campaign.games[1].sides == (("c",), ("b", "d"))
    season.do("drop", seat="c")
    assert season.campaign.games[1].settled.result.winner == 1


def test_a_winning_ally_keeps_the_territory_that_they_staked(season):
    for number, holder in enumerate("cd", 1):
        season.do("add_territory", name=holder, holder=holder)
        season.do("stake", by=holder, game=1, territory=number)
    season.score(1, 2, 0)
    assert [land.holder for land in season.campaign.territories.values()] == ["c", "a"]


def test_allies_opponents_count_as_met_and_as_their_mean(season):
    season.score(1, 2, 0)
    rows = {row.seat: row for row in standings(season.campaign)}
    assert rows["b"].opponents == rows["a"].points == rows["c"].points > 0
    assert not {frozenset(pair) for pair in propose(season.campaign)} & set(
        map(frozenset, ["ab", "ad", "cb", "cd"])
    )
