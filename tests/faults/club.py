"""A club night on a real server: battles, phones that retry, and a check of what was kept."""

import http.client
import itertools
import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlencode

from campaigns.ledger.chain import GENESIS, digest
from tests.support.processes import wait_for

PASSWORD = "correct-horse-battery"
WRITERS = 16


def send(server, path, body=None, headers=()):
    """(status, headers, body) of a GET, or of a POST if there is a body."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


class Club:
    def __init__(self, server, battles=1):
        self.server, self.token = server, None
        self.token = self.api("signup/", {"username": "alice", "password": PASSWORD})["token"]
        starters = ("ashen-wardens", "marrow-reach-compact")
        armies = [self.api(f"starters/{slug}/", {})["id"] for slug in starters]
        self.battles = [self.api("battles/", {"armies": armies})["id"] for _ in range(battles)]
        self.opening = self.api(f"battles/{self.battles[0]}/")["seq"]
        self.acknowledged = {battle: {} for battle in self.battles}
        self.answers = []
        """Every status that an action got, and None for each that got no answer."""
        self._keys = itertools.count()

    def api(self, path, body=None):
        status, answer = self.server.request(f"/api/v1/{path}", body, token=self.token)
        assert status < 300, answer
        return answer

    def new_key(self):
        return f"tap-{next(self._keys)}"

    def act(self, battle, key, server=None):
        """One try. Each action rolls a die and keeps its key as a note, so it writes to several tables."""
        command = {"kind": "run", "unit": "a1", "override": key}
        headers = {
            "Authorization": f"Token {self.token}",
            "Content-Type": "application/json",
            "Idempotency-Key": key,
        }
        path = f"/api/v1/battles/{battle}/actions/"
        try:
            status, _, text = send(server or self.server, path, json.dumps(command), headers)
        except (OSError, http.client.HTTPException):
            self.answers.append(None)
            return None, None
        answer = json.loads(text) if text else None
        if answer is None:  # Cut off between the headers and the body.
            status = None
        if status == 201:
            kept = (answer["event"]["seq"], answer["head"])
            assert self.acknowledged[battle].setdefault(key, kept) == kept, "a repeat got another answer"
        self.answers.append(status)
        return status, answer

    def insist(self, battle, key, server=None):
        deadline = time.monotonic() + 120
        while (tried := self.act(battle, key, server))[0] != 201:
            assert tried[0] in (None, 503), tried
            assert time.monotonic() < deadline, f"gave up on {key}: {tried}"
            time.sleep(0.2)

    @contextmanager
    def playing(self):
        """Writers act all through the block, and each sees its last action through afterwards."""
        over = threading.Event()

        def write(battle):
            while not over.is_set():
                self.insist(battle, self.new_key())

        with ThreadPoolExecutor(WRITERS) as pool:
            self._writers = [pool.submit(write, self.battles[n % len(self.battles)]) for n in range(WRITERS)]
            try:
                yield
            finally:
                over.set()
        for writer in self._writers:
            writer.result()

    def wait_for_more(self, status, count):
        wanted = self.answers.count(status) + count

        def reached():
            for writer in self._writers:
                assert not writer.done(), writer.exception()
            return self.answers.count(status) >= wanted

        wait_for(reached, f"{count} more answers of {status}")

    def check_the_books(self):
        """Each log holds just the acknowledged actions, once each and where its answer said, and is sound."""
        for battle, acknowledged in self.acknowledged.items():
            _header, *lines = self.api(f"battles/{battle}/log/").splitlines()
            events, heads = [json.loads(line) for line in lines], [digest(line) for line in lines]
            assert [event["seq"] for event in events] == list(range(1, len(lines) + 1))
            assert [event["prev"] for event in events] == [GENESIS, *heads[:-1]]
            assert len(lines) == self.opening + len(acknowledged)
            assert {key: (seq, heads[seq - 1]) for key, (seq, _) in acknowledged.items()} == acknowledged
            logged = [
                entry
                for after in range(self.opening, len(lines), 200)
                for entry in self.api(f"battles/{battle}/events/?after={after}")
            ]
            assert Counter(entry["override"] for entry in logged) == Counter(acknowledged.keys())
            self.api(f"battles/{battle}/actions/", {"kind": "finish"})  # Reveals the seed, for the audit.
            checks = self.api(f"battles/{battle}/audit/")["checks"]
            names = ("chain", "dice", "rules", "stored_state")
            assert {checks[name]["status"] for name in names} == {"passed"}, checks


class Visitor:
    """A browser's cookies and forms, without the browser."""

    def __init__(self, server):
        self.server, self.cookies = server, {}
        self.open("/login/")

    def open(self, path, body=None, content_type="application/x-www-form-urlencoded"):
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "Content-Type": content_type,
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
        }
        data = urlencode(body) if isinstance(body, dict) else body
        status, answered, text = send(self.server, path, data, headers)
        for cookie in answered.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        return status, text

    def log_in(self):
        return self.open("/login/", {"username": "alice", "password": PASSWORD})
