"""The log holds a deadline as an instant; people type and read it on the campaign's wall clock."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from rules.errors import BadInput
from rules.league.state import League, Round

WEEK = timedelta(weeks=1)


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
    if wall.tzinfo or not 2000 <= wall.year <= 2999:
        raise BadInput("deadline", f"must be a local time in {zone}, in a year from 2000 to 2999")
    if ":" not in text:
        wall = wall.replace(hour=23, minute=59)
    clock = ZoneInfo(zone)
    instants = sorted({wall.replace(tzinfo=clock, fold=fold).astimezone(UTC) for fold in (0, 1)})
    shown = (instant.astimezone(clock) for instant in instants)
    return [moment for moment in shown if moment.replace(tzinfo=None) == wall]


def instant_of(text: str, zone: str, which: str = "") -> str | None:
    """Blank is no deadline. `which` is "first" or "second", for a time that comes twice."""
    if not text.strip():
        return None
    moments = readings(text.strip(), zone)
    if not moments:
        raise BadInput("deadline", f"that time does not exist in {zone}, as the clocks go forward over it")
    if len(moments) == 2 and which not in ("first", "second"):
        raise BadInput("deadline", f"that time comes twice in {zone}, as the clocks go back. Choose which")
    return f"{moments[-1 if which == 'second' else 0].astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def suggested(league: League, zone: str, now: datetime) -> datetime | None:
    """The last deadline's weekday and time, a week on, or as many weeks as it takes to be ahead of now.

    Where the clocks change over that time, it is the later reading, so that nobody loses an hour.
    """
    last = next(filter(None, map(due, reversed(league.rounds.values()))), None)
    if last is None:
        return None
    clock = ZoneInfo(zone)
    wall, today = (moment.astimezone(clock).replace(tzinfo=None) for moment in (last, now))
    wall += WEEK * max(1, (today - wall) // WEEK + 1)
    return max(wall.replace(tzinfo=clock, fold=fold).astimezone(UTC) for fold in (0, 1)).astimezone(clock)
