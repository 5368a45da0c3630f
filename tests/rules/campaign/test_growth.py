from collections import Counter
from itertools import product

import msgspec
import pytest

from rules.campaign.battles import opening
from rules.campaign.growth.defaults import default_entries
from rules.campaign.growth.standing import is_lopsided, sides_worth, units_of, worth_of
from rules.campaign.growth.suits import suits_of
from rules.campaign.records import service_records
from rules.core.profiles import Army
from rules.errors import BadInput, Impossible, NotYours
from rules.odds import scenario_odds
from rules.reading import read_unit
from rules.scenario import Attack, Scenario
from tests.support.game import BOLTGUN, LASCANNON, guardsmen, gun, marines, vehicle, walker
from tests.support.season import Season

SQUAD, TANK = marines(5) | {"name": "Squad", "points": 100}, vehicle(BOLTGUN) | {"points": 50}
DEFAULTS = msgspec.to_builtins(default_entries())


def enlist(season, seat, *units):
    season.do("enrol", seat=seat, points=150, units=msgspec.to_builtins([read_unit(one) for one in units]))
    season.do("approve", seat=seat, army=season.campaign.seq)


def war(units=(SQUAD, TANK), **options):
    season = Season("abcd")
    season.do("set_growth", **({"entries": DEFAULTS} | options))
    for seat in "abcd":
        enlist(season, seat, *units)
    return season


def unit(season, position=0):
    return units_of(season.campaign, "a")[position]


def held(season, position=0):
    return [entry.name for entry in unit(season, position).held]


def number(season, name):
    return next(one.id for one in season.campaign.growth.entries if one.name == name and not one.retired)


def promote(season, experience=3, position=0):
    season.do("award", seat="a", unit=position, experience=experience, reason="Valour")


def take(season, kind, name, position=0):
    season.do(kind, by="a", seat="a", unit=position, entry=number(season, name))


def wipe_out(season):
    """The first player's squad falls in a new game, which it wins."""
    if not season.campaign.round_is_open:
        season.do("open_round", pairings=[["c", "d"]])
    game = season.do("challenge", seats=["a", "b"]).change.games[0].id
    season.score(game, 2, 1)
    season.do("debrief", game=game, seat="a", units=[{"unit": 0, "losses": 5}])
    return game


def pinned(season, sides=(("a",), ("b",)), units=(SQUAD, TANK)):
    army = Army(name="Army", units=tuple(map(read_unit, units)))
    return opening(season.campaign, sides, lambda seat: army).setup


def odds_in_battle(season, listed):
    """Of every plain attack by the first unit, and on it."""
    setup, found = pinned(season, units=(listed,)), []
    own, foe = setup.units[0].unit, read_unit(marines(3))
    gunners = read_unit(marines(2, LASCANNON))
    shoot, strike = Attack(kind="shoot", range=20), Attack(kind="strike", charged=True)
    attacks = [(own, foe, shoot)] * ("shooters" in suits_of(own))
    attacks += [(own, foe, strike)] * ("fighters" in suits_of(own))
    for facing in ("front", "side") if own.is_vehicle else ("front",):
        attacks.append(
            (gunners if own.is_vehicle else foe, own, Attack(kind="shoot", range=20, facing=facing))
        )
    if not own.is_vehicle:
        attacks.append((foe, own, strike))
    for attacker, target, attack in attacks:
        odds = scenario_odds(Scenario(attacker=attacker, target=target, attack=attack, ruleset=setup.ruleset))
        found.append(odds.mean_wounds)
    dealt = sum(attacker is own for attacker, _, _ in attacks)
    return sum(found[:dealt]) - sum(found[dealt:])


KINDS_OF_UNIT = [
    marines(3),
    guardsmen(5, rules=["Twin-linked"]),
    marines(3, gun("Flamer", "Assault 1", 4, 2, "Template")),
    vehicle(BOLTGUN),
    vehicle(),
    walker(BOLTGUN),
]


@pytest.mark.parametrize("entry", DEFAULTS, ids=lambda entry: entry["rule"]["name"])
def test_every_default_moves_the_next_battles_odds_its_way_for_each_unit_that_it_suits(entry):
    suited = [one for one in KINDS_OF_UNIT if entry.get("suits") in (None, *suits_of(read_unit(one)))]
    assert len(suited) >= 3
    for listed in suited:
        season = war((listed,), entries=[entry | {"table": "item", "cost": 0, "worth": 0}])
        before = odds_in_battle(season, listed)
        take(season, "buy_item", entry["rule"]["name"])
        assert (odds_in_battle(season, listed) - before) * entry["worth"] > 1e-6, listed["name"]


