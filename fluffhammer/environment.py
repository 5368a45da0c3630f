"""Settings from the environment. A bad value stops the server with a message that names the variable."""

import os
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo, available_timezones, reset_tzpath

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from campaigns.chat.addresses import HOST_AND_PORT

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
MIN_KEY_LENGTH = 32
SYSTEM_ZONES = Path("/usr/share/zoneinfo")
"""Django will not start with a zone that is missing there."""


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    value = text(name).lower()
    if value not in ("", "0", "false", "no", "1", "true", "yes"):
        raise ImproperlyConfigured(f"{name}: use 1 or 0")
    return value in ("1", "true", "yes")


def invite_only() -> bool:
    value = text("FLUFFHAMMER_SIGN_UP").lower()
    if value not in ("", "open", "invite", "invite-only"):
        raise ImproperlyConfigured("FLUFFHAMMER_SIGN_UP: use open or invite-only")
    return value.startswith("invite")


def data_dir() -> Path:
    given = text("FLUFFHAMMER_DATA_DIR")
    folder = Path(given).expanduser() if given else platformdirs.user_data_path("fluffhammer", False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"FLUFFHAMMER_DATA_DIR: cannot make the folder {folder}: {error.strerror}"
        ) from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    if key := text("FLUFFHAMMER_SECRET_KEY"):
        if len(key) < MIN_KEY_LENGTH:
            raise ImproperlyConfigured(f"FLUFFHAMMER_SECRET_KEY: use at least {MIN_KEY_LENGTH} characters")
        return key
    path = folder / "secret-key"
    try:
        # Read first without the lock, which a read-only folder would refuse. A whole key ends its line.
        if path.is_file() and (kept := path.read_text()).endswith("\n") and kept.strip():
            return kept.strip()
        with FileLock(folder / "secret-key.lock"):
            path.touch(mode=0o600)
            if not (key := path.read_text().strip()):
                key = secrets.token_urlsafe(48)
                path.write_text(key + "\n")
    except OSError as error:
        raise ImproperlyConfigured(
            f"FLUFFHAMMER_DATA_DIR: cannot keep the secret key in {folder}: {error.strerror}"
        ) from None
    return key


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": SQLITE, "NAME": str(folder / "fluffhammer.sqlite3")}
    if url := text("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            config = {}
    if config.get("ENGINE") == POSTGRESQL and config["NAME"]:
        # A poll or an attack repeats a few queries, which cost more to plan than to run.
        options: dict[str, Any] = {"connect_timeout": 5, "server_side_binding": True, "prepare_threshold": 2}
    elif config.get("ENGINE") == SQLITE and config["NAME"] not in ("", ":memory:"):
        options = {
            # FULL: an acknowledged action survives a power cut. IMMEDIATE: writers queue instead of failing.
            # On macOS, only fullfsync makes the drive empty its own cache.
            # Without secure_delete, some builds leave an erased picture in the file's free pages.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
            "PRAGMA recursive_triggers=ON; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
    else:
        # The URL holds a password, so it is never repeated.
        raise ImproperlyConfigured(
            "DATABASE_URL: use postgres://USER:PASSWORD@HOST:PORT/NAME or sqlite:////PATH/TO/FILE, "
            "with special characters percent-encoded"
        )
    options |= config.get("OPTIONS", {})
    return config | {"OPTIONS": options, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def time_zone() -> str:
    """Returns the site's zone. From here on, all zones come from the tzdata package, not from the system."""
    reset_tzpath([])
    ZoneInfo.clear_cache()
    name = text("FLUFFHAMMER_TIME_ZONE") or "UTC"
    if name not in available_timezones():
        raise ImproperlyConfigured("FLUFFHAMMER_TIME_ZONE: expected a name such as Europe/London")
    if SYSTEM_ZONES.exists() and not (SYSTEM_ZONES / name).exists():
        raise ImproperlyConfigured(
            f"FLUFFHAMMER_TIME_ZONE: this computer does not know {name}. "
            "Update its time-zone data, or name another city of the same zone"
        )
    return name


def redis_url() -> str:
    _url("REDIS_URL", ("redis", "rediss"), "redis://HOST:6379/0")
    return text("REDIS_URL")


def public_url() -> str:
    example = "https://league.example.org"
    parts = _url("FLUFFHAMMER_PUBLIC_URL", ("http", "https"), example)
    if parts is None:
        return ""
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise ImproperlyConfigured(f"FLUFFHAMMER_PUBLIC_URL: give only the site's address, such as {example}")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def webhook_hosts() -> list[str]:
    """Returns the hosts that webhooks may post to, or an empty list if the operator has named none."""
    hosts = text("FLUFFHAMMER_WEBHOOK_HOSTS").lower().replace(",", " ").split()
    for host in hosts:
        if not (parts := re.fullmatch(HOST_AND_PORT, host)) or int(parts["port"] or 0) > 65535:
            raise ImproperlyConfigured(
                "FLUFFHAMMER_WEBHOOK_HOSTS: give names or HOST:PORT, with commas, "
                "such as discord.com,chat.example.org:8065"
            )
    return hosts


def _url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name}: expected an address such as {example}")
