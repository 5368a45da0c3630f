"""Drop Pods, a Blast's arrow and a free roll, on two phones."""

from playwright.sync_api import expect

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.reading import read_army
from tests.campaigns.web.battles.test_turn_sheets import Filler
from tests.campaigns.web.battles.test_two_phones import button, phone_of
from tests.support.battles import army_of
from tests.support.game import gun, marines, vehicle
from tests.support.sheets import JUMPERS, TACTICAL, starter_battle

POD = vehicle(name="Drop Pod", capacity=10)
ARMY = [POD, POD, marines(5), marines(3, gun("Frag missile", rules=["Blast"])) | {"name": "Devastators"}]


def test_the_sheets_put_a_unit_in_reserve_bring_it_on_and_take_a_test(alice):
    player = Filler(alice, starter_battle(alice, alice))
    player.sends("deploy", JUMPERS, _place="deep_strike")
    assert "due from reserve" not in player.get().text
    player.skips(6)
    assert "1 unit due from reserve" in player.get().text
    player.sends("reserves")
    assert player.progress.pending.question.step == "deep_strike"
    for pick in ("0", "safe"):
        battles.act(alice, player.id, {"kind": "answer", "entries": [{"pick": [pick]}]})
    assert "arrived by Deep Strike" in player.get().text
    assert "an Initiative test at -1" in player.sends("test", TACTICAL, test="initiative", modifier=-1).text


def test_a_pod_lands_by_its_arrow_while_the_opponent_rolls_a_die(live_server, new_page, alice, bob):
    ids = [armies.create(alice, read_army({"name": "Red", "units": ARMY})).pk, army_of(bob, "Blue").pk]
    battle = battles.accept(bob, battles.start(alice, ids).id).id
    for unit, place in (("a1", {"reserve": True}), ("a2", {"reserve": True}), ("a3", {"transport": "a1"})):
        battles.act(alice, battle, {"kind": "deploy", "unit": unit} | place)
    red, blue = (phone_of(user, new_page, live_server.url, battle) for user in (alice, bob))
    expect(blue.locator("#due-reserves")).to_have_count(0)
    red.locator("#due-reserves").click()
    button(red, "Bring them on").click()
    button(red, 'It scatters 2D6"').click()
    for phone in (red, blue):
        expect(phone.locator("#prompt .arrow svg")).to_be_visible(timeout=20_000)

    blue.locator("#open-menu").click()
    button(blue, "Roll dice").click()
    blue.get_by_label("Read as").select_option("scatter")
    blue.get_by_label("What it is for").fill("A stray shell")
    expect(blue.get_by_label("How many dice", exact=True)).to_have_value("2")
    expect(blue.locator("#question-first")).to_be_hidden()
    button(blue, "Roll").click()
    expect(red.locator("#latest")).to_contain_text("A stray shell", timeout=20_000)

    button(red, "It landed safely").click()
    expect(blue.locator("#latest")).to_contain_text("Marine got out of Drop Pod #1", timeout=20_000)
    battles.act(alice, battle, {"kind": "shoot", "attacker": "a4", "target": "b1", "range": 12})
    expect(red.locator("#prompt .arrow")).to_have_count(3, timeout=20_000)
    assert battles.audit(alice, battle).sound
