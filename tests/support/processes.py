"""Real processes for tests: the command line, the server and Redis, all on loopback."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "fluffhammer"]
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, what, seconds=60):
    """The first true answer of `condition`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return answer


def kill_family(process):
    """Kills a `Popen` and all that it started, without warning."""
    family = []
    if process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            parent.suspend()  # Or it could start another child meanwhile.
            family = [parent, *parent.children(recursive=True)]
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


def environment(data_dir, **variables):
    """An install of its own, whatever the tests themselves run on."""
    ours = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    return inherited | {"FLUFFHAMMER_DATA_DIR": str(data_dir), "PYTHONPATH": str(ROOT)} | variables


def run_command(data_dir, *arguments, stdin="", **variables):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(data_dir, **variables),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
    )


class Server:
    """`fluffhammer serve`. It keeps its port and its data from one start to the next."""

    def __init__(self, folder, command=COMMAND):
        self.command = command
        self.data_dir = folder / "data"
        self.log = folder / "serve.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.arguments = ()
        self.variables = {}
        self.process = None

    @property
    def output(self):
        return self.log.read_text()

    def start(self, *arguments, **variables):
        self.arguments, self.variables = arguments, variables
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *arguments],
                env=environment(self.data_dir, **variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        wait_for(self._ready, "the server to start")
        return self

    def _ready(self):
        assert self.process.poll() is None, self.output
        return "Press Ctrl+C to stop." in self.output.splitlines()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(30)
        wait_for(lambda: not listening(self.port), "the port to close")
        return status

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        return self.start(*self.arguments, **self.variables)

    def close(self):
        if self.process:
            kill_family(self.process)

    def run(self, *arguments, stdin=""):
        """Another command, on this server's data."""
        return run_command(self.data_dir, *arguments, stdin=stdin, **self.variables)

    def token(self, name):
        added = self.run("adduser", name, "--token")
        assert added.returncode == 0, added.stderr
        return added.stdout.splitlines()[-1]

    def request(self, path, body=None, *, token=None, method=None, headers=()):
        """(status, answer), by default of a GET, or of a POST if there is a body. JSON is decoded."""
        login = {"Authorization": f"Token {token}"} if token else {}
        headers = {"Content-Type": "application/json"} | login | dict(headers)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            response = _direct.open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            is_json = response.headers.get_content_type() == "application/json"
            answer = response.read()
            return response.status, json.loads(answer) if is_json and answer else answer


@contextlib.contextmanager
def redis_server(folder):
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: listening(port), "Redis to start")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()
