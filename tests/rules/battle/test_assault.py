import pytest

from rules.errors import BadInput, Breach, Impossible
from tests.support.game import (
    FIRST,
    SECOND,
    Game,
    blade,
    guardsmen,
    gun,
    marines,
    model,
    unit,
    vehicle,
    walker,
)

FIST = blade("Power fist", "x2", 5, ["Unwieldy", "Specialist Weapon"])
PISTOL = gun("Pistol", "Pistol", range=12)


def dummies(count=5, **stats):
    """They never strike back, and never run."""
    return marines(count, **({"a": 0, "av": 0, "rules": ["Fearless"]} | stats))


def fight(game, *rolls, **fields):
    return game.do("fight", unit="a1", rolls=rolls, **fields)


def roll_charge(game, distance, *rolls, **fields):
    game.charge(distance=distance, succeeded=None, rolls=rolls, **fields)
    return game.has("a1", "charged")


def first_blows(attacker, target=None, **ruleset):
    game = Game(attacker, target or dummies(), mode="typed", **ruleset)
    game.charge()
    fight(game)
    return game


def refusal(game, kind, **fields):
    with pytest.raises(Breach) as caught:
        game.do(kind, **fields)
    return caught.value.rule


@pytest.mark.parametrize(
    ("rules", "difficult", "rolls", "reaches"),
    [
        ([], False, (3, 4), True),
        ([], False, (3, 3), False),
        ([], True, (4, 4), False),
        ([], True, (4, 5), True),
        (["Move Through Cover"], True, (3, 4), True),
        (["Fleet"], False, (1, 1, 3, 4), True),
        (["Fleet"], False, (1, 1, 1, 2), False),
    ],
)
def test_a_charge_of_seven_inches(rules, difficult, rolls, reaches):
    game = Game(marines(rules=rules), dummies())
    assert roll_charge(game, 7, *rolls, difficult_terrain=difficult) is reaches


def test_a_jump_pack_rerolls_the_charge_unless_it_moved_and_fired():
    game = Game(marines(1, PISTOL, type="jump_infantry"), dummies())
    game.do("move", unit="a1", distance=12, pack=True)
    assert roll_charge(game, 7, 1, 1, 6, 6, pack=True, unseen=True)
    game.do("undo", action=game.seq)
    game.shoot(range=6, hits=[1])
    assert refusal(game, "charge", attacker="a1", target="b1", distance=7, pack=True) == "pack_phases"


def test_momentum_does_what_the_ruleset_says():
    beast = marines(1, type="beast")
    assert roll_charge(Game(beast, dummies(), momentum="fleet"), 7, 1, 1, 6, 6)
    assert first_blows(beast, momentum="hammer_of_wrath").question.weapon == "Hammer of Wrath"
    assert first_blows(beast).question.step == "hit"
    furious = first_blows(beast, momentum="furious_charge")
    furious.answer(count=1)
    assert furious.question.need == "3+"


@pytest.mark.parametrize("charger", [vehicle(), marines(type="artillery")])
def test_vehicles_and_artillery_never_charge(charger):
    assert (
        refusal(Game(charger, dummies()), "charge", attacker="a1", target="b1", distance=3) == "cannot_charge"
    )


@pytest.mark.parametrize(("rules", "may"), [([], False), (["Relentless"], True)])
def test_rapid_fire_bars_a_charge_unless_relentless(rules, may):
    game = Game(marines(1, rules=rules), dummies())
    game.shoot(hits=[1])
    assert bool(game.charge(override="We agreed").breaches) is not may


def test_the_winner_of_an_old_combat_cannot_charge_on_in_the_same_turn():
    game = Game(marines(), [dummies(1), dummies()])
    game.charge()
    for _ in range(2):
        fight(game, losses=[])
        game.next_turn()
    fight(game, losses=[{"unit": "b1", "casualties": 1}])
    assert refusal(game, "charge", attacker="a1", target="b2", distance=3) == "already_fought"


