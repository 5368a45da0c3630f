"""Turns a command into an event. The same battle, seat, command and dice always give the same event."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from msgspec.structs import replace

from ..attack.questions import Answer, Entry, NeedChoice
from ..attack.referee import Paused, Referee
from ..attack.working import Step
from ..errors import BadInput, Impossible, NotYours, Refusal
from ..revisions import Fix
from . import commands as c
from . import consent
from . import events as e
from .actions.objectives import keep_score, scoring_fields
from .actions.rolls import roll_dice
from .attack_summary import attack_fields
from .one_sided import acts_of, contested, may_contest
from .ownership import wants_asking
from .perform import asks, perform
from .play import Play
from .state import Battle, Flag, Pending, Request, Seat, Standing, Wanted
from .table import Table
from .their_choice import THEIR_CHOICE, FlagKeeper, answers_for_opponent, chooses
from .their_fields import in_fields

MAX_OPEN_REQUESTS = 20


def decide(
    battle: Battle,
    command: c.AnyCommand,
    seat: Seat,
    *,
    dice: Callable[[int], int],
    before: Callable[[int], Battle],
) -> e.AnyDecided:
    """`dice(n)` is the server's die n. `before(seq)` is the battle just before that event.

    It raises BadInput or a Refusal, but never once it has drawn a die: an error would give the die away.
    """
    if not (seat.sides or seat.organizer):
        raise NotYours("not_a_player", "Only a player or an organizer may add to this battle.")
    return _Decision(battle, command, seat, dice, before).event()


def flags_of(battle: Battle, seat: Seat, action: c.Action) -> list[Flag]:
    """What an action is flagged for as it is declared. Its answers may add more."""
    if seat.speaks_for_both or not battle.rulebook.has(Fix.FLAGS):
        return []
    table = Table(battle)
    return [flag.made_by(seat) for flag in (*in_fields(table, seat, action), *acts_of(table, seat, action))]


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
        self.flagging = battle.rulebook.has(Fix.FLAGS)
        self.own_flags: list[Flag] = []
        """Flags for the command itself, apart from those of any action that it plays."""

    def _common(self, flags: Sequence[Flag] = ()) -> dict[str, Any]:
        flags = [*self.own_flags, *flags]
        return {
            "seat": self.seat,
            "command": self.command,
            "rolled": tuple(self.rolled),
            "request": self.request,
            "flags": tuple(dict.fromkeys(flag.code for flag in flags)),
            "flagged": tuple(dict.fromkeys(flags)),
        }

    def event(self) -> e.AnyDecided:
        command = self.command
        if isinstance(command, c.AddNote):
            if command.about is not None and command.about >= self.seq:
                raise BadInput("about", f"the log has only {self.now.seq} events")
            return e.NoteAdded(**self._common())
        if isinstance(command, c.SetChoices):
            return self._set_choices(command)
        if isinstance(command, c.Reply):
            return self._reply(command)
        if isinstance(command, c.Consent):
            return self._consent(command)
        if isinstance(command, c.RollDice) and self.now.pending:
            return self._roll_aside(command)
        if isinstance(command, c.Action):
            self._check_open(command)
        if isinstance(command, Wanted) and consent.is_needed(self.battle, self.seat, command):
            return self._ask_consent(command)
        return self._carry_out(command, self.seat)

    def _set_choices(self, command: c.SetChoices) -> e.ChoicesSet:
        if not self.seat.runs(command.side):
            raise NotYours("not_your_side", "Only your opponent can change their standing choices.")
        if not self.flagging:
            self.command = command = replace(command, insists=())
        if command.side in self.seat.faces:
            self.own_flags.append(Flag(code="shared_choices", side=command.side).made_by(self.seat))
        choices, insists = list(self.now.choices), list(self.now.insists)
        choices[command.side], insists[command.side] = command.choices, command.insists
        return e.ChoicesSet(
            choices=(choices[0], choices[1]), insists=(insists[0], insists[1]), **self._common()
        )

    def _roll_aside(self, command: c.RollDice) -> e.DiceRolled:
        """Only one question waits at a time, so real dice must come with the command."""
        battle = self.battle
        typed = (command.dice or battle.setup.dice) == "typed"
        given = command.entries[:1]
        referee = Referee(battle.rulebook, battle.board.clock, dice=self._draw, entries=given, typed=typed)
        if command.switches:
            raise BadInput("switches", "cannot be changed while an action is in progress")
        try:
            roll_dice(Play(battle, self.seat, command, referee), command)
        except Paused:
            raise BadInput("entries", "give the faces with this roll, as an action is in progress") from None
        return e.DiceRolled(working=tuple(referee.working), **self._common())

    def _check_open(self, action: c.Action) -> None:
        outcome = self.battle.board.outcome
        may_follow = isinstance(action, c.Adjust) or (isinstance(action, c.Finish) and outcome.empty_table)
        if outcome.status != "playing" and not may_follow:
            raise Impossible("battle_over", "This battle is over.")
        if self.now.pending is not None:
            raise Impossible("action_in_progress", "Finish or cancel the action in progress first.")

    def _carry_out(self, command: c.AnyAction | c.Undo | c.Cancel, seat: Seat) -> e.AnyDecided:
        if isinstance(command, c.Cancel):
            return e.ActionCancelled(began=command.action, **self._common())
        if isinstance(command, c.Undo):
            earlier = self.before(command.action).progress
            change = self.battle.board.change_to(earlier.board)
            alone = self.request is None and may_contest(self.now.standing, seat)
            flags = [Flag(code="undo", side=side).made_by(seat) for side in seat.faces if alone]
            return e.ActionUndone(
                voids=command.action, change=change, standing=earlier.standing, **self._common(flags)
            )
        return self._play(command, seat, None, command.entries)

    def _ask_consent(self, command: Wanted) -> e.ConsentRequested:
        waiting = consent.open_requests(self.battle)
        if any(r.command == command and self.seat.is_with(r.seat) for r in waiting):
            raise Impossible("already_requested", "That is already waiting for your opponent's answer.")
        if len(waiting) >= MAX_OPEN_REQUESTS:
            message = f"{len(waiting)} requests are waiting for an answer. Withdraw one, or wait."
            raise Impossible("already_requested", message)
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
        if not consent.may_agree(self.seat, request):
            raise NotYours("own_request", "Your opponent or an organizer must agree to this.")
        if len(request.seat.faces) > 1 and not self.seat.speaks_for_both:
            # Whoever agrees is one of the asker's allies, so the rest are told.
            self.own_flags.append(Flag(code="ally_agreed", side=1 - self.seat.sides[0], by=self.seat.id))
        if consent.has_lapsed(self.battle, request):
            raise Impossible("request_lapsed", "The battle has changed since this was asked. Ask again.")
        if isinstance(request.command, c.Undo | c.Cancel):
            consent.check_target(self.battle, request.command)
        else:
            self._check_open(request.command)
        return self._carry_out(request.command, request.seat)

    def _reply(self, command: c.Reply) -> e.AnyDecided:
        """Either player may enter dice. A choice is its unit's player's, but others may take its default."""
        pending = self.now.pending
        if pending is None or command.question not in (None, pending.asked):
            raise Impossible("no_question", "That question has already been answered.")
        question, first = pending.question, command.entries[0]
        if not first.is_for(question.step, question.weapon):
            raise BadInput("entries[0].step", f'the open question is "{question.step}": {question.text}')
        if isinstance(question, NeedChoice) and not (first.auto or chooses(self.battle, self.seat, question)):
            whose = "ally" if self.seat.runs(question.side) else "opponent"
            raise NotYours(
                "not_your_choice", f"That is your {whose}'s choice. You may go on with its default."
            )
        if complaint := answers_for_opponent(self.battle, self.seat, pending.action, command.entries[1:]):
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
            raise Impossible(
                "no_seed",
                "The server cannot roll these dice, because this battle's seed is no longer secret.",
            )
        self.rolled.append(self.dice(self.now.seed.drawn + len(self.rolled)))
        return self.rolled[-1]

    def _play(
        self, action: c.AnyAction, seat: Seat, pending: Pending | None, entries: Sequence[Entry]
    ) -> e.AnyDecided:
        battle, keeper = self.battle, self._flag_keeper(action, seat, pending, entries)

        def answered(question: NeedChoice, entry: Entry | None, answer: Answer) -> None:
            if self.flagging:
                keeper.answered(question, entry, answer, begun=bool(pending or self.rolled))

        referee = Referee(
            battle.rulebook,
            battle.board.clock,
            dice=self._draw,
            answers=pending.answers if pending else (),
            entries=entries,
            replying=pending is not None,
            typed=(action.dice or battle.setup.dice) == "typed",
            asks=asks(battle, seat, action),
            witness=answered,
        )
        play = Play(battle, seat, action, referee)
        play.before = self.before
        if pending is None or action.override:
            # Refused only when declared: a standing choice that changes later must not halt the action.
            complaint = answers_for_opponent(battle, seat, action)
            play.forbid(complaint, THEIR_CHOICE, complaint)
        if pending is None and self.request is None:
            for flag in flags_of(battle, seat, action):
                keeper.declared(flag)
        try:
            perform(play)
            referee.check_all_used()
        except Paused as pause:
            authors = tuple(map(keeper.author_of, referee.entries))
            waiting = Pending(
                began=pending.began if pending else self.seq,
                asked=self.seq,
                seat=seat,
                action=action,
                question=pause.question,
                answers=tuple(referee.answers),
                entries=tuple(referee.entries),
                complaint=pause.complaint,
                flagged=tuple(keeper.flags),
                authors=authors if self.flagging and set(authors) - {seat} else (),
            )
            working = tuple(referee.working)
            return e.ActionPaused(pending=waiting, working=working, **self._common(keeper.flags))
        except (Refusal, BadInput) as error:
            final = isinstance(error, Refusal) and error.rule != "no_seed"
            if not (self.rolled or (pending and pending.dice_shown and final)):
                raise
            text = f"The action stops here: {error.message}"
            referee.working.append(Step(step="outcome", unit="", text=text, happened="halted"))
        play.tidy()
        keep_score(play)
        return self._resolved(play, action, keeper.flags)

    def _flag_keeper(
        self, action: c.AnyAction, seat: Seat, pending: Pending | None, entries: Sequence[Entry]
    ) -> FlagKeeper:
        if pending is None:
            return FlagKeeper(self.battle, seat, action)
        earlier = list(zip(pending.entries, pending.authors or [seat] * len(pending.entries), strict=True))
        authors = earlier + [(entry, self.seat) for entry in entries]
        return FlagKeeper(self.battle, seat, action, pending.flagged, authors, in_view=entries[0])

    def _resolved(self, play: Play, action: c.AnyAction, flags: Sequence[Flag]) -> e.AnyDecided:
        referee = play.referee
        play.breaches += [
            e.Breached(rule=THEIR_CHOICE, message=wants_asking(f.code)) for f in flags if f.overridden
        ]
        levels = {answer.by for answer in referee.answers} | (
            {"casualties"} if play.entered_casualties else set()
        )
        detail = tuple(level for level in get_args(e.Detail) if level in levels)
        shared = bool(detail) or self.request is not None or isinstance(action, c.Finish | c.Abandon)
        dice, agreed = bool(set(detail) - {"casualties"}), self.request is not None
        contestable = () if agreed else contested(flags, play.seat, self.now.standing, dice=dice)
        fields: dict[str, Any] = self._common(flags) | {
            "declared": None if action is self.command else action,
            "standing": Standing(seq=self.seq, seat=play.seat, shared=shared, contestable=contestable),
            "tick": play.clock.tick,
            "change": self.battle.board.change_to(play.board()),
            "working": tuple(referee.working),
            "tallies": tuple(referee.tallies),
            "returned": tuple(referee.returned),
            "breaches": tuple(dict.fromkeys(play.breaches)),
            "detail": detail,
            **scoring_fields(play),
        }
        if isinstance(action, c.Attack | c.Fight | c.Ram) or (
            isinstance(action, c.Cast) and play.fired_witchfire
        ):
            return e.AttackResolved(**fields, **attack_fields(play, action))
        if isinstance(action, c.NextPhase | c.NextTurn | c.CatchUp):
            return (e.BattleEnded if play.outcome.empty_table else e.TurnAdvanced)(**fields)
        if isinstance(action, c.Finish | c.Abandon):
            return e.BattleEnded(**fields)
        return e.UnitAdjusted(**fields) if isinstance(action, c.Adjust) else e.ActionResolved(**fields)
