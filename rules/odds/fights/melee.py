"""A melee: two units fight round after round. Here it is played die by die, as a battle of two units."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum

from msgspec.structs import replace

from ...attack.melee import Round, plan_strike
from ...attack.questions import Answer, NeedRoll
from ...attack.referee import Referee
from ...attack.timed import end_of_phase
from ...attack.volley import Engagement, Exposure
from ...battle.actions.charge import make_contact
from ...battle.actions.combat import round_of
from ...battle.actions.fight import fight
from ...battle.actions.turn import advance
from ...battle.commands import Fight, Orders
from ...battle.opening import open_battle, unit_id
from ...battle.play import Play
from ...battle.restrictions import on_charging
from ...battle.state import Battle, Board, Progress, Seat
from ...core.clock import PHASES, Clock
from ...core.profiles import Army
from ...core.rule_shapes import Modifiers
from ...errors import BadInput, Impossible, Refusal
from ...scenario import Scenario, Switches
from ...system.squads import Squad

IDS = (unit_id(0, 0), unit_id(1, 0))
BOTH = Seat(id="lab", sides=(0, 1))
ONE_ROUND_NOTE = "A vehicle is not held in a combat, so this melee ends after one round."


class Flight(IntEnum):
    """What came of a failed Morale test. Each but the first ends the melee."""

    NONE = 0
    ATTACKER_FLED = 1
    TARGET_FLED = 2
    ATTACKER_CUT_DOWN = 3
    TARGET_CUT_DOWN = 4


class _MoraleReferee(Referee):
    holds: bool | None = None
    """Settles every Morale test without dice."""

    def roll(self, need: NeedRoll, *, by_server: bool = False) -> Answer:
        if need.step == "morale" and self.holds is not None:
            return Answer(by="counts", count=int(self.holds))
        return super().roll(need, by_server=by_server)


def no_dice() -> int:
    raise AssertionError("nothing is rolled here")


class SimulatedMelee:
    """Two units in contact, in the attacker's first Assault phase. Raises BadInput if they cannot be."""

    def __init__(self, scenario: Scenario) -> None:
        self.attack, self.rulebook = scenario.attack, scenario.rulebook
        first, second = (Army(name=unit.name, units=(unit,)) for unit in (scenario.attacker, scenario.target))
        opened = open_battle((first, second), self.rulebook)
        board = Board(units={state.id: state for state in opened.change.units}, tick=Clock().at("assault"))
        self.battle = Battle(opened.setup, Progress(seq=1, board=board))
        modifiers, switches = self.attack.modifiers or Modifiers(), self.attack.switches or Switches()
        given = zip(
            IDS, (modifiers.attacker, modifiers.target), (switches.attacker, switches.target), strict=True
        )
        self._orders, self._switches = [], []
        for key, effects, names in given:
            self._orders.append(Orders(unit=key, modifiers=effects))
            self._switches += [
                (key, rule.name) for name in names if (rule := self.rulebook.special.find(name))
            ]
        play = self.table()
        attacker, target = map(play.squad, IDS)
        self.weapons = tuple(choice.name for choice in self.attack.weapons or ())
        field = "attack.weapons"
        try:
            round_of(attacker, self.weapons)
            field = "attack.charged"
            if self.attack.charged:
                play.forbid_all(on_charging(play, attacker))
                make_contact(play, attacker, target, self.attack.facing)
            play.engage(attacker, target)
            field = "attack"
            self.openings = [self.blows(play, side) for side in (0, 1)]
        except Refusal as refusal:
            raise BadInput(field, refusal.message) from None
        if not play.is_locked(attacker):
            self.openings[0] = self.openings[0]._replace(notes=(ONE_ROUND_NOTE,))
        self.battle = replace(self.battle, progress=Progress(seq=1, board=play.board()))

    def table(self) -> Play:
        referee = Referee(self.rulebook, self.battle.board.clock, dice=no_dice)
        play = Play(self.battle, BOTH, Fight(unit=IDS[0], orders=tuple(self._orders)), referee)
        for key, name in self._switches:
            play.unit(key).gain("switch", rule=name)
            play.unit(key).refresh({name for _, name in self._switches})
        return play

    def _weapons_left(self, squad: Squad) -> tuple[str, ...]:
        """Of those chosen for the attacker, the ones that a survivor holds."""
        left: tuple[str, ...] = ()
        for name in self.weapons if squad.lead.id == IDS[0] else ():
            with suppress(Impossible):
                left += round_of(squad, (name,)).weapons
        return left

    def blows(self, play: Play, side: int) -> Engagement:
        """All that one side would strike this round, if nobody fell first."""
        squad = play.squad(IDS[side])
        this_round: Round = round_of(squad, self._weapons_left(squad))
        return plan_strike(squad, play.squad(IDS[1 - side]), this_round, self.rulebook, Exposure())

    def round(self, play: Play, dice: Callable[[], int]) -> Flight:
        orders = Orders(unit=IDS[0], weapons=self._weapons_left(play.squad(IDS[0])))
        holds = None if self.attack.morale else True
        return self._fight(play, Fight(unit=IDS[0], orders=(orders,)), dice, holds)

    def flee(self, play: Play, loser: int, dice: Callable[[], int]) -> Flight:
        """Only the end of a round, which this side has lost, failing any Morale test."""
        play.unit(IDS[1 - loser]).tally("combat_score", 1, play.clock.end_of_turn)
        return self._fight(play, Fight(unit=IDS[0], losses=()), dice, False)

    def _fight(self, play: Play, action: Fight, dice: Callable[[], int], holds: bool | None) -> Flight:
        play.referee = referee = _MoraleReferee(self.rulebook, play.clock, dice=dice)
        referee.holds = holds
        fight(play, action)
        play.tidy()
        for side, unit in enumerate(map(play.unit, IDS)):
            if unit.has("falling_back"):
                return Flight(Flight.ATTACKER_FLED + side)
            if not unit.living and any(step.step == "pursuit" for step in referee.working):
                return Flight(Flight.ATTACKER_CUT_DOWN + side)
        return Flight.NONE

    def play(self, dice: Callable[[], int]) -> Iterator[tuple[int, int, int]]:
        """After each round: the models that the attacker and the target have left, and any flight so far."""
        play, flight = self.table(), Flight.NONE
        for _ in range(self.attack.rounds or 0):
            if play.state(IDS[0]).engaged:
                flight = self.round(play, dice)
                for unit in map(play.unit, IDS):
                    end_of_phase(play.referee, Squad([unit]), ends_its_turn=unit.side == play.clock.side)
                next_round(play)
            yield len(play.unit(IDS[0]).living), len(play.unit(IDS[1]).living), flight


def next_round(play: Play) -> None:
    """The next player turn's Assault phase. A unit that got away is followed no further."""
    advance(play, play.clock.tick + len(PHASES), tests=False)