def test_overwatch_is_snap_shots_once_a_turn():
    game = Game([marines(2, av=0, i=0), marines(2)], marines(1))
    game.charge(overwatch=True, succeeded=False, rolls=[5, 6, 4])
    assert game.left("a1") == 1
    game.charge("a2", overwatch=True)
    assert game.has("a2", "charged")


def test_an_override_of_something_else_does_not_save_a_charger_from_pinning():
    game = Game(marines(2, av=0, i=0), marines(1, gun(rules=["Pinning"])))
    game.charge(distance=13, override="Long tape", overwatch=True, rolls=[6, 4, 6, 6])
    assert not game.has("a1", "charged")


@pytest.mark.parametrize(
    ("weapons", "rules", "attacks"),
    [
        ([blade()], [], 2),
        ([blade()], ["Rage"], 3),
        ([blade(), PISTOL], [], 3),
        ([FIST, PISTOL], [], 2),
        ([FIST, FIST], [], 3),
        ([blade(rules=["Two-handed"]), PISTOL], [], 2),
    ],
)
def test_a_chargers_attacks(weapons, rules, attacks):
    assert first_blows(marines(1, *weapons, rules=rules)).question.dice == attacks


def test_counter_attack_is_only_for_those_who_have_it():
    wolves = unit(model("Wolf", 1, i=5, rules=["Counter-attack"]), model("Guest", 1, i=5))
    game = first_blows(marines(1), wolves)
    assert game.question.dice == 2
    game.answer(count=0)
    assert game.question.dice == 1


@pytest.mark.parametrize(("ours", "theirs", "need"), [(5, 4, "3+"), (4, 4, "4+"), (2, 4, "4+"), (2, 5, "5+")])
def test_weapon_skill_gives_the_roll_to_hit(ours, theirs, need):
    assert first_blows(marines(1, ws=ours), dummies(ws=theirs)).question.need == need


@pytest.mark.parametrize(
    ("attacker", "option", "save"),
    [
        (marines(1, blade(pen=1), s=5), "higher", "2+"),
        (marines(1, blade(pen=1), s=5), "sum", "3+"),
        (marines(1, blade(), s=5, type="monstrous_creature"), "higher", "4+"),
        (marines(1, blade(), s=5, rules=["Smash"]), "higher", "4+"),
        (marines(1, blade(s="x2"), rules=["Furious Charge"]), "higher", "4+"),
    ],
)
def test_melee_pen_against_terminator_armour(attacker, option, save):
    game = first_blows(attacker, dummies(av=8), melee_pen=option)
    game.answer(count=1)
    game.answer(count=1)
    assert game.question.need == save


def test_the_dead_do_not_strike_but_equal_steps_are_simultaneous():
    for initiative, rolls, left in [(5, (4, 1, 4), 1), (4, (4, 1, 4, 4, 4), 0)]:
        game = Game(marines(1, i=initiative, av=0), marines(1, av=0))
        game.charge()
        fight(game, *rolls)
        assert (game.left("a1"), game.left("b1")) == (left, 0)


@pytest.mark.parametrize(
    ("attacker", "difficult", "first"),
    [
        (marines(1), True, "b1"),
        (marines(1, rules=["Assault Grenades"]), True, "a1"),
        (marines(1, FIST), False, "b1"),
        (marines(1, FIST, type="monstrous_creature"), False, "a1"),
    ],
)
def test_terrain_and_unwieldy_weapons_strike_last(attacker, difficult, first):
    game = Game(attacker, guardsmen(), mode="typed")
    game.charge(difficult_terrain=difficult)
    fight(game)
    assert game.question.unit == first


def test_a_jump_monsters_hammer_of_wrath_has_half_its_strength_as_pen():
    game = first_blows(marines(1, s=6, type="jump_monstrous_creature"), dummies(av=5))
    game.answer(count=1)
    assert (game.question.weapon, game.question.need) == ("Hammer of Wrath", "5+")


