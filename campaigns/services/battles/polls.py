"""Whether an open page of a battle is out of date. Every page asks each second, so one query answers."""

from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from campaigns.lookups import Lookup
from campaigns.models.battle import Seat

_SEATS = Lookup(
    lambda battle_id: Seat.objects.filter(battle_id=battle_id).values_list(
        "battle__stream__seq",
        "user_id",
        "delegated",
        "battle__watch_token",
        "battle__campaign__public",
        "battle__campaign__stream__seq",
    )
)


class PollStamp(NamedTuple):
    seq: int
    setting: str
    """Stands for what changes outside the log: who holds each side, who may watch, campaign and release.

    It is signed, and given only to someone who may see the battle. So whoever can repeat it may be told
    that nothing is new, with no further check.
    """


def of(battle_id: str, login: str) -> PollStamp:
    """Returns the battle's stamp now.

    `login` is the browser's session key, so logging out changes the stamp.
    """
    seats = _SEATS.tuples(battle_id) if battle_id.isalnum() else []
    setting = repr((settings.RELEASE, battle_id, login, [seat[1:] for seat in seats]))
    signed = salted_hmac("poll", setting, algorithm="sha256").hexdigest()[:24]
    return PollStamp((seats and seats[0][0]) or 0, signed)
