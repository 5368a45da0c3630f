"""A unit that splits in a campaign's battle is still one unit on its player's list."""

from campaigns.ledger.audit.export import audit
from campaigns.services.battles import battles
from campaigns.services.campaigns import games, logs, rulings
from rules.campaign.records import service_records
from tests.support.campaigns import club


def test_the_halves_kills_losses_and_rulings_reach_the_listed_unit(make_user, alice, bob):
    season = club(make_user("olga"), alice, bob, attrition=True)
    battle = games.begin(alice, season.id, 1).id
    for player, unit in ((alice, "a1"), (bob, "b1")):
        half = [f"{unit}.{n}" for n in range(5, 10)]
        battles.act(player, battle, {"kind": "split", "unit": unit, "models": half})
    for attacker, target, casualties in (("a1", "b1", 1), ("a1b", "b1b", 5)):
        shot = {"attacker": attacker, "target": target, "range": 12, "casualties": casualties}
        last = battles.act(alice, battle, {"kind": "shoot", **shot}).seq
    battles.act(alice, battle, {"kind": "finish", "points": [3, 1]})
    season.confirm()

    def kills_and_survivors():
        campaign, (first, second) = season.seen.campaign, season.seats
        return service_records(campaign, first)[0].kills, sum(campaign.players[second].army.cards[0].wounds)

    assert kills_and_survivors() == (6, 4)
    raised = season.do("dispute", bob, game=1, attack=last, reason="Out of range")
    ruling = {"kind": "rule", "game": 1, "dispute": raised.seq, "verdict": "void", "reason": "It was"}
    rulings.rule(season.organizer, season.id, ruling)
    assert kills_and_survivors() == (1, 9)
    assert audit(b"".join(logs.export(season.organizer, season.id)).splitlines()).findings == []
