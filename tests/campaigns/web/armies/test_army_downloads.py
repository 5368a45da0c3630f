import pytest
from django.urls import reverse

from campaigns.rosters import read_army_input
from campaigns.rosters.exports import FORMATS, template
from campaigns.services.armies import armies


@pytest.mark.parametrize("format", FORMATS)
def test_an_owner_downloads_an_army_in_the_browser_and_the_api(client, api, alice, format):
    army = armies.from_starter(alice, "ashen-wardens")
    client.force_login(alice)
    for caller, route in ((client, "army-export"), (api(alice), "api:army-export")):
        response = caller.get(reverse(route, args=[army.pk, format]))
        assert f"ashen-wardens.{format}" in response["Content-Disposition"]
        assert read_army_input("", response.content).army == army.profile()


def test_nobody_else_downloads_an_army(client, api, alice, bob):
    army = armies.from_starter(alice, "ashen-wardens")
    client.force_login(bob)
    assert client.get(reverse("army-export", args=[army.pk, "csv"])).status_code == 404
    assert api(bob).get(reverse("api:army-export", args=[army.pk, "csv"])).status_code == 404


@pytest.mark.parametrize("route", ["army-template", "api:army-template"])
def test_anyone_downloads_a_template_in_a_format_that_exists(client, db, route):
    assert read_army_input("", client.get(reverse(route, args=["xlsx"])).content).army == template()
    assert client.get(reverse(route, args=["pdf"])).status_code == 404
