"""The audit of an export: one pass, one line at a time."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from tempfile import SpooledTemporaryFile

import msgspec

from rules.battle.state import Battle
from rules.errors import BadInput
from rules.shapes import read

from .battle_audit import BattleAudit
from .chain import Receipt
from .codec import JSON_ERRORS
from .header import FORMAT, FORMAT_FAMILY, Header
from .links import Links
from .report import Check, Finding, Report, StreamReport, conclude

MAX_LINE = 64 * 1024 * 1024
_SPOOL_IN_MEMORY = 1024 * 1024

Watch = Callable[[Battle], None]


def lines_of(file: io.BufferedReader) -> Iterator[bytes]:
    """As UTF-8 without their ends, whichever ends and byte-order mark an editor or a shell gave them."""
    wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(file, *(("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")))
    while line := text.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise BadInput("", f"has a line past the limit of {MAX_LINE // 1024**2} MB")
        if not line.isspace():
            yield line.removesuffix("\n").encode(errors="surrogateescape")


def audit(lines: Iterable[bytes], receipts: Sequence[Receipt] = ()) -> Report:
    """BadInput if this is no export at all. Whatever is wrong with its events is a finding."""
    streams = [audit_stream(header, events, receipts) for header, events in streams_of(lines)]
    if not streams:
        raise BadInput("", "is empty")
    return conclude(streams, strays(receipts, streams))


def strays(receipts: Sequence[Receipt], streams: Sequence[StreamReport]) -> list[Finding]:
    present = {stream.stream for stream in streams}
    return [
        Finding(stream, "receipts", None, f"A receipt is for the log {stream}, which is not here.")
        for stream in dict.fromkeys(receipt.stream for receipt in receipts)
        if stream not in present
    ]


def audit_stream(
    header: Header, lines: Iterable[bytes], receipts: Sequence[Receipt], watch: Watch | None = None
) -> StreamReport:
    """`watch` is shown the state after each event that can be replayed."""
    links = Links(header, receipts)
    with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as history, SpooledTemporaryFile(_SPOOL_IN_MEMORY) as dice:
        battle = BattleAudit(header, history, dice)
        for line in lines:
            links.add(line)
            battle.add(links.count, line)
            if watch and battle.replayed and battle.state:
                watch(battle.state)
    return StreamReport(
        stream=header.stream,
        kind=header.kind,
        events=links.count,
        head=links.head,
        checks={
            "chain": links.chain(),
            "receipts": links.receipts(),
            "dice": battle.dice(),
            "rules": battle.rules(),
            "stored_state": Check("not asked", "Only the server has any."),
        },
        attacks=battle.attacks,
        seats=list(battle.seats.values()),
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
