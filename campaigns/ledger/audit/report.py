"""What an audit found. `fluffhammer verify --json` and the API print these as they are."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

CheckName = Literal["chain", "receipts", "dice", "rules", "stored_state"]
Verdict = Literal["unsound", "partly checked", "internally consistent", "matches the receipts"]

TITLES: dict[CheckName, str] = {
    "chain": "Each event links to the one before",
    "receipts": "Matches the receipts",
    "dice": "Dice follow from the seed",
    "rules": "Outcomes follow from the rules",
    "stored_state": "Stored state matches replay",
}
_GRAVITY = ("failed", "cannot check", "cannot check yet", "passed", "not asked")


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
    member: str = ""
    """The campaign's seat behind a battle's."""
    flags: list[int] = []
    """Those in which it settled something for the other side."""


class PlayerTotals(Struct):
    seat: str
    player: str
    overrides: int = 0
    adjustments: int = 0
    undos: int = 0
    flags: int = 0


class StreamReport(Struct, kw_only=True):
    stream: str
    kind: str
    events: int
    head: str
    checks: dict[CheckName, Check]
    attacks: Attacks
    seats: list[SeatRecord]
    game: int | None = None
    kept_at: str | None = None
    """In UTC, when the earlier audit was made that this one draws on. None if it draws on none."""
    kept_events: int = 0
    """How many of the events were not played again, because that audit had played them."""
    attested_debriefs: int = 0
    """A campaign's typed debriefs, which are checked only for bounds."""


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
    checks: dict[CheckName, Check]
    """With `attacks` and `players`, over all the streams."""
    attacks: Attacks
    players: list[PlayerTotals]
    streams: list[StreamReport]
    kept_at: str | None = None
    """The earliest of the streams'. None for an audit that was all made afresh."""
    attested_debriefs: int = 0


def conclude(streams: list[StreamReport], others: list[Finding]) -> Report:
    """`others` come from holding one log against another. Each fails the check that it names."""
    places = {stream.stream: place for place, stream in reversed(list(enumerate(streams)))}
    findings = sorted(
        [finding for stream in streams for finding in _findings(stream)] + others,
        key=lambda found: (places.get(found.stream, len(streams)), found.seq is None, found.seq or 0),
    )
    streams = [replace(stream, checks=dict(stream.checks)) for stream in streams]
    for found in reversed(findings):
        if found.stream in places:
            streams[places[found.stream]].checks[found.check] = failed(found.seq, found.detail)
    verdict: Verdict = "internally consistent"
    if findings:
        verdict = "unsound"
    elif any(check.status == "cannot check" for stream in streams for check in stream.checks.values()):
        verdict = "partly checked"
    elif any(stream.checks["receipts"].status == "passed" for stream in streams):
        verdict = "matches the receipts"
    counts = zip(*(astuple(stream.attacks) for stream in streams), strict=True)
    return Report(
        sound=not findings,
        verdict=verdict,
        first_bad=findings[0] if findings else None,
        findings=findings,
        checks={name: _overall(name, streams, findings) for name in TITLES},
        attacks=Attacks(*map(sum, counts)),
        players=_players(streams),
        streams=streams,
        kept_at=min((stream.kept_at for stream in streams if stream.kept_at), default=None),
        attested_debriefs=sum(stream.attested_debriefs for stream in streams),
    )


def _findings(stream: StreamReport) -> list[Finding]:
    return [
        Finding(stream.stream, name, check.seq, check.detail)
        for name, check in stream.checks.items()
        if check.status == "failed"
    ]


def _overall(name: CheckName, streams: list[StreamReport], findings: list[Finding]) -> Check:
    if found := next((finding for finding in findings if finding.check == name), None):
        return failed(found.seq, found.detail)
    checks = [stream.checks[name] for stream in streams]
    worst = min(checks, key=lambda check: _GRAVITY.index(check.status))
    if len(checks) == 1 or worst.status == "not asked":
        return worst
    share = f"{sum(check.status == worst.status for check in checks):,} of the {len(checks):,} logs"
    if worst.status == "passed":
        return Check(
            "passed", f"In {share}{', each checked against its own receipt' * (name == 'receipts')}."
        )
    return Check(worst.status, f"In {share}. The first: {worst.detail}")


def _players(streams: list[StreamReport]) -> list[PlayerTotals]:
    totals: dict[str, PlayerTotals] = {}
    for record in (record for stream in streams for record in stream.seats):
        seat = record.member or record.seat
        total = totals.setdefault(seat, PlayerTotals(seat, record.player))
        total.overrides += len(record.overrides)
        total.adjustments += len(record.adjustments)
        total.undos += len(record.undos)
        total.flags += len(record.flags)
    return list(totals.values())
