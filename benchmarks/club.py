"""A club's battles, and the phones that play and watch them."""

import http.client
import json
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from .scenarios import marines

SQUADS = 10
CSRF = "a" * 32
_SEQ = re.compile(rb'id="clock"[^>]*data-seq="(\d+)"')


@dataclass(frozen=True)
class Table:
    battle: str
    seq: int
    cookies: tuple[str, ...]
    """One for each player."""
    token: str
    """The first player's."""


def set_out(variables: dict[str, str], count: int) -> list[Table]:
    """Run in a process of its own, as Django can be set up for only one database."""
    os.environ.clear()
    os.environ.update(variables)
    from fluffhammer import boot

    boot.setup()
    from django.test import Client

    from campaigns.models import User
    from campaigns.services import armies, battles, tokens
    from rules.reading import read_army

    squads = [{"name": f"Squad {n}", "type": "infantry", "models": [marines(10)]} for n in range(SQUADS)]
    army = read_army({"name": "Company", "units": squads})

    def cookie(user: User) -> str:
        client = Client()
        client.force_login(user)
        return "; ".join(
            [f"csrftoken={CSRF}", *(f"{one.key}={one.value}" for one in client.cookies.values())]
        )

    def table(number: int) -> Table:
        players = [User.objects.create_user(f"player{number}{side}") for side in "ab"]
        started = battles.start(players[0], [armies.create(player, army).pk for player in players])
        seq = battles.accept(players[1], started.id).stream.seq
        return Table(started.id, seq, tuple(map(cookie, players)), tokens.issue(players[0])[1])

    return [table(number) for number in range(count)]


def shot(squad: int) -> dict[str, Any]:
    """Twenty boltgun shots with the server's dice. Each squad, from 1, may fire once."""
    return {"kind": "shoot", "attacker": f"a{squad}", "target": f"b{squad}", "range": 12, "dice": "server"}


class Failed(Exception):
    """No answer, or not the one that was expected."""


class Line:
    """One connection to the server, kept open."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=8)  # The page's patience.
        self.headers = http.client.HTTPMessage()
        """Of the latest answer."""

    def ask(self, path: str, headers: dict[str, str], body: str | None = None) -> bytes:
        try:
            self._connection.request("GET" if body is None else "POST", path, body and body.encode(), headers)
            response = self._connection.getresponse()
            answer, self.headers = response.read(), response.headers
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise Failed(f"{path}: {error!r}") from None
        if response.status >= 300:
            raise Failed(f"{path}: {response.status} {answer[:300]!r}")
        return answer

    def post(self, path: str, data: dict[str, Any], token: str) -> bytes:
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        return self.ask(path, headers, json.dumps(data))

    def close(self) -> None:
        self._connection.close()


class Page:
    """A battle's page, making the requests of js/battle/live.js, sheet.js and outbox.js."""

    def __init__(self, table: Table, player: int) -> None:
        self.path, self.seq = f"/battles/{table.battle}/", table.seq
        self.headers = {"Cookie": table.cookies[player]}
        self.fired, self.setting = 0, ""

    def poll(self, line: Line) -> None:
        self._show(line.ask(f"{self.path}live/?seq={self.seq}&setting={self.setting}", self.headers))
        self.setting = line.headers.get("X-Setting", self.setting)

    def aim(self, line: Line) -> None:
        """The sheet, with its odds, that comes before each attack."""
        line.ask(f"{self.path}sheet/?_sheet=attack&attacker=a{SQUADS}&target=b{SQUADS}", self.headers)

    def attack(self, line: Line) -> None:
        self.fired += 1
        form = shot(self.fired) | {"ask": "false", "_seq": self.seq, "_key": f"tap-{self.fired}"}
        headers = {"X-Live": "1", "X-CSRFToken": CSRF, "Content-Type": "application/x-www-form-urlencoded"}
        self._show(line.ask(f"{self.path}act/", self.headers | headers, urlencode(form)))

    def _show(self, html: bytes) -> None:
        if not html:
            return
        if not (found := _SEQ.search(html)):
            raise Failed(f"{self.path}: the answer has no clock")
        self.seq = max(self.seq, int(found[1]))
