import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from fluffhammer import checks, environment
from fluffhammer import settings as real_settings


def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    assert environment.secret_key(tmp_path) == environment.secret_key(tmp_path) != ""
    assert (tmp_path / "secret-key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@localhost/x"),
        ("DATABASE_URL", "postgres://me:hunter2@localhost:port/x"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "localhost:6379"),
        ("FLUFFHAMMER_SECRET_KEY", "hunter2"),
        ("FLUFFHAMMER_PUBLIC_URL", "league.example.org"),
        ("FLUFFHAMMER_PUBLIC_URL", "https://example.org/campaign"),
        ("FLUFFHAMMER_TIME_ZONE", "Terra/Palace"),
        ("FLUFFHAMMER_DEBUG", "perhaps"),
        ("FLUFFHAMMER_DATA_DIR", f"{__file__}/data"),
    ],
)
def test_a_bad_setting_is_named_and_its_secret_is_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name}: ") as refusal:
        runpy.run_path(real_settings.__file__, run_name="fluffhammer.settings_again")
    assert "hunter2" not in str(refusal.value)


def test_an_https_address_passes_djangos_deployment_checks(cli):
    checked = cli(
        "manage", "check", "--deploy", "--fail-level", "WARNING", FLUFFHAMMER_PUBLIC_URL="https://example.org"
    )
    assert checked.returncode == 0, checked.stderr


@pytest.mark.sqlite
def test_sqlite_is_set_up_to_keep_what_it_acknowledges(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
    assert connection.transaction_mode == "IMMEDIATE"


@pytest.mark.posix
def test_a_readable_secret_key_is_reported_with_its_cure(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    environment.secret_key(tmp_path)
    (tmp_path / "secret-key").chmod(0o644)
    assert "chmod 600" in checks.data_folder()[0].hint


def test_debug_pages_are_refused_on_a_public_site(settings):
    settings.DEBUG, settings.PUBLIC_URL = True, "https://example.org"
    assert checks.debugging()[0].is_serious()


def test_missing_templates_are_reported(settings, tmp_path):
    assert checks.installation() == []
    settings.TEMPLATES_DIR = tmp_path / "gone"
    assert checks.installation()[0].is_serious()
