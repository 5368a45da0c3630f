"""docker-compose.yml's services as plain processes. Only their hosts, ports and paths are changed."""

import functools
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support.postgres import OWNER, binaries
from tests.support.processes import ROOT, Server, free_port, kill_family, wait_for


@functools.cache
def program():
    """Compose by either of its names. Neither `version` nor `config` needs a Docker engine."""
    for name in (["docker-compose"], ["docker", "compose"]):
        if shutil.which(name[0]) and not subprocess.run([*name, "version"], capture_output=True).returncode:
            return name
    return None


def config(folder, **settings):
    """`docker compose config`, with these settings as the whole of .env."""
    dotenv = folder / ".env"
    dotenv.write_text("".join(f"{name}='{value}'\n" for name, value in settings.items()))
    return subprocess.run(
        [*program(), "--file", ROOT / "docker-compose.yml", "--env-file", dotenv, "config"],
        env={name: os.environ[name] for name in ("HOME", "PATH") if name in os.environ},
        capture_output=True,
        text=True,
    )


def services(folder, **settings):
    read = config(folder, **settings)
    assert read.returncode == 0, read.stderr
    return yaml.safe_load(read.stdout)["services"]


class Stack:
    def __init__(self, folder, **settings):
        self.folder, self.services = folder, services(folder, **settings)
        self.web, self.processes = Server(folder), {}
        self.local = {
            "0.0.0.0": "127.0.0.1",
            "8000": self.web.port,
            "5432": free_port(),
            "6379": free_port(),
            "/data": self.web.data_dir,
            "/var/lib/postgresql/data": folder / "postgres" / "data",
        }

    def _on_loopback(self, text):
        text = re.sub(r"(?<=[@/])(postgres|redis)(?=:\d)", "127.0.0.1", text)
        return re.sub(
            r"^/.*data$|^0\.0\.0\.0$|(^|(?<=:))\d{4}\b", lambda found: str(self.local[found[0]]), text
        )

    def _options(self, name):
        given = self.services[name].get("environment", {})
        path = os.pathsep.join([str(Path(sys.executable).parent), str(binaries()), os.environ["PATH"]])
        variables = {key: self._on_loopback(value) for key, value in given.items()}
        return {
            "env": variables | {"PATH": path, "PYTHONPATH": str(ROOT)},
            "cwd": self.folder,
            "user": OWNER if name == "postgres" else None,
        }

    def run(self, name, *command, stdin=""):
        """As `docker compose exec` would."""
        options = {"input": stdin, "capture_output": True, "text": True, "timeout": 120}
        return subprocess.run(command, **options, **self._options(name))

    def healthy(self, name):
        kind, *check = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        return self.run(name, *map(self._on_loopback, check)).returncode == 0

    def output(self, name):
        return (self.folder / f"{name}.log").read_text()

    def up(self, name):
        """Starts what the service depends on, then the service, and waits for its health check."""
        if name in self.processes:
            return
        for other in self.services[name].get("depends_on", ()):
            self.up(other)
        command = [self._on_loopback(word) for word in self.services[name]["command"]]
        if name == "postgres":
            command += ["-k", self._make_database()]
        with (self.folder / f"{name}.log").open("w") as log:
            process = self.processes[name] = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True, **self._options(name)
            )
        wait_for(lambda: process.poll() is not None or self.healthy(name), f"{name} to be healthy", 120)
        assert process.poll() is None, self.output(name)

    def _make_database(self):
        """What the postgres image does with its variables on its first start."""
        given, home = self.services["postgres"]["environment"], self.folder / "postgres"
        home.mkdir()
        (home / "password").write_text(given["POSTGRES_PASSWORD"])
        if OWNER:
            for path in (self.folder, home, home / "password"):
                shutil.chown(path, OWNER)
        login = [
            "--username",
            given["POSTGRES_USER"],
            "--pwfile",
            home / "password",
            "--auth",
            "scram-sha-256",
        ]
        made = self.run("postgres", "initdb", *login, "--encoding", "UTF8", "--no-sync")
        assert made.returncode == 0, made.stderr
        create = f"CREATE DATABASE {given['POSTGRES_DB']}\n"
        made = self.run("postgres", "postgres", "--single", "-F", "postgres", stdin=create)
        assert made.returncode == 0, made.stderr
        return home

    def stop(self, name):
        """With the signal that its image asks for. Returns its exit status."""
        process = self.processes[name]
        process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)
        return process.wait(60)

    def close(self):
        for name, process in reversed(self.processes.items()):
            if name == "postgres":
                self.stop(name)  # Its children have process groups of their own.
            else:
                kill_family(process)
