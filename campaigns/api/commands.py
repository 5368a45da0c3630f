"""A command that is posted to a battle's or a campaign's `actions/`."""

from typing import Any, NamedTuple

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key", str, "header", description="A repeat with the same key changes nothing more"
)


class Posted(NamedTuple):
    """None of it has been checked yet."""

    command: Any
    expected_seq: Any
    key: str | None


def posted_in(request: Request) -> Posted:
    command: Any = request.data
    expected_seq = None
    if isinstance(command, dict):
        command = dict(command)
        expected_seq = command.pop("expected_seq", None)
    return Posted(command, expected_seq, request.headers.get("Idempotency-Key") or None)
