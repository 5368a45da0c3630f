import pytest

from rules.battle import events as e
from rules.battle.checklist import deployment_of, open_steps
from rules.battle.opening import open_battle
from rules.battle.state import Seat
from rules.battle.table import Table
from rules.battle.warlords import TRAIT_TABLE, candidates
from rules.core.missions import Mission
from rules.errors import BadInput, Breach, Impossible, NotYours
from rules.reading import read_army
from rules.rulebook import STANDARD_RULEBOOK
from tests.support.game import BOLTGUN, FIRST, SECOND, Game, guardsmen, marines, model, unit

CAPTAIN = unit(model("Captain", 1, BOLTGUN, w=3, ld=10), rules=["Independent Character"])
ARMY = [marines(), CAPTAIN]


def on_a_mission(allies=((), ()), **settings):
    game, army = Game(ARMY, ARMY), read_army({"name": "Army", "units": ARMY})
    opened = open_battle(
        (army, army),
        allies=tuple([army] * len(side) for side in allies),
        mission=Mission(slug="test", name="Test", **settings),
    )
    seed, game.events, game.history = game.events[1], [], [None]
    game._add(opened)
    game._add(seed)
    return game


def pregame(game):
    return game.battle.board.pregame


def test_a_roll_off_is_rolled_again_on_a_tie_and_its_winner_plays_the_first_three_ticks():
    game = Game(ARMY, ARMY)
    assert game.do("pregame", step="first_turn", rolls=[3, 3, 2, 5], by=FIRST).flags == ()
    with pytest.raises(Breach, match="turn"):
        game.do("move", unit="a1", distance=6, by=FIRST)
    game.do("move", unit="b1", distance=6, by=SECOND)
    assert game.do("next_turn", by=SECOND).flags == ()
    clock = game.battle.board.clock
    assert (clock.tick, clock.side, clock.game_turn) == (3, 0, 1)
    game.do("next_turn", by=FIRST)
    assert (game.battle.board.clock.side, game.battle.board.clock.game_turn) == (1, 2)


def test_an_effect_ends_with_its_owners_next_turn_whoever_went_first():
    game = Game(ARMY, ARMY)
    game.do("pregame", step="first_turn", side=1)
    game.do("go_to_ground", unit="a1")
    game.next_turn()
    assert game.has("a1", "gone_to_ground")
    game.next_turn()
    assert not game.has("a1", "gone_to_ground")


@pytest.mark.parametrize(("face", "first"), [(5, 0), (6, 1)])
def test_the_initiative_is_seized_on_a_six_and_tried_for_once(face, first):
    game = on_a_mission()
    game.do("pregame", step="first_turn", side=0)
    assert game.do("pregame", step="seize", rolls=[face], by=SECOND).flags == ()
    assert (pregame(game).first, pregame(game).seized) == (first, bool(first))
    with pytest.raises(Breach, match="only once"):
        game.do("pregame", step="seize")


def test_declining_to_seize_is_flagged_only_when_it_is_done_for_the_other_side():
    for seat, flags in ((SECOND, ()), (FIRST, ("seize",))):
        assert on_a_mission().do("pregame", step="seize", succeeded=False, by=seat).flags == flags


def test_a_stated_result_is_flagged_and_the_other_side_can_undo_it_alone():
    game = on_a_mission()
    stated = game.do("pregame", step="first_turn", side=1, by=SECOND)
    assert stated.flags == ("first_turn",)
    assert isinstance(game.do("undo", action=game.seq, by=FIRST), e.ActionUndone)
    assert (pregame(game).first, pregame(game).settled) == (0, ())


@pytest.mark.parametrize("again", [{}, {"deployment": "quarters"}])
def test_a_roll_is_set_aside_only_with_the_opponents_consent(again):
    game = on_a_mission()
    game.do("pregame", step="deployment", rolls=[4], by=FIRST)
    assert isinstance(game.do("pregame", step="deployment", by=FIRST, **again), e.ConsentRequested)
    assert deployment_of(game.battle) == "short_edges"
    game.do("consent", request=game.seq, agree=True, by=SECOND, rolls=[] if again else [5])
    assert deployment_of(game.battle) == ("quarters" if again else "diagonal")


def test_the_winner_of_a_roll_off_may_give_the_first_turn_away_but_the_loser_cannot_take_it():
    game = on_a_mission()
    game.do("pregame", step="first_turn", rolls=[6, 1], by=FIRST)
    assert isinstance(game.do("pregame", step="first_turn", side=1, by=SECOND), e.ConsentRequested)
    game.do("pregame", step="first_turn", side=1, by=FIRST)
    assert pregame(game).first == 1


def test_real_dice_are_asked_for_one_side_at_a_time():
    game = on_a_mission(attacker_and_defender=True)
    game.do("pregame", step="attacker", dice="typed")
    game.answer(faces=[2])
    assert (game.question.step, game.question.side) == ("roll_off", 1)
    game.answer(faces=[4])
    assert pregame(game).attacker == 1


