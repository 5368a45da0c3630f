"""Modifiers, abilities, switches and reminders on the sheets, the card and the calculator."""

import json
import re
from urllib.parse import urlencode

import pytest

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.web.fields import command_data
from fluffhammer import odds_report
from rules.core.shapes import plain
from rules.odds import scenario_odds
from rules.reading import read_army
from tests.campaigns.web.battles.test_battle_pages import Player
from tests.support.battles import client_of
from tests.support.codices import GUARD, NECRONS, RANK_FIRE, guard_against_necrons
from tests.support.game import guardsmen
from tests.support.sheets import Form

RULES = [
    {"name": "Banner", "aura": "friends", "effects": [{"stat": "bs", "add": 1}]},
    {"name": "Hardy", "effects": [{"stat": "t", "add": 2}]},
    {"name": "Spotter", "reminder": "It sees over walls.", "at": ["shooting"]},
    {"name": "Cheap"},
]
SHOT = {"kind": "shoot", "attacker": "a2", "target": "b1", "range": 12}
CHARGE = {
    "kind": "charge",
    "attacker": "a2",
    "target": "b1",
    "distance": 2,
    "succeeded": True,
    "entries": [{"count": 0}],
}
PLUS_ONE = "roll=hit&add=1"


@pytest.fixture
def guard(alice, bob):
    odd = guardsmen(rules=["Banner", "Hardy", "Spotter", "Cheap", "Zorblat"])
    return Player(alice, guard_against_necrons(alice, bob, guard=[*GUARD, odd], special_rules=RULES))


def sheet(name, **fields):
    return f"sheet/?{urlencode({'_sheet': name} | fields)}"


def act(player, **command):
    return battles.act(player.user, player.id, command)


@pytest.mark.parametrize("name", ["shoot", "strike", "charge", "fight"])
def test_a_sheet_shares_no_id_with_the_table_whose_element_its_redraw_would_replace(guard, name):
    if name == "fight":
        act(guard, **CHARGE)
    address = sheet(name, unit="a2") if name == "fight" else sheet(name, attacker="a2", target="b1")
    on_table, on_sheet = (set(re.findall(r' id="([^"]+)"', guard.get(page).text)) for page in ("", address))
    assert on_table & on_sheet == {"sheet-title"}  # The table's is in a template.


def test_a_record_in_a_list_may_be_one_field():
    posted = {"kind": ["shoot"], "modifiers.target": ["stat=t&add=-1", "", "grant=Hit+%26+Run"]}
    assert command_data(posted.items())["modifiers"] == {
        "target": [{"stat": "t", "add": -1}, {"grant": "Hit & Run"}]
    }


@pytest.mark.parametrize("name", ["shoot", "strike", "charge", "fight"])
def test_every_modifier_on_a_sheet_can_be_played(guard, name):
    if name == "fight":
        act(guard, **CHARGE)
    address = sheet(name, unit="a2") if name == "fight" else sheet(name, attacker="a2", target="b1")
    form = Form(guard.get(address).text)
    chips = [(c["name"], c["value"]) for c in form.controls if c["ticks"] and "modifiers" in c["name"]]
    assert len(chips) > 15
    for some in (chips[::2], chips[1::2]):
        shown = guard.get(f"{address}&{urlencode(some)}").context
        assert "problem" not in shown
        assert sum(len(words.split(", ")) for words in shown["modified"]) == len(some)


def test_modifiers_change_the_odds_of_a_charge_and_of_a_fight(guard):
    charge = sheet("charge", attacker="a2", target="b1")
    assert '72% to make 6"' in guard.reads(charge)
    assert '83% to make 6"' in guard.reads(
        f"{charge}&{urlencode({'modifiers.attacker': 'roll=charge&add=1'})}"
    )
    act(guard, **CHARGE)
    assert "20 attacks, 3+" in guard.reads(sheet("fight", unit="a2", **{"orders.0.modifiers": PLUS_ONE}))


def test_a_modifier_survives_a_retake(guard, bob):
    guard.posts(SHOT | {"modifiers.attacker": PLUS_ONE})
    began = guard.seq
    act(guard, kind="answer", entries=[{"count": 9}])
    asked = guard.seq
    request = act(guard, kind="cancel", action=began).seq
    battles.act(bob, guard.id, {"kind": "consent", "request": request, "agree": True})
    assert guard.posts({"kind": "retake", "asked": asked}).status_code == 200
    assert "Modifier for First Squad: +1 on rolls to hit." in guard.reads()


