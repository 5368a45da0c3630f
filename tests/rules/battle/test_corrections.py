"""A correction carries its consequences."""

import pytest

from tests.support.game import FIRST, LASCANNON, SECOND, Game, guardsmen, marines, vehicle


def shot(casualties, **options):
    game = Game(marines(10), guardsmen(), **options)
    game.shoot(casualties=casualties)
    return game


@pytest.mark.parametrize("named", [True, False])
def test_a_squad_corrected_to_full_strength_takes_no_morale_test(named):
    game = shot(4)
    game.do("adjust", unit="b1", models_left=10, corrects=game.seq if named else None)
    assert not game.do("next_phase").working


@pytest.mark.parametrize("entered", [0, 1, 10])
def test_a_squad_corrected_to_seven_tests(entered):
    game = shot(entered)
    attack = game.seq
    game.do("note", note="That was three")
    game.do("adjust", unit="b1", models_left=7, corrects=attack)
    game.do("next_phase", rolls=[6, 6, 1, 1])
    assert game.has("b1", "falling_back")


def test_correcting_an_earlier_phase_leaves_this_phases_count():
    game = shot(1)
    earlier = game.seq
    game.next_turn(2)
    game.shoot(casualties=3)
    game.do("adjust", unit="b1", models_left=7, corrects=earlier)
    game.do("next_phase", rolls=[1, 1])
    assert "for losing a quarter" in game.working[0]


def test_owning_up_to_more_losses_needs_no_consent_and_a_restoration_does():
    game = shot(1)
    attack = game.seq
    game.do("adjust", unit="b1", models_left=7, corrects=attack, by=SECOND)
    assert game.left("b1") == 7
    game.do("adjust", unit="b1", models_left=9, corrects=attack, by=SECOND)
    game.do("consent", request=game.seq, agree=True, by=FIRST)
    assert not game.do("next_phase").working


def test_revision_1_leaves_the_count():
    game = shot(4, revision=1)
    game.do("adjust", unit="b1", models_left=10, corrects=game.seq)
    game.do("next_phase", rolls=[1, 1])
    assert "for losing a quarter" in game.working[0]


@pytest.fixture
def wrecked():
    game = Game(marines(1, LASCANNON), [vehicle(capacity=10), guardsmen()])
    game.do("deploy", unit="b2", transport="b1")
    return game


def test_a_restored_transport_has_its_passengers_back_unpinned(wrecked):
    aboard = wrecked.battle.board.units
    wrecked.shoot(casualties=1, then=[6, 6])
    assert wrecked.has("b2", "gone_to_ground")
    wrecked.do("adjust", unit="b1", models_left=1, corrects=wrecked.seq)
    assert (wrecked.state("b1"), wrecked.state("b2")) == (aboard["b1"], aboard["b2"])


def test_passengers_who_have_moved_on_stay_outside(wrecked):
    wrecked.shoot(casualties=1, then=[1, 1])
    wrecked.next_turn()
    wrecked.do("move", unit="b2", distance=6)
    wrecked.do("adjust", unit="b1", models_left=1)
    assert wrecked.state("b2").inside is None
    assert wrecked.working == ["Guardsman has acted since it got out, so it stays outside Rhino"]
