"""One action being played on a table: who is acting, which rules it breaks, and what the other side chooses.

Each action checks everything before it rolls anything, so that a refusal never shows a die.
"""

from collections.abc import Callable

from ..attack.questions import NeedChoice, Option
from ..attack.referee import Referee
from ..attack.volley import Exposure
from ..errors import Breach, NotYours
from ..ruleset import Ruleset
from ..squad import Figure, Squad
from .commands import Action, Choices
from .events import Breached
from .state import Battle, Seat
from .table import Table, model_id


class Play(Table):
    def __init__(
        self, battle: Battle, seat: Seat, action: Action, referee: Referee, ruleset: Ruleset | None = None
    ) -> None:
        super().__init__(battle, ruleset)
        self.seat = seat
        self.action = action
        self.referee = referee
        self.breaches: list[Breached] = []
        self.not_automated: dict[str, None] = {}
        self.entered_casualties = False
        """In place of an attack's dice. What follows from them, such as a Pinning test, is still rolled."""
        self.without_dice = False
        """Nothing at all is rolled: the players have played it out already."""
        self.rehearse: Callable[[], None] | None = None
        """Checks the action on a scratch table. None on that table itself, where no phase ends in tests."""

    def forbid(self, broken: object, rule: str, message: str) -> None:
        if broken:
            if self.action.override is None:
                raise Breach(rule, message)
            self.breaches.append(Breached(rule=rule, message=message))

    def own(self, unit_id: str) -> Squad:
        if not self.seat.runs(self.troop(unit_id).side):
            raise NotYours("not_your_unit", f"{self.troop(unit_id).name} is your opponent's unit.")
        return self.living(unit_id)

    def must_be_on_table(self, squad: Squad) -> None:
        place = self.place_of(squad)
        self.forbid(place.reserve, "in_reserve", f"{squad.name} is still in reserve.")
        self.forbid(place.inside, "embarked", f"{squad.name} is inside a transport.")

    def must_be_free(self, squad: Squad, verb: str) -> None:
        """For moving, running and charging."""
        self.must_be_on_table(squad)
        self.forbid(
            self.is_locked(squad), "locked_in_combat", f"{squad.name} is in a combat, and cannot {verb}."
        )
        self.forbid(
            squad.has("gone_to_ground"),
            "gone_to_ground",
            f"{squad.name} is gone to ground: it cannot {verb}.",
        )
        self.forbid(
            squad.has("falling_back"), "falling_back", f"{squad.name} is falling back, and cannot {verb}."
        )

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
        off = named_av is not None and not self.ruleset.chris_save
        self.forbid(off, "chris_save", "This ruleset does not allow the Chris Save.")

    def defended(
        self, squad: Squad, exposure: Exposure, look_out: bool | None, named_av: int | None
    ) -> Exposure:
        """With the defender's say on Look Out, Sir and the Chris Save."""
        usurped = named_av is not None and not self.seat.runs(squad.lead.side)
        self.forbid(usurped, "chris_save", f"Only the player of {squad.name} may name its Chris Save.")
        shielded = len(squad.living) > 1 and any(figure.is_character for figure in squad.living)
        text = f"Do the characters of {squad.name} try Look Out, Sir?"
        looks_out = shielded and self.wants("look_out", squad, look_out, text)
        if named_av is None and self.ruleset.chris_save and not squad.is_vehicle:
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
    """Enough to tell one model of a unit from another."""
    weapon = f", {figure.model.weapons[0].name}" if figure.model.weapons else ""
    wounds = f" ({figure.wounds} of {figure.full} left)" if figure.wounds < figure.full else ""
    return f"{figure.name}{weapon}{wounds}"
