import csv
import io
import json

import pytest
from django.urls import reverse

from campaigns.models.job import Job
from campaigns.rosters.starters import STARTERS
from campaigns.services.campaigns import founding
from campaigns.services.lab import rulesets, studies
from rules.reading import read_ruleset
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.jobs import finish_all
from tests.support.sheets import Form

WARDENS, COMPACT = STARTERS
MATRIX = {"kind": "matrix", "attackers": WARDENS, "targets": COMPACT}
AV_6 = {"av_overrides": {"Power armour": 6}}
HOUSE = {"pen_overrides": {"Boltgun": 4}}
REPRICE = "/lab/studies/new/reprice/"


def finished(user, inputs):
    job = studies.start(user, inputs)
    finish_all()
    return reverse("study", args=[job.pk])


def run(user, kind, **fields):
    client, address = client_of(user), reverse("study-new", args=[kind])
    page = client.post(address, Form(client.get(address).text).fields() | fields).url
    finish_all()
    return client.get(page)


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def saved(user, options, name="Draft"):
    return rulesets.create(user, name, read_ruleset(options)).key


@pytest.fixture
def league(make_user, alice, bob):
    found = club(make_user("olive"), alice, bob, make_user("carol"), make_user("dave"), ruleset=HOUSE)
    found.fight(1)
    return found


def test_a_matrix_is_a_grid_each_way_round_in_the_page_and_its_files(alice):
    client, page = client_of(alice), finished(alice, {"kind": "compare", "study": MATRIX, "after": AV_6})
    shown = client.get(page)
    there, back = shown.context["ways"]
    assert (there.changed, there.grids) == (0, [])
    assert [name for name, _ in back.grids[0].rows] == [unit.name for unit in STARTERS[COMPACT].units]
    assert back.grids[0].rows[0][1][0].text.startswith("\N{MINUS SIGN}")
    assert "Only the other way round" in shown.text
    first = rows(client.get(f"{page}export/reverse/"))[0]
    assert (float(first["Change"]) < 0, first["From"], first["To"]) == (True, "Standard rules", "House rules")
    (rule,) = rows(client.get(f"{page}export/rules/"))
    assert (rule["Effect"], rule["Effect the other way round"]) == ("No effect", "Changes the figures")


@pytest.mark.parametrize(
    ("kind", "draft", "why"),
    [("matrix", {"av_overrides": {"Powr armour": 6}}, "Did you mean"), ("sweep", AV_6, "sweep sets AV")],
)
def test_swapping_sides_is_not_advised_where_it_would_show_nothing(alice, kind, draft, why):
    text = run(alice, kind, against=saved(alice, draft)).text
    assert (why in text, "Swap the sides" in text) == (True, False)


def test_a_comparison_goes_from_the_plainer_rules_whichever_box_holds_them(alice):
    draft = saved(alice, AV_6)
    for picks in ({"ruleset": draft, "against": "standard"}, {"against": draft}):
        assert run(alice, "sweep", **picks).context["result"]["from"] == "Standard rules"
    assert run(alice, "sweep", against="7th").context["result"]["to"] == "Standard rules"


def test_a_comparison_stored_without_effects_or_a_reverse_still_opens(alice):
    page = finished(alice, {"kind": "compare", "study": MATRIX, "after": {"evasion": "off"}})
    result = json.loads(Job.objects.get().result)
    old = {key: result[key] for key in ("headings", "figures", "notes", "not_automated")}
    Job.objects.update(result=json.dumps(old))
    client = client_of(alice)
    assert all(words in client.get(page).text for words in ('class="heat-map"', "Run it again"))
    statuses = [client.get(f"{page}export/{name}/").status_code for name in ("csv", "reverse", "rules")]
    assert statuses == [200, 404, 404]


def test_a_repricing_lists_its_differences_from_the_rules_that_were_played(league, alice, api):
    draft = {"hull_points": "both", "pen_overrides": {"Boltgn": 4}}
    page = finished(alice, {"kind": "reprice", "campaign": league.id, "ruleset": draft})
    study = api(alice).get(reverse("api:study", args=[Job.objects.get().pk])).json()
    dropped = {"field": "pen_overrides", "label": "Pen overrides: Boltgun", "before": "4", "after": None}
    assert dropped in study["result"]["differences"]
    assert study["result"]["played"][0]["differences"] == study["result"]["differences"]
    effects = {one["label"]: one for one in study["result"]["effects"]}
    assert effects.keys() == {one["label"] for one in study["result"]["differences"]}
    assert [label for label, one in effects.items() if one["effect"] != "none"] == [dropped["label"]]
    assert 'Did you mean "Boltgun"?' in effects["Pen overrides: Boltgn"]["why"]
    assert "the draft drops it" in client_of(alice).get(page).text
    assert rows(client_of(alice).get(f"{page}export/csv/"))[0]["From"] == "House rules (as played)"


def test_a_campaign_whose_rules_changed_lists_each_ruleset_with_its_battles(league, alice):
    founding.change(league.organizer, league.id, {"ruleset": {"melee_pen": "sum"}})
    league.fight(2)
    page = finished(alice, {"kind": "reprice", "campaign": league.id, "ruleset": HOUSE})
    result = client_of(alice).get(page).context["result"]
    assert [(one["battles"], len(one["differences"])) for one in result["played"]] == [(1, 0), (1, 2)]
    assert {one["field"]: one["effect"] for one in result["effects"]} == {
        "melee_pen": "none",
        "pen_overrides": "changes",
    }


def test_a_draft_repriced_from_the_standard_rules_gains_what_it_adds(league, alice):
    draft = saved(alice, HOUSE)
    context = run(alice, "reprice", campaign=league.id, ruleset=draft, against="standard").context
    assert (context["result"]["from"], context["result"]["to"][:5]) == ("Standard rules", "Draft")
    assert context["totals"]["Change"].startswith("+")
    gains = {bar.swing.name: bar.swing.change for bar in context["charts"][0].bars}
    assert gains["alice"] == -gains["bob"] > 0


def test_a_draft_started_from_the_campaigns_own_rules_changes_nothing(league, alice, make_user):
    client, address = client_of(alice), f"{reverse('ruleset-new')}?campaign={league.id}"
    assert address in client.get(REPRICE).text
    form = client.get(client.post(address, Form(client.get(address).text).fields()).url)
    page = client.post(REPRICE, Form(form.text).fields(), follow=True)
    finish_all()
    context = client.get(page.request["PATH_INFO"]).context
    assert (context["totals"]["Change"], context["result"]["played"][0]["differences"]) == ("0%", [])
    assert client_of(make_user("eve")).get(address).status_code == 404
    assert client_of(league.organizer).get(address).status_code == 200
