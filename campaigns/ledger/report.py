"""What an audit found. `fluffhammer verify --json` and the API print these as they are."""

from typing import Literal

from msgspec import Struct

CheckName = Literal["chain", "receipts", "dice", "rules", "stored_state"]
Verdict = Literal["unsound", "partly checked", "internally consistent", "matches the receipts"]

TITLES: dict[CheckName, str] = {
    "chain": "Chain intact",
    "receipts": "Matches the receipts",
    "dice": "Dice follow from the seed",
    "rules": "Outcomes follow from the rules",
    "stored_state": "Stored state matches replay",
}


class Check(Struct, frozen=True):
    status: Literal["passed", "failed", "cannot check", "cannot check yet", "not asked"]
    detail: str
    seq: int | None = None
    """The first bad event, where one can be named."""


def failed(seq: int | None, detail: str) -> Check:
    return Check("failed", detail, seq)


class Attacks(Struct):
    rederived: int = 0
    """Played again from every die."""
    typed_faces: int = 0
    """Those of `rederived` with dice that a player typed, whose faces are only attested."""
    bounds_only: int = 0
    """Entered as counts, which the dice could have given."""
    attested: int = 0
    """Entered as casualties alone."""
    unchecked: int = 0


class SeatRecord(Struct):
    """The events in which a seat went outside ordinary play."""

    seat: str
    player: str
    sides: tuple[int, ...]
    overrides: list[int] = []
    adjustments: list[int] = []
    undos: list[int] = []


class StreamReport(Struct, kw_only=True):
    stream: str
    kind: str
    events: int
    head: str
    checks: dict[CheckName, Check]
    attacks: Attacks
    seats: list[SeatRecord]


class Finding(Struct, frozen=True):
    stream: str
    check: CheckName
    seq: int | None
    detail: str


class Report(Struct, kw_only=True):
    sound: bool
    verdict: Verdict
    first_bad: Finding | None
    findings: list[Finding]
    streams: list[StreamReport]


def conclude(streams: list[StreamReport], others: list[Finding]) -> Report:
    findings = [finding for stream in streams for finding in _findings(stream)] + others
    verdict: Verdict = "internally consistent"
    if findings:
        verdict = "unsound"
    elif any(check.status == "cannot check" for stream in streams for check in stream.checks.values()):
        verdict = "partly checked"
    elif any(stream.checks["receipts"].status == "passed" for stream in streams):
        verdict = "matches the receipts"
    first_bad = findings[0] if findings else None
    return Report(
        sound=not findings, verdict=verdict, first_bad=first_bad, findings=findings, streams=streams
    )


def _findings(stream: StreamReport) -> list[Finding]:
    found = [
        Finding(stream.stream, name, check.seq, check.detail)
        for name, check in stream.checks.items()
        if check.status == "failed"
    ]
    return sorted(found, key=lambda finding: (finding.seq is None, finding.seq or 0))
