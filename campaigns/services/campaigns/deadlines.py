"""Deadlines and other planned times. The log holds them in UTC, and people use the campaign's time zone."""

from datetime import UTC, datetime, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from rules.campaign.state import Campaign, Round
from rules.errors import BadInput

WEEK = timedelta(weeks=1)
Typed = Annotated[str, Meta(max_length=64)]


def due(round: Round) -> datetime | None:
    return moment_of(round.deadline or "")


def moment_of(instant: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(instant)
    except ValueError:
        return None
    # The ends of the calendar overflow in other time zones.
    return moment if 1 < moment.year < 9999 else None


def readings(text: str, zone: str) -> list[datetime]:
    """The moments at which the clocks show this: none if they skip it, two if they go back over it."""
    try:
        wall = datetime.fromisoformat(text).replace(microsecond=0)
    except ValueError:
        raise BadInput("deadline", "is not a date and time such as 2027-03-28 21:00") from None
    if not 2000 <= wall.year <= 2999:
        raise BadInput("deadline", "must be in a year from 2000 to 2999")
    if wall.tzinfo:
        return [wall.astimezone(ZoneInfo(zone))]
    if ":" not in text:
        wall = wall.replace(hour=23, minute=59)
    clock = ZoneInfo(zone)
    instants = sorted({wall.replace(tzinfo=clock, fold=fold).astimezone(UTC) for fold in (0, 1)})
    shown = (instant.astimezone(clock) for instant in instants)
    return [moment for moment in shown if moment.replace(tzinfo=None) == wall]


def instant_of(text: str, zone: str, which: str = "") -> str | None:
    """Returns a typed deadline as the log holds it, or None if it is blank.

    `which` is "first" or "second", for a time that comes twice when the clocks go back.
    """
    if not text.strip():
        return None
    moments = readings(text.strip(), zone)
    if not moments:
        raise BadInput("deadline", f"that time does not exist in {zone}, as the clocks go forward over it")
    if len(moments) == 2 and which not in ("first", "second"):
        raise BadInput("deadline", f"that time comes twice in {zone}, as the clocks go back. Choose which")
    return _as_logged(moments[-1 if which == "second" else 0])


def instant_for(field: str, text: str | None, zone: str, *, late: bool = False) -> str | None:
    """Returns any planned time as the log holds it, with no question asked.

    A bare date is its first minute, and a time that comes twice the first. If `late`, both are the last.
    """
    text = (text or "").strip().upper()
    if text and ":" not in text and not late:
        text += "T00:00"
    try:
        return instant_of(text, zone, "second" if late else "first")
    except BadInput as error:
        raise BadInput(field, error.message) from None


def in_utc(text: str) -> str:
    """Returns a program's deadline, which may have any offset, as the log holds it."""
    moment = moment_of(text.upper())
    if moment is None:
        raise BadInput("deadline", "is not a date and time in the calendar, such as 2027-03-28T21:00:00Z")
    if moment.tzinfo is None:
        raise BadInput("deadline", "must end in Z or an offset, such as 2027-03-28T21:00:00+02:00")
    return _as_logged(moment)


def _as_logged(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def suggested(campaign: Campaign, zone: str, now: datetime) -> datetime | None:
    """Returns the next deadline to offer: the last one's weekday and time, in the first week that is ahead.

    If the clocks change over that time, it is the later reading, so that nobody loses an hour.
    """
    last = next(filter(None, map(due, reversed(campaign.rounds.values()))), None)
    if last is None:
        return None
    clock = ZoneInfo(zone)
    wall, today = (moment.astimezone(clock).replace(tzinfo=None) for moment in (last, now))
    wall += WEEK * max(1, (today - wall) // WEEK + 1)
    return max(wall.replace(tzinfo=clock, fold=fold).astimezone(UTC) for fold in (0, 1)).astimezone(clock)
