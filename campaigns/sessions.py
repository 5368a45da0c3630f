"""Django's sessions in the database, with the query that every request makes written once."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from .lookups import Lookup

_BY_KEY = Lookup(lambda key: Session.objects.filter(session_key=key))


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        found = _BY_KEY(self.session_key or "")
        if found and found[0].expire_date > timezone.now():
            return self.decode(found[0].session_data)
        return super().load()
