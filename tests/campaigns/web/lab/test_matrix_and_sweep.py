import re
from html import unescape

import pytest

from campaigns.rosters.starters import STARTERS
from campaigns.services.lab import rulesets
from campaigns.web.lab.studies import matrix, sweep
from rules.lab.matrix import Matrix
from rules.lab.sweep import Sweep
from rules.reading import army_data, read_ruleset
from tests.rules.odds.units import document, marine
from tests.support.jobs import finish_all
from tests.support.sheets import Form

WARDENS, COMPACT = STARTERS
MATRIX, SWEEP = "/lab/studies/new/matrix/", "/lab/studies/new/sweep/"
LASGUNS = {"attacker": f"{COMPACT}.0", "target": f"{WARDENS}.0", "attack": "shoot", "first": "av"}


@pytest.fixture
def lab(client, alice):
    client.force_login(alice)
    return client


def test_one_thing_varied_is_a_line_and_two_are_a_heat_map(lab):
    line = lab.post(SWEEP, LASGUNS | {"first": "pen", "first_values": "0 to 2, 6"}, follow=True).text
    both = lab.post(
        SWEEP, LASGUNS | {"second": "evasion", "second_values": "Off, per unit"}, follow=True
    ).text
    assert ("<polyline" in line, 'class="heat-map"' in line) == (True, False)
    assert ("<polyline" in both, 'class="heat-map"' in both) == (False, True)


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"first_values": "lots"}, "first_values", "whole numbers"),
        ({"first_values": "5"}, "first_values", "from 2 to 50"),
        ({"first": "range", "first_values": "0-99999"}, "first_values", "from 2 to 50"),
        ({"first_values": "9-11"}, "first_values", "from 0 to 10, not 11"),
        ({"second": "av"}, "second", "varied already"),
        ({"second": "evasion", "second_values": "off, always"}, "second_values", "Per model"),
        ({"first": "range", "attack": "strike"}, "first", "only to shooting"),
        ({"first": "iv", "attack": "ram"}, "attacker", "may ram"),
    ],
)
def test_a_fault_in_a_sweep_lands_on_its_field(lab, change, field, cause):
    response = lab.post(SWEEP, LASGUNS | change)
    assert response.status_code == 400
    assert cause in response.context["form"].errors[field][0]


def test_the_page_says_what_was_held_still(lab):
    query = LASGUNS | {"first": "range", "protective_cover": 3, "moved": "on"}
    assert lab.post(SWEEP, query, follow=True).context["circumstances"] == [
        ("Attack", "Shooting"),
        ("Protective cover", "3"),
        ("Attacker moved", "Yes"),
    ]


def test_uneven_values_keep_their_distances_and_the_table_gives_each_change():
    scenario = document(marine(5), marine(10))
    inputs = {"scenario": scenario, "vary": [{"what": "pen", "values": [0, 1, 4]}]}
    study = Sweep(inputs)
    chart = sweep.charts(inputs, study.summarise(study.run(0)))["measures"]["Models"]
    assert chart.labels == [("0", "0.000%"), ("1", "25.000%"), ("4", "100.000%")]
    assert [row[2] for row in chart.table.rows] == ["", "+100.0%", "+150.0%"]


def test_a_matrix_under_way_leaves_the_rest_waiting():
    study = Matrix({"attackers": army_data(STARTERS[WARDENS]), "targets": army_data(STARTERS[COMPACT])})
    rows = matrix.charts({}, study.summarise(study.run(0)))["measures"]["Models"].rows
    assert rows[0][1][0].shade.startswith("shade")
    assert {square.shade for square in rows[-1][1]} == {"waiting"}


@pytest.mark.parametrize(
    "inputs",
    [
        {"kind": "matrix", "attackers": WARDENS, "targets": COMPACT},
        {
            "kind": "sweep",
            "scenario": {"attacker": f"{COMPACT}.0", "target": f"{WARDENS}.0", "attack": {"kind": "shoot"}},
            "vary": [{"what": "range"}],
        },
    ],
)
def test_the_api_takes_a_starter_by_its_key(api, alice, inputs):
    client = api(alice)
    started = client.post("/api/v1/studies/", inputs).json()
    assert client.get(f"/api/v1/studies/{started['id']}/").json()["result"]["figures"][0]["value"] > 0


def test_the_heat_map_scrolls_in_its_frame_and_switches_measure(lab, live_server, page, settings):
    cookie = lab.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
    page.goto(live_server.url + MATRIX)
    page.get_by_label("Range (inches)").fill("18")
    page.get_by_label("Range (inches)").press("Enter")
    page.get_by_label("Per point", exact=True).check()
    assert page.locator(".heat-map:visible h3").all_inner_texts() == ["Points removed per point spent"]
    assert page.locator(".heat-map:visible").get_by_text('Assault Squad has nothing in range at 18".').count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_better_armour_on_the_attackers_changes_nothing_until_the_sides_are_swapped(lab, alice):
    def run(address):
        page = lab.post(MATRIX, Form(lab.get(address).text).fields()).url
        finish_all()
        return lab.get(page).text

    draft = rulesets.create(alice, "AV 6", read_ruleset({"av_overrides": {"Power armour": 6}}))
    swap = re.search(r'href="([^"]+)">Swap the sides', run(f"{MATRIX}?against={draft.key}"))
    assert "figures change" in run(unescape(swap[1]))
