"""What `serve --demo` shows: two players, their armies and a battle in progress."""

import secrets

from django.db import transaction

from campaigns.models import User
from campaigns.rosters.starters import STARTERS

from . import armies

PLAYERS = ("warden", "marshal")


def set_up() -> list[tuple[str, str]]:
    """(name, password) of each player. The passwords are new at each start; the rest is made once."""
    logins = [(name, secrets.token_hex(6)) for name in PLAYERS]
    with transaction.atomic():
        for (name, password), starter in zip(logins, STARTERS, strict=True):
            if player := User.objects.filter(username=name).first():
                player.set_password(password)
                player.save(update_fields=["password"])
            else:
                armies.from_starter(User.objects.create_user(name, password), starter)
    return logins
