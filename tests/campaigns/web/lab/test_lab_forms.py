"""What the lab's forms share: terrain, the armour that a melee strikes, Enter, and who may open them."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from campaigns.models.job import Job
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import jobs, rulesets
from rules.reading import read_army, read_ruleset
from tests.rules.odds.units import guardsman, unit

from .test_lab import KEYS, LAB, UPDATE

FORMS = [LAB, *(f"/lab/studies/new/{kind}/" for kind in ("matrix", "sweep", "fight", "armies"))]
WALKER = next(KEYS[unit.name] for army in STARTERS.values() for unit in army.units if unit.type == "walker")
pytestmark = pytest.mark.django_db


@pytest.fixture
def lab(client, alice):
    client.force_login(alice)
    return client


@pytest.fixture
def jungle(alice):
    terrain = {"<Jungle>": {"visual": 3}, "Ruin": {"protective": 3}}
    return rulesets.create(alice, "Death world", read_ruleset({"terrain": terrain})).key


def log_in(page, lab, live_server, settings):
    cookie = lab.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])


@pytest.mark.parametrize("url", FORMS)
def test_every_form_with_cover_offers_its_rulesets_terrain_and_says_what_cover_does(lab, jungle, url):
    standard, own, stock = (lab.get(url, {"ruleset": key}).text for key in ("", jungle, "7th"))
    assert re.search(r'data-protective="2"[^>]*>Ruin<', standard)
    assert re.search(r'data-visual="3"[^>]*>&lt;Jungle&gt;<', own)
    assert ["does nothing within 12" in page for page in (standard, own, stock)] == [True, True, False]


@pytest.mark.parametrize(
    ("attacker", "target", "struck", "asks"),
    [
        (next(iter(KEYS.values())), KEYS["Rhino"], "rear", False),
        (KEYS["Bike Squad"], KEYS["Rhino"], "rear", True),
        (KEYS["Bike Squad"], WALKER, "front", False),
    ],
)
def test_a_melee_asks_for_a_facing_only_where_hammer_of_wrath_strikes_it(lab, attacker, target, struck, asks):
    page = lab.get(LAB, {"kind": "strike", "attacker": attacker, "target": target}).text
    assert f"<strong>{struck}</strong> armour" in page
    assert ('name="facing"' in page, "Facing hit by Hammer of Wrath" in page) == (asks, asks)


def test_enter_without_scripts_keeps_every_box_and_starts_nothing(lab):
    typed = {"range": "19", "trials": "4321", "seed": "77", "against": "7th"}
    page = lab.post(LAB, typed, follow=True)
    assert all(f'value="{typed[name]}"' in page.text for name in ("range", "trials", "seed"))
    assert ('value="7th" selected' in page.text, Job.objects.count()) == (True, 0)
    assert "seed" not in page.context["link"]


def test_a_permanent_link_between_starters_opens_with_no_login(lab):
    theirs = lab.get(LAB, {"target": KEYS["Rhino"], "range": 6, "ruleset": "7th"}).context
    lab.logout()
    assert lab.get(theirs["link"]).context["odds"] == theirs["odds"]
    assert lab.get(theirs["link"], headers=UPDATE).status_code == 200
    assert lab.get(f"/lab/export/csv/?{theirs['query']}").status_code == 200


def test_a_link_to_someones_own_unit_or_ruleset_asks_for_a_login(client, alice, jungle):
    own = armies.from_starter(alice, "ashen-wardens").units.first().pk
    for url in (LAB, "/lab/export/json/"):
        for query in ({"attacker": own}, {"ruleset": jungle}):
            assert "login" in client.get(url, query).url
    assert own not in client.get(LAB).text
    assert "Death world" not in client.get(LAB, {"against": jungle}).text


@pytest.mark.parametrize("button", ["simulate", "keep", "compare"])
def test_a_visitor_who_would_keep_something_logs_in_and_comes_back_to_what_they_typed(client, button):
    login = client.post(LAB, {button: "", "range": 19, "trials": 50, "seed": 77}).url
    back = parse_qs(urlsplit(login).query)["next"][0]
    assert ("range=19" in back, "trials=50&seed=77" in back, Job.objects.count()) == (True, True, 0)


def test_terrain_follows_the_ruleset_assault_suggests_a_range_and_enter_runs_a_seed(
    lab, jungle, live_server, page, settings
):
    log_in(page, lab, live_server, settings)
    page.goto(live_server.url + FORMS[-1])
    assault, inches = page.get_by_label("Close, charge and fight"), page.get_by_label("Range (inches)")
    assault.check()
    assert inches.input_value() == "24"
    assault.uncheck()
    assert inches.input_value() == "12"
    inches.fill("12")
    assault.check()
    assert inches.input_value() == "12"
    page.get_by_role("button", name="Ruin").click()
    assert page.get_by_label("Protective cover").input_value() == "2"
    page.get_by_label("Rules", exact=True).select_option(jungle)
    page.locator('[data-protective="3"][aria-pressed=true]', has_text="Ruin").wait_for()
    assert page.get_by_label("Protective cover").input_value() == "3"

    page.goto(live_server.url + LAB)
    page.get_by_role("button", name="Forest").click()
    page.locator("#odds").get_by_text("visual cover does nothing").wait_for()
    page.get_by_label("Seed").fill("77")
    page.get_by_label("Seed").press("Enter")
    page.wait_for_url(re.compile("/simulations/"))
    inputs = jobs.inputs_of(Job.objects.get())
    assert (inputs["seed"], inputs["scenario"]["attack"]["visual_cover"]) == (77, 2)


def test_menus_number_the_armies_and_units_that_share_a_name(lab, alice):
    for _ in range(2):
        armies.create(alice, read_army({"name": "Levy", "units": [unit(guardsman(10))] * 2}))
    units = re.findall(r'<optgroup label="(Levy.*?)">.*?>(.*?)<.*?><.*?>(.*?)<', lab.get(LAB).text)
    assert units[:2] == [(army, "Guardsman", "Guardsman (2)") for army in ("Levy", "Levy (2)")]
    assert ">Levy (2)</option>" in lab.get(FORMS[1]).text


def test_one_odds_question_takes_no_more_taps_than_in_the_first_release(lab, live_server, page, settings):
    """In 1.0.0 it took four controls: the Lab link, two menus and the range, in a form of eleven fields."""
    log_in(page, lab, live_server, settings)
    page.goto(live_server.url)
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Lab").click()
    fields = page.locator("#question :is(input, select):visible")
    fields.first.wait_for()
    assert len(set(fields.evaluate_all("all => all.map(one => one.name)"))) <= 11
    tab_rows = set(page.locator(".tabs > a").evaluate_all("all => all.map(one => one.offsetTop)"))
    assert len(tab_rows) <= 2
    page.get_by_label("Attacker", exact=True).select_option(KEYS["Devastator Squad"])
    page.get_by_label("Target", exact=True).select_option(KEYS["Chimera"])
    page.get_by_role("radio", name="Rear").wait_for()
    page.get_by_label("Range (inches)").fill("24")
    page.wait_for_url(re.compile("range=24"))
    expect(page.locator("#headline").get_by_text("hull points lost on average")).to_be_in_viewport()
