"""Starting Django, for the commands that need it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.checks import run_checks
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from . import checks  # noqa: F401  (Importing them registers them.)
from .console import CommandError


@contextmanager
def settings_errors() -> Iterator[None]:
    try:
        yield
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from None


def setup() -> None:
    if not settings.configured:
        # Not `setdefault`: the shell may be set up for some other Django project.
        os.environ["DJANGO_SETTINGS_MODULE"] = "fluffhammer.settings"
    with settings_errors():
        django.setup()


def check() -> None:
    """Warnings are printed, and an error ends the command."""
    for problem in run_checks(databases=["default"]):
        text = f"{problem.msg} {problem.hint or ''}".strip()
        if problem.is_silenced():
            continue
        if problem.is_serious():
            raise CommandError(text)
        print(f"Warning: {text}", file=sys.stderr)


def migrate() -> None:
    """Set up, and bring the database up to date."""
    setup()
    try:
        # `serve` and `adduser` are often started together on a new install.
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except (DatabaseError, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CommandError(f"Cannot use the database {connection.settings_dict['NAME']}: {cause}") from None
