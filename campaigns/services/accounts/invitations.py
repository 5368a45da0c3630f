"""Who may make an account. On an invite-only site, any link that asks someone to play lets them sign up."""

from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import unquote

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.utils import timezone

from campaigns.models import User
from campaigns.models.battle import Battle
from campaigns.models.campaign import Campaign, Member

from ..battles.seats import JOIN_LINK_LIFE
from ..errors import Forbidden
from . import admins

LINK_LIFE = timedelta(days=7)


class Link(NamedTuple):
    token: str
    expires_at: datetime


def make(admin: User) -> Link:
    """Returns a link that anyone can use, until it expires or its maker changes their password."""
    if not admin.is_admin:
        raise Forbidden("Only a site admin can do that.")
    return Link(_signer(admin).sign(admin.pk), timezone.now() + LINK_LIFE)


def admits(invite: str) -> bool:
    """Whether someone with this invitation may sign up. `invite` is a whole link, or only its token."""
    if not settings.INVITE_ONLY:
        return True
    link = unquote(invite).strip().rpartition("invite=")[2]
    token = link.partition("?")[0].partition("&")[0].rstrip("/").rpartition("/")[2]
    if token.isalnum():
        return _asks_to_play(token) or admins.is_on_offer(token)
    return _is_an_admins(token)


def check(invite: str) -> None:
    if not admits(invite):
        raise Forbidden(
            "This site is invite-only. Give a working link to a campaign, a seat or a battle, "
            "or one from the site's admin, as `invite`."
        )


def _asks_to_play(token: str) -> bool:
    since = timezone.now() - JOIN_LINK_LIFE
    return (
        any(row.live_invite for row in Campaign.objects.filter(invite_token=token))
        or any(seat.live_claim for seat in Member.objects.filter(claim_token=token, user=None))
        or Battle.objects.filter(join_token=token, status="waiting", created_at__gt=since).exists()
    )


def _is_an_admins(token: str) -> bool:
    account_id = token.partition(".")[0]
    if not (account_id.isalnum() and token.isascii()):
        return False
    admin = User.objects.filter(pk=account_id, is_admin=True, is_active=True).first()
    try:
        return admin is not None and _signer(admin).unsign(token, max_age=LINK_LIFE) == admin.pk
    except BadSignature:
        return False


def _signer(admin: User) -> TimestampSigner:
    return TimestampSigner(sep=".", salt=f"sign-up {admin.password}")
