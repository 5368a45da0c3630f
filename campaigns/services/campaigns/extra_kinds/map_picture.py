"""The picture that a map's territories are pinned on. It has no row besides its own."""

from django.db.models import Model
from msgspec import Struct

from .. import map_pictures
from ..access import Seen
from ..extras import Arrival, Kind


class ExportedMapPicture(Struct):
    picture: str


def _export(seen: Seen) -> list[ExportedMapPicture]:
    latest = map_pictures.latest(seen)
    return [ExportedMapPicture(latest.pk)] if latest else []


def _arrive(arrival: Arrival, given: list[ExportedMapPicture]) -> list[Model]:
    arrival.picture(given[0].picture)
    return []


KIND = Kind(
    name="map_pictures",
    shape=ExportedMapPicture,
    limit=1,
    export=_export,
    arrive=_arrive,
    of_campaign=lambda _: [],
)
