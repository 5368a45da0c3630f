import pytest
from django.test import Client
from django.urls import reverse

from campaigns.models.campaign import Campaign
from campaigns.models.job import Job
from campaigns.services.lab import jobs, rulesets, studies
from rules.reading import read_ruleset
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.jobs import finish_all

SHARPER = {"pen_overrides": {"Boltgun": 4}}


@pytest.fixture
def campaign(make_user, alice, bob):
    found = club(make_user("olive"), alice, bob)
    found.fight()
    return found


def asked(campaign):
    return {"kind": "reprice", "campaign": campaign.id, "ruleset": SHARPER}


def test_a_player_goes_from_the_campaign_to_a_result_that_workers_made(campaign, alice, monkeypatch):
    monkeypatch.setattr(jobs, "HEAD_START_SECONDS", 0)
    client, form = client_of(alice), reverse("study-new", args=["reprice"])
    assert f"{form}?campaign={campaign.id}" in client.get(reverse("campaign-more", args=[campaign.id])).text
    draft = rulesets.create(alice, "Sharper", read_ruleset(SHARPER))
    page = client.post(form, {"campaign": campaign.id, "ruleset": draft.saved_id}).url
    assert client.get(page).status_code == 200
    assert Job.objects.get().is_active
    finish_all()
    text = client.get(page).text
    assert "Bob Alpha (bob)" in text
    assert "does not say that any game would have had another winner" in text
    assert "Player,bob,,Net change" in client.get(f"{page}export/csv/").text
    assert "bob" not in Job.objects.get().result


def test_the_api_names_the_players_and_compares_two_drafts(campaign, alice, api):
    study = {"kind": "reprice", "campaign": campaign.id}
    for inputs in (asked(campaign), {"kind": "compare", "study": study, "after": SHARPER}):
        result = api(alice).post(reverse("api:studies"), inputs).json()["result"]
        assert ["Player", "bob", ""] in [one["labels"] for one in result["figures"]]


@pytest.mark.parametrize("file", ["", "export/csv/", "export/json/"])
def test_a_shared_link_opens_only_for_those_who_can_see_the_campaign(campaign, alice, bob, make_user, file):
    token = jobs.share(alice, studies.KIND, studies.start(alice, asked(campaign)).pk).share_token
    link = reverse("lab-shared", args=[token]) + file
    readers = client_of(bob), client_of(make_user("eve")), Client()
    assert [reader.get(link).status_code for reader in readers] == [200, 404, 404]


def test_a_visitor_loses_the_result_when_the_campaign_turns_private(campaign, make_user, api):
    eve = make_user("eve")
    Campaign.objects.update(public=True)
    job = studies.start(eve, asked(campaign))
    page = reverse("study", args=[job.pk])
    assert client_of(eve).get(page).status_code == 200
    Campaign.objects.update(public=False)
    emptied = client_of(eve).get(page).text
    assert "you can no longer see" in emptied
    assert "alice" not in emptied
    assert client_of(eve).get(f"{page}export/csv/").status_code == 404
    assert api(eve).get(reverse("api:study", args=[job.pk])).status_code == 404


def test_the_form_starts_on_the_newest_draft_unless_its_address_names_the_rules(campaign, alice):
    draft = rulesets.create(alice, "Sharper", read_ruleset(SHARPER))
    client, form = client_of(alice), reverse("study-new", args=["reprice"])
    assert f'value="{draft.key}" selected' in client.get(form).text
    assert f'value="{draft.key}" selected' not in client.get(form, {"ruleset": ""}).text
