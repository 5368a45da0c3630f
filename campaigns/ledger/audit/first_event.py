"""What every release can read of a log's first event, and whether this release has its revision."""

import msgspec

from rules.revisions import REVISION

from ..codec import JSON_ERRORS
from .report import Check, failed


class _Setup(msgspec.Struct):
    engine: int | None = None


class FirstEvent(msgspec.Struct):
    """A campaign's revision is `revision`, and a battle's is `setup.engine`."""

    stream: str = ""
    revision: int | None = None
    setup: _Setup = msgspec.field(default_factory=_Setup)


def read_first_event(line: bytes) -> FirstEvent:
    """Returns an empty one for a line that cannot be read, which the replay reports."""
    try:
        return msgspec.json.decode(line, type=FirstEvent)
    except JSON_ERRORS:
        return FirstEvent()


def unknown_revision(revision: int | None, what: str) -> Check | None:
    """Returns why a log of this revision cannot be checked, or None if it can."""
    if revision is None:
        return None
    if revision < 1:
        return failed(1, f"Event 1 names revision {revision} of {what}, which no release has.")
    if revision > REVISION:
        return Check("cannot check", f"This release does not have revision {revision} of {what}.")
    return None
