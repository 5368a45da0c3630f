"""The event number that a command may carry, so that it does nothing if the log has moved on."""

from typing import Annotated

import msgspec

from rules.core.shapes import read

ExpectedSeq = Annotated[int, msgspec.Meta(ge=0)] | None


class _Given(msgspec.Struct):
    expected_seq: ExpectedSeq


def read_expected_seq(given: object) -> int | None:
    return read({"expected_seq": given}, _Given).expected_seq
