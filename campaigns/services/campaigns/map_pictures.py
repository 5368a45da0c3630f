"""The picture on which a map's territories are pinned. It is erasable, so the log does not name it."""

from typing import IO

from campaigns.models import User
from campaigns.models.picture import Picture
from rules.campaign import commands as c

from . import access, acts, pictures
from .access import Seen


def latest(seen: Seen) -> Picture | None:
    return pictures.of(seen).filter(kind="map").last()


def of(seen: Seen) -> Picture | None:
    return latest(seen) if seen.campaign.map and seen.campaign.map.layout == "pins" else None


def upload(user: User, campaign_id: str, file: IO[bytes]) -> Picture:
    """Stores the map's picture in place of any earlier one.

    A map of hexes changes to pins, and pins do not move.
    """
    seen = access.get(user, campaign_id)
    seen.must_organize()
    old = latest(seen)
    prepared = pictures.prepare(seen, file, "map", replacing=old.pk if old else None)
    with acts.locked(user, campaign_id) as opened:
        opened.seen.must_organize()
        war_map, old = opened.log.state.map, latest(seen)
        if war_map is None or war_map.layout != "pins":
            opened.send(c.SetMap(layout="pins"))
        return pictures.keep(opened.seen, prepared, replacing=old.pk if old else None)
