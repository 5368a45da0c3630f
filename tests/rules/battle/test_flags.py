"""What one player settles for the other is flagged, and needs an override where they chose to be asked."""

import pytest

from rules.battle.commands import Choices
from rules.battle.ownership import ACTS, CHOICES, STANDING_CHOICES
from rules.errors import Breach
from tests.support.game import (
    BOLTGUN,
    BOTH,
    FIRST,
    LASCANNON,
    MELTAGUN,
    ORGANIZER,
    SECOND,
    Game,
    blade,
    guardsmen,
    marines,
    model,
    unit,
    vehicle,
)

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 18}
CHARGE = {"kind": "charge", "attacker": "a1", "target": "b1", "distance": 3, "succeeded": True}
RAM = {"kind": "ram", "attacker": "a1"}
GO_ON = {"kind": "answer", "entries": [{"auto": True}]}


def led():
    return unit(model("Trooper", 3, BOLTGUN), model("Sergeant", 1, BOLTGUN, rules=["Character"]))


def send(game, command, by=FIRST, face=1):
    return game.send(command, by, lambda number: face)


def choose(game, **choices):
    game.do("choices", side=1, choices=choices, by=SECOND)


def test_the_tables_cover_each_standing_choice_and_share_no_code():
    assert tuple(STANDING_CHOICES) == Choices.__struct_fields__
    assert {choice.standing for choice in CHOICES.values()} == {"", *STANDING_CHOICES}
    assert not CHOICES.keys() & ACTS.keys()


FIELDS = [
    (CHARGE | {"overwatch": False}, "overwatch"),
    (CHARGE | {"entries": [{"step": "overwatch", "pick": ["no"]}]}, "overwatch"),
    (SHOT | {"gone_to_ground": True}, "go_to_ground"),
    (SHOT | {"gone_to_ground": True, "casualties": 0}, "go_to_ground"),
    (SHOT | {"order": ["b1.3"]}, "order"),
    (SHOT | {"entries": [{"step": "order", "pick": ["b1.3"]}]}, "order"),
    (SHOT | {"look_out": False}, "look_out"),
]


@pytest.mark.parametrize(("command", "code"), FIELDS)
def test_an_answer_against_the_defenders_standing_choice_goes_through_flagged(command, code):
    game = Game(guardsmen(1), led())
    choose(game, look_out="yes")
    event = send(game, command)
    assert (event.type, event.flags, event.breaches) == ("attack_resolved", (code,), ())
    assert [(flag.side, flag.unit) for flag in event.flagged] == [(1, "b1")]


@pytest.mark.parametrize("seat", [BOTH, ORGANIZER])
@pytest.mark.parametrize("command", [command for command, _ in FIELDS] + [{"kind": "finish"}])
def test_a_seat_that_runs_both_sides_is_flagged_for_nothing(command, seat):
    game = Game(guardsmen(1), led())
    choose(game, **dict.fromkeys(STANDING_CHOICES, "ask"))
    event = send(game, command, seat)
    assert (event.flags, event.breaches) == ((), ())


@pytest.mark.parametrize("command", [command for command, _ in FIELDS] + [{"kind": "finish"}])
def test_a_battle_of_the_first_revision_flags_nothing(command):
    assert send(Game(guardsmen(1), led(), revision=1), command).flags == ()


@pytest.mark.parametrize(
    "command",
    [
        CHARGE | {"overwatch": True},
        SHOT | {"gone_to_ground": False, "look_out": False, "order": ["b1.1"], "visual_cover": 2},
        SHOT | {"entries": [{"step": "look_out", "pick": ["no"]}]},
        SHOT | {"ask": False},
    ],
)
def test_repeating_the_standing_choice_is_not_flagged(command):
    assert send(Game(guardsmen(1), led()), command).flags == ()


def test_flags_are_on_each_event_of_an_action_whatever_is_chosen_meanwhile():
    game = Game(marines(1), marines(1), mode="typed")
    assert send(game, SHOT | {"gone_to_ground": True}).flags == ("go_to_ground",)
    choose(game, go_to_ground="yes")
    assert game.answer(count=0, by=SECOND).flags == ("go_to_ground",)


