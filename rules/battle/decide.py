"""A command into an event. The same battle, seat, command and dice always give the same event."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from msgspec.structs import replace

from ..attack.questions import Entry, NeedChoice
from ..attack.referee import Paused, Referee
from ..attack.working import Step
from ..errors import BadInput, Impossible, NotYours, Refusal
from ..special import not_automated
from ..squad import Troop
from . import commands as c
from . import consent
from . import events as e
from .perform import asks, perform
from .play import Play
from .state import Battle, Pending, Request, Seat, Standing
from .their_choice import usurped

MAX_OPEN_REQUESTS = 20


def decide(
    battle: Battle,
    command: c.AnyCommand,
    seat: Seat,
    *,
    dice: Callable[[int], int],
    before: Callable[[int], Battle],
) -> e.AnyDecided:
    """`dice(n)` is the server's die n. `before(seq)` is the battle just before that event, for an undo.

    It raises BadInput or a Refusal, but never once it has drawn a die: an error would give the die away.
    """
    if not (seat.sides or seat.organizer):
        raise NotYours("not_a_player", "Only a player or an organizer may add to this battle.")
    return _Decision(battle, command, seat, dice, before).event()


class _Decision:
    def __init__(
        self,
        battle: Battle,
        command: c.AnyCommand,
        seat: Seat,
        dice: Callable[[int], int],
        before: Callable[[int], Battle],
    ) -> None:
        self.battle, self.command, self.seat = battle, command, seat
        self.now, self.seq = battle.progress, battle.progress.seq + 1
        self.dice, self.before = dice, before
        self.rolled: list[int] = []
        self.request: int | None = None

    def _common(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "command": self.command,
            "rolled": tuple(self.rolled),
            "request": self.request,
        }

    def event(self) -> e.AnyDecided:
        command = self.command
        if isinstance(command, c.AddNote):
            if command.about is not None and command.about >= self.seq:
                raise BadInput("about", f"the log has only {self.now.seq} events")
            return e.NoteAdded(**self._common())
        if isinstance(command, c.SetChoices):
            if not self.seat.runs(command.side):
                raise NotYours("not_your_side", "Those are your opponent's standing choices.")
            first, second = self.now.choices
            choices = (first, command.choices) if command.side else (command.choices, second)
            return e.ChoicesSet(choices=choices, **self._common())
        if isinstance(command, c.Reply):
            return self._reply(command)
        if isinstance(command, c.Consent):
            return self._consent(command)
        if isinstance(command, c.Action):
            self._check_open(command)
        if isinstance(command, consent.Wanted) and consent.is_needed(self.battle, self.seat, command):
            return self._ask_consent(command)
        return self._carry_out(command, self.seat)

    def _check_open(self, action: c.Action) -> None:
        if self.battle.board.outcome.status != "playing" and not isinstance(action, c.Adjust):
            raise Impossible("battle_over", "This battle is over.")
        if self.now.pending is not None:
            raise Impossible("action_in_progress", "Finish or cancel the action in progress first.")

    def _carry_out(self, command: c.AnyAction | c.Undo | c.Cancel, seat: Seat) -> e.AnyDecided:
        if isinstance(command, c.Cancel):
            return e.ActionCancelled(began=command.action, **self._common())
        if isinstance(command, c.Undo):
            earlier = self.before(command.action).progress
            change = self.battle.board.change_to(earlier.board)
            return e.ActionUndone(
                voids=command.action, change=change, standing=earlier.standing, **self._common()
            )
        return self._play(command, seat, None, command.entries)

    def _ask_consent(self, command: consent.Wanted) -> e.ConsentRequested:
        waiting = consent.open_requests(self.battle)
        same = [r for r in waiting if r.command == command and r.seat.sides == self.seat.sides]
        if same or len(waiting) >= MAX_OPEN_REQUESTS:
            raise Impossible("already_requested", "That is already waiting for your opponent's answer.")
        wanted = Request(
            seq=self.seq, seat=self.seat, command=command, seen=consent.in_view(self.battle, command)
        )
        lapsed = tuple(request.seq for request in self.now.requests if request not in waiting)
        return e.ConsentRequested(wanted=wanted, lapsed=lapsed, **self._common())

    def _consent(self, command: c.Consent) -> e.AnyDecided:
        request = next((request for request in self.now.requests if request.seq == command.request), None)
        if request is None:
            raise Impossible("no_such_request", f"Event {command.request} is not a request that is waiting.")
        self.request = request.seq
        if not command.agree:
            return e.ConsentRefused(**self._common())
        if self.seat.sides == request.seat.sides and not self.seat.speaks_for_both:
            raise NotYours("own_request", "Your opponent or an organizer must agree to this.")
        if consent.has_lapsed(self.battle, request):
            raise Impossible("request_lapsed", "Play has moved on since this was asked. Ask again.")
        if isinstance(request.command, c.Undo | c.Cancel):
            consent.check_target(self.battle, request.command)
        else:
            self._check_open(request.command)
        return self._carry_out(request.command, request.seat)

    def _reply(self, command: c.Reply) -> e.AnyDecided:
        """Either player may enter dice. A choice is one side's, but the other may take its default."""
        pending = self.now.pending
        if pending is None or command.question not in (None, pending.asked):
            raise Impossible("no_question", "That question has already been answered.")
        question, first = pending.question, command.entries[0]
        if not first.is_for(question.step, question.weapon):
            raise BadInput("entries[0].step", f'the question in hand is "{question.step}": {question.text}')
        if isinstance(question, NeedChoice) and not (first.auto or self.seat.runs(question.side)):
            raise NotYours(
                "not_your_choice", "That is your opponent's choice. You may go on with its default."
            )
        if complaint := usurped(self.battle, self.seat, pending.action, command.entries[1:]):
            raise NotYours("not_your_choice", complaint)
        entries = (replace(first, step=question.step), *command.entries[1:])
        try:
            return self._play(pending.action, pending.seat, pending, (*entries, *pending.entries))
        except BadInput as error:
            if not pending.entries:
                raise
            # What was entered ahead no longer fits, and must not block every answer from now on.
            event = self._play(pending.action, pending.seat, pending, entries)
            if isinstance(event, e.ActionPaused):
                return replace(event, pending=replace(event.pending, complaint=error.message))
            return event

    def _draw(self) -> int:
        if self.now.seed is None or self.now.seed.revealed is not None:
            raise Impossible("no_seed", "The server has no secret seed to roll these dice from.")
        self.rolled.append(self.dice(self.now.seed.drawn + len(self.rolled)))
        return self.rolled[-1]

    def _play(
        self, action: c.AnyAction, seat: Seat, pending: Pending | None, entries: Sequence[Entry]
    ) -> e.AnyDecided:
        battle = self.battle
        referee = Referee(
            battle.setup.ruleset,
            battle.board.clock,
            dice=self._draw,
            answers=pending.answers if pending else (),
            entries=entries,
            replying=pending is not None,
            typed=(action.dice or battle.setup.dice) == "typed",
            asks=asks(battle, seat, action),
        )
        play = Play(battle, seat, action, referee)
        if pending is None or action.override:
            # Refused only when declared: a standing choice that changes later must not halt the action.
            complaint = usurped(battle, seat, action)
            play.forbid(complaint, "their_choice", complaint)
        try:
            perform(play)
            referee.check_all_used()
        except Paused as pause:
            waiting = Pending(
                began=pending.began if pending else self.seq,
                asked=self.seq,
                seat=seat,
                action=action,
                question=pause.question,
                answers=tuple(referee.answers),
                entries=tuple(referee.entries),
                complaint=pause.complaint,
            )
            return e.ActionPaused(pending=waiting, working=tuple(referee.working), **self._common())
        except (Refusal, BadInput) as error:
            final = isinstance(error, Refusal) and error.rule != "no_seed"
            if not (self.rolled or (pending and pending.dice_shown and final)):
                raise
            text = f"It goes no further: {error.message}"
            referee.working.append(Step(step="outcome", unit="", text=text, happened="halted"))
        play.tidy()
        return self._resolved(play, action)

    def _resolved(self, play: Play, action: c.AnyAction) -> e.AnyDecided:
        referee = play.referee
        levels = {answer.by for answer in referee.answers} | (
            {"casualties"} if play.entered_casualties else set()
        )
        detail = tuple(level for level in get_args(e.Detail) if level in levels)
        shared = bool(detail) or self.request is not None or isinstance(action, c.Finish | c.Abandon)
        fields: dict[str, Any] = self._common() | {
            "declared": None if action is self.command else action,
            "standing": Standing(seq=self.seq, seat=play.seat, shared=shared),
            "tick": play.clock.tick,
            "change": self.battle.board.change_to(play.board()),
            "working": tuple(referee.working),
            "tallies": tuple(referee.tallies),
            "breaches": tuple(dict.fromkeys(play.breaches)),
            "detail": detail,
        }
        if isinstance(action, c.Attack | c.Fight | c.Ram):
            return e.AttackResolved(**fields, **self._attack(play, action))
        if isinstance(action, c.NextPhase | c.NextTurn | c.CatchUp):
            return e.TurnAdvanced(**fields)
        if isinstance(action, c.Finish | c.Abandon):
            return e.BattleEnded(**fields)
        return e.UnitAdjusted(**fields) if isinstance(action, c.Adjust) else e.ActionResolved(**fields)

    def _attack(self, play: Play, action: c.Attack | c.Fight | c.Ram) -> dict[str, Any]:
        was = self.battle.board.units
        if isinstance(action, c.Fight):
            attacker, target = action.unit, was[was[action.unit].host or action.unit].engaged[0]
        elif isinstance(action, c.Ram):
            attacker, target = action.attacker.partition(".")[0], action.target or action.path[0].unit
        else:
            attacker, target = action.attacker, action.target
        attacker, target = was[attacker].host or attacker, was[target].host or target
        direct = isinstance(action, c.Direct)
        involved = [target, *(tally.target for tally in play.referee.tallies)]
        if not direct:
            involved += [
                attacker,
                *was[attacker].engaged,
                *was[target].engaged,
                *play.state(attacker).engaged,
            ]
        if isinstance(action, c.Ram):
            involved += [step.unit for step in action.path]
        covered = play.state(target) if isinstance(action, c.Shoot) else None
        return {
            "attacker": attacker,
            "target": target,
            "casualties": sum(t.casualties for t in play.referee.tallies if t.target == target or not direct),
            "cover": covered and (covered.visual_cover, covered.protective_cover),
            "not_automated": tuple(dict.fromkeys((*play.not_automated, *self._unplayed(play, involved)))),
        }

    def _unplayed(self, play: Play, unit_ids: Sequence[str]) -> tuple[str, ...]:
        """The rules of every model that stood in these units when the attack began."""
        was = self.battle.board.units
        troops = dict.fromkeys(troop for key in unit_ids for troop in self._with_characters(play, key))
        listed = dict.fromkeys(
            f.rules for troop in troops for f in troop.figures if was[troop.id].wounds[f.index]
        )
        return not_automated(rule for rules in listed for rule in rules)

    def _with_characters(self, play: Play, unit_id: str) -> list[Troop]:
        units = self.battle.board.units
        return [play.troop(key) for key, state in units.items() if unit_id in (key, state.host)]
