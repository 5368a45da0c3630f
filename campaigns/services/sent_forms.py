"""Carrying a form out once, however often it is sent, and keeping its answer for the repeats."""

import secrets
import time
from datetime import timedelta
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaigns import store
from campaigns.models import User
from campaigns.models.sent_form import SentForm

from .errors import Conflict

KEPT_FOR = timedelta(hours=1)
ABANDONED_AFTER = timedelta(minutes=2)
"""A form with no answer by then is taken to have died with its server."""
WAIT_SECONDS = 30.0
_POLL_SECONDS = 0.05
_NONCE_BYTES = 12


class Sending(NamedTuple):
    content: bytes
    """A hash of all that was sent. It is never stored, as it unlocks the answer."""
    cookies: str
    """Those that tell one browser and login from another."""

    @property
    def key(self) -> str:
        return _hashed("key", self.content)


def claim(sending: Sending) -> bytes | bool:
    """Returns the answer that this form has had, or else whether the caller now holds its claim.

    It waits if the same form is being carried out. It returns False if another browser sent it first.
    """
    browser, give_up = _hashed("browser", sending.cookies), time.monotonic() + WAIT_SECONDS
    _forget_old(sending.key)
    while time.monotonic() < give_up:
        first = SentForm.objects.filter(key=sending.key).first()
        if first is None:
            with store.atomic():
                first, is_new = SentForm.objects.get_or_create(key=sending.key, defaults={"browser": browser})
            if is_new:
                return True
        # An answer can hold a login, which another site could otherwise plant in a visitor's browser.
        if browser not in (first.browser, first.browser_after):
            return False
        if first.answered_at:
            kept = bytes(first.answer)
            return _cipher(sending).decrypt(kept[:_NONCE_BYTES], kept[_NONCE_BYTES:], None)
        time.sleep(_POLL_SECONDS)
    raise Conflict("You have already sent this, and the server is still working on it. Reload in a moment.")


def keep(sending: Sending, answer: bytes, user: User | None, cookies_after: str) -> None:
    """Stores the answer to a claimed form. It goes when it expires, or with `user`'s account."""
    nonce = secrets.token_bytes(_NONCE_BYTES)
    with store.atomic():
        SentForm.objects.filter(key=sending.key).update(
            user=user,
            browser_after=_hashed("browser", cookies_after),
            answered_at=timezone.now(),
            answer=nonce + _cipher(sending).encrypt(nonce, answer, None),
        )


def release(sending: Sending) -> None:
    """Gives up a claim, so that the same form is carried out when it is next sent."""
    with store.atomic():
        SentForm.objects.filter(key=sending.key, answered_at=None).delete()


def _forget_old(key: str) -> None:
    """Deletes what has expired, and this form if its browser has changed something else since.

    Someone who saves A, then B, then goes back and saves A again wants A to be saved again.
    """
    now = timezone.now()
    old = Q(sent_at__lt=now - KEPT_FOR) | Q(sent_at__lt=now - ABANDONED_AFTER, answered_at=None)
    answered = SentForm.objects.exclude(answered_at=None).defer("answer")
    first = answered.filter(key=key).first()
    if first and answered.filter(browser=first.browser_after, sent_at__gt=first.answered_at).exists():
        old |= Q(key=key, sent_at=first.sent_at)
    if SentForm.objects.filter(old).exists():
        with store.atomic():
            SentForm.objects.filter(old).delete()


def _hashed(purpose: str, value: bytes | str) -> str:
    return salted_hmac(f"sent form {purpose}", value, algorithm="sha256").hexdigest()


def _cipher(sending: Sending) -> AESGCM:
    """Returns a cipher that only the same form can make. An answer can hold a new token or a login."""
    return AESGCM(bytes.fromhex(_hashed("answer", sending.content)))