@pytest.mark.parametrize("command", [{"kind": "cover", "unit": "b1"}, SHOT | {"protective_cover": 0}])
def test_taking_away_the_enemys_cover_is_flagged(command):
    game = Game(marines(1), marines(1))
    assert game.do("cover", unit="b1", protective_cover=2, by=FIRST).flags == ()
    assert send(game, command).flags == ("cover",)


SKIPS = [{"ask": False}, {"entries": [{"step": "jink", "auto": True}]}]


@pytest.mark.parametrize("skip", SKIPS)
@pytest.mark.parametrize("choices", [None, {"overwatch": "no"}])
def test_a_script_still_skips_a_question_that_the_defender_never_chose_and_is_flagged(skip, choices):
    game = Game(marines(1), marines(1, type="bike"))
    if choices:
        choose(game, **choices)
    event = send(game, SHOT | skip)
    assert (event.type, event.flags, event.flagged[0].unasked) == ("attack_resolved", ("jink",), True)


@pytest.mark.parametrize("skip", SKIPS)
def test_skipping_a_question_that_the_defender_chose_needs_an_override(skip):
    game = Game(marines(1), marines(1, type="bike"), mode="typed")
    choose(game, jink="ask")
    with pytest.raises(Breach, match="whether to Jink"):
        send(game, SHOT | skip)
    send(game, SHOT | skip | {"override": "They nodded"})
    event = game.answer(count=0, by=FIRST)
    assert (event.flags, [breach.rule for breach in event.breaches]) == (("jink",), ["their_choice"])


def test_ask_false_is_not_refused_for_a_question_that_does_not_come_up():
    game = Game(marines(1), marines(1))
    choose(game, jink="ask")
    assert send(game, SHOT | {"ask": False}).flags == ()


def test_once_dice_are_shown_the_owner_is_asked_in_spite_of_ask_false():
    game = Game(marines(1), [marines(4), marines(1)])
    game.do("adjust", unit="b1", effects=[{"name": "lost_models", "value": 4, "until": 0}])
    choose(game, go_to_ground="ask")
    event = send(game, SHOT | {"target": "b2", "ask": False})
    assert (event.rolled, game.question.step) == ((1, 1), "go_to_ground")


def test_going_on_without_them_takes_their_default_and_is_flagged():
    game = Game(marines(1), marines(1, type="bike"))
    choose(game, jink="ask")
    send(game, SHOT)
    event = send(game, {"kind": "answer", "entries": [{"auto": True, "pick": ["yes"]}]})
    assert (event.flags, event.breaches, game.has("b1", "jinking")) == (("jink",), (), False)


def test_going_on_takes_a_standing_choice_that_was_made_meanwhile():
    game = Game(marines(1), marines(1, type="bike"))
    send(game, SHOT)
    choose(game, jink="yes")
    assert (send(game, GO_ON).flags, game.has("b1", "jinking")) == ((), True)


def test_an_owners_own_answers_are_not_flagged_even_when_given_ahead():
    game = Game(marines(1), led(), mode="typed")
    choose(game, go_to_ground="ask", look_out="ask")
    send(game, SHOT)
    entries = [{"pick": ["yes"]}, {"step": "look_out", "pick": ["yes"]}]
    game.do("answer", entries=entries, by=SECOND)
    assert game.answer(count=0, by=FIRST).flags == ()


def test_a_defenders_reply_that_answers_ahead_for_the_attacker_is_flagged_against_the_attacker():
    mortar = {"name": "Mortar", "type": "Heavy 1", "range": 48, "s": 4, "rules": ["Blast"]}
    game = Game(marines(1, mortar), marines(5, type="bike"), mode="typed")
    send(game, SHOT)
    event = game.do("answer", entries=[{"pick": ["no"]}, {"step": "under_marker", "count": 0}], by=SECOND)
    assert [(flag.code, flag.side, flag.answer) for flag in event.flagged] == [("under_marker", 0, ("0",))]


