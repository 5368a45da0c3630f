"""Service records, losses that carry over, and corrections to a disputed attack."""

import pytest
from msgspec.structs import replace

from rules.campaign.attrition import carried_over
from rules.campaign.battle_facts import facts_of
from rules.campaign.corrections import DisputedAttack
from rules.campaign.enrolment import written_off
from rules.campaign.records import service_records
from rules.core.shapes import plain
from rules.errors import Impossible
from tests.support.game import LASCANNON, Game, marines, vehicle
from tests.support.season import Season

GUNNERS = marines(4, LASCANNON) | {"points": 100}
ARMIES = {"a": [GUNNERS, GUNNERS], "b": [marines(5) | {"points": 100}, vehicle() | {"points": 35}]}
SHOT = 3


def numbered(game):
    return [replace(event, seq=seq) for seq, event in enumerate(game.events, 1)]


def facts(game):
    return facts_of(numbered(game), "battle", "head")


@pytest.fixture
def game():
    """Three Marines fall, and the Rhino is immobilised."""
    game = Game(*ARMIES.values())
    game.shoot(hits=[6, 6, 6, 1], wounds=[6, 6, 6])
    game.shoot("a2", "b2", hits=[6, 1, 1, 1], wounds=[3], then=[4])
    game.do("finish", points=[3, 1])
    return game


@pytest.fixture
def season(game):
    season = Season("ab", attrition=True)
    for seat, units in ARMIES.items():
        season.do("enrol", seat=seat, points=200, units=units, by=seat)
        season.do("approve", seat=seat, army=season.campaign.seq)
    season.next_round(("a", "b"))
    season.do("begin", game=1, battle="battle", origin="origin", first="a")
    season.do("report", game=1, facts=facts(game))
    return season


def army(season, seat="b"):
    return [
        (list(card.wounds), [e.name for e in card.damage])
        for card in season.campaign.players[seat].army.cards
    ]


def test_each_unit_has_a_record_of_its_own(season):
    records = [plain(record) for record in service_records(season.campaign, "a")]
    figures = ("unit", "battles", "kills", "losses", "experience", "rank")
    assert [records[0][name] for name in figures] == ["Marine", 1, 3, 0, 3, "Blooded"]
    assert (records[1]["unit"], records[1]["kills"]) == ("Marine (2)", 0)
    assert service_records(season.campaign, "b")[0].losses == 3


def test_casualties_and_vehicle_damage_carry_into_the_next_battle(season):
    assert army(season) == [([0, 0, 0, 1, 1], []), ([2], ["immobilised"])]
    assert [state.id for state in carried_over(season.campaign, [["b"], ["a"]])] == ["a1", "a2"]


def test_closing_a_round_logs_a_roll_for_each_casualty_and_each_piece_of_damage(season):
    event = season.do("close_round", rolls=[4, 3, 6, 1])
    assert army(season) == [([1, 0, 1, 1, 1], []), ([3], ["immobilised"])]
    assert [(roll.faces, roll.models) for roll in event.recoveries] == [((4, 3, 6), 2), ((1,), 0)]


def test_supply_buys_reinforcements_as_far_as_it_goes(season):
    season.do("reinforce", seat="b", unit=0, models=2, by="b")
    assert (army(season)[0][0], season.campaign.supply_of("b")) == ([1, 1, 0, 1, 1], 10)
    with pytest.raises(Impossible, match="costs 35"):
        season.do("reinforce", seat="b", unit=1, by="b")


def test_a_new_list_is_no_free_recovery(season):
    season.do("enrol", seat="b", points=100, units=ARMIES["b"][:1], by="b")
    season.do("approve", seat="b", army=season.campaign.seq)
    assert army(season) == [([0, 0, 0, 1, 1], [])]


def test_a_unit_that_is_only_renamed_keeps_its_losses(season):
    renamed = [unit | {"name": f"New {unit['name']}"} for unit in ARMIES["b"]]
    season.do("enrol", seat="b", points=135, units=renamed[::-1], by="b")
    assert written_off(season.campaign.players["b"]) == []
    season.do("approve", seat="b", army=season.campaign.seq)
    assert army(season) == [([2], ["immobilised"]), ([0, 0, 0, 1, 1], [])]


def test_losses_that_a_new_list_would_write_off_are_named(season):
    season.do("enrol", seat="b", points=100, units=ARMIES["b"][1:], by="b")
    assert [card.key for card in written_off(season.campaign.players["b"])] == ["Marine"]


def test_a_void_game_leaves_an_army_as_it_began_and_a_new_score_takes_the_losses_again(season):
    worn = army(season)
    ruling = {"game": 1, "reason": "why", "facts": season.campaign.games[1].settled.result.facts}
    season.do("rule", verdict="void", **ruling)
    assert army(season) == [([1, 1, 1, 1, 1], []), ([3], [])]
    season.do("rule", verdict="amend", points=[1, 1], **ruling)
    assert army(season) == worn


def test_a_ruling_leaves_an_army_alone_once_it_has_taken_the_field_again(season, game):
    worn = army(season)
    season.do("challenge", seats=["a", "b"])
    season.do("begin", game=2, battle="second", origin="origin", first="a")
    season.do("rule", game=1, verdict="void", reason="why", facts=facts(game))
    assert army(season) == worn


def mend(game, fixes):
    for fix in fixes:
        game.do(**plain(fix))


@pytest.mark.parametrize(("casualties", "left"), [(1, [0, 1, 1, 1, 1]), (4, [0, 0, 0, 0, 1])])
def test_amending_an_attack_mends_the_losses_and_the_credit_for_them(season, game, casualties, left):
    mend(game, DisputedAttack(numbered(game), SHOT).amended(casualties))
    season.do("follow_battle", game=1, facts=facts(game))
    assert army(season)[0][0] == left
    assert service_records(season.campaign, "a")[0].kills == casualties
    assert season.campaign.games[1].settled.result.winner == 0


def test_voiding_an_attack_gives_back_what_it_took_and_only_once(game):
    mend(game, DisputedAttack(numbered(game), SHOT + 1).voided())
    assert (game.wounds("b2"), game.has("b2", "immobilised")) == ([3], False)
    assert DisputedAttack(numbered(game), SHOT + 1).voided() == []
