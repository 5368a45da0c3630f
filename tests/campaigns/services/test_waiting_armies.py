from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from campaigns.models.battle import Battle, Seat
from campaigns.services.accounts import erasure
from campaigns.services.armies import armies, army_units
from campaigns.services.battles import battles
from rules.errors import Impossible
from rules.reading import read_army
from tests.support.battles import army_of, client_of
from tests.support.game import marines


def copies():
    return list(Seat.objects.exclude(army_copy__isnull=True).values_list("army_copy", flat=True))


def edit(army):
    with armies.editing(army.owner, army.pk) as (row, units):
        row.name, row.points = "Changed", 9000
        del units[0]


def delete(army):
    armies.delete(army.owner, army.pk)


def units_of(user, battle_id):
    return [pin.unit.name for pin in battles.get(user, battle_id).battle.setup.units]


def whole(*names):
    return [f"{name} {unit}" for name in names for unit in ("Alpha", "Beta", "Rhino")]


@pytest.mark.parametrize("change", [edit, delete])
def test_a_challenge_is_accepted_with_both_armies_as_they_stood(alice, bob, api, change):
    red, blue = army_of(alice, "Red"), army_of(bob, "Blue")
    battle = api(alice).post("/api/v1/battles/", {"armies": [red.pk, blue.pk]}).json()["id"]
    url = f"/api/v1/battles/{battle}/"
    before = api(bob).get("/api/v1/battles/").json()
    change(red)
    change(blue)
    assert api(bob).get("/api/v1/battles/").json() == before
    assert api(bob).post(f"{url}accept/").status_code == 200
    assert units_of(bob, battle) == whole("Red", "Blue")
    assert 9000 not in battles.get(bob, battle).battle.setup.army_points
    names = [side.army for side in battles.listing_of(alice, battle).sides]
    assert names == ["Red", "Changed" if change is edit else "Blue"]
    assert api(alice).get(f"{url}audit/").json()["sound"]
    assert copies() == []


@pytest.mark.parametrize("change", [edit, delete])
def test_a_join_link_leads_to_the_army_that_its_page_names(alice, bob, change):
    red = army_of(alice, "Red")
    waiting = battles.start(alice, [red.pk], first_army=1)
    change(red)
    phone, link = client_of(bob), f"/join/{waiting.join_token}/"
    assert "Play against Red" in phone.get(link).text
    assert "Red Alpha" in phone.post(link, {"army": army_of(bob, "Blue").pk}, follow=True).text
    assert units_of(alice, waiting.id) == whole("Blue", "Red")
    assert copies() == []


def test_a_stated_total_is_kept_too(alice, bob):
    red = armies.create(alice, read_army({"name": "Red", "points": 499.5, "units": [marines(5)]}))
    waiting = battles.start(alice, [red.pk])
    edit(red)
    battles.join(bob, waiting.join_token, army_of(bob, "Blue").pk)
    assert battles.get(bob, waiting.id).battle.setup.army_points[0] == 500


def test_a_challenged_army_that_could_not_fight_can_be_finished_and_then_accepted(alice, bob):
    blue = armies.create(bob, read_army({"name": "Blue", "units": []}))
    battle = battles.start(alice, [army_of(alice, "Red").pk, blue.pk]).id
    with pytest.raises(Impossible, match="Blue has no units"):
        battles.accept(bob, battle)
    army_units.add(bob, blue.pk, army_of(bob, "Late").profile().units[0])
    battles.accept(bob, battle)
    assert units_of(bob, battle) == [*whole("Red"), "Late Alpha"]


@pytest.mark.parametrize("who", [0, 1])
@pytest.mark.parametrize("how", ["decline", "erase"])
def test_no_copy_outlasts_a_declined_challenge_or_an_account(alice, bob, password, who, how):
    battle = battles.start(alice, [army_of(alice, "Red").pk, army_of(bob, "Blue").pk]).id
    assert len(copies()) == 2
    if how == "decline":
        battles.decline((alice, bob)[who], battle)
    else:
        erasure.delete_account((alice, bob)[who], password, "")
    assert copies() == []


def test_an_upgrade_copies_the_armies_of_waiting_challenges_alone(alice, bob):
    red, blue, gone = army_of(alice, "Red"), army_of(bob, "Blue"), army_of(alice, "Gone")
    waiting, declined, playing = (battles.start(alice, [red.pk, blue.pk]).id for _ in range(3))
    battles.decline(bob, declined)
    battles.accept(bob, playing)
    broken = battles.start(alice, [gone.pk]).id
    delete(gone)
    Seat.objects.update(army_copy=None)
    name = "0003_copy_waiting_armies"
    apps = MigrationLoader(connection).project_state(("campaigns", name)).apps
    migration = import_module(f"campaigns.migrations.{name}")
    migration.copy_waiting_armies(apps, SimpleNamespace(connection=connection))
    assert len(copies()) == 2
    edit(red)
    delete(blue)
    battles.accept(bob, waiting)
    assert units_of(bob, waiting) == whole("Red", "Blue")
    link = f"/join/{Battle.objects.get(pk=broken).join_token}/"
    assert "has been deleted since" in client_of(bob).post(link, {"army": army_of(bob, "New").pk}).text
