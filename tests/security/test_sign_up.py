from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse
from django.utils import timezone

from campaigns.models import User
from campaigns.models.battle import Battle
from campaigns.models.campaign import Campaign, Member
from campaigns.services.accounts import invitations
from campaigns.services.battles import battles
from campaigns.services.campaigns import founding, members
from fluffhammer import environment
from tests.support.battles import army_of, client_of


@pytest.fixture(autouse=True)
def _invite_only(settings):
    settings.INVITE_ONLY = True


@pytest.fixture
def newcomer(password):
    return {"username": "Nadia", "password": password}


@pytest.fixture(params=["campaign-join", "campaign-claim", "battle-join"])
def link(request, alice):
    seen = founding.create(alice, {"name": "Winter Campaign"})
    seat = members.fill_seat(alice, seen.id, "Nadia")
    tokens = {
        "campaign-join": seen.row.live_invite,
        "campaign-claim": members.offer_seat(alice, seen.id, seat.pk).live_claim,
        "battle-join": battles.start(alice, [army_of(alice, "Red").pk]).join_token,
    }
    return reverse(request.param, args=[tokens[request.param]])


def test_a_link_to_play_lets_a_newcomer_sign_up_and_go_back_to_it(client, link, newcomer, password):
    assert f"/signup/?next={link.replace('/', '%2F')}" in client.get(link, follow=True).text
    assert client.post("/signup/", newcomer | {"again": password, "next": link})["Location"] == link


def test_a_link_to_play_works_in_the_api_until_it_expires(api, link, newcomer):
    body = newcomer | {"invite": f"http://localhost{link}"}
    assert api().post("/api/v1/signup/", body).status_code == 201
    past = timezone.now() - timedelta(days=365)
    Campaign.objects.update(invite_expires_at=past)
    Member.objects.update(claim_expires_at=past)
    Battle.objects.update(created_at=past)
    assert api().post("/api/v1/signup/", body | {"username": "Late"}).status_code == 403


@pytest.mark.parametrize("invite", ["", "/", "guess", "a.b.c", "/invite//", "é.é"])
def test_nobody_signs_up_uninvited(api, client, newcomer, password, invite):
    answer = api().post("/api/v1/signup/", newcomer | {"invite": invite})
    page = client.post("/signup/", newcomer | {"again": password}, query_params={"invite": invite})
    assert (answer.status_code, page.status_code) == (403, 403)
    assert "invite-only" in answer.json()["detail"]
    assert "invite-only" in page.text
    assert not User.objects.exists()


def test_a_site_admins_link_admits_several_people(api, client, make_user, alice, newcomer, password):
    admin = make_user("Olga", is_admin=True)
    address = client_of(admin).post("/accounts/", {"invite": ""}).context["address"]
    assert client.post(address, newcomer | {"again": password}).status_code == 302
    assert api(alice).post("/api/v1/accounts/signup-link/").status_code == 403
    made = api(admin).post("/api/v1/accounts/signup-link/").json()
    for key in ("url", "token"):
        body = newcomer | {"username": key, "invite": made[key]}
        assert api().post("/api/v1/signup/", body).status_code == 201


def test_a_site_admins_link_ends_with_time_or_with_their_password(make_user, monkeypatch):
    admin = make_user("Olga", is_admin=True)
    token = invitations.make(admin).token
    assert invitations.admits(token)
    with monkeypatch.context() as patch:
        patch.setattr(invitations, "LINK_LIFE", timedelta(seconds=-1))
        assert not invitations.admits(token)
    admin.set_password("another-password")
    admin.save()
    assert not invitations.admits(token)


def test_a_misspelt_setting_never_leaves_the_site_open(monkeypatch):
    monkeypatch.setenv("FLUFFHAMMER_SIGN_UP", "invite-only")
    assert environment.invite_only()
    monkeypatch.setenv("FLUFFHAMMER_SIGN_UP", "closed")
    with pytest.raises(ImproperlyConfigured, match="FLUFFHAMMER_SIGN_UP"):
        environment.invite_only()
