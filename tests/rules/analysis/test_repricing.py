from random import Random

import msgspec
import pytest

from rules.analysis.repricing import PAST_THE_LIMIT, repriced
from rules.battle.autoplay import next_command
from rules.reading import read_ruleset
from tests.support.game import (
    BOLTGUN,
    BOTH,
    LASCANNON,
    LASGUN,
    MELTAGUN,
    PLASMA_GUN,
    Game,
    blade,
    guardsmen,
    gun,
    marines,
    vehicle,
)

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}
CHARGE = {"kind": "charge", "attacker": "a1", "target": "b1", "distance": 6}
CHARGE |= {"overwatch": False, "succeeded": True}
FIGHT = {"kind": "fight", "unit": "a1"}
STRIKE = {"kind": "strike", "attacker": "a1", "target": "b1", "charged": True}
RAM = {"kind": "ram", "attacker": "a1", "target": "b1", "distance": 12}
RUIN = {"kind": "cover", "unit": "b1", "terrain": "ruin"}
STRONG_RUIN = {"terrain": {"Ruin": {"protective": 4}}}
SWORD = blade(pen=2)


def power_armour(count=10):
    return marines(count, armour="Power armour", save="3+")


def played(first, second, *commands, **ruleset):
    game, rng = Game(first, second, **ruleset), Random(1)
    for command in commands:
        game.send(command, BOTH, lambda number: rng.randint(1, 6))
    return game


def totals(game, **draft):
    attacks = list(repriced(game.events, read_ruleset(draft)))
    return tuple(sum(one.wounds for attack in attacks for one in attack[column]) for column in (0, 1))


@pytest.mark.parametrize(("pen", "kept"), [(0, 5 / 6), (1, 1 / 2), (6, 1)])
@pytest.mark.parametrize("draft", [{"av_by_save": {"3+": 6}}, {"av_overrides": {"power armor": 6}}])
def test_power_armour_at_av_6_blunts_light_weapons_and_not_meltaguns(pen, kept, draft):
    was, now = totals(played(marines(5, gun(pen=pen)), power_armour(), SHOT), **draft)
    assert now == pytest.approx(was * kept)
    assert was > 0


@pytest.mark.parametrize(
    ("first", "second", "commands", "draft", "direction"),
    [
        (marines(), marines(), [SHOT], {"pen_overrides": {"Boltgun": 4}}, 1),
        (marines(5, gun(pen=2, ap=5)), marines(), [SHOT], {"pen_by_ap": {"5": 0}}, -1),
        (marines(), power_armour(), [SHOT], {"av_by_name": {"Power": 8}}, -1),
        (marines(), marines(iv=1, invulnerable="6+"), [SHOT], {"iv_by_invulnerable": {"6+": 3}}, -1),
        (marines(), guardsmen(), [SHOT], {"evasion": "off"}, 1),
        (marines(), guardsmen(), [SHOT], {"evasion": "per_unit"}, 1),
        (marines(), guardsmen(), [SHOT], {"evasion_cap": 1}, 1),
        (marines(1, LASCANNON), vehicle(), [SHOT], {"hull_points": "both"}, 1),
        (marines(1, LASCANNON), vehicle(rules=["Open-topped"]), [SHOT], {"open_topped_bonus": True}, 1),
        (marines(5, SWORD, s=6), marines(), [STRIKE], {"melee_pen": "sum"}, 1),
        (marines(5, SWORD, s=6), marines(a=0), [CHARGE, FIGHT], {"melee_pen": "sum"}, 1),
        (marines(rules=["Momentum"]), marines(a=0), [CHARGE, FIGHT], {"momentum": "hammer_of_wrath"}, 1),
        (marines(rules=["Momentum"]), marines(), [STRIKE], {"momentum": "hammer_of_wrath"}, 1),
        (marines(rules=["Momentum"]), marines(), [STRIKE], {"momentum": "furious_charge"}, 1),
        (vehicle(), vehicle(front=14), [RAM], {"ram_recoil": True}, 1),
        (marines(), marines(), [RUIN, SHOT], STRONG_RUIN, -1),
        (marines(), marines(), [RUIN, SHOT | {"protective_cover": 2}], STRONG_RUIN, -1),
        (marines(), marines(), [RUIN, SHOT | {"protective_cover": 1}], STRONG_RUIN, 0),
        (marines(), marines(), [SHOT | {"protective_cover": 2}], STRONG_RUIN, 0),
    ],
)
def test_each_option_of_a_draft_reaches_the_pricing(first, second, commands, draft, direction):
    was, now = totals(played(first, second, *commands), **draft)
    assert (now > was) - (now < was) == direction


def test_a_draft_can_take_away_recoil_and_the_chris_save():
    was, now = totals(played(vehicle(), vehicle(front=14), RAM, ram_recoil=True))
    assert now < was
    for commands in (
        [SHOT | {"chris_save": 10}],
        [CHARGE, FIGHT | {"orders": [{"unit": "b1", "chris_save": 10}]}],
    ):
        was, now = totals(played(marines(), marines(a=0), *commands, chris_save=True))
        assert now > was


def test_an_undone_attack_and_a_charge_with_no_overwatch_are_not_counted():
    game = played(marines(), marines(), SHOT, {"kind": "undo", "action": 3}, CHARGE)
    assert list(repriced(game.events, read_ruleset({}))) == []


def test_attacks_past_the_limit_are_counted_and_not_priced(monkeypatch):
    monkeypatch.setattr("rules.analysis.repricing.MAX_ATTACKS", 1)
    game = played([marines(), marines()], marines(10), SHOT, SHOT | {"attacker": "a2"})
    first, second = repriced(game.events, read_ruleset({}))
    assert first.played
    assert second == ((), (), (PAST_THE_LIMIT,))


def test_a_draft_that_touches_nothing_in_a_whole_battle_changes_no_bit():
    army = [marines(5, BOLTGUN, SWORD), guardsmen(10, LASGUN), marines(3, PLASMA_GUN), vehicle(MELTAGUN)]
    game, rng = Game(army, army), Random(3)
    while game.battle.board.outcome.status == "playing" and game.seq < 120:
        command = msgspec.json.decode(msgspec.json.encode(next_command(game.battle, rng)))
        game.send(command, BOTH, lambda number: rng.randint(1, 6))
    attacks = list(repriced(game.events, read_ruleset({"av_overrides": {"Nobody's": 9}})))
    assert sum(bool(attack.played) for attack in attacks) > 5
    assert all(attack.played == attack.draft for attack in attacks)


def test_a_rule_that_the_campaign_gave_a_unit_stays_under_any_draft():
    for name, stays in (("Marksmen (honour)", True), ("Marksmen", False)):
        taught = [{"name": name, "same_as": "Twin-linked"}]
        was, now = totals(played(marines(rules=[name]), marines(), SHOT, special_rules=taught))
        assert (now == was) == stays
