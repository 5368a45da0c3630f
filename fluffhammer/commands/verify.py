"""`fluffhammer verify FILE`: the audit of an exported log."""

import argparse
import json
from collections.abc import Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING

from fluffhammer.console import CommandError, one_line, opened
from rules.errors import BadInput

if TYPE_CHECKING:
    from campaigns.ledger.audit.report import Attacks, Check, CheckName, Report, StreamReport

HELP = "audit an exported log: exits with 0 if it passes, 1 if it fails, 2 if it cannot be read"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an exported log or archive, or - for standard input")
    parser.add_argument(
        "--receipt",
        metavar="R",
        action="append",
        default=[],
        help="a receipt from the Audit page, to check that the log was not rewritten; may be repeated",
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def run(args: argparse.Namespace) -> int:
    from campaigns.ledger import archive
    from campaigns.ledger.audit.export import audit, lines_of
    from campaigns.ledger.chain import read_receipt
    from rules.core.shapes import plain

    try:
        receipts = [read_receipt(text) for text in args.receipt]
    except BadInput as error:
        raise CommandError(f"--{error}") from None
    with opened(args.file) as file:
        zipped = file.peek().startswith(archive.ZIP)
        if zipped and not file.seekable():
            raise BadInput("", "an archive cannot be read from a pipe: give the name of its file instead")
        with archive.Archive(file).open(archive.LOG) if zipped else nullcontext(file) as log:
            report = audit(lines_of(log), receipts)
    if args.json:
        print(json.dumps(plain(report), indent=2))
    else:
        print(*map(one_line, _summary(report)), sep="\n")
    return 0 if report.sound else 1


def _summary(report: "Report") -> Iterator[str]:
    for stream in report.streams:
        yield from _stream(stream)
        yield ""
    if len(report.streams) > 1:
        yield f"All {len(report.streams):,} logs, events: {sum(stream.events for stream in report.streams):,}"
        yield from _checks(report.checks)
        yield _attacks(report.attacks)
        for one in report.players:
            counts = f"overrides {one.overrides:,}, adjustments {one.adjustments:,}, undos {one.undos:,}"
            yield f"  {one.player or f'Seat {one.seat}'}: {counts}, flags {one.flags:,}"
        yield ""
        yield from (f"Finding in {finding.stream}: {finding.detail}" for finding in report.findings)
    if bad := report.first_bad:
        if bad.seq is not None:
            yield f"First bad event: {bad.seq} of {bad.stream}"
        yield f"Verdict: unsound. {bad.detail}"
    elif report.verdict == "internally consistent":
        yield "Verdict: internally consistent. Give a --receipt to rule out a rewritten log."
    else:
        yield f"Verdict: {report.verdict}."


def _checks(checks: "dict[CheckName, Check]") -> Iterator[str]:
    from campaigns.ledger.audit.report import TITLES

    for name, check in checks.items():
        if name != "stored_state":
            status = {"passed": "yes", "failed": "NO"}.get(check.status, check.status)
            yield f"  {TITLES[name]}: {status}. {check.detail}"


def _attacks(attacks: "Attacks") -> str:
    typed = f" ({attacks.typed_faces:,} with dice that a player typed)" if attacks.typed_faces else ""
    unchecked = f", {attacks.unchecked:,} not checked" if attacks.unchecked else ""
    return (
        f"  Attacks: {attacks.rederived:,} worked out again from every die{typed}, "
        f"{attacks.bounds_only:,} entered as counts and checked only for being possible, "
        f"{attacks.attested:,} taken on the players' word{unchecked}"
    )


def _stream(stream: "StreamReport") -> Iterator[str]:
    game = f" (game {stream.game})" if stream.game else ""
    yield f"{stream.kind.capitalize()} {stream.stream}{game}, events: {stream.events:,}"
    yield from _checks(stream.checks)
    if stream.attested_debriefs:
        yield f"  Debriefs: {stream.attested_debriefs:,} typed by players, so checked only for being possible"
    if stream.kind == "campaign":
        return
    yield _attacks(stream.attacks)
    for seat in stream.seats:
        lists = {"overrides": seat.overrides, "adjustments": seat.adjustments, "undos": seat.undos}
        lists["flags"] = seat.flags
        parts = [f"{name} at {', '.join(map(str, seqs))}" for name, seqs in lists.items() if seqs]
        who = f"Seat {seat.seat}" + f" ({seat.player})" * bool(seat.player)
        yield f"  {who}: {'; '.join(parts) or 'no overrides, adjustments, undos or flags'}"
