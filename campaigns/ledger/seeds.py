"""The server's dice: fixed by a secret whose hash is logged before any is rolled."""

import hmac
import secrets
from collections.abc import Sequence
from itertools import count

from .chain import digest

_FAIR_BYTES = 252  # The most that six faces share equally.


def new_seed() -> str:
    return secrets.token_hex(32)


def commitment(seed: str) -> str:
    return digest(seed.encode())


def die(seed: str, contributions: Sequence[str], number: int) -> int:
    """The face of die `number`, counted from 0."""
    blocks = (
        hmac.digest(seed.encode(), f"{','.join(contributions)}:{number}:{attempt}".encode(), "sha256")
        for attempt in count()
    )
    return next(byte % 6 + 1 for block in blocks for byte in block if byte < _FAIR_BYTES)
