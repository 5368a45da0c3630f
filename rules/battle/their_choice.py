"""Questions that one player answers for the other: by an entry, by going on without them, or by not asking.

Each is flagged unless it is the owner's standing choice. Where the owner wants to be asked, it needs an
override as well.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from ..attack.questions import Answer, Entry, NeedChoice
from ..attack.referee import Paused
from ..errors import Breach
from . import commands as c
from .ownership import ASK, chose_to_be_asked, standing_choice, wants_asking
from .parts import pins_of
from .state import Battle, Flag, Seat

THEIR_CHOICE = "their_choice"


def chooses(battle: Battle, seat: Seat, question: NeedChoice) -> bool:
    """Whether the choice is the seat's own: it runs the unit that it is about."""
    return seat.runs_unit(pins_of(battle)[question.unit]) if seat.others else seat.runs(question.side)


def _answers(battle: Battle, seat: Seat, action: c.Action) -> dict[str, bool]:
    """Each question that the action may put to the seat's opponent, and whether its fields answer it."""
    opposed = {pin.id for pin in pins_of(battle).values() if not seat.runs_unit(pin)}

    def theirs(unit_or_model: str | None) -> bool:
        return (unit_or_model or "").partition(".")[0] in opposed

    def defence(*given: c.Attack | c.Orders) -> dict[str, bool]:
        answers = {
            "look_out": any(one.look_out is not None for one in given),
            "order": any(one.order for one in given),
        }
        # A Chris Save that a field names is refused where it is played, whatever the standing choices.
        return answers | ({"chris_save": False} if battle.setup.ruleset.chris_save else {})

    match action:
        case c.Shoot() if theirs(action.target):
            reactions = {"go_to_ground": action.gone_to_ground is not None, "jink": action.jink is not None}
            return reactions | defence(action)
        case c.Strike() if theirs(action.target):
            return defence(action)
        case c.Charge() if theirs(action.target):
            return {"overwatch": action.overwatch is not None}
        case c.Charge() if theirs(action.attacker):
            # Its order and Look Out, Sir are the charger's, against Overwatch.
            return defence()
        case c.Ram() if opposed and not theirs(action.attacker):
            return {"ram": any(part.response and theirs(part.unit) for part in action.path)}
        case c.Fight() if opposed:
            duel = theirs(action.challenger) or action.rival is not None
            return defence(*(orders for orders in action.orders if theirs(orders.unit))) | {"duel": duel}
    return {}


def answers_for_opponent(
    battle: Battle, seat: Seat, action: c.Action, ahead: Sequence[Entry] | None = None
) -> str:
    """Returns why the seat may not give these answers, or "". With `ahead`, only those are checked."""
    picked = {entry.step for entry in (action.entries if ahead is None else ahead) if entry.pick is not None}
    for step, given in _answers(battle, seat, action).items():
        wanted = any(standing_choice(battle, side, step) == ASK for side in seat.faces)
        if wanted and ((given and ahead is None) or picked & {step, ""}):
            return wants_asking(step)
    return ""


class FlagKeeper:
    """Watches the answers of one action, and keeps a flag for each that was not its owner's."""

    def __init__(
        self,
        battle: Battle,
        seat: Seat,
        action: c.Action,
        flags: Sequence[Flag] = (),
        authors: Sequence[tuple[Entry, Seat]] = (),
        in_view: Entry | None = None,
    ) -> None:
        """`authors` says who gave each entry. `in_view` is the one given with its question showing."""
        self.battle, self.seat, self.action = battle, seat, action
        self.flags = list(flags)
        self._authors, self._in_view = authors, in_view

    def author_of(self, entry: Entry | None) -> Seat:
        return next((seat for given, seat in self._authors if given is entry), self.seat)

    def declared(self, flag: Flag) -> None:
        """Keeps a flag that the action's own fields earn. Raises Breach if it needs an override."""
        insisted = not flag.unasked and chose_to_be_asked(self.battle, flag.side, flag.code)
        if insisted and self.action.override is None:
            raise Breach(THEIR_CHOICE, wants_asking(flag.code))
        self.flags.append(replace(flag, overridden=insisted))

    def answered(self, question: NeedChoice, entry: Entry | None, answer: Answer, *, begun: bool) -> None:
        """Keeps a flag for an answer that was not its owner's. `begun` says that it is too late to refuse."""
        author, side, code = self.author_of(entry), question.side, question.step
        if chooses(self.battle, author, question):
            self.flags += self._victims(author, question, answer)
            return
        usual = (answer.pick, answer.count) == (question.default, question.default_count)
        if usual and standing_choice(self.battle, side, code) != ASK:
            return
        goes_on = entry is not None and entry is self._in_view
        insisted = not goes_on and chose_to_be_asked(self.battle, side, code)
        if insisted and not (self.action.override and author.is_with(self.seat)):
            if begun:
                raise Paused(question)
            raise Breach(THEIR_CHOICE, wants_asking(code))
        said = answer.pick if question.options else (str(answer.count),)
        unasked = answer.by == "default"
        flag = Flag(
            code=code, side=side, unit=question.unit, answer=said, unasked=unasked, overridden=insisted
        )
        self.flags.append(flag.made_by(author))

    def _victims(self, author: Seat, question: NeedChoice, answer: Answer) -> list[Flag]:
        """Returns a flag for each enemy unit that a wreck's player names as caught in its explosion."""
        named = answer.pick if question.step in ("explosion", "explosion_outer") else ()
        pins = (pin for pin in pins_of(self.battle).values() if pin.id in named and not author.runs_unit(pin))
        return [Flag(code="caught", side=pin.side, unit=pin.id).made_by(author) for pin in pins]
