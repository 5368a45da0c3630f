import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.services.battles import battles
from campaigns.services.lab import house_rules, rulesets
from rules.core.ruleset import STANDARD
from rules.reading import read_ruleset, ruleset_data
from tests.support.battles import army_of, client_of, log_in

HOUSE = read_ruleset({"chris_save": True, "pen_overrides": {"<b>Gun</b>": 0}, "terrain": {"Hedge": {}}})


@pytest.fixture
def club(alice):
    return rulesets.create(alice, "Club rules", HOUSE)


def shown(page):
    values = {field.name: field.value() for field in page.context["form"]}
    return {name: "" if value is None else value for name, value in values.items() if value is not False}


def test_every_part_of_a_ruleset_has_words():
    data = ruleset_data(STANDARD)
    assert data.keys() == {*house_rules.OPTIONS, *house_rules.TABLES, "special_rules"}
    assert all(
        table.rows.keys() == data[name].keys() for name, table in house_rules.TABLES.items() if table.rows
    )


def test_the_form_gives_back_the_ruleset_that_it_was_given(alice, club):
    client, url = client_of(alice), reverse("ruleset-edit", args=[club.saved_id])
    page = client.post(url, shown(client.get(url)) | {"note": "Same"}, follow=True)
    assert "&lt;b&gt;Gun" in page.text
    saved = rulesets.version(alice, club.saved_id)
    assert (saved.label, saved.ruleset) == ("Club rules v2", HOUSE)


def test_faults_are_named_and_nothing_typed_is_lost(alice):
    client, url = client_of(alice), reverse("ruleset-new")
    wrong = {
        "name": "Mine",
        "distances-run_dice": 0,
        "pen_overrides-0-name": "Lasgun",
        "terrain-6-name": "ruin",
    }
    typed = shown(client.get(url)) | wrong
    page = client.post(url, typed)
    assert page.status_code == 400
    for words in ("from 1 to 10", "Give Lasgun a number", "ruin is already in", 'value="Mine"'):
        assert words in page.text
    longer = shown(client.post(url, typed | {"more": "pen_overrides"}))
    assert (longer["pen_overrides-0-name"], longer["pen_overrides-6-name"]) == ("Lasgun", "")
    assert not rulesets.owned_by(alice)


def test_an_override_is_offered_names_and_two_spellings_of_one_are_refused(alice):
    client, url = client_of(alice), reverse("ruleset-new")
    page = client.get(url)
    assert '<option value="Power armour">' in page.text
    rows = {"0-name": "Power armour", "0-value": 6, "1-name": "power armor", "1-value": 7}
    typed = shown(page) | {"name": "Mine"} | {f"av_overrides-{key}": value for key, value in rows.items()}
    assert "power armor is already in" in client.post(url, typed).text


def test_an_edit_from_a_stale_tab_warns_once_and_then_saves(alice, club):
    client, url = client_of(alice), reverse("ruleset-edit", args=[club.saved_id])
    typed = shown(client.get(url)) | {"evasion": "off"}
    rulesets.save(alice, club.saved_id, "Club rules", STANDARD)
    warned = client.post(url, typed)
    assert warned.status_code == 409
    client.post(url, shown(warned))
    assert rulesets.version(alice, club.saved_id, 3).ruleset.evasion == "off"


def test_a_download_uploads_to_another_account_and_a_broken_file_says_where(alice, bob, club):
    def upload(data):
        return client_of(bob).post(reverse("rulesets"), {"file": SimpleUploadedFile("bare.json", data)})

    upload(client_of(alice).get(reverse("ruleset-download", args=[club.saved_id])).content)
    upload(b'{"evasion": "off"}')
    assert "line 1" in upload(b'{"evasion": ').text
    found = {saved.name: rulesets.version(bob, saved.pk).ruleset for saved in rulesets.owned_by(bob)}
    assert found == {"Club rules": HOUSE, "bare": read_ruleset({"evasion": "off"})}


def test_a_rulesets_page_and_a_battles_rules_say_that_an_override_matches_nobody(alice):
    slip = rulesets.create(alice, "Slip", read_ruleset({"av_overrides": {"Powre armour": 6}}))
    assert (
        "No model in your armies or the starters wears" in client_of(alice).get(slip.get_absolute_url()).text
    )
    ids = [army_of(alice, name).pk for name in ("Red", "Blue")]
    started = battles.start(alice, ids, "server", slip.ruleset, slip.label)
    assert "No model here wears" in client_of(alice).get(reverse("battle-rules", args=[started.id])).text


def test_a_friend_reads_the_rules_before_joining_and_an_outsider_cannot(alice, bob, club):
    new = {"army": army_of(alice, "Red").pk, "against": "friend", "dice": "server", "ruleset": club.key}
    assert "Club rules v1" in client_of(alice).post(reverse("battle-new"), new, follow=True).text
    (listed,) = battles.of(alice)
    rules_url = reverse("battle-join-rules", args=[listed.join_token])
    assert rules_url in client_of(bob).get(reverse("battle-join", args=[listed.join_token])).text
    assert "Terrain presets: Hedge" in client_of(bob).get(rules_url).text
    assert client_of(bob).get(reverse("battle-rules", args=[listed.id])).status_code == 404


def test_the_calculator_keeps_to_the_version_in_its_link(alice, bob, club):
    rulesets.save(alice, club.saved_id, "Club rules", STANDARD)
    query = {"ruleset": club.key, "evasion_cap": "99"}
    assert client_of(alice).get(reverse("lab"), query).context["scenario"].ruleset == HOUSE
    assert "not one of yours" in client_of(bob).get(reverse("lab"), query).text


def test_a_home_brewer_on_a_phone_changes_a_weapon_and_sees_the_odds(live_server, page, alice):
    def fits():
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url

    log_in(page, alice, live_server.url)
    page.goto(live_server.url + reverse("rules"))
    fits()
    page.get_by_role("link", name="Your rulesets").click()
    page.get_by_role("link", name="Make a ruleset").click()
    page.get_by_label("Name", exact=True).fill("Club rules")
    page.locator("summary", has_text="Pen overrides").click()
    page.get_by_label("Pen overrides, row 1: Weapon").fill("Boltgun")
    page.get_by_label("Pen overrides, row 1: Pen").fill("3")
    fits()
    page.keyboard.press("Enter")
    page.get_by_text("Pen overrides: Boltgun").wait_for()
    fits()
    page.get_by_role("link", name="See the odds").click()
    page.get_by_text("Exact odds").wait_for()
    assert page.locator("[name=ruleset] :checked").inner_text() == "Club rules v1"
    assert not page.locator(".own-options").is_visible()
