"""Corrections and strikes through the API, where a correction reads the stored log."""

from tests.support.sheets import CHIMERA, GUARD, JUMPERS, STEALTH, TACTICAL, starter_battle


def test_corrections_and_a_strike_are_told_and_pass_the_audit(api, alice):
    url, client = f"/api/v1/battles/{starter_battle(alice, alice)}/", api(alice)

    def act(kind, **fields):
        response = client.post(f"{url}actions/", {"kind": kind} | fields)
        assert response.status_code == 201, response.json()
        return response.json() | {unit["id"]: unit for unit in response.json()["units"]}

    act("deploy", unit=GUARD, transport=CHIMERA)
    wreck = act("shoot", attacker=JUMPERS, target=CHIMERA, range=6, casualties=1, override="Agreed")["seq"]
    assert act("adjust", unit=CHIMERA, models_left=1, corrects=wreck)[GUARD]["place"] == "transport"
    assert "back inside" in client.get(f"{url}story/").content.decode()
    shot = act("shoot", attacker=TACTICAL, target=STEALTH, range=12, casualties=0)["seq"]
    act("note", note="All but one fell")
    act("adjust", unit=STEALTH, models_left=1, corrects=shot)
    assert "morale" in [step["step"] for step in act("next_phase")["event"]["working"]]
    strike = act("strike", attacker=JUMPERS, target=CHIMERA, charged=True)
    assert strike["event"]["type"] == "attack_resolved"
    act("finish")
    assert client.get(f"{url}audit/").json()["streams"][0]["checks"]["rules"]["status"] == "passed"
