"""Seasons of random commands, most of them sensible, by random people."""

import random
from collections import Counter
from datetime import UTC

import msgspec
import pytest
from msgspec.structs import replace

from campaigns.narration.campaign import CampaignNarrator
from rules.battle.state import Seat
from rules.campaign import events as e
from rules.campaign.attrition import cost_of_a_model
from rules.campaign.commands import KINDS, GrowthCommand
from rules.campaign.decide import NEEDS_FACTS, decide
from rules.campaign.evolve import evolve
from rules.campaign.pairings import propose
from rules.campaign.records import service_records
from rules.campaign.standings import standings
from rules.campaign.state import Deeds, Facts
from rules.core.effects import Effect
from rules.core.shapes import read_tagged
from rules.errors import BadInput, Refusal
from rules.reading import read_unit
from rules.revisions import REVISION
from tests.support.game import marines, vehicle
from tests.support.random_growth import growth_fields
from tests.support.season import ORGANIZER, Season

SEATS = ["ann", "bo", "cy", "di", "organizer2"]
WEIGHTS = dict.fromkeys(KINDS, 2) | {
    "open_round": 8,
    "swap": 4,
    "begin": 6,
    "report": 6,
    "confirm": 5,
    "reinforce": 6,
    "debrief": 6,
    "drop": 1,
    "adopt_revision": 0.3,
    "challenge": 8,
    "accept": 8,
    "stake": 9,
    "unstake": 4,
    "generate_map": 0.3,
    "set_map": 0.3,
    "adopt_costs": 0.5,
    "edit_costs": 0.5,
    "set_allies": 4,
    "end": 1,
}
SEEDS, STEPS = 18, 600


def army(rng):
    squad = marines(rng.choice([3, 5]), w=rng.choice([1, 2])) | {"points": 50}
    return msgspec.to_builtins([read_unit(squad), read_unit(vehicle() | {"points": 35})])


def facts_of(campaign, game, rng):
    def deeds(card, place):
        wounds = tuple(rng.choice([0, left, min(left, 1)]) for left in card.wounds)
        damage = (Effect(name="immobilised", model=0),) * bool(card.key == "Rhino" and wounds[0])
        before = {"wounds_before": card.wounds, "damage_before": card.damage}
        return Deeds(
            key=card.key,
            kills=rng.randrange(4),
            experience=2,
            wounds=wounds,
            damage=damage,
            army=place,
            **before,
        )

    armies = [[campaign.players[seat].army for seat in seats] for seats in game.sides]
    sides = tuple(
        tuple(deeds(card, place) for place, one in enumerate(side) for card in one.cards) for side in armies
    )
    status = rng.choice(["finished", "finished", "playing", "abandoned"])
    return Facts(battle=game.battle, seq=9, head="h", points=(2, 1), winner=0, deeds=sides, status=status)


