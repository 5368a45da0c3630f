import re

import pytest
from msgspec.structs import replace

from campaigns.models.job import Job
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import jobs
from campaigns.web.charts.plots import distribution_chart, percent
from rules.odds import scenario_odds
from rules.scenario import read_scenario
from tests.support.jobs import VOLLEY, finish_all

LAB = "/lab/"
UPDATE = {"HX-Request": "true", "HX-Target": "odds"}
POLL = {"HX-Request": "true", "HX-Target": "progress"}
KEYS = {unit.name: f"{slug}.{n}" for slug, army in STARTERS.items() for n, unit in enumerate(army.units)}


@pytest.fixture
def lab(client, alice):
    client.force_login(alice)
    return client


def simulate(client, **values):
    return client.post(LAB, {"simulate": "", "trials": 2000, "seed": 1} | values)


def test_the_calculator_opens_on_a_worked_example(lab):
    assert f"{scenario_odds(read_scenario(VOLLEY)).mean_casualties:.2f}" in lab.get(LAB).text


@pytest.mark.parametrize(
    ("query", "shown", "hidden"),
    [
        ({}, {"range", "moved", "gone_to_ground"}, {"facing", "charged", "rounds", "jink", "distance"}),
        ({"target": KEYS["Rhino"]}, {"facing"}, {"gone_to_ground"}),
        ({"target": KEYS["Bike Squad"]}, {"jink"}, {"gone_to_ground"}),
        ({"kind": "strike"}, {"charged"}, {"range", "visual_cover"}),
        ({"kind": "firefight"}, {"rounds", "no_morale"}, {"weapons"}),
        ({"kind": "ram", "attacker": KEYS["Rhino"], "target": KEYS["Chimera"]}, {"distance"}, {"range"}),
    ],
)
def test_only_the_fields_that_matter_are_shown(lab, query, shown, hidden):
    response = lab.get(LAB, query)
    names = set(re.findall(r'name="(\w+)"', response.text))
    assert (response.status_code, shown - names, hidden & names) == (200, set(), set())


def test_an_update_puts_the_inputs_in_the_address(lab):
    update = lab.get(LAB, {"range": 20, "visual_cover": 4, "evasion": "off", "charged": "on"}, headers=UPDATE)
    link = update["HX-Replace-Url"]
    assert link.endswith("kind=shoot&range=20&visual_cover=4&evasion=off")
    assert lab.get(link).context["odds"] == update.context["odds"] != lab.get(LAB).context["odds"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"range": "far"}, "Range (inches):</strong> Enter a number"),
        ({"range": "nan"}, "Range (inches):</strong> Enter a number"),
        ({"visual_cover": 11}, "Visual cover:"),
        ({"kind": "ram"}, "Attacker:</strong> Only a vehicle or a walker may ram"),
        ({"kind": "duel"}, "Attack:"),
        ({"target": "no\x00body"}, "Target:"),
    ],
)
def test_bad_input_names_the_field(lab, query, message):
    response = lab.get(LAB, query)
    assert response.status_code == 400
    assert message in response.text


def test_a_refused_simulation_keeps_what_was_typed(lab):
    response = simulate(lab, trials="0", seed="77", range="19")
    assert (response.status_code, Job.objects.count()) == (400, 0)
    assert all(text in response.text for text in ('value="77"', 'value="19"', 'id="id_trials_error"'))


def test_the_quota_is_shown_on_the_form(lab, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_ACTIVE", 0)
    response = simulate(lab)
    assert response.status_code == 429
    assert "under way" in response.text


def test_own_units_can_be_picked_by_their_owner_alone(lab, alice, bob):
    starter = STARTERS["ashen-wardens"]
    army = armies.create(alice, replace(starter, units=(replace(starter.units[0], name="<b>Ours</b>"),)))
    query = {"attacker": army.units.get().pk}
    assert "&lt;b&gt;Ours&lt;/b&gt; against" in lab.get(LAB, query).text
    lab.force_login(bob)
    theirs = lab.get(LAB, query)
    assert (theirs.status_code, "Ours" in theirs.text) == (400, False)


@pytest.mark.parametrize("values", [{}, {"kind": "firefight"}, {"target": KEYS["Rhino"]}])
def test_a_simulations_page_polls_until_it_shows_the_chart(lab, values):
    url = simulate(lab, **values).url
    waiting = lab.get(url)
    assert "No worker is running" in waiting.text
    seen = {"seen": waiting.context["state"]}
    assert lab.get(url, seen, headers=POLL).status_code == 204
    finish_all()
    done = lab.get(url, seen, headers=POLL).text
    assert ('class="whisker"' in done, "95% interval" in done, "hx-trigger" in done) == (True, True, False)


def test_a_simulation_is_listed_cancelled_and_deleted(lab):
    url = simulate(lab).url
    assert url in lab.get("/lab/results/").text
    assert "Cancelled" in lab.post(url + "cancel/", follow=True).text
    assert "No results yet" in lab.post(url + "delete/", follow=True).text


def test_a_simulation_is_its_owners_alone(lab, bob):
    url = simulate(lab).url
    requests = [(lab.get, url), (lab.post, url + "cancel/"), (lab.post, url + "delete/")]
    lab.force_login(bob)
    assert [send(path).status_code for send, path in requests] == [404] * 3
    assert url not in lab.get("/lab/results/").text
    lab.logout()
    for send, path in [*requests, (lab.get, "/lab/results/")]:
        assert "login" in send(path).url
    assert Job.objects.get().status == "queued"


def test_only_the_impossible_and_the_certain_read_as_such():
    assert [percent(p) for p in (0, 1e-9, 0.25, 1 - 1e-9, 1)] == ["0%", "<0.1%", "25.0%", ">99.9%", "100%"]


def test_a_distributions_table_gives_at_least_n():
    rows = distribution_chart("Lost", "Models", [0.5, 0.3, 0.2, 0]).table.rows
    assert rows == [["0", "50.00%", "100%"], ["1", "30.00%", "50.00%"], ["2", "20.00%", "20.00%"]]


def test_the_odds_follow_the_typing_and_a_simulation_is_charted(lab, live_server, page, settings):
    cookie = lab.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
    page.goto(live_server.url + LAB)
    page.get_by_label("Visual cover").fill("11")
    page.locator("#id_visual_cover_error li").wait_for()
    page.get_by_label("Visual cover").fill("2")
    page.get_by_label("Target", exact=True).select_option(label="Chimera")
    page.get_by_label("Rear").check()
    page.wait_for_url(re.compile("visual_cover=2&facing=rear"))
    assert page.get_by_role("heading", name="Vehicle damage").is_visible()
    page.get_by_label("Trials").fill("5000")
    page.get_by_role("button", name="Run a simulation").click()
    page.get_by_text("No worker is running").wait_for()
    finish_all()
    page.locator("svg.chart").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_arriving_with_a_ruleset_to_compare_makes_comparing_the_main_button(client, alice):
    client.force_login(alice)
    assert 'primary" name="simulate"' in client.get(LAB).text
    comparing = client.get(LAB, {"against": "standard"}).text
    assert 'primary" name="compare"' in comparing
    assert 'primary" name="simulate"' not in comparing
