"""A forgotten password, with no mail server: a site admin makes a link, and passes it on."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.models.account import User, name_key

from ..errors import Forbidden, NotFound
from . import logins

_DEAD_LINK = "This link has been used, or has expired. Ask the site's admin for a new one."


class Link(NamedTuple):
    """The token is signed over the present password and last login, so a change of either ends it."""

    owner: User
    token: str
    expires_at: datetime


def accounts_for(admin: User, search: str = "") -> QuerySet[User]:
    if not admin.is_admin:
        raise Forbidden("Only a site admin can do that.")
    key, everyone = name_key(search), User.objects.order_by("username_key")
    return everyone.filter(username_key__contains=key) if key.isprintable() else everyone.none()


def make(admin: User, account_id: str) -> Link:
    owner = accounts_for(admin).filter(pk=account_id if account_id.isalnum() else "").first()
    if owner is None:
        raise NotFound("There is no such account.")
    return link_for(owner)


def link_for(owner: User) -> Link:
    expires_at = timezone.now() + timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    return Link(owner, f"{owner.pk}-{default_token_generator.make_token(owner)}", expires_at)


def owner_of(token: str) -> User:
    account_id, _, signed = token.partition("-")
    owner = User.objects.filter(pk=account_id, is_active=True).first() if account_id.isalnum() else None
    if owner is None or not default_token_generator.check_token(owner, signed):
        raise NotFound(_DEAD_LINK)
    return owner


def use(token: str, new_password: str) -> User:
    """Sets the new password, and returns the account. That logs out every browser."""
    owner = owner_of(token)
    logins.check_new_password("new_password", new_password)
    # Hashing is slow by design, so it holds no lock. Of two who race, only one finds the old password.
    unchanged = User.objects.filter(pk=owner.pk, password=owner.password)
    owner.set_password(new_password)
    if not unchanged.update(password=owner.password):
        raise NotFound(_DEAD_LINK)
    logins.forget_guesses(owner)
    return owner
