"""One post to a webhook, and what its answer means.

It uses `http.client`, which follows no redirect, takes no proxy from the environment and logs no address.
"""

import json
import math
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from email.message import Message as Headers
from email.utils import parsedate_to_datetime
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, Literal, NamedTuple

from .addresses import Address

TIMEOUT_SECONDS = 10.0
MAX_ANSWER_BYTES = 16_384
MAX_PAUSE_SECONDS = 24 * 60 * 60
# Discord may block an agent that is not of this form.
_HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (Fluffhammer, 1)"}


class Outcome(NamedTuple):
    verdict: Literal["sent", "later", "rejected", "refused"]
    """One message is "rejected", but every message to this address would be "refused"."""
    error: str = ""
    """In our own words, never the service's."""
    pause: float = 0
    """How many seconds the service wants before the next post."""


def post(address: Address, body: dict[str, Any]) -> Outcome:
    kind = HTTPSConnection if address.secure else HTTPConnection
    connection = kind(address.host.strip("[]"), address.port, timeout=TIMEOUT_SECONDS)
    late = threading.Event()
    try:
        with closing(connection):
            connection.connect()
            with _cut_off(connection.sock, late):
                content = json.dumps(body, ensure_ascii=False).encode()
                connection.request("POST", address.confirming_target, content, _HEADERS)
                with connection.getresponse() as answer:
                    said = answer.read(MAX_ANSWER_BYTES) if answer.status == 429 else b""
                    return _outcome(answer.status, answer.headers, said)
    except ssl.SSLCertVerificationError:
        return Outcome("later", "The service's certificate could not be verified.")
    except (OSError, HTTPException, ValueError) as error:
        if late.is_set() or isinstance(error, TimeoutError):
            return Outcome("later", f"The service did not answer within {TIMEOUT_SECONDS:g} seconds.")
        return Outcome("later", "The service could not be reached, or broke off its answer.")


@contextmanager
def _cut_off(line: socket.socket, late: threading.Event) -> Iterator[None]:
    """Ends the exchange in time. A socket's own timeout starts again with every byte."""

    def cut() -> None:
        late.set()
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(TIMEOUT_SECONDS, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _outcome(status: int, headers: Headers, said: bytes) -> Outcome:
    spent = headers.get("X-RateLimit-Remaining", "").strip() == "0"
    pause = max(_seconds(headers.get("X-RateLimit-Reset-After")) if spent else 0, _retry_after(headers))
    if 200 <= status < 300:
        return Outcome("sent", pause=pause)
    if status == 429:
        return Outcome("later", "The service asked for fewer messages (429).", _longer(pause, said))
    if status >= 500 or status == 408:
        return Outcome("later", f"The service had a fault of its own ({status}).", pause)
    if status in (400, 413, 422):
        return Outcome("rejected", f"The service would not take a message ({status}).", pause)
    if status in (404, 410):
        return Outcome("refused", f"The service says that the webhook or its channel is gone ({status}).")
    if 300 <= status < 400:
        return Outcome("refused", f"The service answered with a redirect ({status}), which is not followed.")
    return Outcome("refused", f"The service does not allow posts to this address ({status}).")


def _retry_after(headers: Headers) -> float:
    """Returns the seconds that Retry-After asks for. The header is a number or a date."""
    given = headers.get("Retry-After", "")
    with suppress(ValueError, TypeError, OverflowError):
        return _seconds((parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds())
    return _seconds(given)


def _longer(pause: float, said: bytes) -> float:
    """Returns the longer of the headers' pause and the `retry_after` in Discord's body."""
    try:
        asked = float(json.loads(said)["retry_after"])
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return pause
    # Older versions of its API count in milliseconds, which shows against the headers.
    return max(pause, _seconds(asked / 1000 if pause and asked > pause + 60 else asked))


def _seconds(given: str | float | None) -> float:
    try:
        seconds = float(given or 0)
    except ValueError:
        return 0
    return min(max(seconds, 0), MAX_PAUSE_SECONDS) if math.isfinite(seconds) else 0
