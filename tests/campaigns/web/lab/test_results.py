from datetime import timedelta

import pytest
from django.urls import reverse

from campaigns.jobs import leases
from campaigns.models.job import Job
from campaigns.services.lab import jobs, rulesets, simulations, studies, study_kinds
from campaigns.web.charts.amounts import TENFOLD, relative
from campaigns.web.lab.studies.figure_tables import number
from campaigns.web.lab.studies.frame import pages
from rules.reading import read_ruleset
from rules.scenario import read_scenario
from tests.support.campaigns import club
from tests.support.jobs import FIREFIGHT, VOLLEY, finish_all

LAB = "/lab/"


@pytest.fixture
def lab(client, alice):
    client.force_login(alice)
    return client


@pytest.fixture
def draft(alice):
    return rulesets.create(alice, "<b>Draft</b>", read_ruleset({"evasion": "off"})).saved.pk


@pytest.fixture(params=["study", "volley", "firefight"])
def url(request, alice):
    if request.param == "study":
        job = studies.start(alice, {"kind": "attack", **VOLLEY})
    else:
        job = simulations.start(alice, read_scenario(VOLLEY if request.param == "volley" else FIREFIGHT), 200)
        finish_all()
    return reverse(job.kind, args=[job.pk])


def as_offered(lab, kind):
    form = lab.get(reverse("study-new", args=[kind])).context["form"]
    values = {field.name: field.value() for field in form if field.value() is not None}
    return values | {"trials": 20}


def test_a_result_is_private_until_shared_and_then_only_to_read(lab, url, bob, alice):
    link = lab.post(url + "share/", follow=True).context["shared_link"]
    own_file = lab.get(url + "export/csv/").content
    assert b"Chance" in own_file
    for visitor, refusal in ((bob, 404), (None, 302)):
        lab.force_login(visitor) if visitor else lab.logout()
        page = lab.get(link).text
        assert "shared with you" in page
        assert url not in page
        assert lab.get(link + "export/csv/").content == own_file
        assert lab.get(link + "export/json/").json()["status"] == "done"
        assert {lab.get(url + end).status_code for end in ("", "export/csv/", "export/json/")} == {refusal}
        assert {lab.post(url + end).status_code for end in ("cancel/", "share/", "delete/")} == {refusal}
    lab.force_login(alice)
    assert url in lab.get(reverse("lab-results")).text
    lab.post(url + "share/", {"stop": ""})
    assert lab.get(link).status_code == 404


def test_a_shared_results_link_is_at_the_sites_public_address(lab, url, settings):
    settings.PUBLIC_URL = "http://league.example.org"
    link = lab.post(url + "share/", follow=True).context["shared_link"]
    assert link.startswith("http://league.example.org/lab/shared/")


def test_the_calculator_gives_files_and_keeps_nothing(lab):
    mean = lab.get(f"{LAB}export/json/", {"range": 20}).json()["result"]["mean_casualties"]
    assert f"{mean:.2f}" in lab.get(LAB, {"range": 20}).text
    assert str(mean) in lab.get(f"{LAB}export/csv/", {"range": 20}).text
    assert lab.get(f"{LAB}export/pdf/").status_code == 404
    assert not Job.objects.exists()


def test_kept_odds_lead_back_to_the_calculator_as_it_was(lab, draft):
    page = lab.post(LAB, {"keep": "", "range": 20, "evasion": "off", "against": draft}, follow=True)
    assert "Under House rules" in page.text
    again = lab.get(page.context["again"], follow=True)
    assert again.context["outcome"].figures == page.context["outcome"].figures


def test_the_calculator_compares_two_rulesets(lab, draft):
    page = lab.post(LAB, {"compare": "", "against": draft}, follow=True).text
    assert "to &lt;b&gt;Draft" in page
    assert "Once for each model" in page
    assert 'class="gains"' in page
    assert "No change" in lab.post(LAB, {"compare": "", "ruleset": draft, "against": draft}, follow=True).text


@pytest.mark.parametrize(("against", "words"), [("", "Pick the ruleset"), ("gone", "not one of yours")])
def test_a_comparison_needs_a_second_ruleset(lab, against, words):
    page = lab.post(LAB, {"compare": "", "against": against})
    assert (page.status_code, words in page.text) == (400, True)