@pytest.fixture
def combat():
    brutes = marines(3, blade("Fist", "x2", 5), blade("Knife"), a=3, type="monstrous_creature")
    game = Game([marines(5), marines(5)], brutes)
    game.do("next_turn")
    game.charge("b1", "a1", also=["a2"])
    return game


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ({"orders": [{"unit": "b1", "fighters": 0}]}, "fighters"),
        ({"orders": [{"unit": "b1", "weapons": ["Knife"]}]}, "fight_weapons"),
        ({"orders": [{"unit": "b1", "target": "a2"}]}, "fight_target"),
        ({"orders": [{"unit": "b1", "touching": 0}]}, "touching"),
        ({"sweeps": [{"model": "b1.0", "contact": ["b1.1"]}]}, "sweeps"),
    ],
)
@pytest.mark.parametrize("seat", [FIRST, SECOND])
def test_a_fights_orders_are_flagged_when_the_enemy_gives_them(combat, orders, code, seat):
    assert send(combat, {"kind": "fight", "unit": "a1"} | orders, seat).flags == (code,) * (seat is FIRST)


def test_the_orders_that_a_unit_would_follow_anyway_are_not_flagged(combat):
    usual = {"unit": "b1", "fighters": 3, "touching": 3, "target": "a1", "weapons": ["Fist"]}
    assert send(combat, {"kind": "fight", "unit": "a1", "orders": [usual]}).flags == ()


@pytest.mark.parametrize(
    ("duel", "flags"),
    [
        ({"challenger": "a1.3", "rival": "refuse"}, ("duel",)),
        ({"challenger": "a1.3", "rival": "b1.3"}, ()),
        ({"challenger": "b1.3", "rival": "a1.3"}, ("challenge",)),
    ],
)
def test_a_duel_that_the_enemy_did_not_choose_is_flagged(duel, flags):
    game = Game(led(), led())
    game.charge()
    choose(game, duel="accept")
    assert send(game, {"kind": "fight", "unit": "a1"} | duel).flags == flags


def test_a_player_who_wants_to_say_who_dies_first_is_asked_in_the_others_fight():
    game = Game(marines(5), led())
    game.charge()
    choose(game, order="ask")
    send(game, {"kind": "fight", "unit": "a1"})
    assert (game.question.step, game.question.side) == ("order", 1)


def test_casualties_taken_as_listed_from_a_player_who_wants_asking_are_flagged():
    game = Game(marines(5), led())
    choose(game, order="ask")
    assert send(game, SHOT | {"casualties": 1}).flags == ("order",)


def test_the_weapon_for_death_or_glory_is_its_owners():
    path = [{"unit": "b1", "distance": 6, "weapon": "Boltgun"}]
    game = Game(vehicle(), marines(1, MELTAGUN, BOLTGUN))
    choose(game, ram="ask")
    with pytest.raises(Breach, match="how to react to a ram"):
        send(game, RAM | {"path": path})
    choose(game, ram="death_or_glory")
    assert send(game, RAM | {"path": path}).flags == ("glory_weapon",)


@pytest.fixture
def exploding():
    return Game(marines(1, LASCANNON), [vehicle(), marines(5)])


@pytest.mark.parametrize("how", [{"entries": [{"step": "explosion", "pick": ["b2"]}]}, {"ask": False}])
def test_an_attacker_who_settles_an_explosions_victims_is_flagged(exploding, how):
    assert "explosion" in send(exploding, SHOT | how, face=5).flags


@pytest.mark.parametrize(("victim", "flags"), [("b2", ()), ("a1", ("caught",))])
def test_a_wrecks_player_is_flagged_only_for_naming_the_enemy(exploding, victim, flags):
    send(exploding, SHOT, face=5)
    event = send(exploding, {"kind": "answer", "entries": [{"pick": [victim]}]}, SECOND)
    assert event.flags == flags


def test_a_strike_asks_the_defender_what_a_charge_and_a_fight_would():
    game = Game(marines(5), led())
    choose(game, overwatch="ask", order="ask")
    strike = {"kind": "strike", "attacker": "a1", "target": "b1", "charged": True}
    with pytest.raises(Breach, match="Overwatch"):
        send(game, strike | {"ask": False})
    send(game, strike)
    send(game, {"kind": "answer", "entries": [{"pick": ["no"]}]}, SECOND)
    assert game.question.step == "order"
    event = send(game, {"kind": "answer", "entries": [{"pick": ["b1.1"]}]}, SECOND)
    assert (event.type, event.flags) == ("attack_resolved", ())
