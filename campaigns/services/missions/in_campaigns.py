"""The missions with which a campaign's game may be begun."""

from campaigns.models import User
from campaigns.models.mission import SavedMission
from rules.core.missions import Mission

from ..campaigns.access import Seen
from ..errors import Forbidden
from . import missions


def _organizers_of(seen: Seen) -> list[str]:
    """Returns the accounts that lend their missions to this campaign's players."""
    organizers = seen.row.members.filter(organizer=True).exclude(user=None)
    return list(organizers.values_list("user", flat=True))


def lent(seen: Seen) -> list[Mission]:
    """Returns the organizers' missions."""
    if not (seen.plays or seen.organizes):
        raise Forbidden("Only this campaign's players and organizers can read its missions.")
    return [saved.mission for saved in SavedMission.objects.filter(owner__in=_organizers_of(seen))]


def menu(user: User, seen: Seen) -> missions.Menu:
    return missions.menu(user, _organizers_of(seen))


def chosen(user: User, seen: Seen, slug: str | None) -> Mission | None:
    return missions.chosen(user, slug, _organizers_of(seen)) if slug else None
