"""A PostgreSQL server of a test's own, which it may stop and start."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.processes import free_port

# The server refuses to run as root.
OWNER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None


def binaries():
    """Debian keeps them off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    return found[-1] and Path(found[-1]).resolve().parent


class Postgres:
    def __init__(self, folder):
        self.data, self.port = Path(folder, "data"), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        if OWNER:
            shutil.chown(folder, OWNER)
        self._run("initdb", "--username", "postgres", "--auth", "trust", "--encoding", "UTF8", "--no-sync")

    def _run(self, program, *arguments):
        command = [binaries() / program, "--pgdata", self.data, *arguments]
        subprocess.run(command, user=OWNER, cwd=self.data.parent, check=True, stdout=subprocess.DEVNULL)

    def start(self, fsync="off"):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.data} -c fsync={fsync}"
        self._run("pg_ctl", "--log", self.data / "log", "--wait", "--options", options, "start")

    def stop(self, mode="fast"):
        if (self.data / "postmaster.pid").exists():
            self._run("pg_ctl", "--mode", mode, "--wait", "stop")


@pytest.fixture
def postgres():
    if not binaries():
        pytest.skip("needs PostgreSQL's initdb")
    with tempfile.TemporaryDirectory(prefix="fluffhammer-") as folder:
        server = Postgres(folder)
        server.start()
        yield server
        server.stop("immediate")