def test_a_player_with_no_ruleset_is_led_to_make_one(lab, alice):
    assert "First, change a rule" in lab.get(reverse("lab-compare")).text
    key = rulesets.create(alice, "Draft").saved.pk
    assert f"?against={key}" in lab.get(reverse("lab-compare")).text


def test_a_rulesets_page_leads_to_comparisons_of_that_version(lab, alice, draft):
    rulesets.create(alice, "Newer")
    link = f"{reverse('lab-compare')}?ruleset={draft}.1"
    assert link in lab.get(reverse("ruleset", args=[draft])).text
    page = lab.get(link).text
    assert (f"matrix/?against={draft}.1" in page, f"reprice/?ruleset={draft}.1" in page) == (True, True)


def test_a_simulation_names_each_house_rule(lab, alice):
    scenario = read_scenario(VOLLEY | {"ruleset": {"pen_overrides": {"Boltgun": 3}}})
    assert (
        "Pen overrides: Boltgun"
        in lab.get(reverse("simulation", args=[simulations.start(alice, scenario, 9).pk])).text
    )


def test_a_compared_sweep_says_what_was_varied_and_what_was_not(lab, draft):
    page = lab.post(
        reverse("study-new", args=["sweep"]), as_offered(lab, "sweep") | {"against": draft}, follow=True
    )
    assert page.context["ways"][0].swings[0].bars[0].swing.name.startswith("Target's AV:")
    assert page.context["circumstances"] == [("Attack", "Shooting"), ("Range (inches)", "12")]


def test_a_player_with_no_campaign_to_reprice_is_led_to_one(lab):
    assert "Go to campaigns" in lab.get(reverse("study-new", args=["reprice"])).text


def test_every_kind_has_a_page():
    assert pages().keys() == study_kinds.KINDS.keys()


@pytest.mark.parametrize("kind", ["matrix", "sweep", "fight", "armies"])
def test_a_form_as_it_opens_can_be_compared_and_then_filled_in_again(lab, kind, draft, monkeypatch):
    monkeypatch.setattr(leases, "LEASE", timedelta(hours=1))  # No other thread can see this test's rows.
    values = as_offered(lab, kind) | {"against": draft}
    url = lab.post(reverse("study-new", args=[kind]), values)["Location"]
    finish_all()
    page = lab.get(url)
    assert page.context["ways"][0].changed > 0
    again = lab.get(page.context["again"]).context
    assert again["form"].is_valid()
    assert again["rules"]["against"].value() == draft


@pytest.mark.parametrize("against", ["", "standard"])
def test_a_repricing_names_players_and_is_shared_only_within_its_campaign(
    lab, alice, bob, make_user, draft, against
):
    campaign = club(make_user("olive"), alice, bob, make_user("carol"), make_user("dave"))
    campaign.fight(1)
    values = {"campaign": campaign.id, "ruleset": draft, "against": against}
    url = lab.post(reverse("study-new", args=["reprice"]), values)["Location"]
    finish_all()
    link = lab.post(url + "share/", follow=True).context["shared_link"]
    lab.force_login(bob)
    assert "another winner" in lab.get(link).text
    assert "Player,alice" in lab.get(link + "export/csv/").text
    for outsider in (make_user("eve"), None):
        lab.force_login(outsider) if outsider else lab.logout()
        assert {lab.get(link + end).status_code for end in ("", "export/csv/", "export/json/")} == {404}


def test_a_form_refused_by_the_quota_keeps_what_was_typed(lab, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_ACTIVE", 0)
    page = lab.post(reverse("study-new", args=["fight"]), as_offered(lab, "fight") | {"seed": 4321})
    assert (page.status_code, 'value="4321"' in page.text) == (429, True)


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (1200.4, "1,200"), (100, "100"), (0.25, "0.25"), (3e-9, "3e-09")]
)
def test_only_nought_reads_as_nought(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("before", "change", "text"),
    [(2, 1, "+50.0%"), (1, 9, "+900.0%"), (0.001, 0.281, TENFOLD), (0, 1, "from 0"), (0, 0, "0%")],
)
def test_a_change_from_next_to_nothing_is_not_given_as_a_percentage(before, change, text):
    assert relative(before, change) == text
