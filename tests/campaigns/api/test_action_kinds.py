import re
from pathlib import Path

from rules.battle.commands import KINDS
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

MANUAL = Path(__file__).parents[3] / "docs" / "api.md"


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

    assert act(red, "deploy", unit=BIKES, reserve=True)[BIKES]["place"] == "reserve"
    assert act(red, "catch_up", turns=6)["turn"] == 4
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
    assert act(blue, "score", side=1, points=2)["points"] == [0, 2]
    act(red, "note", note="Well played")
    assert act(red, "finish")["winner"] == 1
    checks = red.get(f"{url}audit/").json()["streams"][0]["checks"]
    assert checks["dice"]["status"] == "passed"
    assert "failed" not in {check["status"] for check in checks.values()}
    url = f"/api/v1/battles/{starter_battle(alice, bob)}/"
    assert act(red, "abandon")["status"] == "abandoned"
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
