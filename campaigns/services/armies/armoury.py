"""A player's armoury: the models and weapons of the catalogues that they have loaded, and of the starters."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, Literal, cast

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.db.models.functions import Length
from msgspec import Struct

from campaigns import rosters
from campaigns.models import User
from campaigns.models.armoury import ArmouryEntry, Catalogue
from campaigns.rosters.armoury import Armoury, armoury_of
from campaigns.rosters.names import plain, tidy
from campaigns.rosters.starters import STARTERS
from rules.core.profiles import MAX_NAME, UnitType
from rules.errors import BadInput
from rules.reading import weapon_data

from ..errors import NotFound, TooMany

MAX_CATALOGUES = 60
MAX_ENTRIES = 5_000
MAX_RESULTS = 5_000

Kind = Literal["model", "weapon"]


class ArmouryItem(Struct, frozen=True):
    id: str
    kind: Kind
    name: str
    source: str
    unit_type: UnitType | None
    data: dict[str, Any]


def catalogues(user: User) -> QuerySet[Catalogue]:
    return Catalogue.objects.filter(owner=user)


def catalogue(user: User, catalogue_id: str) -> Catalogue:
    row = catalogues(user).filter(pk=catalogue_id).first() if catalogue_id.isalnum() else None
    if row is None:
        raise NotFound("You have no such catalogue.")
    return row


def load(user: User, filename: str, data: bytes) -> Catalogue:
    """Stores a catalogue in place of any earlier one of the same name, and returns it."""
    armoury = rosters.read_catalogue_input(filename, data)
    if len(armoury.models) + len(armoury.weapons) + len(armoury.left_out) > MAX_ENTRIES:
        raise BadInput("", f"the catalogue is past the limit of {MAX_ENTRIES:,} different models and weapons")
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # Two uploads at once count one another.
        catalogues(user).filter(name=armoury.name).delete()
        if catalogues(user).count() >= MAX_CATALOGUES:
            raise TooMany(f"An armoury holds at most {MAX_CATALOGUES} catalogues. Remove one first.")
        row = Catalogue.objects.create(
            owner=user,
            name=armoury.name,
            left_out=armoury.left_out,
            guesses=armoury.guesses,
            model_count=len(armoury.models),
            weapon_count=len(armoury.weapons),
            left_out_count=len(armoury.left_out),
        )
        ArmouryEntry.objects.bulk_create(
            ArmouryEntry(catalogue=row, kind=kind, words=_words(it["name"]), unit_type=type_ or "", data=it)
            for kind, type_, it in _contents(armoury)
        )
    return row


def delete(user: User, catalogue_id: str) -> None:
    catalogue(user, catalogue_id).delete()


def search(user: User, text: str, kind: str | None = None, limit: int = 30) -> list[ArmouryItem]:
    """Entries whose name holds every word of `text`. Names that start with it come first, shortest first."""
    if len(text) > MAX_NAME:
        raise BadInput("q", f"is past the limit of {MAX_NAME} characters")
    if kind not in (None, "", "model", "weapon"):
        raise BadInput("kind", 'must be "model" or "weapon"')
    if not 1 <= limit <= MAX_RESULTS:
        raise BadInput("limit", f"must be from 1 to {MAX_RESULTS}")
    wanted, kinds = _words(text), [kind] if kind else ["model", "weapon"]
    rows = _rows(user).filter(kind__in=kinds)
    for word in set(wanted.split()):
        rows = rows.filter(words__contains=word)
    nearest = [Case(When(words__startswith=wanted, then=0), default=1), Length("words")] if wanted else []
    found = [_entry(row) for row in rows.order_by(*nearest, "words", "id")[:limit]]
    found += [
        deepcopy(it)
        for it in _STARTERS.values()
        if it.kind in kinds and all(word in _words(it.name) for word in wanted.split())
    ]

    def rank(it: ArmouryItem) -> tuple[bool, int, str]:
        words = _words(it.name)
        return not words.startswith(wanted), len(words) if wanted else 0, words

    return sorted(found, key=rank)[:limit]


def entry(user: User, entry_id: str) -> ArmouryItem:
    if entry_id in _STARTERS:
        return deepcopy(_STARTERS[entry_id])
    row = _rows(user).filter(pk=entry_id).first() if entry_id.isalnum() else None
    if row is None:
        raise NotFound("Your armoury has no such model or weapon.")
    return _entry(row)


def _rows(user: User) -> QuerySet[ArmouryEntry]:
    rows = ArmouryEntry.objects.filter(catalogue__owner=user).select_related("catalogue")
    return rows.defer("catalogue__left_out", "catalogue__guesses")


def _entry(row: ArmouryEntry) -> ArmouryItem:
    unit_type = cast(UnitType, row.unit_type) or None
    return ArmouryItem(
        row.pk, cast(Kind, row.kind), row.data["name"], row.catalogue.name, unit_type, row.data
    )


def _words(name: str) -> str:
    """Returns a name as it is searched, so "shasui" finds a Shas'ui, and "twin linked" a Twin-linked gun."""
    return " ".join(re.findall(r"[^\W_]+", plain(tidy(name)).replace("'", "")))


def _contents(armoury: Armoury) -> Iterator[tuple[Kind, UnitType | None, dict[str, Any]]]:
    for typed in armoury.models:
        yield "model", typed.type, typed.data()
    for weapon in armoury.weapons:
        yield "weapon", None, weapon_data(weapon)


_STARTERS = {
    f"{slug}-{place}": ArmouryItem(f"{slug}-{place}", kind, data["name"], army.name, unit_type, data)
    for slug, army in STARTERS.items()
    for place, (kind, unit_type, data) in enumerate(_contents(armoury_of(army)))
}
