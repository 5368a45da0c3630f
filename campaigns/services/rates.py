"""How often one caller may use the costly routes. Nothing that a game needs is counted.

Each server process counts in its own memory: a download must not queue for the database behind the players'
actions, nor fail because the disk is full or Redis is down.
"""

from contextlib import suppress
from time import time
from typing import NamedTuple

from django.core.cache import cache
from django.http import HttpRequest

from .accounts import address_of
from .errors import TooMany

MINUTE = 60
VISITORS_AT_AN_ADDRESS = 5
"""A club shares one address, so those who are not logged in share several accounts' worth."""


class Rate(NamedTuple):
    a_minute: int
    methods: str
    routes: str
    """The routes' names, with spaces between."""


RATES = {
    "uploads": Rate(300, "POST", "armies armoury rulesets api:armies api:catalogues api:rulesets"),
    "campaign imports": Rate(60, "POST", "campaign-import api:campaign-import"),
    "odds": Rate(6000, "GET HEAD POST", "lab api:odds"),
    "simulations and studies": Rate(600, "POST", "study-new lab-compare api:simulations api:studies"),
    "audits": Rate(600, "GET HEAD POST", "battle-audit campaign-audit api:battle-audit api:campaign-audit"),
    "downloads": Rate(
        1200,
        "GET HEAD",
        "army-export army-template battle-export battle-report-file campaign-export campaign-standings-csv "
        "simulation-file study-file lab-shared-file api:army-export api:army-template api:battle-log "
        "api:battle-report-file api:campaign-log api:standings-export api:simulation-export "
        "api:study-export api:shared-export",
    ),
}
_COUNTED = {
    (method, route): what
    for what, rate in RATES.items()
    for method in rate.methods.split()
    for route in rate.routes.split()
}


def count(request: HttpRequest) -> None:
    """Raises TooMany if the route is a costly one, and the caller has spent this minute's share of it."""
    route = request.resolver_match.view_name if request.resolver_match else ""
    what = _COUNTED.get((request.method or "", route))
    if what is None:
        return
    caller, limit = request.user.pk, RATES[what].a_minute
    if caller is None:
        caller, limit = address_of(request), limit * VISITORS_AT_AN_ADDRESS
    minute, second = divmod(int(time()), MINUTE)
    key = f"rate:{hash((what, caller))}:{minute}"
    cache.add(key, 0, 2 * MINUTE)
    with suppress(ValueError):  # A full cache may drop the count at any moment.
        if cache.incr(key) > limit:
            raise TooMany(f"The limit for {what} is {limit:,} a minute. Try again in {MINUTE - second} s.")
