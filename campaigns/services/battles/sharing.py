"""A battle's link for spectators, and handing an army to another player."""

from campaigns.models import User
from campaigns.models import battle as rows
from campaigns.models.base import new_id

from ..errors import Conflict, NotFound
from .seats import BattleListing, playing


def watch_token(user: User, battle_id: str) -> str:
    """Returns the token of the spectators' link, or "" if there is none. Only players may ask."""
    return _started(user, battle_id).row.watch_token


def renew_link(user: User, battle_id: str) -> str:
    """Makes a link, and shuts out whoever holds an earlier one."""
    token = new_id()
    rows.Battle.objects.filter(pk=_started(user, battle_id).id).update(watch_token=token)
    return token


def revoke_link(user: User, battle_id: str) -> None:
    rows.Battle.objects.filter(pk=_started(user, battle_id).id).update(watch_token="")


def watched(token: str) -> str:
    """The id of the battle behind a spectators' link."""
    found = rows.Battle.objects.filter(watch_token=token).values_list("pk", flat=True)
    if not token.isalnum() or (battle_id := found.first()) is None:
        raise NotFound("This spectators' link has been withdrawn. Ask a player for a new one.")
    return battle_id


def delegate(user: User, battle_id: str, *, delegated: bool) -> BattleListing:
    """Lets your allies, or with none the opponent, act for your armies as well as you. Or stops them."""
    listing = _started(user, battle_id)
    if all(side.yours for side in listing.seats):
        raise Conflict("You run both sides of this battle, so there is nobody to hand one to.")
    rows.Seat.objects.filter(battle_id=listing.id, user=user).update(delegated=delegated)
    return playing(user, battle_id)


def _started(user: User, battle_id: str) -> BattleListing:
    listing = playing(user, battle_id)
    listing.require_started()
    return listing
