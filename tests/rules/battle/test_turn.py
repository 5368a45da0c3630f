import pytest

from rules.errors import Breach, NotYours
from rules.rulebook import STANDARD_RULEBOOK
from tests.support.game import FIRST, Game, blade, gun, marines, model, unit, vehicle


@pytest.mark.parametrize(
    ("size", "rules", "rolls", "flees"),
    [
        (9, [], (), False),
        (8, [], (4, 4), False),
        (8, [], (4, 5, 1, 1), True),
        (8, ["Fearless"], (), False),
    ],
)
def test_losing_a_quarter_in_a_phase_forces_a_morale_test(size, rules, rolls, flees):
    game = Game(marines(), marines(size, rules=rules))
    game.shoot(casualties=2)
    game.do("next_phase", rolls=rolls)
    assert game.has("b1", "falling_back") is flees


@pytest.mark.parametrize(
    ("lost", "rules", "rolls", "flees"),
    [
        (2, [], (4, 4), False),
        (2, [], (4, 5, 1, 1), True),
        (4, [], (1, 2, 1, 1), True),
        (4, [], (1, 1), False),
        (4, ["ATSKNF"], (), False),
    ],
)
def test_a_unit_falls_back_until_it_regroups(lost, rules, rolls, flees):
    game = Game(marines(), marines(rules=rules))
    game.shoot(casualties=lost)
    game.next_turn(rolls=(6, 6, 1, 1, *rolls))
    assert game.has("b1", "falling_back") is flees


def test_bikes_fall_back_three_dice():
    game = Game(marines(type="bike"), marines())
    game.do("test", unit="a1", test="morale", rolls=[6, 6, 1, 2, 3])
    assert 'Marine falls back 6"' in game.working


def test_a_pinned_unit_stays_down_to_the_end_of_its_next_turn():
    game = Game(marines(1, gun(rules=["Pinning"])), marines(av=0, i=0))
    game.shoot(hits=[3], wounds=[4], then=[4, 5])
    game.next_turn()
    with pytest.raises(Breach, match="gone to ground"):
        game.do("move", unit="b1", distance=1)
    game.next_turn()
    assert not game.has("b1", "gone_to_ground")


@pytest.mark.parametrize(
    ("rule", "face", "wounds"),
    [("Character", 4, [1, 0]), ("Character", 3, [0, 1]), ("Independent Character", 2, [1, 0])],
)
def test_look_out_sir(rule, face, wounds):
    led = unit(model("Hero", av=0, i=0, rules=[rule]), model(av=0, i=0))
    game = Game(marines(1, gun()), led)
    game.shoot(hits=[3], wounds=[4], then=[face], look_out=True)
    assert game.wounds("b1") == wounds


def test_the_chris_save_needs_its_option_and_shows_in_the_log():
    with pytest.raises(Breach, match="Chris Save"):
        Game(marines(1, gun()), marines(av=0)).shoot(chris_save=5)
    game = Game(marines(1, gun()), marines(av=0), chris_save=True)
    game.shoot(hits=[3], wounds=[4], saves=[2], chris_save=5)
    assert game.left("b1") == 5
    assert "Marine takes the Chris Save, naming AV 5" in game.working


def test_the_attacker_does_not_name_the_defenders_chris_save():
    game = Game(marines(1, gun()), marines(), chris_save=True)
    with pytest.raises(Breach, match="Only the player"):
        game.shoot(chris_save=0, by=FIRST)
    game.shoot(by=FIRST)
    assert (game.question.step, game.question.side) == ("chris_save", 1)


@pytest.mark.parametrize(("fields", "winner"), [({}, 1), ({"points": [2, 2]}, None), ({"conceded_by": 1}, 0)])
def test_victory_points_decide_unless_a_side_concedes(fields, winner):
    game = Game(marines(), marines())
    game.do("score", side=1, points=3)
    with pytest.raises(NotYours):
        game.do("finish", conceded_by=1, by=FIRST)
    game.do("finish", **fields)
    assert game.battle.board.outcome.winner == winner


NAMED = """
Stealth; Shrouded; Ignores Cover; Template; Jink; Fearless; Hammer of Wrath; Hit & Run; Hit and Run;
Skyborne; Relentless; Move through Cover; Sweep; Smash; Furious Charge; Momentum; Stubborn; Skyfire;
Tank; Open Topped; Rending; Sniper; Gauss; Haywire; Graviton; Destroyer; Gets Hot!; Daemon;
Eternal Warrior; Feel No Pain (4+); Instant Death; Independent Character; Look Out, Sir; Blast;
Large Blast (5"); Barrage; twin linked; Master-Crafted; Shred; Poisoned 2+; Fleshbane; Tesla; Melta;
Armourbane; Lance; Tank Hunters; Sunder; Preferred Enemy; Pinning; One use only; Concussive; Fleet;
Assault grenades; Rage; Specialist Weapon; Two-Handed; Counter Attack; Unwieldy; Hatred;
And They Shall Know No Fear; Fast; Heavy; Immobile; No armour save
"""


def test_the_registry_knows_the_rules_as_players_spell_them():
    assert [name for name in NAMED.split(";") if STANDARD_RULEBOOK.special.find(name.strip()) is None] == []


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("shoot", {"range": 6, "casualties": 0}),
        ("strike", {"charged": True, "casualties": 0, "entries": [{"step": "hit", "count": 0}]}),
        ("charge", {"distance": 3, "overwatch": False, "succeeded": False}),
    ],
)
def test_any_other_rule_of_either_side_shows_as_not_automated(kind, fields):
    game = Game(marines(rules=["Sings Loudly"]), marines(rules=["Hums Along"]))
    event = game.do(kind, attacker="a1", target="b1", **fields)
    assert set(event.not_automated) == {"Sings Loudly", "Hums Along"}


def test_a_fight_shows_the_rules_of_those_who_never_strike():
    game = Game(marines(1, blade(rules=["Sings Loudly"])), vehicle(rules=["Hums Along"]))
    game.charge()
    assert set(game.do("fight", unit="a1", rolls=[1, 1]).not_automated) == {"Sings Loudly", "Hums Along"}


def test_a_ram_shows_the_rules_of_both():
    game = Game(vehicle(rules=["Sings Loudly"]), vehicle(rules=["Hums Along"]))
    event = game.do("ram", attacker="a1", target="b1", distance=6, rolls=[1])
    assert set(event.not_automated) == {"Sings Loudly", "Hums Along"}
