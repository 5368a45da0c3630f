"""One action being played on a table: who is acting, which rules it breaks, and what the other side chooses.

Each action checks everything before it rolls anything, so that a refusal never shows a die.
"""

from collections.abc import Callable, Sequence

from ..attack.questions import NeedChoice, Option
from ..attack.referee import Referee
from ..attack.volley import Exposure
from ..core.rule_shapes import RuleEffect
from ..errors import Breach, Impossible, NotYours
from ..rulebook import Rulebook
from ..system.squads import Squad
from ..system.table_units import Figure
from . import restrictions
from .commands import Action, Choices, Switch, modifiers_of
from .events import Breached
from .state import Battle, Seat
from .table import Table, model_id


class Play(Table):
    def __init__(
        self, battle: Battle, seat: Seat, action: Action, referee: Referee, rulebook: Rulebook | None = None
    ) -> None:
        super().__init__(battle, rulebook)
        self.seat = seat
        self.action = action
        self.referee = referee
        self.breaches: list[Breached] = []
        self.not_automated: dict[str, None] = {}
        self.earlier_tallies = 0
        """How many of the referee's are from timed rules of a phase that this action ended."""
        self.entered_casualties = False
        """In place of an attack's dice. What follows from them, such as a Pinning test, is still rolled."""
        self.without_dice = False
        """Nothing at all is rolled: the players have played it out already."""
        self.fired_witchfire = False
        """A cast went on to fire a witchfire."""
        self.before: Callable[[int], Battle] = lambda seq: battle
        """The battle just before an earlier event."""
        self.rehearse: Callable[[], None] | None = None
        """Checks the action on a scratch table. None on that table itself, where no phase ends in tests."""
        if action.switches:
            self._set_switches(action.switches)
        for unit_id, effects in modifiers_of(action):
            self._modify(self.squad(unit_id), effects)

    def _set_switches(self, switches: Sequence[Switch]) -> None:
        for switch in switches:
            squad = self.squad(switch.unit)
            offered = {rule.name.casefold(): rule for rule in self.switches_of(squad)}
            named = self.rulebook.special.find(switch.rule)
            rule = offered.get(named.name.casefold()) if named else None
            if rule is None:
                raise Impossible(
                    "no_such_switch", f'{squad.name} has no aura or conditional rule called "{switch.rule}".'
                )
            if switch.on != (rule.name in squad.lead.switched):
                text = f"{rule.name} {'now applies' if switch.on else 'no longer applies'} to {squad.name}"
                self.referee.tell("switched", squad.lead, text, value=int(switch.on), weapon=rule.name)
            for unit in squad.units:
                unit.effects = [e for e in unit.effects if (e.name, e.rule) != ("switch", rule.name)]
                if switch.on:
                    unit.gain("switch", rule=rule.name)
                unit.refresh(self.auras_on(unit.side))

    def _modify(self, squad: Squad, effects: tuple[RuleEffect, ...]) -> None:
        for unit in squad.units:
            unit.modifiers = effects
            unit.refresh()

    def forbid(self, broken: object, rule: str, message: str) -> None:
        if broken:
            if self.action.override is None:
                raise Breach(rule, message)
            self.breaches.append(Breached(rule=rule, message=message))

    def own(self, unit_id: str) -> Squad:
        unit = self.unit(unit_id)
        if not self.seat.runs_unit(unit):
            whose = "ally" if self.seat.runs(unit.side) else "opponent"
            raise NotYours("not_your_unit", f"{unit.name} is your {whose}'s unit.")
        return self.living(unit_id)

    def must_not_be_an_allys(self, unit_id: str) -> None:
        """Refuses an ally's unit, in an action that is allowed on one's own or an opponent's."""
        unit = self.unit(unit_id)
        if self.seat.is_ally_of(unit):
            raise NotYours("not_your_unit", f"{unit.name} is your ally's unit.")

    def forbid_all(self, broken: restrictions.Broken) -> None:
        for rule, message in broken:
            self.forbid(True, rule, message)

    def must_be_on_table(self, squad: Squad) -> None:
        self.forbid_all(restrictions.off_the_table(self, squad))

    def must_be_free(self, squad: Squad, verb: str) -> None:
        self.forbid_all(restrictions.held(self, squad, verb))

    def standing(self, squad: Squad) -> Choices:
        return self.battle.progress.choices[squad.lead.side]

    def wants(self, step: str, squad: Squad, given: bool | None, text: str) -> bool:
        """A yes or no of that squad's side: as the action gives it, or by standing choice, or by asking."""
        if given is not None:
            return given
        standing = getattr(self.standing(squad), step)
        default = standing == "yes" or (standing == "ask" and step == "overwatch")
        return self.referee.agrees(step, squad.lead, text, default=default)

    def pick(
        self, step: str, squad: Squad, text: str, options: dict[str, str], *default: str, many: bool = False
    ) -> tuple[str, ...]:
        listed = tuple(Option(value=value, label=label) for value, label in options.items())
        lead = squad.lead
        question = NeedChoice(
            step=step, side=lead.side, unit=lead.id, text=text, options=listed, many=many, default=default
        )
        return self.referee.choose(question).pick

    def number(self, step: str, squad: Squad, text: str, most: int, default: int) -> int:
        lead = squad.lead
        question = NeedChoice(
            step=step, side=lead.side, unit=lead.id, text=text, most=most, default_count=default
        )
        return self.referee.choose(question).count

    def check_chris_save(self, named_av: int | None) -> None:
        off = named_av is not None and not self.rulebook.ruleset.chris_save
        self.forbid(off, "chris_save", "This ruleset does not allow the Chris Save.")

    def defended(
        self, squad: Squad, exposure: Exposure, look_out: bool | None, named_av: int | None
    ) -> Exposure:
        """Returns the exposure with the defender's choices of Look Out, Sir and the Chris Save."""
        not_theirs = named_av is not None and not self.seat.runs_unit(squad.lead)
        self.forbid(not_theirs, "chris_save", f"Only the player of {squad.name} may name its Chris Save.")
        shielded = len(squad.living) > 1 and any(figure.is_character for figure in squad.living)
        text = f"Do the characters of {squad.name} try Look Out, Sir?"
        looks_out = shielded and self.wants("look_out", squad, look_out, text)
        if named_av is None and self.rulebook.ruleset.chris_save and not squad.is_vehicle:
            options = {"printed": "As printed"} | {str(av): f"AV {av}" for av in range(11)}
            (named,) = self.pick(
                "chris_save", squad, f"Chris Save: name the AV of {squad.name}.", options, "printed"
            )
            named_av = None if named == "printed" else int(named)
        if named_av is not None:
            text = f"{squad.name} takes the Chris Save, naming AV {named_av}"
            self.referee.note(squad.lead, text, "chris_save", value=named_av)
        return exposure._replace(look_out=looks_out, named_av=named_av)

    def as_defender_orders(self, squad: Squad) -> Squad:
        """Asks who is nearest, where the models differ and the defender wants to be asked."""
        if len({(figure.model, figure.wounds) for figure in squad.living}) < 2:
            return squad
        options = {model_id(figure): label_of(figure) for figure in squad.living}
        order = self.pick(
            "order", squad, f"Who in {squad.name} is nearest? Pick in order.", options, many=True
        )
        return self.nearest_first(squad, order)


def label_of(figure: Figure) -> str:
    """Returns a label that tells one model of a unit from another."""
    weapon = f", {figure.model.weapons[0].name}" if figure.model.weapons else ""
    wounds = f" ({figure.wounds} of {figure.full} left)" if figure.wounds < figure.full else ""
    return f"{figure.name}{weapon}{wounds}"
