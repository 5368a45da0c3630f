"""Signing up, proving who one is, and changing a password."""

from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from campaigns.models.account import User, checked_name, name_key
from rules.errors import BadInput

from . import invitations, throttle

MAX_PASSWORD_LENGTH = 200
# A whole club shares one address, and a prankster must not lock a player out from their own phone.
GUESSES_AT_A_NAME_FROM_ONE_ADDRESS = 10
GUESSES_AT_A_NAME = 50
GUESSES_FROM_ONE_ADDRESS = 200
SIGN_UPS_FROM_ONE_ADDRESS = 100

_GUESSES = "wrong passwords"


def sign_up(username: str, password: str, address: str, invite: str = "") -> User:
    invitations.check(invite)
    username = checked_name(username)
    check_new_password("password", password)
    throttle.count("new accounts from this address", {(address,): SIGN_UPS_FROM_ONE_ADDRESS})
    return User.objects.create_user(username, password)


def log_in(username: str, password: str, address: str) -> User:
    """The account with this name and password. The refusal does not say which of them was wrong."""
    user = _guess(username, password, address)
    if user is None:
        raise BadInput("", "That name and password do not match an account.")
    return user


def change_password(user: User, old_password: str, new_password: str, address: str) -> None:
    check_new_password("new_password", new_password)
    check_own_password(user, "old_password", old_password, address)
    user.set_password(new_password)
    user.save(update_fields=["password"])


def check_own_password(user: User, field: str, password: str, address: str) -> None:
    """Raises BadInput if the password is wrong. An account that has only a token needs none."""
    if user.has_usable_password() and _guess(user.username, password, address) is None:
        raise BadInput(field, "is not your current password")


def forget_guesses(user: User) -> None:
    throttle.forget(_GUESSES, f"name {user.username_key}")


def _guess(username: str, password: str, address: str) -> User | None:
    name = f"name {name_key(username)}"
    limits: dict[tuple[str, ...], int] = {
        (name, address): GUESSES_AT_A_NAME_FROM_ONE_ADDRESS,
        (name,): GUESSES_AT_A_NAME,
        (f"address {address}",): GUESSES_FROM_ONE_ADDRESS,
    }
    tries = throttle.count(_GUESSES, limits)
    user = authenticate(username=username, password=password)
    if user is not None:
        throttle.forgive(tries)
    return user if isinstance(user, User) else None


def check_new_password(field: str, password: str) -> None:
    if len(password) > MAX_PASSWORD_LENGTH:
        raise BadInput(field, f"is past the limit of {MAX_PASSWORD_LENGTH} characters")
    try:
        validate_password(password)
    except ValidationError as error:
        raise BadInput(field, " ".join(error.messages)) from None
