"""A battle's events, played again by the rules and compared with what was logged."""

from itertools import islice
from typing import IO

import msgspec
from msgspec.structs import replace

from rules.battle import events as e
from rules.battle.decide import decide
from rules.battle.evolve import OutOfPlace, evolve
from rules.battle.opening import open_battle
from rules.battle.state import ENGINE_REVISION, Battle
from rules.errors import BadInput, Refusal
from rules.profiles import Army
from rules.reading import read_ruleset, read_unit, ruleset_data, unit_data

from .codec import JSON_ERRORS, Undecodable
from .dice_audit import DiceAudit
from .header import Header
from .replay import BATTLE, CHECKPOINT_EVERY
from .report import Attacks, Check, SeatRecord, failed


class _Engine(msgspec.Struct):
    engine: int


class _Opening(msgspec.Struct):
    """As much of a first event as every release can read."""

    setup: _Engine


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


class BattleAudit:
    def __init__(self, header: Header, history_spool: IO[bytes], dice_spool: IO[bytes]) -> None:
        self.state: Battle | None = None
        self.replayed = True
        """False once an event could not be replayed, which leaves `state` behind."""
        self.attacks = Attacks()
        self.seats: dict[str, SeatRecord] = {}
        self._players = {seat.id: seat.player for seat in header.seats}
        self._history = History(history_spool)
        self._dice = DiceAudit(dice_spool)
        self._stopped: Check | None = None

    def add(self, seq: int, line: bytes) -> None:
        if seq == 1:
            self._stopped = _unknown_engine(line)
        if not self.replayed:
            return
        try:
            event = BATTLE.codec.decode(line)
            if event.seq != seq:
                raise OutOfPlace(f"event {event.seq} is in its place")
            after = evolve(self.state, event)
        except (Undecodable, OutOfPlace) as error:
            self._stopped = self._stopped or failed(seq, f"Event {seq} cannot be replayed: {error}.")
            self.replayed = False
            return
        if self.state:
            self._dice.add(seq, self.state, event)
        if not self._stopped and (fault := self._fault_in(event)):
            self._stopped = failed(seq, f"Event {seq} {fault}")
        if isinstance(event, e.Decided):
            self._count(event)
        self._history.add(line, after)
        self.state = after

    def rules(self) -> Check:
        if self.state is None and not self._stopped:
            return Check("cannot check", "There are no events.")
        return self._stopped or Check("passed", "Every action gives the same outcome when played again.")

    def dice(self) -> Check:
        if self.replayed and self.state:
            return self._dice.result(self.state)
        return self._dice.failure or Check("cannot check", "The log cannot be replayed to its end.")

    def _fault_in(self, event: e.BattleEvent) -> str:
        try:
            if isinstance(event, e.BattleOpened):
                return _difference(event, _opened_again(event))
            if isinstance(event, e.Decided) and self.state:
                return _difference(event, self._decided_again(self.state, event))
        except (BadInput, Refusal) as refusal:
            return f"would have been refused: {refusal}"
        except Exception as error:  # A forged log can hold states that the rules never have to meet.
            return f"cannot be played by the rules ({type(error).__name__}: {error})."
        return ""

    def _decided_again(self, battle: Battle, event: e.Decided) -> e.AnyDecided:
        first = battle.progress.seed.drawn if battle.progress.seed else 0

        def dice(number: int) -> int:
            if not 0 <= number - first < len(event.rolled):
                raise BadInput("rolled", f"the action needs more than the {len(event.rolled)} dice logged.")
            return event.rolled[number - first]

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
        if seat.id not in self.seats:
            self.seats[seat.id] = SeatRecord(seat.id, self._players.get(seat.id, ""), seat.sides)
        record = self.seats[seat.id]
        if isinstance(event, e.Resolved) and (event.breaches or event.action.override):
            record.overrides.append(event.seq)
        if isinstance(event, e.UnitAdjusted):
            record.adjustments.append(event.seq)
        if isinstance(event, e.ActionUndone | e.ActionCancelled):
            record.undos.append(event.seq)

    def _count_attack(self, detail: tuple[e.Detail, ...]) -> None:
        """By its least detailed part."""
        if self._stopped:
            self.attacks.unchecked += 1
        elif "casualties" in detail:
            self.attacks.attested += 1
        elif "counts" in detail:
            self.attacks.bounds_only += 1
        else:
            self.attacks.rederived += 1
            self.attacks.typed_faces += "faces" in detail


def _unknown_engine(line: bytes) -> Check | None:
    try:
        engine = msgspec.json.decode(line, type=_Opening).setup.engine
    except JSON_ERRORS:
        return None
    if 1 <= engine <= ENGINE_REVISION:
        return None
    return Check("cannot check", f"This release does not have revision {engine} of the rules engine.")


def _opened_again(event: e.BattleOpened) -> e.BattleOpened:
    setup = event.setup
    read_ruleset(ruleset_data(setup.ruleset))
    for pin in setup.units:
        read_unit(unit_data(pin.unit))
    first, second = (
        Army(name=f"Side {side}", points=points, units=tuple(p.unit for p in setup.units if p.side == side))
        for side, points in enumerate(setup.army_points)
    )
    again = open_battle((first, second), setup.ruleset, setup.dice)
    return replace(again, setup=replace(again.setup, engine=setup.engine))


def _difference(logged: e.Event, again: e.Event) -> str:
    if type(again) is not type(logged):
        return f"is logged as {logged.type}, but the rules give {again.type}."
    again = replace(again, seq=logged.seq, prev=logged.prev, v=logged.v, at=logged.at)
    if again == logged:
        return ""
    # Compared as stored, where a list and a tuple are one thing.
    ours, theirs = (msgspec.json.decode(msgspec.json.encode(event)) for event in (again, logged))
    parts = [
        f"{name} {theirs[name]}, where the rules give {ours[name]}"
        if type(ours.get(name)) is type(theirs.get(name)) is int
        else name
        for name in logged.__struct_fields__
        if ours.get(name) != theirs.get(name)
    ]
    return f"differs from what the rules give, in: {'; '.join(parts)}." if parts else ""