def test_a_switch_is_remembered_and_can_be_cleared_on_the_sheet(guard):
    address = sheet("shoot", attacker="a2", target="b1")
    for on, needs in ((True, "20 shots, 3+"), (False, "20 shots, 4+")):
        form = Form(guard.get(sheet("switch", unit="a2")).text)
        (box,) = (control for control in form.controls if control["ticks"])
        assert box["on"] != on
        box["on"] = on
        assert guard.posts(form.fields()).status_code == 200
        assert needs in guard.reads(address)
    assert "Banner was switched off for First Squad." in guard.reads("log/")


def test_switching_the_opponents_unit_is_flagged_only_when_it_changes(guard, bob):
    switch = {"kind": "switch", "unit": "a2", "switches": [{"unit": "a2", "rule": "Banner"}]}
    assert [battles.act(bob, guard.id, switch).event.flags for _ in range(2)] == [("switch",), ()]
    assert "apply to First Squad: Banner on." in guard.reads()


def test_an_order_offers_lawful_targets_first_and_adjust_keeps_it(guard):
    act(guard, kind="ability", unit="a1", ability=RANK_FIRE, target="a2", entries=[{"count": 1}])
    lawful, _, others = guard.reads(sheet("orders", unit="a1")).partition("Other units")
    assert ("Second Squad Ld 7" in lawful, "First Squad" in lawful) == (True, False)
    assert "First Squad has already had one" in others
    form = Form(guard.get(sheet("adjust", unit="a2")).text)
    form.enter("effects.2.name", "concussed")
    assert guard.posts(form.fields()).status_code == 200
    assert "30 shots" in guard.reads(sheet("shoot", attacker="a2", target="b1"))


def test_a_sheet_shows_only_the_reminders_and_unknown_rules_of_its_attack(guard):
    own, other = (guard.reads(sheet("shoot", attacker=key, target="b1")) for key in ("a5", "a2"))
    for words in ("Spotter. It sees over walls.", "Not automated: Zorblat"):
        assert (words in own, words in other) == (True, False)
    assert "sees over walls" not in guard.reads(sheet("charge", attacker="a5", target="b1"))


def test_a_card_tells_the_kinds_of_rule_apart_and_shows_changed_stats(guard):
    words = guard.reads(sheet("card", unit="a5"))
    for said in ("Spotter reminder", "No effect in play: Cheap", "Zorblat: not automated"):
        assert said in words
    assert 'title="3 before its rules">5<' in guard.get(sheet("card", unit="a5")).text


def test_the_calculator_takes_modifiers_and_switches_and_keeps_them_in_its_link(alice):
    army = armies.create(alice, read_army({"name": "Both", "units": [GUARD[2], NECRONS[0]]}))
    attacker, target = (unit.pk for unit in army.units.all())
    picks = {"attacker_modifiers": PLUS_ONE, "attacker_switches": "Hatred (Necrons)", "target_modifiers": "x"}
    page = client_of(alice).get("/lab/", {"attacker": attacker, "target": target, "kind": "strike"} | picks)
    assert page.context["odds"].steps[0].hits == pytest.approx(10 * 8 / 9)
    assert page.context["link"].endswith(
        "attacker_modifiers=roll%3Dhit%26add%3D1&attacker_switches=Hatred+%28Necrons%29"
    )
    for words in ("Stay down on average", "Modifier: +1 on rolls to hit"):
        assert words in page.text


def test_the_odds_command_says_how_many_stay_down_and_names_the_rules(tmp_path, capsys):
    attack = {"kind": "shoot", "range": 12, "modifiers": {"attacker": [{"grant": "Twin-linked"}]}}
    path = tmp_path / "shot.json"
    path.write_text(json.dumps({"attacker": GUARD[1], "target": NECRONS[0], "attack": attack}))
    odds_report.report(str(path), lambda scenario: plain(scenario_odds(scenario)), as_json=False)
    printed = capsys.readouterr().out
    assert "Lasgun: Modifier: gains Twin-linked" in printed
    fallen, down = (float(line.split()[1]) for line in printed.splitlines() if line.startswith("Mean"))
    assert down == pytest.approx(fallen * 2 / 3, abs=0.01)
