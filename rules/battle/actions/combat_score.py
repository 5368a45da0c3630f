"""What each side has lost in a round of combat, which strikes may spread over several actions."""

from ...core.effects import MID_ROUND
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import TableUnit
from .combat import Combat


class CombatScore:
    """Counts the blows that land from now on."""

    def __init__(self, combat: Combat) -> None:
        self.play, self.squads = combat.play, combat.squads
        self._since = len(self.play.referee.tallies)
        self._guns = {f: f.wounds for squad in self.squads for f in squad.living if f.is_gun}

    def _lost(self) -> list[int]:
        lost = [0, 0]
        for tally in self.play.referee.tallies[self._since :]:
            lost[self.play.unit(tally.target).side] += tally.score
        for gun, wounds in self._guns.items():
            # Abandoned with the last crewman, and never struck.
            lost[gun.unit.side] -= wounds - gun.wounds
        return lost

    def carry_over(self, striker: Squad) -> None:
        """Stores the score until the round ends. Every unit is marked, so that dead ones still count."""
        until, lost = self.play.clock.end_of_turn, self._lost()
        for squad in self.squads:
            squad.gain("in_round", until, self.play.position_of(striker.lead))
            if dealt := lost[1 - squad.lead.side]:
                squad.lead.tally("combat_score", dealt, until)
                lost[1 - squad.lead.side] = 0

    def end_round(self) -> list[int]:
        """Marks everyone as having fought, and returns what each side lost in the whole round."""
        lost, fallen = self._lost(), self._fallen()
        for unit in (*(squad.lead for squad in self.squads), *fallen):
            lost[1 - unit.side] += unit.value("combat_score")
        for squad in (*self.squads, Squad(fallen)):
            squad.lose("combat_score", *MID_ROUND)
            if self.play.rulebook.has(Fix.STRIKE_IN_ORDER):
                squad.lose("struck")
            squad.gain("fought", self.play.clock.end_of_turn)
        return lost

    def _fallen(self) -> list[TableUnit]:
        """Returns the units that an earlier strike of this round left destroyed."""
        play, present = self.play, [unit for squad in self.squads for unit in squad.units]
        marks = {effect for unit in present for effect in unit.effects if effect.name == "in_round"}
        marked = (play.unit(key) for key in play.pins if marks and marks & set(play.state(key).effects))
        return [unit for unit in marked if not unit.living and unit not in present]
