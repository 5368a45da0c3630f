"""Who is a site admin. The first uses a link that `serve` prints, and admins appoint the rest."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from campaigns import store
from campaigns.models import User

from ..errors import Conflict, Forbidden, NotFound

LINK_LIFE = timedelta(days=1)
# The link's hash is kept among the logins, which also expire, and are also left out of backups.
_PREFIX = "admin-"
_DEAD_LINK = (
    "This link has been used, or has expired. While a site has no admin, its server prints a new link "
    "each time it starts."
)


def offer() -> str | None:
    """Returns a token that makes the first admin, and ends any earlier one. None if there is an admin."""
    with store.atomic():
        Session.objects.filter(pk__startswith=_PREFIX).delete()
        if _admins().exists():
            return None
        token = secrets.token_hex(16)
        empty = Session.objects.encode({})
        Session.objects.create(pk=_key(token), session_data=empty, expire_date=timezone.now() + LINK_LIFE)
    return token


def is_on_offer(token: str) -> bool:
    return _offers(token).exists() and not _admins().exists()


def check_offer(token: str) -> None:
    if not is_on_offer(token):
        raise NotFound(_DEAD_LINK)


def claim(user: User, token: str) -> User:
    """Makes this account the first admin, and returns it. Its owner may safely ask twice."""
    with store.atomic():
        used, _ = _offers(token).delete()  # Of two who race, only one finds it.
        if not _admins().filter(pk=user.pk).exists():
            if not used or _admins().exists():
                raise NotFound(_DEAD_LINK)
            User.objects.filter(pk=user.pk).update(is_admin=True)
    user.is_admin = True
    return user


def set_admin(admin: User, account_id: str, is_admin: bool) -> User:
    """Appoints or dismisses an admin, and returns their account. Conflict if none would be left."""
    with store.atomic():
        # Under these locks, two admins cannot dismiss each other at once.
        present = list(_admins().select_for_update().order_by("pk"))
        if admin not in present:
            raise Forbidden("Only a site admin can do that.")
        account = User.objects.filter(pk=account_id if account_id.isalnum() else "").first()
        if account is None:
            raise NotFound("There is no such account.")
        if not is_admin and present == [account]:
            raise Conflict("You are the only site admin. Make someone else one first.")
        User.objects.filter(pk=account.pk).update(is_admin=is_admin)
    account.is_admin = is_admin
    return account


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_admin=True, is_active=True)


def _offers(token: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=_key(token), expire_date__gt=timezone.now())


def _key(token: str) -> str:
    return _PREFIX + hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
