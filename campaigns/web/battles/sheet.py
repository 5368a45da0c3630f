"""A sheet is the form for one kind of command."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from django.http import QueryDict

from .scene import Piece, Scene


def in_play(scene: Scene, *pieces: Piece) -> bool:
    return scene.plays and scene.under_way and all(piece.left for piece in pieces)


def _nothing(scene: Scene, typed: QueryDict, *pieces: Piece) -> dict[str, Any]:
    return {}


class Sheet(NamedTuple):
    name: str
    """The name of its template, and the kind of command that it posts unless the template says another."""
    label: str
    scope: Literal["battle", "unit", "pair"]
    """What it is opened on: nothing, the picked unit, or an attacker and its target."""
    context: Callable[..., dict[str, Any]] = _nothing
    """Takes the scene, the form's fields so far, and the scope's pieces."""
    offered: Callable[..., bool] = in_play
    """Takes the scene and the scope's pieces."""
    likely: Callable[..., bool] = lambda scene, *pieces: True
    """Whether it earns a button of its own just now. Whatever else is offered waits under More."""
