"""Entering a game on a phone: with the Wi-Fi down, by keyboard, and mending mistakes."""

import pytest
from playwright.sync_api import expect

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.reading import read_army
from tests.campaigns.web.battles.test_battle_table import actions, aim, browser, button, fits, phone
from tests.support.battles import army_of, battle_between
from tests.support.game import BOLTGUN, guardsmen, model, unit

__all__ = ["browser", "phone"]

LOW_CONTRAST = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const light = (colours) => {
    for (const colour of ["white", ...colours]) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (at) => (at ? [...behind(at.parentElement), getComputedStyle(at).backgroundColor] : []);
  return [...document.querySelectorAll("#table *, #sheet *")]
    .filter((node) => node.checkVisibility() && !node.closest(":disabled"))
    .filter((node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
    .filter((node) => {
      const ratio = light(behind(node)) / light([...behind(node), getComputedStyle(node).color]);
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((node) => node.outerHTML);
}"""
MIXED = unit(model("Terminator", 2, BOLTGUN, av=8), model("Marine", 8, BOLTGUN))


def against(user, target):
    theirs = armies.create(user, read_army({"name": "Blue", "units": [target]}))
    started = battles.start(user, [army_of(user, "Red").pk, theirs.pk], "typed")
    return battles.accept(user, started.id).id


def number(page, name):
    return page.get_by_role("spinbutton", name=name, exact=True)


def test_a_turn_is_played_offline_and_arrives_in_order(phone, alice, console_errors):
    battle = battle_between(alice, alice, "typed")
    page = phone(alice, battle)
    page.context.set_offline(True)
    aim(page, "a1", "b1")
    page.get_by_label("Ruin").check()
    for name, count in (("Hits", "7"), ("Wounds", "8"), ("Failed saves", "0")):
        number(page, name).fill(count)
    assert "more wounds than hits" in number(page, "Wounds").evaluate("input => input.validationMessage")
    number(page, "Wounds").fill("4")
    fits(page)
    button(page, "Keep this attack").click()
    aim(page, "a2", "b2")
    page.get_by_label("Server rolls").check()
    page.get_by_label("Count hits").check()
    button(page, "Keep this attack").click()
    for kind in ("Charge", "Fight"):
        aim(page, "a1", "b1")
        button(page, kind).click()
        button(page, "Keep this attack").click()
    button(page, "Next turn").click()
    expect(page.get_by_text("Pending")).to_have_count(5)

    page.context.set_offline(False)
    expect(page.locator("#question")).to_contain_text("How many hit?")
    expect(page.get_by_text("Pending")).to_have_count(3)
    button(page, "0").click()
    # Boltguns bar a charge: the fight and the turn wait for a reason.
    page.get_by_label("give a reason").fill("Pistols")
    expect(page.get_by_text("Pending")).to_have_count(2)
    button(page, "Override and go ahead").click()
    expect(page.locator("#clock")).to_contain_text("Blue")
    expect(page.locator("#outbox")).to_be_empty()
    expect(page.locator("#unit-b1")).to_contain_text("Ruin")
    kinds = [action.kind for action in actions(alice, battle)]
    assert kinds == ["shoot", "shoot", "answer", "charge", "fight", "next_turn"]
    console_errors[:] = [error for error in console_errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_an_impossible_entry_is_put_right_and_keeps_its_place(phone, alice, console_errors):
    battle = battle_between(alice, alice, "typed")
    page = phone(alice, battle)
    page.context.set_offline(True)
    aim(page, "a1", "b1")
    page.get_by_label("Ruin").check()
    for name, count in (("Hits", "40"), ("Wounds", "4"), ("Failed saves", "1")):
        number(page, name).fill(count)
    page.get_by_role("dialog").get_by_text("A note").click()
    page.get_by_label("Note", exact=True).fill("</textarea> Cocked die")
    button(page, "Keep this attack").click()
    button(page, "Next phase").click()
    expect(page.get_by_text("Pending")).to_have_count(2)
    page.context.set_offline(False)
    page.reload()

    for wrong, better in (("40", "30"), ("30", "7")):
        expect(page.locator("#outbox")).to_contain_text(f"so {wrong} cannot")
        expect(page.get_by_text("Pending")).to_have_count(1)
        button(page, "Change what I entered").click()
        expect(number(page, "Hits")).to_have_value(wrong)
        number(page, "Hits").fill(better)
        button(page, "Keep this attack").click()
    expect(page.locator("#clock [aria-current]")).to_have_text("Assault")
    expect(page.locator("#outbox")).to_be_empty()
    expect(page.locator("#unit-b1")).to_contain_text("Ruin")
    expect(page.locator("#table")).to_contain_text("20 shots, 7 hits, 4 wounds, 1 unsaved")
    expect(page.locator("#table")).to_contain_text("</textarea> Cocked die")
    assert [action.kind for action in actions(alice, battle)] == ["shoot", "next_phase"]
    console_errors[:] = [error for error in console_errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_a_turn_that_could_not_end_leaves_nothing_to_clear_away(phone, alice):
    battle = battle_between(alice, alice, "typed")
    charge = {"attacker": "a1", "target": "b1", "distance": 3, "succeeded": True, "overwatch": False}
    battles.act(alice, battle, {"kind": "charge", **charge})
    page = phone(alice, battle)
    button(page, "Next turn").click()
    expect(page.locator("#outbox")).to_contain_text("has not been fought")
    aim(page, "a1", "b1")
    expect(page.locator("#question-first")).to_be_hidden()
    button(page, "Roll real dice").click()
    expect(page.locator("#question")).to_be_visible()
    expect(page.locator("#outbox")).to_be_empty()
    aim(page, "a2", "b2")
    expect(page.locator("#question-first")).to_be_visible()


def test_a_page_that_is_ahead_of_a_restored_server_starts_afresh(phone, alice):
    page = phone(alice, battle_between(alice, alice))
    page.evaluate("document.getElementById('clock').dataset.seq = 9")
    expect(page.locator("#clock")).to_have_attribute("data-seq", "2")


@pytest.mark.parametrize("target", [guardsmen(), MIXED], ids=["evading", "mixed armour"])
def test_real_dice_take_eight_taps_at_most(phone, alice, target):
    page = phone(alice, against(alice, target))
    aim(page, "a1", "b1")
    page.get_by_label('12\N{EN DASH}24"').check()
    button(page, "Roll real dice").click()
    for seq, count in enumerate("4211", 3):
        expect(page.locator("#clock")).to_have_attribute("data-seq", str(seq))
        if page.locator("#question").count() == 0:
            break
        button(page, count).click()
    expect(page.locator("#latest")).to_contain_text("lost 1 model")
    assert page.evaluate("taps") <= 8


def test_the_level_is_remembered_and_the_defender_names_each_casualty(phone, alice):
    battle = against(alice, MIXED)
    page = phone(alice, battle)
    aim(page, "a1", "b1")
    page.get_by_label("Casualties only").check()
    page.reload()
    aim(page, "a1", "b1")
    number(page, "Models lost").fill("2")
    page.get_by_text("Who dies first").click()
    for name in ("Marine, Boltgun #3", "Terminator, Boltgun #2"):
        button(page, name).click()
    fits(page)
    button(page, "Log the casualties").click()
    expect(page.locator("#latest")).to_contain_text("lost 2 models")
    wounds = battles.get(alice, battle).battle.board.units["b1"].wounds
    assert [place for place, left in enumerate(wounds) if not left] == [1, 4]


def test_an_attack_by_keyboard_is_legible_and_resumes_on_another_phone(phone, alice):
    battle = battle_between(alice, alice, "typed")
    page = phone(alice, battle)

    def press(page, control):
        expect(control).to_be_visible()
        for _ in range(60):
            if control.evaluate("node => node === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {control}")

    def legible():
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
            assert page.evaluate(LOW_CONTRAST) == []

    press(page, page.locator("#unit-a1"))
    press(page, page.locator("#unit-b1"))
    expect(page.locator("#sheet-title")).to_be_focused()
    legible()
    press(page, button(page, "Roll real dice"))
    expect(page.locator("#question")).to_be_focused()
    legible()
    other = phone(alice, battle)
    press(page, button(page, "2"))
    expect(other.locator("#question")).to_contain_text("How many wounded?")
    button(other, "0").click()
    expect(page.locator("#latest[aria-live]")).to_contain_text("Red Alpha fired")
    expect(page.locator("#unit-a1")).to_be_focused()


def test_undo_names_its_action_and_an_older_one_is_corrected(phone, alice, bob):
    battle = battle_between(alice, bob)
    battles.act(
        alice, battle, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 1}
    )
    red = phone(alice, battle)
    button(red, "Undo").click()
    expect(red.get_by_role("dialog")).to_contain_text("Red Alpha fired at Blue Alpha")
    button(red, "Ask to undo event 3").click()
    expect(red.locator("#requests")).to_contain_text("Waiting")
    button(red, "Next phase").click()
    expect(red.locator("#clock [aria-current]")).to_have_text("Assault")

    blue = phone(bob, battle)
    blue.goto(f"{blue.url}?correct=3&unit=b1")
    expect(blue.get_by_role("dialog")).to_contain_text("Correcting event 3: Red Alpha fired")
    number(blue, "Models left").fill("8")
    button(blue, "Save").click()
    expect(red.locator("#latest")).to_contain_text("Event 3 was corrected")


def test_a_phone_that_slept_is_shown_what_it_missed_and_keeps_its_entry(phone, alice, bob):
    battle = battle_between(alice, bob)
    red = phone(alice, battle)
    red.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    red.wait_for_load_state("networkidle")
    battles.act(bob, battle, {"kind": "cover", "unit": "b3", "terrain": "Forest"})
    button(red, "Next phase").click()
    expect(red.locator("#outbox")).to_contain_text("Blue Rhino took cover (Forest)")
    red.reload()
    button(red, "Send it anyway").click()
    expect(red.locator("#clock [aria-current]")).to_have_text("Shooting")
    assert [action.kind for action in actions(alice, battle)] == ["cover", "next_phase"]
