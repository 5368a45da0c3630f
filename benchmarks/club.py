"""A club's battles, and the phones that play and watch them."""

import http.client
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from rules.battle.evolve import evolve
from rules.battle.opening import open_battle
from rules.missions.built_in import BUILT_IN_MISSIONS

from .armies import SQUADS, opening_shots, two_armies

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
    shots: tuple[dict[str, Any], ...]
    """Attacks that side 0 may make in its first turn, with the server's dice."""


def set_out(
    variables: dict[str, str], count: int, rosters: Sequence[Path], mission: str | None
) -> list[Table]:
    """Run in a process of its own, as Django can be set up for only one database."""
    os.environ.clear()
    os.environ.update(variables)
    from fluffhammer import boot

    boot.setup()
    from django.test import Client

    from campaigns.models import User
    from campaigns.services.accounts import tokens
    from campaigns.services.armies import armies
    from campaigns.services.battles import battles

    fielded = two_armies(rosters)
    shots = tuple(islice(opening_shots(evolve(None, open_battle(fielded))), SQUADS))

    def cookie(user: User) -> str:
        client = Client()
        client.force_login(user)
        return "; ".join(
            [f"csrftoken={CSRF}", *(f"{one.key}={one.value}" for one in client.cookies.values())]
        )

    def table(number: int) -> Table:
        players = [User.objects.create_user(f"player{number}{side}") for side in "ab"]
        ids = [armies.create(player, army).pk for player, army in zip(players, fielded, strict=True)]
        started = battles.start(players[0], ids, mission=BUILT_IN_MISSIONS[mission] if mission else None)
        seq = battles.accept(players[1], started.id).stream.seq
        return Table(started.id, seq, tuple(map(cookie, players)), tokens.issue(players[0])[1], shots)

    return [table(number) for number in range(count)]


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
        self.shots, self.fired, self.setting = table.shots, 0, ""

    def poll(self, line: Line) -> None:
        self._show(line.ask(f"{self.path}live/?seq={self.seq}&setting={self.setting}", self.headers))
        self.setting = line.headers.get("X-Setting", self.setting)

    def aim(self, line: Line) -> None:
        """The sheet, with its odds, that comes before each attack."""
        pair = urlencode({name: self.shots[-1][name] for name in ("attacker", "target")})
        line.ask(f"{self.path}sheet/?_sheet=attack&{pair}", self.headers)

    def attack(self, line: Line) -> None:
        self.fired += 1
        form = self.shots[self.fired - 1] | {"ask": "false", "_seq": self.seq, "_key": f"tap-{self.fired}"}
        headers = {"X-Live": "1", "X-CSRFToken": CSRF, "Content-Type": "application/x-www-form-urlencoded"}
        self._show(line.ask(f"{self.path}act/", self.headers | headers, urlencode(form)))

    def _show(self, html: bytes) -> None:
        if not html:
            return
        if not (found := _SEQ.search(html)):
            raise Failed(f"{self.path}: the answer has no clock")
        self.seq = max(self.seq, int(found[1]))