@pytest.mark.parametrize("how", ["always", "rolled", "stated"])
def test_a_missions_night_lasts_for_the_first_game_turn(how):
    game = on_a_mission(night_fighting="always" if how == "always" else "rolled")
    if how == "rolled":
        game.do("pregame", step="night_fighting", rolls=[4])
    elif how == "stated":
        game.do("night_fighting", on=True)
    assert "night_fighting" not in open_steps(game.battle)
    game.next_turn()
    assert game.battle.board.night
    game.next_turn()
    assert not game.battle.board.night


@pytest.mark.parametrize(
    "command",
    [
        {"kind": "pregame", "step": "deployment", "deployment": "diagonal"},
        {"kind": "pregame", "step": "seize", "succeeded": True},
        {"kind": "pregame", "step": "night_fighting", "on": True},
        {"kind": "night_fighting", "on": True},
        {"kind": "deploy", "unit": "a1", "reserve": True},
    ],
)
def test_what_a_mission_settles_changes_only_by_override(command):
    game = on_a_mission(
        deployment="quarters", seize_the_initiative=False, night_fighting="never", reserves=False
    )
    assert open_steps(game.battle) == ["first_turn"]
    with pytest.raises(Breach, match="This mission"):
        game.do(**command)
    assert game.do(**command, override="Agreed").breaches


def test_once_play_has_begun_a_step_needs_an_override():
    game = on_a_mission()
    game.do("move", unit="a1", distance=6)
    for command in ({"kind": "warlord", "unit": "a2"}, {"kind": "pregame", "step": "first_turn"}):
        with pytest.raises(Breach, match="play has begun"):
            game.do(**command)
    game.do("warlord", unit="a2", override="We forgot")
    assert pregame(game).warlords == ("b2.0", "a2.0")


def test_bad_input_names_its_field():
    game = on_a_mission()
    for field, command in (
        ("side", {"kind": "pregame", "step": "deployment", "side": 1}),
        ("trait", {"kind": "warlord", "unit": "a2", "trait": "Lucky Socks"}),
        ("trait", {"kind": "warlord", "unit": "a2", "trait": "Fearless", "roll": True}),
    ):
        with pytest.raises(BadInput) as raised:
            game.do(**command)
        assert raised.value.field == field
    for command in ({"kind": "pregame", "step": "attacker"}, {"kind": "warlord", "unit": "a2.7"}):
        with pytest.raises(Impossible):
            game.do(**command)


def test_the_likeliest_warlord_is_the_one_that_the_list_marks_or_else_the_senior_character():
    for first, name in ((marines(), "Captain"), (guardsmen(rules=["Warlord"]), "Guardsman")):
        table = Table(Game([first, CAPTAIN], ARMY).battle)
        assert candidates(map(table.unit, ("a1", "a2")))[0].name == name


def test_every_trait_of_the_table_is_played():
    assert [STANDARD_RULEBOOK.special.status_of(name) for name in TRAIT_TABLE] == ["played"] * 6


def test_a_rolled_trait_changes_the_dice_of_the_warlords_unit_until_the_warlord_falls():
    game = Game(marines(2), ARMY)
    game.do("warlord", unit="a1.0", roll=True, rolls=[1])
    game.shoot(hits=[1, 1, 1, 1])
    game.next_turn(2)
    game.do("adjust", unit="a1", wounds=[0, 1])
    game.shoot(hits=[1])


def test_a_picked_trait_is_flagged_and_is_the_warlords_alone():
    game = Game(marines(3), ARMY)
    assert game.do("warlord", unit="a1.1", trait="charmed life", by=FIRST).flags == ("warlord_trait",)
    assert [figure.iv for figure in Table(game.battle).unit("a1").figures] == [0, 1, 0]


def test_a_new_trait_takes_the_place_of_the_one_on_the_list():
    game = Game(marines(1, rules=["Tenacity"]), ARMY)
    game.do("warlord", unit="a1", roll=True, rolls=[3])
    rules = Table(game.battle).figure("a1.0").rules
    assert (TRAIT_TABLE[2] in rules, "Tenacity" in rules) == (True, False)


def test_a_trait_that_is_an_aura_is_offered_to_friends():
    game = Game(ARMY, ARMY)
    game.do("warlord", unit="a2", roll=True, rolls=[5])
    game.do("switch", unit="a1", switches=[{"unit": "a1", "rule": TRAIT_TABLE[4]}])
    assert Table(game.battle).squad("a1").leadership == 9


def test_a_second_roll_for_a_trait_needs_the_opponent_and_naming_their_warlord_is_flagged():
    game = on_a_mission()
    game.do("warlord", unit="a2", roll=True, rolls=[2], by=FIRST)
    assert isinstance(game.do("warlord", unit="a1", roll=True, by=FIRST), e.ConsentRequested)
    assert game.do("warlord", unit="b2", by=FIRST).flags == ("warlord",)


def test_each_army_of_a_side_has_one_warlord():
    game = on_a_mission(allies=([1], []))
    for key in ("a1", "a4", "a2"):
        game.do("warlord", unit=key)
    assert set(pregame(game).warlords) == {"a2.0", "a4.0"}
    with pytest.raises(NotYours, match="ally"):
        game.do("warlord", unit="a3", by=Seat(id="ally", sides=(0,), others=((0, 1),)))
