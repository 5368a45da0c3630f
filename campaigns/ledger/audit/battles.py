"""A battle's events, played again by the rules and compared with what was logged."""

from itertools import islice
from typing import IO

import msgspec

from rules.battle import events as e
from rules.battle.decide import decide
from rules.battle.evolve import OutOfPlace
from rules.battle.opening import MAX_ALLIES, open_battle
from rules.battle.state import Battle, Flag, Seat, Setup, UnitState
from rules.campaign.battle_facts import LASTING
from rules.core.profiles import Army
from rules.reading import read_ruleset, read_unit, ruleset_data, unit_data
from rules.rulebook import Rulebook
from rules.system.table_units import fresh_wounds

from ..codec import Undecodable
from ..header import Header, SeatName
from ..replay import BATTLE, CHECKPOINT_EVERY
from .comparison import as_logged, difference, fault_of, logged_dice
from .dice import DiceAudit
from .first_event import read_first_event, unknown_revision
from .report import Attacks, Check, SeatRecord, failed


class History:
    """Earlier states, which an undo asks for. The lines go to `spool` in blocks that open with a snapshot."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._blocks: list[int] = []

    def add(self, line: bytes, after: Battle) -> None:
        end = self._spool.seek(0, 2)
        if (after.progress.seq - 1) % CHECKPOINT_EVERY == 0:
            self._blocks.append(end)
            line = BATTLE.snapshot(after)
        self._spool.write(line + b"\n")

    def after(self, seq: int, any_state: Battle) -> Battle:
        block, since = divmod(seq - 1, CHECKPOINT_EVERY)
        self._spool.seek(self._blocks[block])
        start = BATTLE.restore(any_state, self._spool.readline())
        return BATTLE.replay(islice(iter(self._spool.readline, b""), since), start)


class Played(msgspec.Struct, frozen=True):
    """How many events, from the start of a log, have been checked against the rules."""

    events: int = 0
    reworded: int | None = None


class BattleAudit:
    def __init__(
        self,
        header: Header,
        history_spool: IO[bytes],
        dice_spool: IO[bytes],
        referenced: bool,
        earlier: Played,
    ) -> None:
        """`earlier` is from an audit of these same lines. Its events are replayed, but not decided again."""
        self.event: e.BattleEvent | None = None
        """The latest, while the log can be replayed."""
        self.state: Battle | None = None
        self.replayed = True
        """False once an event could not be replayed, which leaves `state` behind."""
        self.attacks = Attacks()
        self.seats: dict[str, SeatRecord] = {}
        self._names = {seat.id: seat for seat in header.seats}
        self._acting: dict[int, Seat] = {}
        """By side, the latest seat to act for it alone."""
        self._referenced = referenced
        self._in_campaign = referenced or header.campaign is not None
        self._worn: list[UnitState] = []
        self._history = History(history_spool)
        self._dice = DiceAudit(dice_spool, "battle")
        self._stopped: Check | None = None
        self._played, self._reworded = earlier.events, earlier.reworded

    def add(self, seq: int, line: bytes) -> None:
        if seq == 1:
            self._stopped = unknown_revision(read_first_event(line).setup.engine, "the rules engine")
        if not self.replayed:
            return
        try:
            event, after = BATTLE.step(self.state, seq, line)
        except (Undecodable, OutOfPlace) as error:
            self._stopped = self._stopped or failed(seq, f"Event {seq} cannot be replayed: {error}.")
            self.replayed, self.event = False, None
            return
        if self.state:
            self._dice.add(seq, self.state.progress.seed, _is_playing(self.state), event)
        if not self._stopped and (seq == 1 or seq > self._played):
            if fault := fault_of(lambda: self._fault_in(event)):
                self._stopped = failed(seq, f"Event {seq} {fault}")
            else:
                self._played = max(self._played, seq)
        if isinstance(event, e.Decided):
            self._count(event)
        self._history.add(line, after)
        self.state, self.event = after, event

    def played(self) -> Played:
        return Played(self._played, self._reworded)

    def rules(self) -> Check:
        if self.state is None and not self._stopped:
            return Check("cannot check", "There are no events.")
        detail = "Every action gives the same outcome when played again."
        if self._reworded:
            detail += (
                f" Some events are worded differently in this release, starting with event {self._reworded}."
            )
        if self._worn and not self._referenced:
            detail += " It began with losses from earlier games, which only its campaign's audit can check."
        return self._stopped or Check("passed", detail)

    def dice(self) -> Check:
        if self.replayed and self.state:
            now = self.state.progress
            return self._dice.result(now.seq, now.seed, _is_playing(self.state))
        return self._dice.failure or Check("cannot check", "The log cannot be replayed to its end.")

    def _fault_in(self, event: e.BattleEvent) -> str:
        if isinstance(event, e.BattleOpened):
            self._worn = _carried_over(event) if self._in_campaign else []
            return difference(event, _opened_again(event, self._worn))
        if isinstance(event, e.Decided) and self.state:
            again = self._decided_again(self.state, event)
            if as_logged(again, event) != event:
                self._reworded = self._reworded or event.seq
                return difference(event, again)
        return ""

    def _decided_again(self, battle: Battle, event: e.Decided) -> e.AnyDecided:
        dice = logged_dice(battle.progress.seed, event.rolled)

        def before(seq: int) -> Battle:
            return self._history.after(seq - 1, battle)

        return decide(battle, event.command, event.seat, dice=dice, before=before)

    def _count(self, event: e.Decided) -> None:
        if isinstance(event, e.AttackResolved):
            self._count_attack(event.detail)
        # A request that was granted is the doing of whoever made it.
        requests = self.state.progress.requests if self.state else ()
        seat = next((request.seat for request in requests if request.seq == event.request), event.seat)
        if isinstance(event, e.Resolved):
            seat = event.standing.seat
        record = self._record_of(seat)
        if len(event.seat.sides) == 1:
            self._acting[event.seat.sides[0]] = event.seat
        if not isinstance(event, e.ActionPaused):
            # An answer may be the other seat's, so a flag counts against whoever faces its side.
            blamed = {one.id: one for one in (self._blamed(flag, seat) for flag in event.flagged)}
            for one in blamed.values():
                self._record_of(one).flags.append(event.seq)
        if isinstance(event, e.Resolved) and (event.breaches or event.action.override):
            record.overrides.append(event.seq)
        if isinstance(event, e.UnitAdjusted):
            record.adjustments.append(event.seq)
        if isinstance(event, e.ActionUndone | e.ActionCancelled):
            record.undos.append(event.seq)

    def _blamed(self, flag: Flag, actor: Seat) -> Seat:
        if flag.by:
            return actor if actor.id == flag.by else Seat(id=flag.by, sides=(flag.side,))
        return actor if flag.side in actor.faces else self._acting.get(1 - flag.side, actor)

    def _record_of(self, seat: Seat) -> SeatRecord:
        if seat.id not in self.seats:
            named = self._names.get(seat.id) or SeatName(seat.id)
            self.seats[seat.id] = SeatRecord(seat.id, named.player, seat.sides, member=named.member)
        return self.seats[seat.id]

    def _count_attack(self, detail: tuple[e.Detail, ...]) -> None:
        """Counts an attack under the least detailed way in which any of its dice were entered."""
        if self._stopped:
            self.attacks.unchecked += 1
        elif "casualties" in detail:
            self.attacks.attested += 1
        elif "counts" in detail:
            self.attacks.bounds_only += 1
        else:
            self.attacks.rederived += 1
            self.attacks.typed_faces += "faces" in detail


def _is_playing(battle: Battle) -> bool:
    return battle.board.outcome.status == "playing"


def _opened_again(event: e.BattleOpened, worn: list[UnitState]) -> e.BattleOpened:
    setup = event.setup
    read_ruleset(ruleset_data(setup.ruleset))
    for pin in setup.units:
        read_unit(unit_data(pin.unit))
    (first, *with_first), (second, *with_second) = (_armies_of(setup, side) for side in (0, 1))
    rulebook, allies = Rulebook.of(setup.ruleset, setup.engine), (with_first, with_second)
    return open_battle((first, second), rulebook, setup.dice, worn, allies=allies, mission=setup.mission)


def _armies_of(setup: Setup, side: int) -> list[Army]:
    """Returns a side's armies. The log has only the side's points, so the first army gets them all."""
    pins = [pin for pin in setup.units if pin.side == side]
    places = sorted({pin.army for pin in pins})[: 1 + MAX_ALLIES] or [0]
    return [
        Army(
            name=f"Side {side}",
            points=0 if place else setup.army_points[side],
            units=tuple(pin.unit for pin in pins if pin.army == place),
        )
        for place in places
    ]


def _carried_over(event: e.BattleOpened) -> list[UnitState]:
    """The units that begin with losses, as far as an earlier battle could have left them so."""
    full = {pin.id: fresh_wounds(pin.unit) for pin in event.setup.units}
    return [
        UnitState(id=unit.id, wounds=unit.wounds, effects=unit.effects)
        for unit in event.change.units
        if len(unit.wounds) == len(full.get(unit.id, ()))
        and (unit.effects or unit.wounds != full.get(unit.id))
        and all(0 <= left <= most for left, most in zip(unit.wounds, full[unit.id], strict=True))
        and all(effect.name in LASTING and effect.until is None for effect in unit.effects)
    ]
