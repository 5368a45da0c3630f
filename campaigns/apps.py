from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db import connections
from django.db.models.signals import post_migrate

from . import triggers


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        post_migrate.connect(_guard_the_log, sender=self)
        checks.register(log_is_guarded, checks.Tags.database)


def _guard_the_log(using: str, **details: Any) -> None:
    triggers.install(connections[using])


def log_is_guarded(databases: Sequence[str] | None = None, **options: Any) -> list[checks.CheckMessage]:
    """Returns a warning if triggers are missing. An error would also stop the `migrate` that adds them."""
    return [
        checks.Warning(
            f"The database would let events be changed: it lacks the triggers {', '.join(names)}.",
            hint=f"Run: {settings.COMMAND} manage migrate",
            id="fluffhammer.W003",
        )
        for alias in databases or ()
        if (names := triggers.missing(connections[alias]))
    ]
