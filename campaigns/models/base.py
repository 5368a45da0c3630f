import secrets

from django.db import models

ID_LENGTH = 16
_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"  # No l, o, 0 or 1: ids get read aloud and typed.


def new_id() -> str:
    """80 random bits, so that an address cannot be guessed and says nothing of how many others exist."""
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(ID_LENGTH))


class Record(models.Model):
    """A row whose id may appear in addresses and logs."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)

    class Meta:
        abstract = True
