"""How Waitress keeps its connections, changed for a room of phones that poll over a bad network."""

import selectors
import sys
import time
from contextlib import suppress
from typing import Any, NoReturn

from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from campaigns.sizes import MEGABYTE

from .upload_limits import FORM_OVERHEAD, LostUpload, upload_limit_of

MAX_CONNECTIONS = 1000 if sys.platform != "win32" else 480
"""In one process. Windows has only `select`, which watches 512 sockets at most."""
IDLE_SECONDS = 60
MAX_DISCARDED_BYTES = 100 * MEGABYTE
"""An upload past its limit is still read up to this size. A client that is cut off while it sends shows
"connection reset", and never our reason."""


class _Body(OverflowableBuffer):
    """A request's body. If the disk is full it is still read to its end, so that the sender is told why."""

    failure: OSError | None = None

    def append(self, s: bytes) -> None:
        try:
            if not self.failure:
                super().append(s)
        except OSError as error:
            self.failure = error

    def getfile(self) -> Any:
        return LostUpload(self.failure) if self.failure else super().getfile()

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _Request(HTTPRequestParser):
    path: str

    def parse_header(self, header_plus: bytes) -> None:
        """Passes a huge upload on without its body, for `upload_limit` to refuse at once."""
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)
        length = self.content_length
        if length > MAX_DISCARDED_BYTES and length > upload_limit_of(self.path) + FORM_OVERHEAD:
            self.body_rcv, self.content_length, self.expect_continue = None, 0, False
            self.headers = {**self.headers, "CONNECTION": "close"}


class _Response(WSGITask):
    request: Any

    def set_close_on_finish(self) -> None:
        """Keeps the connection open after an answer with no body, which Waitress would close."""
        if (
            self.has_body
            or self.version != "1.1"
            or "close" in self.request.headers.get("CONNECTION", "").lower()
        ):
            super().set_close_on_finish()


class Connection(HTTPChannel):
    parser_class, task_class = _Request, _Response

    def writable(self) -> bool:
        """Returns False while a request's thread is writing, or Waitress would spin and slow that thread."""
        if not super().writable() or not self.outbuf_lock.acquire(blocking=False):
            return False
        self.outbuf_lock.release()
        return True


class Sockets(dict[int, Any]):
    """Waitress's map of sockets, with a loop that looks only at the busy ones.

    Its own loop asks every connection at each turn, which doubles a poll's cost with 200 of them open.
    """

    def __init__(self) -> None:
        self._selector, self._busy = selectors.DefaultSelector(), set[int]()

    def __setitem__(self, number: int, one: Any) -> None:
        super().__setitem__(number, one)
        self._busy.add(number)

    def __delitem__(self, number: int) -> None:
        super().__delitem__(number)
        self._busy.discard(number)
        self._watch(number, 0)

    def _watch(self, number: int, events: int) -> None:
        watched = self._selector.get_map().get(number)
        if watched and watched.events != events:
            self._selector.unregister(number)
        if events and (not watched or watched.events != events):
            self._selector.register(number, events)

    def _poll(self) -> None:
        for number in list(self._busy):
            one = self[number]
            events = selectors.EVENT_READ * one.readable() | selectors.EVENT_WRITE * one.writable()
            self._watch(number, events)
            if isinstance(one, Connection) and events == selectors.EVENT_READ:
                self._busy.remove(number)
        for key, events, one in [(*ready, self[ready[0].fd]) for ready in self._selector.select(1)]:
            self._busy.add(key.fd)
            if events & selectors.EVENT_READ:
                wasyncore.read(one)
            if events & selectors.EVENT_WRITE and key.fd in self:
                wasyncore.write(one)

    def run(self) -> NoReturn:
        due = 0.0
        while True:
            self._poll()
            if len(self) > MAX_CONNECTIONS or time.monotonic() > due:
                self._close_stalled()
                due = time.monotonic() + 1

    def _close_stalled(self) -> None:
        """Closes connections that have been idle too long, and the longest idle if there are too many.

        Waitress itself never closes one that has stopped reading, and at its limit lets nobody else in.
        """
        excess, cutoff = len(self) - MAX_CONNECTIONS, time.time() - IDLE_SECONDS
        waiting = [one for one in self.values() if isinstance(one, Connection) and not one.requests]
        for place, connection in enumerate(sorted(waiting, key=lambda one: one.last_activity)):
            if place < excess or connection.last_activity < cutoff:
                connection.handle_close()
