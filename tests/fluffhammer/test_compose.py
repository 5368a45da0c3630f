"""The Docker set-up, as far as it can be tried with no Docker engine."""

import shutil
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import compose
from tests.support.installed import play
from tests.support.postgres import binaries
from tests.support.processes import ROOT

PASSWORD = "p@ss/word: 100% #1"

needs_compose = pytest.mark.skipif(not compose.program(), reason="Docker Compose is not installed")


@pytest.fixture
def stack():
    if not (binaries() and shutil.which("redis-cli")):
        pytest.skip("needs PostgreSQL's initdb, and redis-cli")
    with (
        tempfile.TemporaryDirectory(prefix="fluffhammer-") as folder,
        closing(compose.Stack(Path(folder), POSTGRES_PASSWORD=PASSWORD)) as stack,
    ):
        yield stack


def test_the_image_is_given_all_that_the_wheel_is_made_of_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {"pyproject.toml", "constraints.txt", project["project"]["readme"]}
    needed |= {*wheel["packages"], *wheel["force-include"]}
    lines = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines() if "--from" not in line]
    assert {path for words in lines if words[:1] == ["COPY"] for path in words[1:-1]} == needed
    assert {word[1:] for word in (ROOT / ".dockerignore").read_text().split() if word[0] == "!"} == needed


@needs_compose
@pytest.mark.parametrize("settings", [{}, {"POSTGRES_PASSWORD": ""}])
def test_compose_stops_without_a_password_and_says_where_to_put_one(tmp_path, settings):
    refused = compose.config(tmp_path, **settings)
    assert refused.returncode != 0
    assert "put it in .env as POSTGRES_PASSWORD" in refused.stderr


@needs_compose
def test_only_the_web_server_is_published_and_only_to_this_computer(tmp_path):
    services = compose.services(tmp_path, POSTGRES_PASSWORD=PASSWORD)
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert ["127.0.0.1" in str(port) for port in services["web"]["ports"]] == [True]


@pytest.mark.posix
@needs_compose
@pytest.mark.redis
def test_the_services_play_an_attack_and_a_simulation_and_their_health_checks_tell_the_truth(stack):
    stack.up("web")
    assert not stack.healthy("worker")
    stack.up("worker")
    assert stack.processes.keys() == stack.services.keys()
    added = stack.run("web", "fluffhammer", "adduser", "alice", "--token")
    assert added.returncode == 0, added.stderr
    play(stack.web, added.stdout.splitlines()[-1])
    assert "Traceback" not in stack.output("web") + stack.output("worker")

    for name in ("worker", "redis", "postgres"):
        assert stack.healthy("web")
        assert (stack.stop(name), stack.healthy(name)) == (0, False), name
    assert not stack.healthy("web")
    assert stack.stop("web") == 0
