import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from campaigns.rosters import Notice, read_army_input
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies, armoury, army_units
from campaigns.web.armies.builder.draft import Draft
from campaigns.web.armies.builder.review import with_link_to_fix
from rules.core.conversion import under_ruleset
from rules.errors import Impossible
from rules.reading import read_army, read_ruleset, read_unit
from tests.support.battles import army_of, client_of, log_in
from tests.support.game import marines

ROSTER = Path(__file__).parents[3] / "fixtures" / "rosters" / "border-patrol.ros"
GUN = {"name": "Carbine", "type": "Assault 2", "range": 18, "s": 4, "ap": 5}
SCOUT = {"name": "Scout", "count": 5, "save": "4+", "weapons": [GUN], "ld": 8, "w": 1, "a": 1}
SCOUT |= dict.fromkeys(("ws", "bs", "s", "t", "i"), 4)
MORTAR_CATALOGUE = b"""<catalogue name="Guns" battleScribeVersion="2.00"><sharedProfiles>
<profile id="a" name="Mortar (Solid)" profileTypeName="Weapon"><characteristics>
<characteristic name="Range" value="36"/><characteristic name="Strength" value="8"/>
<characteristic name="AP" value="4"/><characteristic name="Type" value="Heavy 1"/>
</characteristics></profile></sharedProfiles></catalogue>"""


def scouts(**changes):
    return {"name": "Scouts", "type": "infantry", "points": 70, "models": [SCOUT | changes]}


def boxes(unit):
    return {path + key: text for path, part in Draft.of(unit).walk() for key, text in part.cells.items()}


@pytest.fixture
def row(alice):
    return armies.create(alice, read_army({"name": "Patrol", "points": 100, "units": [scouts()]})).units.get()


def save(row, typed):
    data = boxes(row.profile()) | {"revision": row.revision} | typed
    return client_of(row.army.owner).post(f"/armies/{row.army_id}/units/{row.pk}/", data)


def stored(row):
    return army_units.get(row.army.owner, row.army_id, row.pk).profile()


@pytest.mark.parametrize(
    ("held", "whole"), [("Mortar (Burst)", "Mortar"), ("Mortar (Solid)", None), ("Mortar (Hull)", None)]
)
def test_a_second_mode_picked_from_the_armoury_is_a_profile_of_the_same_weapon(row, held, whole):
    book = armoury.load(row.army.owner, "guns.cat", MORTAR_CATALOGUE)
    typed = {"models[0].weapons[0].name": held, "do": f"take:{book.entries.get().pk}"}
    weapons = save(row, typed).context["preview"].models[0].weapons
    assert [weapon.profile_of for weapon in weapons] == [whole, whole]


def test_saving_an_untouched_form_changes_nothing():
    for army in (*STARTERS.values(), read_army_input("", ROSTER.read_bytes()).army):
        assert [Draft.posted(boxes(unit)).unit() for unit in army.units] == list(army.units)


def test_an_old_save_sets_av_until_av_is_typed_over(row):
    house = read_ruleset({"av_by_save": {"3+": 9}})
    save(row, {"models[0].save": "3+", "models[0].weapons[0].ap": "2"})
    assert stored(row) == read_unit(scouts(save="3+", weapons=[GUN | {"ap": 2}]))
    assert under_ruleset(stored(row), house).models[0].av == 9
    row.refresh_from_db()
    save(row, {"models[0].av": "1"})
    row.refresh_from_db()
    save(row, {"name": "Renamed"})
    assert under_ruleset(stored(row), house).models[0].av == 1


@pytest.mark.parametrize(("typed", "left"), [({}, 0), ({"iv": 1}, 1)])
def test_blanking_an_invulnerable_save_takes_away_only_the_iv_that_came_from_it(typed, left):
    form = boxes(read_unit(scouts(invulnerable="4+", **typed)))
    assert Draft.posted(form | {"models[0].invulnerable": ""}).unit().models[0].iv == left


def test_a_weapon_goes_to_the_chosen_model_and_to_none_by_guesswork(row):
    take = f"take:{armoury.load(row.army.owner, 'guns.cat', MORTAR_CATALOGUE).entries.get().pk}"
    two = boxes(read_unit(scouts() | {"models": [SCOUT, SCOUT | {"name": "Leader", "count": 1}]}))
    assert "Choose a model under" in save(row, two | {"do": take}).text
    page = save(row, two | {"do": take, "bearer": "models[1]."})
    assert [len(model.weapons) for model in page.context["preview"].models] == [1, 2]
    assert "Gave Mortar (Solid) to 1 \N{MULTIPLICATION SIGN} Leader." in page.text
    assert save(row, two | {"do": "up:models[1].", "bearer": "models[1]."}).context["bearer"] == "models[0]."


