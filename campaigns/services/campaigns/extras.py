"""Extras: a campaign's erasable rows, such as posts, which stay outside the chain but move with it.

Each kind is one module of `extra_kinds`, which defines `KIND`. Export, import and the erasure of an account
find it there. A secret is never an extra.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from django.db.models import Model, QuerySet

from campaigns.discovery import modules_of
from campaigns.ledger.header import Extras
from campaigns.models.campaign import Member
from campaigns.models.picture import Picture
from campaigns.sizes import MEGABYTE
from rules.campaign.state import Campaign
from rules.core.shapes import read
from rules.errors import BadInput

from .access import Seen

T = TypeVar("T", bound=msgspec.Struct)

MAX_IN_HEADER = 8 * MEGABYTE


@dataclass(frozen=True)
class Arrival:
    """The campaign that is being imported. None of its rows is saved yet."""

    id: str
    campaign: Campaign
    members: dict[str, Member]
    """Those who came with it, by id. Spectators do not."""
    pictures: dict[str, str]
    """Their ids here by their ids in the file, until they are taken."""

    def member(self, member_id: str | None) -> str | None:
        return member_id if member_id in self.members else None

    def picture(self, exported_id: str | None) -> str | None:
        """Returns the picture's id on this server, or None if the file lacks it.

        Only one row can take each.
        """
        return self.pictures.pop(exported_id or "", None)


def _nothing(_: object) -> Iterable[QuerySet[Any]]:
    return ()


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[T]):
    name: str
    """Its key in an export: a plural, such as "posts"."""
    shape: type[T]
    """One row in an export. Give it the same limits as its form has, since a file can hold anything."""
    limit: int
    """The most rows that a campaign can have."""
    export: Callable[[Seen], Iterable[T]]
    """The rows that this viewer may see."""
    arrive: Callable[[Arrival, list[T]], Iterable[Model]]
    """Unsaved rows, which are inserted in this order after the members. It may raise BadInput."""
    of_campaign: Callable[[str], Iterable[QuerySet[Any]]]
    """The rows to delete when the last account leaves the campaign with this id."""
    of_member: Callable[[Member], Iterable[QuerySet[Any]]] = _nothing
    """The rows to delete when this member's account is erased."""


class Fitted(NamedTuple):
    extras: Extras
    left_out: dict[str, int]


@cache
def _kinds() -> list[Kind[Any]]:
    return [module.KIND for module in modules_of(f"{__package__}.extra_kinds")]


def exported(seen: Seen) -> Extras:
    found = {kind.name: msgspec.to_builtins(list(kind.export(seen))) for kind in _kinds()}
    return {name: rows for name, rows in found.items() if rows}


def for_header(seen: Seen) -> Fitted:
    """Returns the kinds that fit in a log's header, smallest first, and the counts of what does not."""
    fitted, room = Fitted({}, {}), MAX_IN_HEADER
    extras = exported(seen)
    for size, name in sorted((len(msgspec.json.encode(rows)), name) for name, rows in extras.items()):
        if (room := room - size) >= 0:
            fitted.extras[name] = extras[name]
        else:
            fitted.left_out[name] = len(extras[name])
    if pictures := Picture.objects.filter(campaign=seen.id).count():
        fitted.left_out["pictures"] = pictures
    return fitted


def arriving(arrival: Arrival, extras: Extras) -> list[Model]:
    """Returns the checked rows, unsaved."""
    rows: list[Model] = []
    for kind in _kinds():
        given = extras.get(kind.name, [])
        if len(given) > kind.limit:
            raise BadInput(f"extras.{kind.name}", f"is past the limit of {kind.limit:,}")
        shape: Any = list[kind.shape]  # type: ignore[name-defined]
        try:
            rows += kind.arrive(arrival, read(given, shape)) if given else ()
        except BadInput as error:
            raise error.inside(f"extras.{kind.name}") from None
    return rows


def unknown(extras: Extras) -> dict[str, int]:
    """Returns the counts of a later release's kinds, which an import leaves behind."""
    known = {kind.name for kind in _kinds()}
    return {name: len(rows) for name, rows in extras.items() if name not in known}


def in_words(counts: Mapping[str, int]) -> list[str]:
    """Returns phrases such as "12 pictures". The names may be anyone's text."""
    named = ((name[:40].replace("_", " "), count) for name, count in list(counts.items())[:20])
    return [f"{count:,} {name.removesuffix('s') if count == 1 else name}" for name, count in named]


def erase_member(member: Member) -> None:
    """Deletes a member's extras and imported pictures.

    Pictures uploaded here are deleted with their account.
    """
    Picture.objects.filter(member=member, uploader=None).delete()
    for kind in _kinds():
        for rows in kind.of_member(member):
            rows.delete()


def erase_campaign(campaign_id: str) -> None:
    Picture.objects.filter(campaign=campaign_id).delete()
    for kind in _kinds():
        for rows in kind.of_campaign(campaign_id):
            rows.delete()