def fields_for(kind, campaign, game, rng):
    seat, pair = rng.choice(SEATS), list(game.players) if game else SEATS[:2]
    waiting = getattr(campaign.players.get(seat), "proposed", None)
    score = rng.choice([None, [rng.randrange(3), rng.randrange(3)]])
    known = {
        "seat": seat,
        "game": game.id if game else 1,
        "revision": REVISION,
        "rule": {"name": "Drill", "effects": [{"stat": "bs", "add": rng.randrange(3)}]},
        "proposal": campaign.proposals[0].seq if campaign.proposals else 1,
        "accept": rng.random() < 0.5,
        "terms": {
            "pairing": rng.choice(["swiss", "free"]),
            "attrition": rng.random() < 0.85,
            "supply_per_win": rng.choice([0, 20]),
        },
        "units": army(rng) if kind == "enrol" else None,
        "army": waiting.seq if waiting else 1,
        "approved": rng.random() < 0.8,
        "unit": rng.randrange(2),
        "models": rng.randint(1, 2),
        "points": {"enrol": 85, "award": rng.randint(-2, 2)}.get(kind, score),
        "supply": rng.choice([-30, 0, 30]),
        "pairings": propose(campaign) if kind == "open_round" else None,
        "deadline": rng.choice([None, "2027-03-28T21:00:00Z"]),
        "round": campaign.round or 1,
        "seats": rng.sample(pair, rng.randint(1, len(pair))) if kind == "forfeit" else rng.sample(SEATS, 2),
        "battle": f"battle{campaign.seq}" if kind == "begin" else None,
        "origin": "origin",
        "first": rng.choice(pair),
        "report": game.report.seq if game and game.report else 1,
        "attack": rng.choice([None, 3]),
        "verdict": rng.choice(["uphold", "amend", "void"]),
        "dispute": game.open_disputes[0].seq if game and game.open_disputes else None,
        "name": f"Hill {rng.randrange(6)}",
        "team": rng.choice([*campaign.teams, 1]),
        "holder": rng.choice([None, seat]),
        "territory": rng.randint(1, len(campaign.territories) or 1),
        "allies": rng.sample([[rng.choice(SEATS)], rng.sample(SEATS, rng.randrange(2))], 2),
        "ended": rng.random() < 0.3,
        "reason": "because",
    }
    if issubclass(KINDS[kind], GrowthCommand):
        return growth_fields(kind, campaign, seat, rng)
    if kind == "award":
        known |= rng.choice([{"unit": None}, {"experience": rng.randint(-2, 2)}])
    if kind in ("debrief", "agree_debrief"):
        figures = {"unit": rng.randrange(2), "kills": rng.randrange(3), "losses": rng.randrange(3)}
        known |= {"seat": rng.choice(pair), "units": rng.choice([[], [figures], [figures]])}
        known |= {"unit_of_the_match": rng.choice([None, figures["unit"]])}
        known |= {"debrief": game.debriefs[0].seq if game and game.debriefs else 1}
    if kind in ("generate_map", "set_map", "edit_territory", "set_gifts"):
        known |= {"size": 7, "deal": "players", "supply": 10, "rule": "Stealth", "attacks": 2}
        known |= {"at": [rng.randint(1, 4), rng.randint(1, 3)], "front_line": rng.random() < 0.5}
    if kind in ("plan_chapter", "remove_chapter"):
        known |= {"round": campaign.round + rng.randrange(3) or 1, "points_limit": rng.choice([80, 90, None])}
    if kind in ("adopt_costs", "edit_costs"):
        units = rng.sample([("rhino", 35), ("Rhino", 70), (marines(3)["name"], 50)], rng.randrange(3))
        known["costs"] = [
            {"name": name, "published": points, "cost": rng.choice([None, 25, 60])} for name, points in units
        ]
    if kind == "unstake" and game and game.stakes:
        known["territory"] = game.stakes[0].territory
    return {name: known[name] for name in KINDS[kind].__struct_fields__ if name in known}


def recovery_dice(campaign, kind, by, facts, fields, rng):
    """`Season.do` wants exactly as many dice as the command rolls."""
    seat, command = (
        Seat(id=by, organizer=by.startswith(ORGANIZER)),
        read_tagged({"kind": kind, **fields}, KINDS),
    )
    return decide(campaign, command, seat, facts=facts, dice=lambda number: rng.randint(1, 6)).rolled


def play(seed):
    """(before, event, after) for each command that went through."""
    rng, season = random.Random(seed), Season(SEATS[:4], revision=REVISION if seed % 3 else 1, attrition=True)
    for seat in SEATS[:4]:
        season.do("enrol", seat=seat, points=85, units=army(rng))
        season.do("approve", seat=seat, army=season.campaign.seq)
    steps, battles, fielded = [], {}, {}
    for kind in rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        before = season.campaign
        kind = "end" if before.ended and rng.random() < 0.5 else kind
        owed = [game for game in before.games.values() if not (game.settled or game.withdrawn or game.is_bye)]
        game = rng.choice((rng.random() < 0.6 and owed) or list(before.games.values()) or [None])
        game = next((one for one in owed if one.awaits and kind == "accept"), game)
        by, facts = rng.choice([ORGANIZER, *(game.players if game else SEATS), ORGANIZER]), None
        if game and game.battle and KINDS[kind] in NEEDS_FACTS:
            if game.battle not in battles or kind == "follow_battle":
                # A battle keeps the armies that it had, whatever is enrolled later.
                battles[game.battle] = facts_of(fielded.setdefault(game.battle, before), game, rng)
            facts = battles[game.battle]
        try:
            fields = fields_for(kind, before, game, rng)
            rolls = recovery_dice(before, kind, by, facts, fields, rng)
            event = season.do(kind, by=by, facts=facts, rolls=rolls, **fields)
        except (BadInput, Refusal):
            assert season.campaign is before
        else:
            steps.append((before, event, season.campaign))
    return steps


