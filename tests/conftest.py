"""Fixtures for every test. A test that uses Chromium, Redis or the sample files gets its marker by itself."""

import os
import shutil
import sys
from functools import partial

import pytest
from django.core.management.commands import flush
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from campaigns import triggers
from tests.support.browser import browser, chromium, console_errors, new_page, page  # noqa: F401
from tests.support.postgres import postgres  # noqa: F401
from tests.support.processes import SAMPLES, Server, redis_server, run_command
from tests.support.triggers import remove_triggers

PASSWORD = "correct-horse-battery"
MARKERS_BY_FIXTURE = {
    "browser": "browser",
    "redis_url": "redis",
    "samples": "samples",
    "db": "database",
    "transactional_db": "database",
    "live_server": "database",
}

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="a skipped test fails the run")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, which --fail-on-skip forbids.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    needs = {
        "browser": (chromium(), "Chromium is not installed"),
        "redis": (shutil.which("redis-server"), "redis-server is not installed"),
        "shell": (all(map(shutil.which, ("bash", "curl", "jq"))), "bash, curl or jq is not installed"),
        "posix": (os.name == "posix", "this system has no POSIX signals, process groups or file modes"),
        "linux": (sys.platform == "linux", "only Linux has /proc and limits on other processes"),
        "postgres": (connection.vendor == "postgresql", "DATABASE_URL does not name a PostgreSQL server"),
        "sqlite": (connection.vendor == "sqlite", "the tests are not running on SQLite"),
        "samples": (SAMPLES.is_dir(), "the outside sample files are not here"),
    }
    for item in items:
        for fixture in MARKERS_BY_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARKERS_BY_FIXTURE[fixture])
        if item.get_closest_marker("django_db"):
            item.add_marker("database")
        for marker, (met, reason) in needs.items():
            if not met and item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Transactional tests end by emptying every table, which the event log's triggers rightly refuse."""
    handle = flush.Command.handle

    def unguarded(command, **options):
        remove_triggers(connection)
        try:
            return handle(command, **options)
        finally:
            triggers.install(connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flush.Command, "handle", unguarded)
        yield


@pytest.fixture
def password():
    return PASSWORD


@pytest.fixture
def make_user(db, django_user_model):
    return partial(django_user_model.objects.create_user, password=PASSWORD)


@pytest.fixture
def alice(make_user):
    return make_user("alice")


@pytest.fixture
def bob(make_user):
    return make_user("bob")


@pytest.fixture
def api(db):
    """`api(alice)` is a JSON client with a real token of hers; `api()` has no login."""
    from rest_framework.test import APIClient

    from campaigns.services.accounts import tokens

    secrets = {}

    def client_for(user=None):
        client = APIClient()
        client.default_format = "json"
        if user:
            if user not in secrets:
                secrets[user] = tokens.issue(user)[1]
            client.credentials(HTTP_AUTHORIZATION=f"Token {secrets[user]}")
        return client

    return client_for


@pytest.fixture
def samples():
    return SAMPLES


@pytest.fixture
def redis_url(tmp_path):
    with redis_server(tmp_path) as url:
        yield url


@pytest.fixture
def cli(tmp_path):
    """`cli("odds", path)` runs the real command, with `tmp_path / "data"` as its data folder."""
    return partial(run_command, tmp_path / "data")


@pytest.fixture
def server(tmp_path):
    """A real `fluffhammer serve`, to be started with `server.start("--demo")` or the like."""
    server = Server(tmp_path)
    yield server
    server.close()
