"""What a worker needs in order to run a job. Whoever starts a shift says how to build it."""

from collections.abc import Callable
from typing import Any

import msgspec

from rules.lab.figures import Work

WorkOf = Callable[[str, str], Work]
"""Builds a job's work from its stored kind and inputs."""


def as_text(data: Any) -> str:
    return msgspec.json.encode(data).decode()
