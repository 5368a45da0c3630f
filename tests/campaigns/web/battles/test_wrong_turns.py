import pytest
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.battles import army_of, client_of, log_in

SITE = "http://testserver"


def test_a_stale_form_says_that_nothing_was_saved_and_leads_back(alice):
    client = Client(enforce_csrf_checks=True)
    client.force_login(alice)
    response = client.post(
        "/campaigns/new/", {"name": "Winter"}, headers={"Referer": f"{SITE}/campaigns/new/"}
    )
    assert response.status_code == 403
    assert "nothing was saved" in response.text
    assert 'href="/campaigns/new/">Go back' in response.text


def test_a_form_sent_after_logging_out_comes_back_to_its_page(client, alice):
    page = army_of(alice, "Red").get_absolute_url()
    response = client.post(f"{page}copy/", headers={"Referer": SITE + page}, follow=True)
    assert response.redirect_chain == [(f"/login/?next={page}", 302)]
    assert "that was not saved" in response.text


@pytest.mark.parametrize(
    "referrer",
    ["", "http://[", "http://other.test/", f"{SITE}.other.test/", f"{SITE}//other.test/", "javascript:go()"],
)
def test_an_error_page_leads_back_only_within_the_site(client, db, referrer):
    assert "Go back" not in client.get("/nowhere/", headers={"Referer": referrer}).text


def test_opening_a_buttons_address_gives_a_page_and_not_a_blank(alice):
    response = client_of(alice).get("/logout/")
    assert (response.status_code, "POST" in response["Allow"]) == (405, True)
    assert "nothing was changed" in response.text


def test_the_builder_says_when_a_change_did_not_go_through(live_server, page, alice, console_errors):
    army = army_of(alice, "Red")
    log_in(page, alice, live_server.url)
    page.goto(live_server.url + reverse("army-unit-new", args=[army.pk]))
    add_a_model, notice = page.get_by_role("button", name="Add a model"), page.locator("#unsaved")
    page.context.set_offline(True)
    add_a_model.click()
    expect(notice).to_contain_text("There is no connection")
    page.context.set_offline(False)
    add_a_model.click()
    expect(notice).to_be_hidden()
    army.delete()
    add_a_model.click()
    expect(notice).to_contain_text("no such army")
    console_errors.clear()
