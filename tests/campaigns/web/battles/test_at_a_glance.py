"""What the table shows of each unit, and of the latest dice."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.web.battles.page import BattlePage
from rules.core.profiles import UnitType
from rules.reading import read_army
from tests.campaigns.web.battles.test_battle_pages import SHOT, Player
from tests.campaigns.web.battles.test_battle_table import aim, button, fits
from tests.campaigns.web.battles.test_two_phones import phone_of
from tests.support.game import LASCANNON, LASGUN, MELTAGUN, PLASMA_GUN, gun, marines, model, unit, vehicle

AUTOCANNON = gun("Autocannon", "Heavy 2", 7, 3, 48)
KRAK = gun("Krak grenade", "Assault 1", 10, 3, 8)
SPILLING = """[...document.querySelectorAll(".unit-button, .button, .chip, .nav a, .tabs")]
    .filter((node) => node.checkVisibility())
    .filter((node) => node.scrollWidth > node.clientWidth + 3 || node.getBoundingClientRect().left < 0)
    .map((node) => node.outerHTML)"""


def squad(*specials):
    return unit(model("Trooper", 8, LASGUN), *(model("Gunner", 1, one) for one in specials), name="Squad")


def playing(user, first, second=None, dice="server"):
    lists = ({"name": "Red", "units": first}, {"name": "Blue", "units": second or [marines(10)]})
    started = battles.start(user, [armies.create(user, read_army(one)).pk for one in lists], dice)
    return Player(user, battles.accept(user, started.id).id)


def act(player, kind, **fields):
    return battles.act(player.user, player.id, {"kind": kind, **fields})


def summaries(player):
    page = BattlePage(player.user, battles.get(player.user, player.id))
    return [page.unit(key) for key in page.table.pins if key.startswith("a")]


def latest(player):
    return player.get("live/").text.partition('class="dice-rows"')[2].partition('class="flags"')[0]


@pytest.mark.parametrize(
    ("loads", "told"),
    [
        ([[LASCANNON]], [""]),
        ([[LASCANNON], [LASCANNON]], ["", ""]),
        ([[PLASMA_GUN, LASCANNON], [PLASMA_GUN, AUTOCANNON], [PLASMA_GUN]], ["lascannon", "autocannon", ""]),
        ([[KRAK, AUTOCANNON], [MELTAGUN]], ["autocannon", "meltagun"]),
        ([[MELTAGUN], [MELTAGUN, MELTAGUN]], ["meltagun", "2 \N{MULTIPLICATION SIGN} meltagun"]),
        (
            [[LASCANNON, MELTAGUN], [LASCANNON, PLASMA_GUN], [AUTOCANNON, MELTAGUN]],
            ["lascannon, meltagun", "lascannon, plasma gun", "meltagun"],
        ),
    ],
)
def test_namesakes_are_told_apart_by_as_few_weapons_as_will_do(alice, loads, told):
    assert [one.weapon for one in summaries(playing(alice, [squad(*load) for load in loads]))] == told


def test_a_weapon_is_named_in_menus_and_only_while_its_bearer_lives(alice):
    red = playing(alice, [squad(LASCANNON), squad(AUTOCANNON), marines(1, rules=["Independent Character"])])
    assert "Squad #1, lascannon" in red.reads("sheet/?_sheet=join&unit=a3")
    assert "Squad #1, lascannon 9/9" in red.reads()
    act(red, "adjust", unit="a1", wounds=[1] * 8 + [0])
    act(red, "adjust", unit="a2", models_left=0)
    assert [one.label for one in summaries(red)] == ["Squad #1", "Squad #2, autocannon", "Marine #1"]
    assert "Squad #1 8/9" in red.reads()


def test_a_casualty_does_not_lengthen_the_names_of_units_that_are_armed_alike(alice):
    alike = squad(PLASMA_GUN, AUTOCANNON, KRAK)
    red = playing(alice, [alike, alike, squad(PLASMA_GUN, LASCANNON)])
    act(red, "adjust", unit="a1", wounds=[1] * 8 + [0, 1, 1])
    assert [one.weapon for one in summaries(red)] == ["autocannon", "autocannon", "lascannon"]


def test_the_parts_of_a_split_unit_say_which_took_which_weapon(alice):
    red = playing(alice, [squad(MELTAGUN, LASCANNON) | {"rules": ["Combat Squads"]}])
    act(red, "split", unit="a1", models=[f"a1.{n}" for n in (0, 1, 2, 3, 9)])
    assert [one.label for one in summaries(red)] == ["Squad, meltagun", "Squad (B), lascannon"]


def test_every_type_of_unit_has_an_icon_and_says_what_it_is(alice):
    html = playing(alice, [marines(type="jump_infantry")]).get().text
    assert set(re.findall(r'<symbol id="unit-icon-(\w+)"', html)) == set(get_args(UnitType))
    assert 'aria-label="jump infantry"><use href="#unit-icon-jump_infantry"' in html


def test_a_unit_is_ticked_for_the_phase_in_which_it_acted(alice):
    red = playing(alice, [marines(), marines()])
    act(red, "move", unit="a2", distance=6)
    assert [one.acted for one in summaries(red)] == [False, True]
    act(red, **SHOT)
    assert [one.acted for one in summaries(red)] == [True, False]
    assert red.get("live/").text.count("Has acted in this phase") == 1
    act(red, "next_turn")
    assert "Has acted" not in red.get("live/").text


def test_the_dead_the_reserves_and_the_embarked_are_folded_away_and_counted(alice):
    red = playing(alice, [marines(), marines(), marines(), marines(), vehicle(capacity=10)])
    act(red, "deploy", unit="a1", reserve=True)
    act(red, "embark", unit="a2", transport="a5")
    for key in ("a3", "a4"):
        act(red, "adjust", unit=key, models_left=0)
    assert [one.fold for one in summaries(red)] == ["reserve", "embarked", "destroyed", "destroyed", ""]
    for page in ("", f"log/{red.seq}/"):
        assert re.search("Carrying Marine #2 Embarked 1 .* In reserve 1 .* Destroyed 2 ", red.reads(page))


def test_the_latest_entry_shows_each_die_and_heaps_a_great_many_by_face(alice):
    red = playing(alice, [marines(5), marines(60)], [marines(100)])
    faces = act(red, **SHOT).event.working[0].faces
    shown = re.findall(r'class="die die-(\d) (\w+)"', latest(red))[:10]
    assert shown == [(str(face), "pass" if face >= 3 else "fail") for face in sorted(faces, reverse=True)]
    faces = act(red, **SHOT | {"attacker": "a2"}).event.working[0].faces
    heaps = re.findall(r">(\d)</span>\s*\N{MULTIPLICATION SIGN}(\d+)", latest(red).partition("Wound")[0])
    assert len(faces) == 120
    assert {int(face): int(times) for face, times in heaps} == {face: faces.count(face) for face in faces}


def test_a_count_is_shown_as_a_count_with_no_faces(alice):
    red = playing(alice, [marines(5)], dice="typed")
    act(red, **SHOT, entries=[{"count": 7}, {"count": 4}, {"count": 1}])
    assert re.findall(r"\d\+|\b\d+/\d+", latest(red)) == ["3+", "7/10", "4+", "4/7", "4+", "3/4"]
    assert 'class="die' not in latest(red)


def test_a_large_army_fits_a_phone_at_any_size_of_text_and_its_folds_stay_open(live_server, new_page, alice):
    tanks = [vehicle(LASCANNON, name="Battle Tank Squadron")] * 5
    red = playing(alice, [squad(LASCANNON), squad(AUTOCANNON)] * 8 + tanks)
    act(red, "adjust", unit="a2", models_left=0)
    phone = phone_of(alice, new_page, live_server.url, red.id)
    expect(phone.locator("#unit-a21")).to_be_in_viewport()
    expect(phone.locator("#unit-a2")).to_be_hidden()
    phone.get_by_text("Destroyed 1").click()
    aim(phone, "a1", "b1")
    button(phone, "Roll").click()
    expect(phone.locator("#latest .dice-rows .die").first).to_be_in_viewport()
    expect(phone.locator("#latest .working")).to_be_hidden()
    phone.click("#unit-a2")
    expect(button(phone.locator("#picked"), "Adjust")).to_be_visible()
    # The browser's own setting, since a style on the page would not reach the media queries.
    settings = phone.context.new_cdp_session(phone)
    for pixels in (16, 24, 32):
        settings.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})
        expect(phone.locator("html")).to_have_css("font-size", f"{pixels}px")
        fits(phone)
        assert phone.evaluate(SPILLING) == []
    phone.click("#unit-a3")
    assert phone.evaluate(SPILLING) == []
    button(phone.locator("#picked"), "Card").click()
    expect(phone.locator("#sheet .stats").first).to_be_visible()
    assert phone.locator("#sheet").evaluate("(sheet) => sheet.scrollWidth <= sheet.clientWidth")
