"""Finds damage in an SQLite database before a player's request does."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from time import monotonic

from django.conf import settings

from campaigns.services.outages import is_damage

WAIT_FACTOR = 20
"""A check reads the whole file, so the next waits this many times as long as the last one took."""


def database_is_damaged() -> bool:
    database = settings.DATABASES["default"]
    if "sqlite" not in str(database["ENGINE"]):
        return False
    address = f"{Path(str(database['NAME'])).resolve().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as file:
            return file.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
    except sqlite3.Error as error:
        return is_damage(error)


class DamageCheck:
    """Checks for damage when asked. If a check is running or was recent, it gives the last result."""

    def __init__(self) -> None:
        self._checking, self._due, self._damaged = threading.Lock(), 0.0, False

    def finds_damage(self) -> bool:
        if (start := monotonic()) >= self._due and self._checking.acquire(blocking=False):
            try:
                self._damaged = database_is_damaged()
            finally:
                self._due = start + WAIT_FACTOR * (monotonic() - start)
                self._checking.release()
        return self._damaged
