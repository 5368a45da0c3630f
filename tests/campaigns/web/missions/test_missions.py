import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from msgspec.structs import replace

from campaigns.services.battles import battles
from campaigns.services.missions import in_battles, missions
from rules.core.missions import Grant
from rules.missions.built_in import BUILT_IN_MISSIONS
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.logs import muster

NEW = reverse("mission-new")


@pytest.fixture
def bridge(alice):
    return missions.create(alice, {"name": "<b>Bridge</b>", "briefing": "<i>Hold</i> it."})


def shown(page):
    values = {field.name: field.value() for field in page.context["form"]}
    return {name: "" if value is None else value for name, value in values.items() if value is not False}


@pytest.mark.parametrize("slug", BUILT_IN_MISSIONS)
def test_the_form_gives_back_the_mission_that_it_copied(alice, slug):
    client, url, source = client_of(alice), f"{NEW}?from={slug}", BUILT_IN_MISSIONS[slug]
    typed = shown(client.get(url))
    page = client.post(url, typed | {"briefing": typed["briefing"].replace("\n", "\r\n")}, follow=True)
    assert page.context["mission"].name == f"Copy of {source.name}"
    assert replace(page.context["mission"], slug=slug, name=source.name) == source


def test_faults_land_on_their_own_rows_and_nothing_typed_is_lost(alice):
    client = client_of(alice)
    wrong = {
        "name": "Mine",
        "objectives-2-name": "Hill",
        "objectives-5-name": "hill",
        "grants-3-rule": "Nope",
    }
    page = client.post(NEW, shown(client.get(NEW)) | wrong)
    assert (page.status_code, set(page.context["form"].errors)) == (
        400,
        {"objectives-5-name", "grants-3-rule"},
    )
    assert shown(page).items() >= wrong.items()
    assert not missions.owned_by(alice)


def test_a_mission_goes_to_a_friend_as_a_file_and_a_bad_file_names_every_fault(alice, bob, bridge):
    def upload(content):
        file = SimpleUploadedFile("mission.json", content)
        return client_of(bob).post(reverse("missions"), {"file": file}, follow=True)

    page = upload(client_of(alice).get(reverse("mission-download", args=[bridge.slug])).content)
    assert "&lt;i&gt;Hold" in page.text
    assert "<b>Bridge" not in page.text
    refused = upload(b'{"name": "A", "turns": 0, "objectives": [{"name": "Hill", "points": -1}]}')
    assert refused.status_code == 400
    assert "Turns: " in refused.text
    assert "Hill, points: " in refused.text


def test_a_rule_is_written_renamed_and_removed_with_its_grant(alice, bridge):
    client, url = client_of(alice), reverse("mission-rule", args=[bridge.slug])
    rule = {"name": "Mud", "kind": "played", "0-what": "roll:charge", "0-how": "add", "0-amount": -2}
    assert "Save it in" not in client.get(url).text
    client.post(url, rule)
    assert missions.get(alice, bridge.slug).grants == (Grant(rule="Mud"),)
    client.post(f"{url}?name=Mud", rule | {"name": "Mire"})
    saved = missions.get(alice, bridge.slug)
    assert (saved.grants, [one.name for one in saved.special_rules]) == ((Grant(rule="Mire"),), ["Mire"])
    client.post(reverse("mission-rule-remove", args=[bridge.slug]) + "?name=Mire")
    assert missions.get(alice, bridge.slug) == bridge


@pytest.mark.parametrize(
    ("route", "method", "owners"),
    [
        ("mission", "get", 200),
        ("mission-edit", "get", 200),
        ("mission-download", "get", 200),
        ("mission-rule", "get", 200),
        ("mission-rule-remove", "post", 404),
        ("mission-delete", "post", 302),
    ],
)
def test_only_its_owner_reaches_a_missions_pages(alice, bob, bridge, route, method, owners):
    url = reverse(route, args=[bridge.slug])
    assert getattr(client_of(bob), method)(url).status_code == 404
    assert getattr(Client(), method)(url).url.startswith(reverse("login"))
    assert getattr(client_of(alice), method)(url).status_code == owners


def test_a_friend_reads_the_mission_before_joining_and_from_the_table(alice, bob, make_user, bridge):
    terms = {"army": muster(alice), "against": "friend", "dice": "server", "mission": bridge.slug}
    client_of(alice).post(reverse("battle-new"), terms)
    [listing], guest = battles.of(alice), client_of(bob)
    invitation = reverse("battle-join", args=[listing.join_token])
    assert "Hold" in guest.get(guest.get(invitation).context["mission_url"]).text
    url = reverse("battle-mission", args=[listing.id])
    assert url in guest.post(invitation, {"army": muster(bob)}, follow=True).text
    assert "Hold" in guest.get(url).text
    assert shown(guest.get(f"{NEW}?battle={listing.id}"))["briefing"] == bridge.briefing
    outsider = client_of(make_user("carol"))
    for closed in (url, f"{NEW}?battle={listing.id}", f"{NEW}?from={bridge.slug}"):
        assert outsider.get(closed).status_code == 404
    assert Client().get(url).status_code == 302


def test_a_campaigns_player_reads_and_picks_the_organizers_mission(alice, bob, make_user, bridge):
    campaign, client = club(alice, bob, make_user("carol")), client_of(bob)
    lent, game = (
        reverse("campaign-missions", args=[campaign.id]),
        reverse("campaign-game", args=[campaign.id, 1]),
    )
    assert bridge.slug in client.get(lent).text
    assert "Hold" in client.get(f"{lent}?mission={bridge.slug}").text
    assert "?mission=supply-drop" in client.get(lent).text
    assert "<h1>Supply Drop</h1>" in client.get(f"{lent}?mission=supply-drop").text
    assert client_of(make_user("dan")).get(lent).status_code == 404
    assert f'value="{bridge.slug}"' in client.get(game).text
    client.post(game, {"kind": "begin", "mission": bridge.slug})
    assert in_battles.of_battle(battles.of(bob)[0]) == bridge


def test_a_challenge_names_its_mission_wherever_it_can_be_accepted(alice, bob, bridge):
    listing = battles.start(alice, [muster(alice), muster(bob)], mission=bridge)
    for url in (reverse("battles"), listing.row.get_absolute_url()):
        assert reverse("battle-mission", args=[listing.id]) in client_of(bob).get(url).text
