"""What a service returns when it is asked for a file."""

from typing import NamedTuple


class File(NamedTuple):
    content: bytes | str
    media_type: str
    name: str
    """Without its extension. It may be anyone's text."""
    extension: str