@pytest.fixture(scope="module")
def seasons():
    return [play(seed) for seed in range(SEEDS)]


def test_every_kind_of_command_goes_through_and_can_be_told(seasons):
    told = Counter()
    for before, event, after in (step for steps in seasons for step in steps):
        sentences = CampaignNarrator(before, after, lambda seat: seat.title(), UTC).sentences(event)
        assert all(one.endswith(".") and "None" not in one for one in sentences)
        told[event.command.kind] += 1
    assert set(told) == set(KINDS)


def test_replaying_the_stored_events_gives_the_live_state(seasons):
    decode = msgspec.json.Decoder(e.CampaignEvent).decode
    for steps in seasons:
        campaign = steps[0][0]
        for _, event, _ in steps:
            campaign = evolve(campaign, decode(msgspec.json.encode(event)))
        assert campaign == steps[-1][2]
        assert {row.seat for row in standings(campaign)} == {
            p.id for p in campaign.players.values() if p.dropped != 0
        }


def test_a_game_settles_once_and_only_a_ruling_changes_its_result(seasons):
    for before, event, _ in (step for steps in seasons for step in steps):
        for game in event.change.games:
            if was := getattr(before.games.get(game.id), "settled", None):
                assert game.settled
                if isinstance(event, e.GameSettled):
                    # Settling one game frees its armies to take the debriefed losses of another.
                    assert game.id != event.command.game
                    assert replace(game, debriefs=()) == replace(before.games[game.id], debriefs=())
                if not isinstance(event, e.RulingMade):
                    now = game.settled
                    assert (now.seq, now.result.winner) == (was.seq, was.result.winner)
                    assert now.supply == was.supply or was.result.facts is None


def test_supply_is_what_was_earned_and_awarded_less_what_was_spent(seasons):
    for steps in seasons:
        purse, paid = Counter(), {}
        for before, event, after in steps:
            command = event.command
            if command.kind == "award":
                purse[command.seat] += command.supply
            elif command.kind == "reinforce":
                card = before.players[command.seat].army.cards[command.unit]
                cost = command.models * cost_of_a_model(before, card)
                assert 0 < cost <= purse[command.seat] + before.players[command.seat].income
                purse[command.seat] -= cost
            for game in (game for game in event.change.games if game.settled):
                purse.subtract(paid.get(game.id, {}))
                paid[game.id] = {seat: game.settled.supply[game.side_of(seat)] for seat in game.players}
                purse.update(paid[game.id])
            assert all(
                after.supply_of(seat) == purse[seat] + one.income for seat, one in after.players.items()
            )


def test_a_territory_is_staked_on_one_game_at_most_and_moves_only_by_that_game_or_a_grant(seasons):
    conquests = 0
    for before, event, after in (step for steps in seasons for step in steps):
        owed = [game for game in after.games.values() if not game.settled]
        staked = [(stake, game) for game in owed for stake in game.stakes]
        assert len({stake.territory for stake, _ in staked}) == len(staked)
        for stake, game in staked:
            assert after.territories[stake.territory].holder == stake.holder
            assert (stake.attacker or stake.holder) in (None, *game.players)
        for land in () if isinstance(event, e.TerritoryChanged | e.RoundClosed) else event.change.territories:
            game = after.games[land.decided_by]
            (stake,) = (stake for stake in game.stakes if stake.territory == land.id)
            winner = game.settled.result.winner
            defended = winner is None or (stake.holder and stake.attacker in game.sides[1 - winner])
            assert land.holder in ((stake.holder,) if defended else game.sides[winner])
            conquests += land.holder != before.territories[land.id].holder
    assert conquests


def test_no_unit_is_ever_over_strength_or_has_damage_on_a_model_that_is_gone(seasons):
    for steps in seasons:
        for player in (one for _, event, _ in steps for one in event.change.players if one.army):
            for card in player.army.cards:
                assert all(0 <= left <= full for left, full in zip(card.wounds, card.full, strict=True))
                assert all(card.wounds[effect.model] for effect in card.damage)
                assert not any(card.wounds[one.model] for one in card.fallen)
        campaign = steps[-1][2]
        for seat in campaign.players:
            assert all(one.battles <= len(campaign.games_of(seat)) for one in service_records(campaign, seat))
