"""What a campaign's log says of each of its battles, and a battle's log held against that."""

from collections import defaultdict
from typing import NamedTuple

import msgspec

from rules.battle.events import BattleEvent, BattleOpened
from rules.battle.state import Board
from rules.campaign.battle_facts import FactCollector

from ..chain import digest
from .report import Finding, StreamReport

MISSION = "its chapter's mission"


def fingerprint(value: object) -> str:
    return digest(msgspec.json.encode(value, order="deterministic"))


def opening_prints(opened: BattleOpened) -> dict[str, str]:
    setup = opened.setup
    return {
        "the enrolled armies": fingerprint((setup.army_points, setup.units)),
        "the ruleset that the campaign had then": fingerprint(setup.ruleset),
        MISSION: fingerprint(setup.mission),
        # Night comes from the mission, which is checked by itself.
        "the losses carried over": fingerprint(msgspec.structs.replace(opened.change, night=None)),
    }


class Mark(NamedTuple):
    """The campaign's event `by` records that the battle had this head, and these facts, at `seq`."""

    by: int
    seq: int
    head: str
    facts: str | None


class BattleReference(msgspec.Struct, kw_only=True):
    """What a campaign's log says of one battle. It holds only hashes, to stay small over a season."""

    campaign: str
    game: int
    marks: list[Mark]
    """The first is of the battle's beginning."""
    opening: dict[str, str] = {}
    revision: int = 1
    """The campaign's when the battle began. The battle pins that one or a later."""
    settled_at: int | None = None
    """The battle's event on which the game stands settled."""


class CrossCheck:
    """Follows one battle's log for whatever departs from its reference."""

    def __init__(self, battle: str, reference: BattleReference) -> None:
        self._battle, self._reference = battle, reference
        self._marks: defaultdict[int, list[Mark]] = defaultdict(list)
        for mark in reference.marks:
            self._marks[mark.seq].append(mark)
        self._collector = FactCollector()
        self._settled: Board | None = None
        self._rewritten: Finding | None = None
        self._broken: Finding | None = None
        self._misreported: Finding | None = None

    def add(self, seq: int, head: str, event: BattleEvent | None) -> None:
        """`event` is None once the log cannot be replayed."""
        marks = self._marks.get(seq, [])
        if not self._rewritten and (mark := next((mark for mark in marks if mark.head != head), None)):
            detail = f"The log up to event {seq} is not the one that the campaign's event {mark.by} records."
            self._rewritten = Finding(self._battle, "chain", seq, detail)
        if event is None or self._broken:
            return
        try:
            fault = self._fault_in(seq, event)
            for mark in marks:
                self._compare(mark)
        except (LookupError, ValueError) as error:
            fault = f"cannot be summed up for the campaign ({type(error).__name__}: {error})."
        if fault:
            self._broken = Finding(self._battle, "rules", seq, f"Event {seq} {fault}")

    def _fault_in(self, seq: int, event: BattleEvent) -> str:
        self._collector.add(event)
        if isinstance(event, BattleOpened):
            found = opening_prints(event)
            wrong = [part for part, wanted in self._reference.opening.items() if found[part] != wanted]
            if event.setup.engine < self._reference.revision:
                wrong.append(
                    f"revision {self._reference.revision} of the rules, which its campaign had reached"
                )
            return f"does not open with {' or '.join(wrong)}." if wrong else ""
        board = self._collector.battle.board if self._collector.battle else None
        if seq == self._reference.settled_at:
            self._settled = board
        if self._settled and board != self._settled:
            return "changes a settled battle, and the campaign has no record of it."
        return ""

    def _compare(self, mark: Mark) -> None:
        if mark.facts is None or self._rewritten or self._misreported:
            return
        if fingerprint(self._collector.facts(self._battle, mark.head)) != mark.facts:
            detail = (
                f"Event {mark.by} records a score or losses for game {self._reference.game} "
                "that its battle does not give."
            )
            self._misreported = Finding(self._reference.campaign, "rules", mark.by, detail)

    def findings(self, own: StreamReport) -> list[Finding]:
        """Returns its findings, less any that repeat a fault that the battle's own checks found."""
        if own.checks["chain"].status == "failed":
            return []
        found = [self._rewritten, self._broken]
        if (last := max(self._marks)) > own.events:
            detail = f"The log is cut off: it ends at {own.events}, and the campaign records event {last}."
            found.append(Finding(self._battle, "chain", own.events + 1, detail))
        if own.checks["rules"].status == "passed":
            found.append(self._misreported)
        return [finding for finding in found if finding]
