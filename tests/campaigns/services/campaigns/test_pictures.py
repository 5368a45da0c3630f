import pytest
from django.test import Client

from campaigns.models.picture import Picture, PictureFile
from campaigns.services.accounts import erasure
from campaigns.services.campaigns import access, deletion, members, pictures
from campaigns.services.errors import Forbidden, TooMany
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.pictures import kept, upload


@pytest.fixture
def season(make_user):
    return club(*map(make_user, ("olga", "ann", "ben")))


@pytest.fixture
def spectator(season, make_user):
    user = make_user("sam")
    members.join(user, season.seen.row.live_invite, play=False)
    return user


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_a_private_campaigns_picture_is_for_its_members_and_no_shared_cache(season, spectator, alice, prefix):
    url = prefix + kept(season.players[0], season.id).get_absolute_url()
    for user in (season.organizer, *season.players, spectator):
        answer = client_of(user).get(url)
        assert (answer["Content-Type"], answer["Cache-Control"]) == ("image/webp", "private, no-cache")
        assert (answer["X-Content-Type-Options"], answer.content[8:12]) == ("nosniff", b"WEBP")
    again = {"If-None-Match": answer["ETag"]}
    assert client_of(spectator).get(url, headers=again).status_code == 304
    assert client_of(alice).get(url, headers=again).status_code == 404
    assert Client().get(url).status_code == (401 if prefix else 302)
    type(season.seen.row).objects.update(public=True)
    assert Client().get(f"{url}?small=true").status_code == 200


def test_a_picture_is_not_shown_at_another_campaigns_address(season, alice, bob):
    other = club(alice, alice, bob, public=True)
    picture = kept(season.players[0], season.id)
    assert client_of(alice).get(f"/campaigns/{other.id}/pictures/{picture.pk}/").status_code == 404


def test_only_its_uploader_or_an_organizer_deletes_a_picture(season, spectator, alice, api):
    ann, ben = season.players
    first, second = (f"/api/v1{kept(ann, season.id).get_absolute_url()}" for _ in range(2))
    assert [api(who).delete(first).status_code for who in (ben, spectator, alice, None)] == [
        403,
        403,
        404,
        401,
    ]
    assert api(ann).delete(first).status_code == api(season.organizer).delete(second).status_code == 204
    assert not PictureFile.objects.exists()


def test_whoever_takes_over_a_seat_cannot_delete_the_last_players_pictures(season, alice, api):
    url, seat = f"/api/v1{kept(season.players[0], season.id).get_absolute_url()}", season.seats[0]
    members.remove_member(season.organizer, season.id, seat)
    members.claim_seat(alice, members.offer_seat(season.organizer, season.id, seat).live_claim)
    assert api(alice).delete(url).status_code == 403
    Picture.objects.update(uploader=None)  # As an import leaves it.
    assert api(alice).delete(url).status_code == 204


def test_a_spectator_uploads_nothing(season, spectator):
    with pytest.raises(Forbidden):
        kept(spectator, season.id)


def test_pictures_are_limited_in_number_but_one_can_always_be_replaced(season, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_FOR_A_MEMBER", 1)
    monkeypatch.setattr(pictures, "MAX_FOR_A_CAMPAIGN", 2)
    ann, ben = season.players
    old = kept(ann, season.id).pk
    with pytest.raises(TooMany, match="You can keep 1"):
        kept(ann, season.id)
    kept(ben, season.id)
    with pytest.raises(TooMany, match="A campaign holds 2"):
        kept(season.organizer, season.id)
    seen = access.get(ann, season.id)
    pictures.keep(seen, pictures.prepare(seen, upload(), "post", replacing=old), replacing=old)
    assert PictureFile.objects.count() == 2
    assert not PictureFile.objects.filter(pk=old).exists()


def test_pictures_go_with_their_uploaders_account_and_with_their_campaign(season, password):
    ann, ben = season.players
    kept(ann, season.id)
    bens = kept(ben, season.id)
    erasure.delete_account(ann, password, "")
    assert [row.pk for row in PictureFile.objects.all()] == [bens.pk]
    deletion.delete(season.organizer, season.id)
    assert not Picture.objects.exists()
    assert not PictureFile.objects.exists()
