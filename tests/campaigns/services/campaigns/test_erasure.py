import pytest
from django.apps import apps
from django.contrib.sessions.models import Session

from campaigns.ledger.audit.export import audit
from campaigns.models import User
from campaigns.models.attempt import Attempt
from campaigns.models.battle import Battle
from campaigns.services.accounts import erasure, logins, tokens
from campaigns.services.battles import battle_logs, battles
from campaigns.services.campaigns import founding, logs, members
from campaigns.services.lab import rulesets
from rules.errors import BadInput
from tests.support.battles import army_of, battle_between, client_of
from tests.support.campaigns import club


def tables_holding(word):
    return [
        model.__name__ for model in apps.get_models() if word in str(list(model.objects.values())).lower()
    ]


def named(army):
    """The army bears its owner's name, and its units do not."""
    army.name = "Zebediah's own"
    army.save()
    return army


@pytest.fixture
def zeb(make_user):
    return make_user("Zebediah")


@pytest.fixture
def campaign(alice, bob, zeb):
    zeb.username = "Red"  # The club names units after their player, and unit names stay.
    made = club(alice, zeb, bob)
    zeb.refresh_from_db()
    made.seen.row.members.filter(user=zeb).update(name="Zebediah", army_name="Zebediah's own")
    return made


def test_deleting_an_account_leaves_no_name_or_note_and_every_chain_verifies(campaign, zeb, bob, password):
    fought = campaign.fight()
    campaign.do("dispute", zeb, game=1, reason="Zebediah objects")
    friendly = battle_between(zeb, bob)
    battles.act(zeb, friendly, {"kind": "note", "note": "Zebediah was here"})
    battles.act(bob, friendly, {"kind": "note", "note": "Bob was here"})
    Battle.objects.filter(pk=friendly).update(ruleset_name=rulesets.create(zeb, "Zebediah's rules").label)
    zeb.seats.update(army_name="Zebediah's own")
    battles.start(zeb, [named(army_of(zeb, "Red")).pk])
    battles.start(bob, [army_of(bob, "Blue").pk, named(army_of(zeb, "Red")).pk])
    tokens.issue(zeb, "Zebediah's script")
    with pytest.raises(BadInput):
        logins.log_in("zebediah", "wrong", "elsewhere")
    phone, _laptop = client_of(zeb), client_of(zeb)

    assert "not your current password" in phone.post("/account/delete/", {"password": "wrong"}).text
    assert "account is deleted" in phone.post("/account/delete/", {"password": password}, follow=True).text

    assert tables_holding("zebediah") == tables_holding(zeb.pk) == []
    assert (Session.objects.count(), Battle.objects.count()) == (0, 2)
    assert Attempt.objects.count() == 2  # Those counted against the two addresses.
    for pieces in (logs.export(bob, campaign.id), battle_logs.export(bob, friendly)):
        exported = b"".join(pieces)
        assert b"zebediah" not in exported.lower()
        assert audit(exported.splitlines()).sound
    assert b"Bob was here" in exported
    pages = [f"/battles/{battle}/{page}" for battle in (fought, friendly) for page in ("", "log/", "report/")]
    pages += [f"/campaigns/{campaign.id}/{page}" for page in ("", "players/", "games/", "timeline/")]
    reader = client_of(bob)
    assert {page: reader.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)
    for page in ("/battles/", f"/battles/{friendly}/", f"/campaigns/{campaign.id}/"):
        assert "Former player" in reader.get(page).text, page


def test_a_seat_given_up_earlier_loses_the_name_too(campaign, zeb, api, password):
    members.remove_member(zeb, campaign.id, campaign.seats[0])
    assert api(zeb).post("/api/v1/account/delete/", {"password": password}).status_code == 204
    assert tables_holding("zebediah") == []


def test_the_only_organizer_must_hand_over_first(campaign, alice, api, password):
    refused = api(alice).post("/api/v1/account/delete/", {"password": password})
    assert refused.status_code == 409
    assert "Winter Campaign" in refused.text
    page = client_of(alice).post("/account/delete/", {"password": password})
    assert (page.status_code, "Hand over first" in page.text) == (409, True)
    members.change_member(alice, campaign.id, campaign.seats[1], organizer=True)
    erasure.delete_account(alice, password, "")
    assert not User.objects.named("alice")


def test_a_campaign_with_no_other_account_in_it_closes_after_a_warning(zeb, password):
    seen = founding.create(zeb, {"name": "Zebediah's war", "public": True})
    assert "closes for good" in client_of(zeb).get("/account/delete/").text
    erasure.delete_account(zeb, password, "")
    seen.row.refresh_from_db()
    assert (seen.row.public, seen.row.live_invite, tables_holding("zebediah")) == (False, "", [])
