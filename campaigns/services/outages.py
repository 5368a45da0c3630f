"""Telling an unavailable database, or a full disk, from a fault of our own."""

import errno
import logging
import sqlite3
from collections.abc import Iterator

from django.db import InterfaceError, OperationalError

from .errors import DATABASE_DOWN

DISK_FULL = "The server cannot write to its disk, which may be full. Tell whoever runs it."
DAMAGED = "The server's database is damaged. Tell whoever runs it, who can restore a backup."

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE_NO_ROOM = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_IOERR_FSYNC,
    sqlite3.SQLITE_IOERR_SHMSIZE,
)
_POSTGRESQL_NO_ROOM = "53100"

logger = logging.getLogger(__name__)


def explain(error: BaseException | None) -> str | None:
    """What to tell a player, if an outage lies behind the error. The operator gets the cause, in the log."""
    causes = list(_causes(error))
    if cause := next(filter(is_damage, causes), None):
        logger.error("The database is damaged (%s). Restore a backup into a new data folder.", cause)
        return DAMAGED
    if cause := next(filter(_out_of_room, causes), None):
        logger.error("Cannot write to the disk, which may be full: %s", cause)
        return DISK_FULL
    if cause := next((one for one in causes if isinstance(one, OperationalError | InterfaceError)), None):
        logger.error("The database failed: %s", cause)
        return DATABASE_DOWN
    return None


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yields the error and its causes.

    The first failure is often hidden by a later one, such as a rollback's.
    """
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _out_of_room(error: BaseException) -> bool:
    return (
        (isinstance(error, OSError) and error.errno in _NO_ROOM)
        # Python tries a write to each temporary folder, and hides why they all failed.
        or (isinstance(error, FileNotFoundError) and "No usable temporary directory" in str(error))
        or getattr(error, "sqlite_errorcode", None) in _SQLITE_NO_ROOM
        or getattr(error, "sqlstate", None) == _POSTGRESQL_NO_ROOM
    )
