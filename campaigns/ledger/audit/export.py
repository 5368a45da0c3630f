"""The audit of an export: one pass, one line at a time."""

import codecs
import io
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import msgspec

from campaigns.charsets import reading_of
from campaigns.sizes import size_in_words
from rules.battle.state import Battle
from rules.campaign.state import Campaign
from rules.core.shapes import read
from rules.errors import BadInput

from ..chain import Receipt
from ..codec import JSON_ERRORS
from ..header import FORMAT, FORMAT_FAMILY, Header
from .battles import BattleAudit, Played
from .campaigns import CampaignLogAudit
from .cross_check import BattleReference, CrossCheck
from .links import Links
from .report import Attacks, Check, Finding, Report, SeatRecord, StreamReport, conclude

MAX_LINE = 64 * 1024 * 1024
_SPOOL_IN_MEMORY = 1024 * 1024
_OPENING = 32
"""A log may be too large to hold, so its encoding is that of its first bytes, which never split a letter."""


def lines_of(file: io.BufferedReader) -> Iterator[bytes]:
    """As UTF-8 without their ends, whichever ends and byte-order mark an editor or a shell gave them."""
    # A damaged byte becomes an escape that JSON does not have, so it is a finding at its own line.
    text = io.TextIOWrapper(file, reading_of(file.peek(_OPENING)[:_OPENING]).encoding, "backslashreplace")
    while line := text.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise BadInput("", f"has a line past the limit of {size_in_words(MAX_LINE)}")
        if (line := line.removeprefix("\ufeff")).strip():
            yield line.removesuffix("\n").encode()


class Audited(msgspec.Struct):
    report: StreamReport
    findings: list[Finding] = []
    """Those from comparing it with its campaign's log."""
    played: Played = Played()


class CampaignBattles(NamedTuple):
    """The battles that a campaign began. Unless it is `whole`, its log broke off and there may be more."""

    references: dict[str, BattleReference]
    whole: bool

    def absent(self, present: Container[str]) -> list[Finding]:
        return [
            Finding(
                one.campaign,
                "chain",
                seq,
                f"Event {seq} begins game {one.game}, but its battle, {key}, is missing.",
            )
            for key, one in self.references.items()
            for seq in [one.marks[0].by]
            if key not in present
        ]


def audit(lines: Iterable[bytes], receipts: Sequence[Receipt] = ()) -> Report:
    """BadInput if this is no export at all. Whatever is wrong with its events is a finding."""
    streams: list[StreamReport] = []
    findings: list[Finding] = []
    campaigns: list[tuple[CampaignBattles, set[str]]] = []
    for header, events in streams_of(lines):
        if header.kind == "campaign":
            report, called = audit_campaign(header, events, receipts)
            campaigns.append((called, set()))
            streams.append(report)
            continue
        begun, present = campaigns[-1] if campaigns else (None, set())
        if begun and header.stream in present:
            findings.append(Finding(header.stream, "chain", None, "This battle is in the file twice."))
        present.add(header.stream)
        audited = audit_battle(header, events, receipts, begun)
        streams.append(audited.report)
        findings += audited.findings
    if not streams:
        raise BadInput("", "is empty")
    findings += [finding for begun, present in campaigns for finding in begun.absent(present)]
    return conclude(streams, findings + strays(receipts, streams))


def strays(receipts: Sequence[Receipt], streams: Sequence[StreamReport]) -> list[Finding]:
    present = {stream.stream for stream in streams}
    return [
        Finding(stream, "receipts", None, f"A receipt is for the log {stream}, which is not in this file.")
        for stream in dict.fromkeys(receipt.stream for receipt in receipts)
        if stream not in present
    ]