def test_the_defaults_have_an_honour_for_every_rank_and_three_scars_for_any_unit():
    for listed in KINDS_OF_UNIT:
        one = unit(war((listed,)))
        assert len(one.choices("honour")) >= 4
        assert len(one.choices("scar")) >= 3


def test_each_rank_earns_one_honour_that_suits_the_unit_and_none_twice():
    season = war()
    with pytest.raises(Impossible, match="no honour to take"):
        take(season, "take_honour", "Dead Eyes")
    promote(season, 7)
    take(season, "take_honour", "Dead Eyes")
    for name in ("Dead Eyes", "Welded Prow", "Old Wounds"):
        with pytest.raises(Impossible, match="already has that honour or does not suit it"):
            take(season, "take_honour", name)
    with pytest.raises(NotYours):
        season.do("take_honour", by="b", seat="a", unit=0)
    take(season, "take_honour", "Knife Work")
    assert (held(season), unit(season).ranks_owed) == (["Dead Eyes", "Knife Work"], [])
    assert worth_of(season.campaign, "a") == 25


def test_a_rolled_honour_cannot_be_picked_and_every_entry_is_as_likely():
    season, seen = war(honours="roll"), Counter()
    promote(season)
    with pytest.raises(BadInput, match="are rolled"):
        take(season, "take_honour", "Dead Eyes")
    start = season.campaign
    for faces in list(product(range(1, 7), repeat=2))[:35]:
        season.campaign = start
        season.do("take_honour", seat="a", unit=0, rolls=faces)
        seen.update(held(season))
    assert list(seen.values()) == [5] * 7
    season.campaign = start
    season.do("take_honour", seat="a", unit=0, rolls=[6, 6, 1, 1])
    assert held(season) == ["Dead Eyes"]


def test_an_honour_goes_with_its_rank_and_comes_back_as_it_was():
    season = war()
    promote(season)
    take(season, "take_honour", "Dead Eyes")
    promote(season, -3)
    assert (held(season), pinned(season).units[0].unit.rules) == ([], ())
    promote(season)
    assert (held(season), unit(season).ranks_owed) == (["Dead Eyes"], [])


def test_a_scar_goes_with_a_void_game_and_comes_back_unrolled():
    season = war()
    game = wipe_out(season)
    season.do("take_scar", by="a", seat="a", unit=0, rolls=[3, 1])
    assert (held(season), worth_of(season.campaign, "a")) == (["Shaking Hands"], -15)
    season.do("rule", game=game, verdict="void", reason="Wrong table")
    assert held(season) == []
    season.do("rule", game=game, verdict="amend", points=[2, 1], reason="Right table")
    assert (held(season), unit(season).scars_owed) == (["Shaking Hands"], [])


def test_a_picked_scar_is_first_rolled_for():
    season = war(scars="pick")
    wipe_out(season)
    season.do("take_scar", seat="a", unit=0, rolls=[4])
    wipe_out(season)
    with pytest.raises(Impossible, match="must first roll"):
        take(season, "take_scar", "Flinching")
    season.do("take_scar", seat="a", unit=0, rolls=[1])
    take(season, "take_scar", "Flinching")
    assert (held(season), unit(season).scars_owed) == (["Flinching"], [])


def test_a_scar_that_is_left_is_rolled_by_the_next_opponent_or_as_the_round_closes():
    season = war()
    wipe_out(season)
    game = season.do("challenge", seats=["a", "c"]).change.games[0].id
    with pytest.raises(Impossible, match="must be rolled"):
        season.do("begin", game=game, battle="one", origin="o", first="a")
    with pytest.raises(NotYours):
        season.do("roll_scars", by="d", seat="a")
    season.do("roll_scars", by="c", seat="a", rolls=[1, 1])
    wipe_out(season)
    season.do("close_round", rolls=[1, 1])
    assert held(season) == ["Shaking Hands", "Flinching"]


def test_a_unit_has_at_most_three_scars():
    season = war()
    for rolls in ([1, 1], [1, 1], [1, 1], []):
        wipe_out(season)
        season.do("take_scar", seat="a", unit=0, rolls=rolls)
    assert (len(held(season)), unit(season).scars_owed) == (3, [])


