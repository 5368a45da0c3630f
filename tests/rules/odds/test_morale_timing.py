"""Battles, fights played die by die and their exact tables all test Morale at the same times."""

from rules.attack.leadership import check_losses
from rules.attack.referee import Referee
from rules.core.clock import Clock
from rules.odds.chain import Budget
from rules.odds.fights.unit_states import FALLING_BACK, UnitStates
from rules.reading import read_unit
from rules.rulebook import STANDARD_RULEBOOK
from rules.system.squads import Squad
from rules.system.table_units import TableUnit
from tests.support.game import guardsmen


def squad_of(count):
    return Squad([TableUnit("b1", 1, read_unit(guardsmen(count)), STANDARD_RULEBOOK)])


def test_a_unit_that_is_falling_back_already_rolls_no_morale_test():
    for falling_back, steps in ((False, ["morale"]), (True, [])):
        squad, referee = squad_of(5), Referee(STANDARD_RULEBOOK, Clock(1), dice=lambda: 1)
        if falling_back:
            squad.gain("falling_back")
        check_losses(referee, squad, lost=5)
        assert [step.step for step in referee.working] == steps


def test_nor_does_it_in_a_firefights_tables():
    states = UnitStates(squad_of(8), STANDARD_RULEBOOK, Budget(), tests_morale=True)
    half = states.number(states.lines[states.fresh.models][4:])
    assert len(states.after_fire(states.fresh, half, False)) == 2
    assert len(states.after_fire(states.fresh._replace(effects=FALLING_BACK), half, False)) == 1
