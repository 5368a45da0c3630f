"""What an operator should hear about before the players do. `serve` runs these as it starts."""

import os
import shutil
from typing import Any

from django.conf import settings
from django.core import checks

from campaigns.sizes import MEGABYTE

from . import shell
from .damage import database_is_damaged

MIN_FREE_BYTES = 100 * MEGABYTE


@checks.register()
def installation(**options: Any) -> list[checks.CheckMessage]:
    return [
        checks.Error(
            f"This install is incomplete: {folder} is missing.",
            hint="Install Fluffhammer again, in a virtual environment of its own.",
            id="fluffhammer.E001",
        )
        for folder in (settings.TEMPLATES_DIR, settings.PACKAGE_DIR / "static")
        if not folder.is_dir()
    ]


@checks.register()
def data_folder(**options: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    key = settings.DATA_DIR / "secret-key"
    if os.name == "posix" and key.exists() and key.stat().st_mode & 0o077:
        found.append(
            checks.Warning(
                "Other users of this computer may be able to read the secret key.",
                hint=f"Run: chmod 600 {shell.quoted(str(key))}",
                id="fluffhammer.W001",
            )
        )
    if shutil.disk_usage(settings.DATA_DIR).free < MIN_FREE_BYTES:
        found.append(
            checks.Warning(
                f"The disk that holds {settings.DATA_DIR} has under {MIN_FREE_BYTES // MEGABYTE} MB free.",
                hint="Make room. On a full disk no action can be logged.",
                id="fluffhammer.W002",
            )
        )
    return found


@checks.register()
def debugging(**options: Any) -> list[checks.CheckMessage]:
    if not (settings.DEBUG and settings.PUBLIC_URL):
        return []
    return [
        checks.Error(
            "Debug pages would show a public site's secrets, dice seeds included.",
            hint="Unset FLUFFHAMMER_DEBUG.",
            id="fluffhammer.E002",
        )
    ]


@checks.register()
def sqlite_file(**options: Any) -> list[checks.CheckMessage]:
    if not database_is_damaged():
        return []
    return [
        checks.Error(
            f"The database {settings.DATABASES['default']['NAME']} is damaged.",
            hint="Restore your latest backup into a new data folder. "
            f"Those made before upgrades are in {settings.DATA_DIR / 'backups'}.",
            id="fluffhammer.E003",
        )
    ]