def test_a_renamed_unit_keeps_its_record_and_what_it_owes_from_a_newcomer_of_its_old_name():
    season = war()
    promote(season)
    take(season, "take_honour", "Dead Eyes")
    game = wipe_out(season)
    enlist(season, "a", SQUAD | {"name": "Fresh Faces"}, TANK)
    enlist(season, "a", SQUAD | {"name": "Fresh Faces"}, SQUAD)
    assert (held(season), unit(season).scars_owed) == (["Dead Eyes"], [game])
    assert (held(season, 1), unit(season, 1).scars_owed) == ([], [])
    assert [one.experience for one in service_records(season.campaign, "a")[:2]] == [4, 0]


def test_games_settled_while_it_is_off_earn_no_supply_and_scar_nobody():
    season = war()
    first = wipe_out(season)
    season.do("set_growth", on=False)
    wipe_out(season)
    season.do("set_growth", on=True)
    assert (unit(season).scars_owed, season.campaign.supply_of("a")) == ([first], 100)


def test_supply_removes_a_scar_and_is_given_back_if_the_game_is_void():
    season = war()
    game = wipe_out(season)
    season.do("take_scar", seat="a", unit=0, rolls=[1, 1])
    take(season, "remove_scar", "Shaking Hands")
    assert (held(season), unit(season).scars_owed, season.campaign.supply_of("a")) == ([], [], 25)
    with pytest.raises(Impossible, match="costs 100 supply, and the army has 25"):
        take(season, "buy_item", "Whetstones")
    season.do("rule", game=game, verdict="void", reason="Wrong table")
    assert season.campaign.supply_of("a") == 0


def test_a_unit_carries_two_items_and_buys_none_in_a_battle():
    season = war()
    season.do("award", seat="a", supply=1000, reason="Patron")
    take(season, "buy_item", "Whetstones")
    take(season, "buy_item", "Spotter's Glass")
    with pytest.raises(Impossible, match="at most 2 items"):
        take(season, "buy_item", "Salvaged Field Coil")
    assert is_lopsided(sides_worth(season.campaign, season.next_round(("a", "b"))[0]))
    season.do("begin", game=1, battle="one", origin="o", first="a")
    with pytest.raises(Impossible, match="not settled"):
        take(season, "buy_item", "Spare Track Links", 1)


def test_a_unit_keeps_a_rule_as_it_was_earned_and_follows_its_worth():
    season = war()
    promote(season)
    take(season, "take_honour", "Dead Eyes")
    season.do("set_growth_entry", entry=number(season, "Dead Eyes"), worth=40)
    rule = {"name": "Dead Eyes", "effects": [{"stat": "bs", "add": 3}]}
    season.do("set_growth_entry", entry=number(season, "Dead Eyes"), rule=rule)
    season.do("remove_growth_entry", entry=number(season, "Dead Eyes"))
    assert [(one.worth, one.rule.effects[0].add) for one in unit(season).held] == [(40, 1)]
    assert len(season.campaign.growth.entries) == len(DEFAULTS)


def test_an_entry_can_name_a_built_in_rule_or_copy_a_taught_one():
    season = war(entries=[])
    drill = {"name": "Drill", "effects": [{"stat": "bs", "add": 2}]}
    season.do("terms", terms={"ruleset": {"special_rules": [drill]}})
    season.do("set_growth_entry", table="item", rule="Drill")
    season.do("set_growth_entry", table="item", rule="Feel No Pain (6+)", name="Medic")
    season.do("terms", terms={})
    before = odds_in_battle(season, SQUAD)
    for name in ("Drill", "Medic"):
        take(season, "buy_item", name)
        assert before < (before := odds_in_battle(season, SQUAD))


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"rule": "Nonesuch"}, "rule: no rule called"),
        ({"rule": {"name": "Idle"}}, "would do nothing"),
        ({"rule": "Stealth", "name": "dead eyes"}, "name: the honours already have"),
        ({"rule": "Stealth", "cost": 5}, "cost: is only for items"),
        ({}, "rule: is required"),
    ],
)
def test_a_bad_entry_is_refused_by_its_field(fields, fault):
    with pytest.raises(BadInput, match=fault):
        war().do("set_growth_entry", table="honour", **fields)


def test_in_doubles_an_honour_reaches_only_its_own_unit():
    season = war()
    promote(season)
    take(season, "take_honour", "Dead Eyes")
    pins = pinned(season, (("c", "d"), ("b", "a"))).units
    assert {pin.id: pin.unit.rules for pin in pins if pin.unit.rules} == {"b3": ("Dead Eyes (honour)",)}
