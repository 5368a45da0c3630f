import re
from pathlib import Path

from rules.battle.commands import KINDS
from rules.reading import read_ruleset
from tests.support.random_play import TAUGHT
from tests.support.random_scoring import SHORT_MISSION
from tests.support.sheets import (
    BIKES,
    CAPTAIN,
    CHIMERA,
    GUARD,
    JUMPERS,
    RHINO,
    STEALTH,
    TACTICAL,
    starter_battle,
)

MANUAL = Path(__file__).parents[4] / "docs" / "api.md"


def test_every_kind_of_action_is_played_and_the_log_passes_its_audit(api, alice, bob):
    url, played = f"/api/v1/battles/{starter_battle(alice, bob)}/", set()
    red, blue = api(alice), api(bob)

    def act(client, kind, **fields):
        quiet = {"ask": False} if "ask" in KINDS[kind].__struct_fields__ else {}
        response = client.post(f"{url}actions/", {"kind": kind} | quiet | fields)
        assert response.status_code == 201, response.json()
        played.add(kind)
        state = response.json()
        return state | {unit["id"]: unit for unit in state["units"]}

    def effects(unit):
        return {effect["name"] for effect in unit["effects"]}

    assert (
        act(red, "pregame", step="deployment", deployment="diagonal")["pregame"]["deployment"] == "diagonal"
    )
    assert act(red, "warlord", unit=CAPTAIN)["pregame"]["warlords"] == [{"model": "a2.0", "trait": None}]
    assert act(red, "deploy", unit=BIKES, reserve=True)[BIKES]["place"] == "reserve"
    assert act(red, "deploy", unit="a4", arrival="outflank", override="Agreed")["a4"]["arrival"] == "outflank"
    assert act(red, "catch_up", turns=6)["turn"] == 4
    assert act(red, "reserves", units=["a4"])["a4"]["place"] == "table"
    assert act(red, "arrive", unit=BIKES)[BIKES]["place"] == "table"
    assert act(red, "join", unit=CAPTAIN, host=TACTICAL)[CAPTAIN]["host"] == TACTICAL
    assert act(red, "leave", unit=CAPTAIN)[CAPTAIN]["host"] is None
    assert act(red, "embark", unit=CAPTAIN, transport=RHINO)[CAPTAIN]["place"] == "transport"
    assert act(red, "disembark", unit=CAPTAIN, override="Agreed")[CAPTAIN]["place"] == "table"
    assert "pack_move" in effects(act(red, "move", unit=JUMPERS, distance=12, pack=True)[JUMPERS])
    ram = act(red, "ram", attacker=RHINO, target=CHIMERA, distance=8, dice="typed")
    assert act(red, "cancel", action=ram["pending"]["began"])["pending"] is None
    assert act(blue, "cover", unit=GUARD, visual_cover=2)[GUARD]["visual_cover"] == 2
    assert act(red, "next_phase")["phase"] == "shooting"
    assert act(red, "run", unit=CAPTAIN, dice="typed")["pending"]
    assert "ran" in effects(act(red, "answer", entries=[{"faces": [4]}])[CAPTAIN])
    assert "jinking" in effects(act(red, "jink", unit=BIKES)[BIKES])
    assert "gone_to_ground" in effects(act(blue, "go_to_ground", unit=STEALTH)[STEALTH])
    shot = act(red, "shoot", attacker="a4", target=GUARD, range=12, casualties=1)
    assert shot["event"]["casualties"] == 1
    ducked = act(blue, "test", unit="b3", test="pinning", dice="typed", entries=[{"faces": [6, 6]}])
    assert "gone_to_ground" in effects(ducked["b3"])
    charged = act(red, "charge", attacker=TACTICAL, target=GUARD, distance=2, overwatch=False, succeeded=True)
    assert charged[GUARD]["engaged"] == [TACTICAL]
    assert "struck" in effects(act(red, "strike", attacker=TACTICAL, target=GUARD, casualties=0)[TACTICAL])
    assert "fought" in effects(act(red, "fight", unit=TACTICAL, losses=[])[GUARD])
    assert "tried_hit_and_run" in effects(act(red, "hit_and_run", unit=TACTICAL, override="Agreed")[TACTICAL])
    asked = act(red, "adjust", unit=GUARD, models_left=3)
    agreed = act(blue, "consent", request=asked["requests"][0]["seq"], agree=True)
    assert (agreed[GUARD]["models_left"], agreed["requests"]) == (3, [])
    assert act(red, "next_turn")["active_side"] == 1
    assert act(blue, "choices", side=1, choices={"jink": "no"})["choices"][1]["jink"] == "no"
    night = act(blue, "night_fighting", on=True)
    assert (night["night"], act(blue, "undo", action=night["seq"])["night"]) == (True, False)
    asked = act(red, "teach", rule={"name": "Range Drill", "reminder": "Measure twice."})
    assert act(blue, "consent", request=asked["requests"][0]["seq"], agree=True)["requests"] == []
    assert act(blue, "score", side=1, points=2)["points"] == [0, 2]
    assert len(act(red, "roll", count=3, note="Dangerous terrain")["event"]["rolled"]) == 3
    act(red, "note", note="Well played")
    assert act(red, "finish")["winner"] == 1
    checks = red.get(f"{url}audit/").json()["streams"][0]["checks"]
    assert checks["dice"]["status"] == "passed"
    assert "failed" not in {check["status"] for check in checks.values()}
    url = f"/api/v1/battles/{starter_battle(alice, bob, ruleset=read_ruleset(TAUGHT))}/"
    passed = {"dice": "typed", "entries": [{"count": 1}]}
    assert "ability" in effects(
        act(red, "ability", unit=CAPTAIN, ability="Steady", target=TACTICAL, **passed)[TACTICAL]
    )
    switched = act(red, "switch", unit=GUARD, switches=[{"unit": GUARD, "rule": "Grudge"}])
    assert switched["event"]["flags"] == ["switch"]
    listed = blue.get(f"{url}abilities/").json()
    assert listed[TACTICAL]["in_force"] == [{"rule": "Steady", "until": 2}]
    assert listed[GUARD]["switches"] == [{"rule": "Grudge", "question": "An old foe?", "on": True}]
    (spent,) = listed[CAPTAIN]["abilities"]
    assert (spent["uses_left"], TACTICAL in spent["targets"], "once a turn" in spent["refusal"]) == (
        0,
        False,
        True,
    )
    act(red, "powers", unit=CAPTAIN, powers=["Guide"], mastery_level=2)
    rolled = act(red, "warp_charge", dice="typed", entries=[{"faces": [3]}])
    assert rolled["warp_charge"] == {"until": 2, "rolled": 3, "dice": [5, 3]}
    (guide,) = blue.get(f"{url}abilities/").json()[CAPTAIN]["powers"]
    assert (guide["warp_charge"], guide["refusal"], TACTICAL in guide["targets"]) == (1, "", True)
    cast = act(red, "cast", unit=CAPTAIN, power="Guide", dice="typed", deny=0, entries=[{"faces": [4, 1]}])
    assert (cast["warp_charge"]["dice"], "ability" in effects(cast[CAPTAIN])) == ([3, 3], True)
    halves = act(red, "split", unit=TACTICAL, models=[f"a1.{n}" for n in range(5, 10)], override="Late")
    assert (halves["a1b"]["name"], halves["a1b"]["models_left"]) == ("Tactical Squad (B)", 5)
    assert "a1b" not in act(red, "merge", unit=TACTICAL, others=["a1b"], override="Late")
    led = act(red, "assign", unit=TACTICAL, leaders=[{"model": "a1.0", "host": "a4"}], override="Agreed")
    assert (led["a1b"]["host"], led["a1b"]["combined"]) == ("a4", True)
    assert act(red, "abandon")["status"] == "abandoned"
    url = f"/api/v1/battles/{starter_battle(alice, bob, mission=SHORT_MISSION)}/"
    assert act(red, "objectives", held=[{"objective": 0, "side": 1}])["scoring"]["final_points"] == [0, 3]
    act(red, "catch_up", turns=2)
    assert act(blue, "end_roll", dice="typed", entries=[{"faces": [2]}])["scoring"]["last_turn"] == 1
    assert played == set(KINDS)


def test_the_api_lists_how_each_unit_may_move(api, alice):
    moves = api(alice).get(f"/api/v1/battles/{starter_battle(alice, alice)}/moves/").json()[JUMPERS]
    assert [(way["phase"], way["pack"], way["inches"]) for way in moves] == [
        ("movement", False, 6),
        ("movement", True, 12),
        ("shooting", True, 12),
    ]


def test_the_manual_names_every_kind_and_field():
    named = set(re.findall(r"\w+", " ".join(re.findall(r'`"?(\w+)', MANUAL.read_text()))))
    assert {
        word for kind, shape in KINDS.items() for word in (kind, *shape.__struct_fields__)
    } - named == set()