@pytest.mark.parametrize("kind", ["fight", "strike"])
def test_a_disordered_charge_keeps_hammer_of_wrath_and_loses_its_attack(kind):
    game = Game(marines(1, type="cavalry"), [dummies(), dummies()])
    game.charge(also=["b2"])
    who = {"unit": "a1"} if kind == "fight" else {"attacker": "a1", "target": "b1"}
    event = game.do(kind, rolls=[1, 1], **who)
    assert [(tally.weapon, tally.shots) for tally in event.tallies] == [
        ("Hammer of Wrath", 1),
        ("Close combat", 1),
    ]


@pytest.mark.parametrize("kind", ["fight", "strike"])
def test_hammer_of_wrath_meets_the_facing_touched_and_blows_the_rear(kind):
    game = Game(marines(1, s=5, type="jump_infantry"), vehicle(front=14, side=11))
    game.charge(facing="side")
    who = {"unit": "a1"} if kind == "fight" else {"attacker": "a1", "target": "b1"}
    event = game.do(kind, rolls=[6, 1, 3, 2, 5, 3], **who)
    assert [tally.score for tally in event.tallies] == [1, 1]


def test_a_walker_keeps_its_skill_and_its_front_when_immobilised_and_a_tank_does_not():
    for target, rolls in [(walker(a=0, front=12), [3, 4]), (vehicle(), [1, 1])]:
        game = Game(marines(1, s=5), target)
        game.do("adjust", unit="b1", effects=[{"name": "immobilised"}])
        game.charge()
        assert fight(game, *rolls).tallies[0].wounds == 0


def test_melee_strikes_only_crew_and_the_guns_go_with_the_last():
    battery = unit(model("Gun", t=7, w=2, rules=["Gun"]), model("Crew", t=3, i=1, av=0), type="artillery")
    game = Game(marines(1), battery)
    game.charge()
    fight(game, 4, 1, 3)
    assert game.left("b1") == 0
    assert "The combat goes against Gun, by 1" in game.working


def test_a_sweep_hits_friends_too_and_stays_on_each_model():
    game = Game([marines(1, a=3, s=6, type="monstrous_creature"), dummies(2, i=1)], dummies(3, w=2))
    game.charge()
    game.charge("a2")
    orders = [{"unit": "a2", "fighters": 0}]
    sweep = {"model": "a1.0", "contact": ["b1.1", "b1.2", "a2.0"]}
    assert refusal(game, "fight", unit="a1", sweeps=[sweep | {"sweeps": 2}]) == "too_many_sweeps"
    fight(game, 2, 2, 2, 1, sweeps=[sweep], orders=orders)
    assert (game.wounds("b1"), game.wounds("a2")) == ([2, 1, 1], [0, 1])


def led(**stats):
    hero = model("Hero", rules=["Character"], **({"av": 0} | stats))
    return unit(model("Trooper", 2, a=0, av=0, t=6, ws=9), hero, rules=["Fearless"])


def test_duellists_meet_on_their_own_stats_with_no_look_out_sir():
    game = Game(unit(model("Champion", i=5, rules=["Character"])), led())
    game.charge()
    fight(game, 4, 1, 4, challenger="a1.0", rival="b1.2", orders=[{"unit": "b1", "look_out": True}])
    assert game.wounds("b1") == [1, 1, 0]
    assert not game.has("a1", "duelling")


def test_a_character_who_refuses_cannot_strike():
    game = Game(unit(model("Champion", rules=["Character"])), led(i=9))
    game.charge()
    event = fight(game, 1, 1, challenger="a1.0", rival="refuse")
    assert [tally.attacker for tally in event.tallies] == ["a1"]


def test_hatred_lasts_one_round_and_concussion_to_the_end_of_the_next():
    game = Game(marines(1, blade(rules=["Concussive"]), rules=["Hatred"]), dummies(1, w=3, i=3, a=1))
    game.charge()
    fight(game, 4, 1, 1, 4, 1)
    game.next_turn()
    assert game.has("b1", "concussed")
    fight(game, 1, 1)
    assert "Initiative 1" in game.working
    game.next_turn()
    assert not game.has("b1", "concussed")