def test_a_search_says_when_it_shows_only_the_first_matches(row):
    client, url = client_of(row.army.owner), f"/armies/{row.army_id}/units/search/"
    armoury.load(row.army.owner, "guns.cat", MORTAR_CATALOGUE)
    assert ["The first 12" in client.get(url, {"q": q}).text for q in ("e", "Mortar (Solid)")] == [
        True,
        False,
    ]


def test_the_total_moves_by_the_difference_and_keeps_loose_costs(alice, row):
    save(row, {"points": "82.5"})
    twin = army_units.copy(alice, row.army_id, row.pk)
    assert twin.army.total_points == 195
    army_units.delete(alice, row.army_id, row.pk)
    assert armies.get(alice, row.army_id).total_points == 112.5


def test_an_error_names_the_box_and_keeps_what_was_typed(row):
    page = save(row, {"name": "Typed", "models[0].weapons[0].s": "lots"})
    assert page.status_code == 400
    assert "Scout, Carbine, S: " in page.text
    assert 'value="Typed"' in page.text
    assert 'value="lots"' in page.text
    assert stored(row) == row.profile()


def test_a_second_tab_is_told_and_overwrites_nothing(row):
    save(row, {"name": "First"})
    page = save(row, {"name": "Second"})
    assert (page.status_code, stored(row).name) == (409, "First")
    assert 'value="Second"' in page.text
    save(row, {"name": "Second", "revision": page.context["revision"]})
    assert stored(row).name == "Second"


def test_an_army_stays_within_its_limit_of_models(alice, row):
    army_units.copy(alice, row.army_id, row.pk)
    assert "past the limit of 2,000" in save(row, {"models[0].count": "1996"}).text
    assert save(row, {"models[0].count": "1995"}).status_code == 302


def test_models_and_weapons_are_copied_moved_and_deleted():
    draft = Draft.of(read_unit(scouts(weapons=[GUN, GUN | {"name": "Rifle"}])))
    draft.rearrange("copy", "models[0].")
    draft.rearrange("up", "models[1].weapons[1].")
    draft.rearrange("delete", "models[0].weapons[0].")
    assert [[w.name for w in m.weapons] for m in draft.unit().models] == [["Rifle"], ["Rifle", "Carbine"]]


def test_a_vehicle_is_asked_for_facings_and_not_toughness(row):
    page = save(row, {"type": "vehicle", "do": "redraw"}).text
    assert 'id="unit-models-0-front"' in page
    assert 'id="unit-models-0-t"' not in page


def test_a_fix_settles_its_own_warnings_and_no_others(api, alice):
    guesses = [Notice('Scouts, Scout: BS "4?" cannot be read.', 0, 0, ("bs",)), Notice("Scouts: a doubt.", 0)]
    army = armies.create(alice, read_army({"name": "Patrol", "units": [scouts(bs=None)]}), guesses)
    row, url, client = army.units.get(), f"/armies/{army.pk}/review/", client_of(alice)
    assert url in with_link_to_fix(Impossible("incomplete_model", "No BS."), alice, [army.pk])
    fix = {"unit": row.pk, "revision": row.revision}
    assert client.post(url, fix | {"models[0].bs": "44"}).status_code == 400
    client.post(url, fix | {"models[0].bs": "4"})
    assert client.post(url, fix | {"models[0].bs": "3"}).status_code == 409
    (left,) = api(alice).get(f"/api/v1/armies/{army.pk}/").json()["warnings"]
    assert left["text"] == "Scouts: a doubt."
    assert "Nothing is left to check" in client.post(url, {"checked": left["id"]}, follow=True).text


def test_a_guess_stored_without_its_field_shows_until_it_is_checked(api, alice, row):
    row.warnings = [{"id": "old", "text": "Scouts: BS is read as 4.", "model": 0}]
    row.save()
    client, url = api(alice), f"/api/v1/armies/{row.army_id}/"
    edited = client.put(f"{url}units/{row.pk}/", scouts(bs=2)).json()
    assert edited["warnings"] == [row.warnings[0] | {"kind": "guess", "unit": 0}]
    client.delete(f"{url}warnings/old/")
    assert client.get(url).json()["warnings"] == []


