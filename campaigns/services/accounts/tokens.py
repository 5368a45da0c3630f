"""API tokens: shown once, stored hashed, revoked by their owner."""

import hashlib
import secrets

from campaigns.lookups import Lookup
from campaigns.models.account import MAX_LABEL_LENGTH, ApiToken, User
from rules.errors import BadInput

from ..errors import NotFound, TooMany

MAX_TOKENS = 50

_OWNERS = Lookup(lambda digest: User.objects.filter(tokens__digest=digest, is_active=True))


def issue(user: User, label: str = "") -> tuple[ApiToken, str]:
    """A new token and its secret, which cannot be shown again."""
    label = " ".join(label.split())
    if len(label) > MAX_LABEL_LENGTH:
        raise BadInput("label", f"is past the limit of {MAX_LABEL_LENGTH} characters")
    if not label.isprintable():
        raise BadInput("label", "holds an invisible character")
    if user.tokens.count() >= MAX_TOKENS:
        raise TooMany(f"An account holds at most {MAX_TOKENS} tokens. Revoke one first.")
    secret = f"fh_{secrets.token_hex(24)}"
    return ApiToken.objects.create(user=user, label=label, digest=_digest(secret)), secret


def tokens_of(user: User) -> list[ApiToken]:
    return list(user.tokens.order_by("-created_at"))


def revoke(user: User, token_id: str) -> None:
    if not token_id.isalnum() or not user.tokens.filter(id=token_id).delete()[0]:
        raise NotFound("You have no such token.")


def owner_of(secret: str) -> User | None:
    return next(iter(_OWNERS(_digest(secret))), None)


def _digest(secret: str) -> str:
    # A secret is 192 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
