"""Starting Django, for the commands that need it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.checks import run_checks
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from . import __version__, checks  # noqa: F401  (Importing the checks registers them.)
from .console import CommandError, file_errors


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
    """Runs Django's checks. It prints warnings, and an error ends the command."""
    for problem in run_checks(databases=["default"]):
        text = f"{problem.msg} {problem.hint or ''}".strip()
        if problem.is_silenced():
            continue
        if problem.is_serious():
            raise CommandError(text)
        print(f"Warning: {text}", file=sys.stderr)


@contextmanager
def backup_errors(path: Path, verb: str) -> Iterator[None]:
    """Turns an error from the backup's file or from the database into a CommandError that says which."""
    try:
        with file_errors(str(path), verb):
            yield
    except DatabaseError as error:
        raise database_error(error) from None


def database_error(error: Exception) -> CommandError:
    cause = str(error).strip().partition("\n")[0]
    return CommandError(f"Cannot use the database {connection.settings_dict['NAME']}: {cause}")


def migration_lock() -> BaseFileLock:
    """Returns the lock that stops two commands, such as `serve` and `adduser`, from migrating at once."""
    return FileLock(settings.DATA_DIR / "migrate.lock")


def migrate(*, keep_copy: bool = True) -> None:
    """Sets Django up, and brings the database up to date."""
    setup()
    try:
        with migration_lock():
            if keep_copy and connection.vendor == "sqlite":
                _back_up_if_behind()
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except (DatabaseError, OSError) as error:
        raise database_error(error) from None


def _back_up_if_behind() -> None:
    from . import backups

    path = settings.DATA_DIR / "backups" / f"before-{__version__}-{timezone.now():%Y%m%dT%H%M%SZ}.backup"
    with backup_errors(path, "written"):
        if backups.is_behind() and backups.has_data():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            backups.write(path)
            print(f"Backed up to {path} before migrating.", file=sys.stderr)
