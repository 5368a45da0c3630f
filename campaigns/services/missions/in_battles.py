"""The mission of a battle or a challenge. The caller has checked the right to see it."""

from collections.abc import Sequence

from campaigns.models.battle import Battle
from rules.core.missions import Mission

from ..battles.seats import BattleListing
from ..errors import NotFound
from .missions import from_text


def of_battles(listings: Sequence[BattleListing]) -> dict[str, Mission | None]:
    """Returns each battle's mission by the battle's id, whether or not it has started."""
    rows = Battle.objects.filter(pk__in=[listing.id for listing in listings])
    return {key: from_text(text) for key, text in rows.values_list("pk", "mission")}


def of_battle(listing: BattleListing) -> Mission | None:
    return of_battles([listing]).get(listing.id)


def required(listing: BattleListing) -> Mission:
    if mission := of_battle(listing):
        return mission
    raise NotFound("This battle has no mission.")
