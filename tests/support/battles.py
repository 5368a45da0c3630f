"""Small stored battles, and a phone that is logged in."""

from django.conf import settings
from django.test import Client

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.reading import read_army
from tests.support.game import marines, vehicle


def army_of(user, name):
    """Units 1 and 2 are ten Marines with boltguns, and unit 3 is a Rhino."""
    squads = [marines(10) | {"name": f"{name} {squad}"} for squad in ("Alpha", "Beta")]
    return armies.create(user, read_army({"name": name, "units": [*squads, vehicle(name=f"{name} Rhino")]}))


def battle_between(first, second, dice="server"):
    started = battles.start(first, [army_of(first, "Red").pk, army_of(second, "Blue").pk], dice)
    return battles.accept(second, started.id).id


def doubles(first, second):
    """Each player of these two sides brings an army named after them, and the first makes the challenge."""
    ids = [[army_of(user, f"Army {user.username}").pk for user in side] for side in (first, second)]
    started = battles.start(first[0], [side[0] for side in ids], allies=[side[1:] for side in ids])
    for user in {*first, *second} - {first[0]}:
        battles.accept(user, started.id)
    return started.id


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def log_in(page, user, site):
    cookie = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site}])
