"""Audits as jobs. A campaign's own log is the first chunk, and each battle is one more."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace

from campaigns.ledger.audit.export import Audited, CampaignBattles, strays
from campaigns.ledger.audit.report import StreamReport, conclude
from campaigns.ledger.chain import read_receipt
from campaigns.ledger.header import FORMAT, Header

from ..battles import audits, battle_logs
from ..battles.seats import unguarded
from .logs import Extent


class LongBattleAudit:
    """Audits one battle and keeps the result. Those who asked then read it with their own receipts."""

    def __init__(self, inputs: dict[str, Any]) -> None:
        self._battle: str = inputs["battle"]

    def chunk_count(self) -> int:
        return 1

    def run(self, index: int) -> Any:
        return audits.stored_battle(battle_logs.header(unguarded(self._battle)), ()).report.events

    def merge(self, tally: Any, output: Any) -> Any:
        return output

    def summarise(self, tally: Any) -> dict[str, Any]:
        return {"events": tally}


class CampaignAudit:
    """Audits a campaign and its battles. Its output holds no names, so none outlives a deleted account."""

    def __init__(self, inputs: dict[str, Any]) -> None:
        self._extents = [Extent(*extent) for extent in inputs["extents"]]
        self._receipts = [read_receipt(text) for text in inputs["receipts"]]
        self._fresh = bool(inputs.get("fresh"))

    @cached_property
    def _campaign(self) -> tuple[StreamReport, CampaignBattles]:
        """The audit of the campaign's own log, which each worker works out once."""
        own = self._extents[0]
        notes = battle_logs.notes_of(own.stream)
        header = Header(format=FORMAT, kind="campaign", notes=notes, **own._asdict())
        return audits.stored_campaign(header, self._receipts)

    def chunk_count(self) -> int:
        return len(self._extents)

    def run(self, index: int) -> Any:
        report, begun = self._campaign
        if index == 0:
            return [Audited(report, begun.absent({extent.stream for extent in self._extents}))]
        extent = self._extents[index]
        now = battle_logs.header(unguarded(extent.stream))
        seats = tuple(replace(seat, player="") for seat in now.seats)
        header = replace(now, events=extent.events, head=extent.head, seats=seats)
        return [audits.stored_battle(header, self._receipts, begun, fresh=self._fresh)]

    def merge(self, tally: Any, output: Any) -> Any:
        return tally + output

    def summarise(self, tally: Any) -> dict[str, Any]:
        """Returns the report, or nothing until every log has been audited."""
        if len(tally) < self.chunk_count():
            return {}
        parts = msgspec.convert(tally, list[Audited])
        streams = [part.report for part in parts]
        findings = [finding for part in parts for finding in part.findings]
        return {"report": conclude(streams, findings + strays(self._receipts, streams))}
