"""Armies from the files that players already have. No Django."""

from rules.reading import read_army

from .documents import read_document
from .imported import Imported, Notice

__all__ = ["Imported", "Notice", "read_army_input"]


def read_army_input(filename: str, data: bytes) -> Imported:
    """Any army input, told by its content. Raises BadInput."""
    return Imported(read_army(read_document(data)))