@pytest.mark.parametrize(
    ("rules", "rolls", "left", "locked"),
    [
        ([], (3, 3), 3, True),
        (["Stubborn"], (4, 4), 3, True),
        (["Fearless"], (), 3, True),
        ([], (3, 4, 3, 3), 0, False),
        ([], (3, 4, 4, 3, 1, 1), 3, False),
        (["And They Shall Know No Fear"], (3, 4, 3, 3), 3, True),
    ],
)
def test_losing_a_combat_by_two(rules, rolls, left, locked):
    game = Game(marines(), marines(rules=rules))
    game.charge()
    fight(game, *rolls, losses=[{"unit": "b1", "casualties": 2}])
    assert (game.left("b1"), bool(game.state("a1").engaged)) == (left, locked)


def test_a_winner_that_is_still_held_cannot_pursue():
    game = Game(marines(), [marines(), dummies()])
    game.charge(also=["b2"])
    fight(game, 6, 6, 2, 2, losses=[{"unit": "b1", "casualties": 1}])
    assert game.has("b1", "falling_back")
    assert game.state("a1").engaged == ("b2",)


def test_losses_cannot_be_counted_twice():
    game = Game(marines(), dummies(1, w=3))
    game.charge()
    with pytest.raises(BadInput, match="once"):
        fight(game, losses=[{"unit": "b1", "wounds": 2}] * 2)


@pytest.mark.parametrize(("rolls", "locked"), [((5, 1, 2, 3), False), ((6,), True)])
def test_hit_and_run_comes_after_the_fight_and_fails_on_a_six(rolls, locked):
    game = Game(marines(i=7, type="jump_infantry"), dummies())
    game.charge()
    assert refusal(game, "hit_and_run", unit="a1") == "unfought_combat"
    fight(game, losses=[])
    game.do("hit_and_run", unit="a1", rolls=rolls)
    assert bool(game.state("b1").engaged) is locked


def test_a_strike_counts_towards_the_fight_that_finishes_the_round():
    game = Game(marines(1), marines(2, blade(), av=0))
    game.do("strike", attacker="a1", target="b1", charged=True, rolls=[4, 1, 4])
    fight(game, 1, 1, 3, 4)
    assert "The combat goes against Marine, by 1" in game.working


def test_a_defender_cannot_skip_the_opponents_phases_by_striking():
    game = Game(marines(), marines())
    game.charge()
    for _ in range(2):
        fight(game, losses=[])
        game.next_turn()
    assert refusal(game, "strike", attacker="b1", target="a1", by=SECOND) == "wrong_turn"
    assert refusal(game, "strike", attacker="a1", target="b1", charged=True) == "locked_in_combat"


def test_a_turn_does_not_end_on_an_unfought_combat_against_an_opponent_or_when_asking():
    game = Game(marines(), marines())
    game.charge()
    assert refusal(game, "next_turn", by=FIRST) == "unfought_combat"
    assert refusal(game, "next_turn", by=FIRST, ask=False) == "unfought_combat"
    assert refusal(game, "next_turn", ask=True) == "unfought_combat"


def test_whoever_runs_both_sides_may_strike_and_end_the_turn_and_the_combat_goes_on():
    game = Game(marines(1), marines(2, blade(), av=0))
    game.do("strike", attacker="a1", target="b1", charged=True, rolls=[1, 1])
    for _ in range(2):
        assert not game.do("next_turn").breaches
        assert game.working[0].endswith("has not been fought this turn, and stays locked")
    assert game.do("strike", attacker="a1", target="b1", rolls=[4, 4]).casualties == 1


def test_too_many_blows_are_refused_before_the_quicker_side_rolls():
    game = Game(marines(1, i=9), marines(60, a=100))
    game.charge()
    with pytest.raises(Impossible, match="limit"):
        fight(game)


def test_one_units_blows_alone_cannot_get_round_a_duel():
    game = Game(*(dummies(2, rules=["Character", "Fearless"]) for _ in range(2)))
    game.charge()
    fight(game, 1, 1, challenger="a1.0", rival="b1.0")
    game.next_turn()
    with pytest.raises(Breach, match="duel"):
        game.do("strike", attacker="b1", target="a1")