def audit_campaign(
    header: Header,
    lines: Iterable[bytes],
    receipts: Sequence[Receipt],
    watch: Callable[[int, Campaign], None] | None = None,
) -> tuple[StreamReport, CampaignBattles]:
    """The campaign's own log. `watch` is shown the state after each event that can be replayed."""
    links = Links(header, receipts)
    with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as dice:
        campaign = CampaignLogAudit(header.stream, dice)
        for line in lines:
            links.add(line)
            campaign.add(links.count, line)
            if watch and campaign.replayed and campaign.state:
                watch(links.count, campaign.state)
    report = _report(header, links, campaign)
    report.seats = [SeatRecord(member.id, member.name, ()) for member in header.members]
    report.attested_debriefs = campaign.attested_debriefs()
    return report, CampaignBattles(
        campaign.references(), campaign.replayed and links.chain().status == "passed"
    )


def audit_battle(
    header: Header,
    lines: Iterable[bytes],
    receipts: Sequence[Receipt],
    begun: CampaignBattles | None = None,
    watch: Callable[[int, Battle], None] | None = None,
    earlier: Played | None = None,
) -> Audited:
    """By itself, or with the `begun` of the campaign that it should belong to."""
    links, reference = Links(header, receipts), begun.references.get(header.stream) if begun else None
    cross_check = CrossCheck(header.stream, reference) if reference else None
    with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as history, SpooledTemporaryFile(_SPOOL_IN_MEMORY) as dice:
        battle = BattleAudit(header, history, dice, cross_check is not None, earlier or Played())
        for line in lines:
            links.add(line)
            battle.add(links.count, line)
            if cross_check:
                cross_check.add(links.count, links.head, battle.event)
            if watch and battle.replayed and battle.state:
                watch(links.count, battle.state)
    report = _report(header, links, battle)
    report.attacks, report.seats = battle.attacks, list(battle.seats.values())
    report.game = reference.game if reference else header.game
    findings = cross_check.findings(report) if cross_check else []
    if begun and begun.whole and not cross_check:
        findings = [Finding(header.stream, "chain", 1, "The campaign never began this battle.")]
    return Audited(report, findings, battle.played())


def _report(header: Header, links: Links, replay: BattleAudit | CampaignLogAudit) -> StreamReport:
    return StreamReport(
        stream=header.stream,
        kind=header.kind,
        events=links.count,
        head=links.head,
        checks={
            "chain": links.chain(),
            "receipts": links.receipts(),
            "dice": replay.dice(),
            "rules": replay.rules(),
            "stored_state": Check("not asked", "Only the server can check its stored state."),
        },
        attacks=Attacks(),
        seats=[],
    )


def streams_of(lines: Iterable[bytes]) -> Iterator[tuple[Header, Iterator[bytes]]]:
    """Each log of a file. Read its lines before asking for the next. BadInput if it is no export."""
    for (_, header), numbered in groupby(_under_headers(lines), lambda pair: pair[0]):
        yield header, (line for _, line in numbered if line is not None)


def _under_headers(lines: Iterable[bytes]) -> Iterator[tuple[tuple[int, Header], bytes | None]]:
    current = None
    for number, line in enumerate(lines, 1):
        try:
            header = _header(line)
        except BadInput as error:
            raise BadInput(f"line {number}", str(error)) from None
        if header:
            current = (number, header)
        if current is None and FORMAT_FAMILY.encode() in line:
            raise BadInput("line 1", "is not a whole header: each line of an export is one JSON object")
        if current is None:
            raise BadInput("line 1", f'is not the header of an exported log, with "format": "{FORMAT}"')
        yield current, None if header else line


def _header(line: bytes) -> Header | None:
    if FORMAT_FAMILY.rstrip("/").encode() not in line:
        return None
    try:
        data = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8))  # Files may have been joined.
    except JSON_ERRORS:
        return None
    if not isinstance(data, dict) or "format" not in data or "prev" in data:
        return None
    if data["format"] != FORMAT:
        raise BadInput("format", f"this release reads only {FORMAT}")
    header = read(data, Header)
    if header.kind not in ("battle", "campaign"):
        raise BadInput("kind", f'this release cannot read a log of the kind "{header.kind[:60]}"')
    return header
