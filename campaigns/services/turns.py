"""Costly reads take turns, so that they leave the server's threads and processor to those who are playing.

A service calls `take` when it finds that it has much to do. The turn lasts until the answer is drawn.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

from .errors import TooMany

PLACES = 2
"""How many may wait behind a long turn. Each holds one of the server's threads."""
LONG_SECONDS = 0.25
MAX_WAIT_SECONDS = 15.0
RETRY_SECONDS = 2
LONG_LOG = 1000
"""Merely reading a log is costly past this many events."""
# A thread waits this long for the interpreter after each call to the database. At Python's own 5 ms,
# an attack beside one busy thread would take many times as long.
SWITCH_SECONDS = 0.0005


class Busy(TooMany):
    default = "The server is busy with other long requests. Try again in a few seconds."


class Gate:
    """Lets requests through one at a time, in order of arrival.

    Running several at once would be no faster, as they share one interpreter.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: list[object] = []
        self._moved_at = 0.0

    def enter(self, ticket: object) -> None:
        """Returns when it is this ticket's turn. Those past `PLACES` stay only while the line moves fast."""
        with self._changed:
            arrived = monotonic()
            if not self._line:
                self._moved_at = arrived
            self._line.append(ticket)
            while place := self._line.index(ticket):
                until = arrived + MAX_WAIT_SECONDS if place <= PLACES else self._moved_at + LONG_SECONDS
                if (left := until - monotonic()) <= 0:
                    self.leave(ticket)
                    raise Busy
                self._changed.wait(left)

    def leave(self, ticket: object) -> None:
        with self._changed:
            if self._line[0] is ticket:
                self._moved_at = monotonic()
            self._line.remove(ticket)
            self._changed.notify_all()


@dataclass(eq=False)
class Read:
    has_turn: bool = False
    refused: bool = False


_GATE = Gate()
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()
_current: ContextVar[Read | None] = ContextVar("read", default=None)


@contextmanager
def reading() -> Iterator[Read]:
    """Surrounds a request that may be made to wait, or be refused, since it changes nothing."""
    read = Read()
    token = _current.set(read)
    try:
        yield read
    finally:
        _current.reset(token)
        if read.has_turn:
            sys.setswitchinterval(_USUAL_SWITCH_SECONDS)
            _GATE.leave(read)


def take() -> None:
    """Waits for the turn, or raises Busy. Outside `reading`, as in an action or a worker, it does nothing."""
    read = _current.get()
    if read is None or read.has_turn:
        return
    try:
        _GATE.enter(read)
    except Busy:
        read.refused = True
        raise
    read.has_turn = True
    sys.setswitchinterval(SWITCH_SECONDS)