def test_the_api_adds_moves_replaces_copies_and_deletes(api, alice, row):
    client, url = api(alice), f"/api/v1/armies/{row.army_id}/"
    first = client.get(url).json()
    added = client.post(f"{url}units/", marines(10) | {"name": "Marines"}).json()["unit_refs"][1]
    unit = f"{url}units/{added['id']}/"
    assert client.patch(unit, {"position": 0}).json()["units"][0]["name"] == "Marines"
    puts = [client.put(f"{unit}?revision={added['revision']}", scouts(count=n)) for n in (1, 2)]
    assert [answer.status_code for answer in puts] == [200, 409]
    assert client.post(f"{url}copy/").json()["units"] == client.get(url).json()["units"]
    assert client.delete(unit).status_code == 204
    army = {"name": "New", "units": [scouts(count=9), scouts()]}
    assert client.put(f"{url}?revision=stale", army).status_code == 409
    assert client.put(url, army).json()["unit_refs"][1] == first["unit_refs"][0]


def test_editing_or_deleting_an_army_never_changes_a_battle(api, alice):
    army, client = army_of(alice, "Red"), api(alice)
    battle = client.post("/api/v1/battles/", {"armies": [army.pk, army.pk]}).json()
    url = f"/api/v1/battles/{battle['id']}/"
    before, row = client.get(url).json(), army.units.first()
    army_units.replace(alice, army.pk, row.pk, read_unit(scouts()))
    armies.replace(alice, army.pk, replace(army.profile(), name="Other", units=()))
    assert client.get(url).json() == before
    armies.delete(alice, army.pk)
    assert client.get(url).json() == before


@pytest.mark.parametrize("tail", ["review/", "units/new/", "units/search/", "units/{}/", "units/{}/arrange/"])
def test_only_the_owner_uses_the_builder(client, alice, bob, row, tail):
    url = f"/armies/{row.army_id}/{tail.format(row.pk)}"
    method = "post" if "arrange" in tail else "get"
    visitor, other, owner = (
        getattr(c, method)(url, {"do": "up"}) for c in (client, *map(client_of, (bob, alice)))
    )
    assert visitor.url.startswith("/login/")
    assert other.status_code == 404
    assert owner.status_code == (302 if method == "post" else 200)


def test_only_the_owner_builds_through_the_api(api, bob, row):
    unit = f"units/{row.pk}/"
    calls = [("put", "", {"name": "Mine", "units": []}), ("patch", unit, {"position": 0})]
    calls += [("post", tail, scouts()) for tail in ("copy/", "units/", f"{unit}copy/")]
    calls += [(method, unit, scouts()) for method in ("put", "delete")]
    calls += [("get", unit, None), ("delete", "warnings/x/", None)]
    for method, tail, body in calls:
        url = f"/api/v1/armies/{row.army_id}/{tail}"
        assert [getattr(api(user), method)(url, body).status_code for user in (None, bob)] == [401, 404]


def test_a_player_uploads_fills_a_gap_and_builds_a_unit_from_the_armoury(live_server, page, alice):
    model = next(iter(STARTERS.values())).units[0].models[0]
    file = json.dumps({"name": "Patrol", "units": [scouts(bs=None)]}).encode()
    log_in(page, alice, live_server.url)
    page.goto(f"{live_server.url}/armies/new/")
    page.set_input_files("#id_file", {"name": "patrol.json", "mimeType": "text/plain", "buffer": file})
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("BS", exact=True).fill("3")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Nothing is left to check").wait_for()
    page.get_by_role("link", name="Go to the army").click()
    page.get_by_role("link", name="Add a unit").click()
    for name in (model.name, model.weapons[0].name):
        page.get_by_label("Search the armoury").fill(name)
        page.get_by_role("button", name=f"Add {name}", exact=True).first.click()
        page.locator("#found:empty").wait_for(state="attached")
    page.get_by_label("Points").fill("30")
    page.locator("#running", has_text="100 pts").wait_for()
    page.get_by_role("button", name="Save the unit").click()
    page.locator("#unit-1").wait_for()
    fixed, built = armies.owned_by(alice).get().profile().units
    assert (fixed.models[0].bs, built.name, built.points) == (3, model.name, 30)
    assert built.models[0].weapons[-1].name == model.weapons[0].name
