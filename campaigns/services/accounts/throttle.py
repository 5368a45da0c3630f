"""Limits on how often something may be tried."""

from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaigns.models.attempt import Attempt

from ..errors import TooMany

WINDOW_MINUTES = 10


def count(what: str, limits: Mapping[tuple[str, ...], int]) -> list[int]:
    """Record one try under each key, or raise TooMany if any is spent. The answer is for `forgive`."""
    Attempt.objects.filter(at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    # Hashed, as a password often gets typed into the name box.
    hashed = {_hashed(what, key[0]) + _hashed(what, key): n for key, n in limits.items()}
    # Written before counting, so that parallel tries cannot all slip under the limit.
    tries = [attempt.pk for attempt in Attempt.objects.bulk_create(Attempt(key=key) for key in hashed)]
    if any(Attempt.objects.filter(key=key).count() > limit for key, limit in hashed.items()):
        forgive(tries)
        raise TooMany(f"Too many {what}. Try again in {WINDOW_MINUTES} minutes.")
    return tries


def forgive(tries: list[int]) -> None:
    Attempt.objects.filter(pk__in=tries).delete()


def forget(what: str, subject: str) -> None:
    """Deletes every try under a key whose first part is `subject`."""
    Attempt.objects.filter(key__startswith=_hashed(what, subject)).delete()


def _hashed(what: str, key: object) -> str:
    return salted_hmac(what, ascii(key), algorithm="sha256").hexdigest()[:32]
