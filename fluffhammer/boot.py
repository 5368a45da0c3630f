"""Starting Django, for the commands that need it."""

import os

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from .console import CommandError


def setup() -> None:
    if not settings.configured:
        # Not `setdefault`: the shell may be set up for some other Django project.
        os.environ["DJANGO_SETTINGS_MODULE"] = "fluffhammer.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from None


def migrate() -> None:
    """Set up, and bring the database up to date."""
    setup()
    try:
        # `serve` and `adduser` are often started together on a new install.
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except (DatabaseError, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CommandError(f"Cannot use the database {connection.settings_dict['NAME']}: {cause}") from None
