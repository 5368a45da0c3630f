"""Seasons of random commands, most of them sensible, by random people."""

import random
from collections import Counter
from datetime import UTC

import msgspec
import pytest

from campaigns.narration.league import Teller
from rules.battle.state import Seat
from rules.effects import Effect
from rules.errors import BadInput, Refusal
from rules.league import events as e
from rules.league.commands import KINDS
from rules.league.decide import NEEDS_FACTS, decide
from rules.league.evolve import evolve
from rules.league.musters import cost_of_a_model
from rules.league.pairings import propose
from rules.league.records import service_records
from rules.league.standings import standings
from rules.league.state import Deeds, Facts
from rules.reading import read_unit
from tests.support.game import marines, vehicle
from tests.support.season import ORGANIZER, Season

SEATS = ["ann", "bo", "cy", "di", "organizer2"]
WEIGHTS = dict.fromkeys(KINDS, 2) | {
    "begin": 6,
    "report": 6,
    "confirm": 5,
    "reinforce": 6,
    "drop": 1,
    "end": 1,
}
SEEDS, STEPS = 12, 500


def army(rng):
    squad = marines(rng.choice([3, 5]), w=rng.choice([1, 2])) | {"points": 50}
    return msgspec.to_builtins([read_unit(squad), read_unit(vehicle() | {"points": 35})])


def facts_of(league, game, rng):
    def deeds(card):
        wounds = tuple(rng.choice([0, left, min(left, 1)]) for left in card.wounds)
        damage = (Effect(name="immobilised", model=0),) * bool(card.key == "Rhino" and wounds[0])
        before = {"wounds_before": card.wounds, "damage_before": card.damage}
        return Deeds(
            key=card.key, kills=rng.randrange(4), experience=2, wounds=wounds, damage=damage, **before
        )

    sides = tuple(tuple(map(deeds, league.players[seat].army.cards)) for seat in game.seats)
    return Facts(battle=game.battle, seq=9, head="h", points=(2, 1), winner=0, deeds=sides)


def fields_for(kind, league, game, rng):
    seat, pair = rng.choice(SEATS), list(game.seats) if game else SEATS[:2]
    waiting = getattr(league.players.get(seat), "proposed", None)
    score = rng.choice([None, [rng.randrange(3), rng.randrange(3)]])
    known = {
        "seat": seat,
        "game": game.id if game else 1,
        "terms": {"attrition": rng.random() < 0.85, "supply_per_win": rng.choice([0, 20])},
        "units": army(rng) if kind == "enrol" else None,
        "army": waiting.seq if waiting else 1,
        "approved": rng.random() < 0.8,
        "unit": rng.randrange(2),
        "models": rng.randint(1, 2),
        "points": {"enrol": 85, "award": rng.randint(-2, 2)}.get(kind, score),
        "supply": rng.choice([-30, 0, 30]),
        "pairings": propose(league) if kind == "open_round" else None,
        "deadline": rng.choice([None, "2027-03-28T21:00:00Z"]),
        "round": league.round or 1,
        "seats": rng.sample(pair, rng.randint(1, len(pair))) if kind == "forfeit" else rng.sample(SEATS, 2),
        "battle": "battle",
        "origin": "origin",
        "first": rng.choice(pair),
        "report": game.report.seq if game and game.report else 1,
        "attack": rng.choice([None, 3]),
        "verdict": rng.choice(["uphold", "amend", "void"]),
        "dispute": game.open_disputes[0].seq if game and game.open_disputes else None,
        "name": f"Hill {rng.randrange(6)}",
        "holder": rng.choice([None, seat]),
        "territory": rng.randint(1, len(league.territories) or 1),
        "ended": rng.random() < 0.3,
        "reason": "because",
    }
    return {name: known[name] for name in KINDS[kind].__struct_fields__ if name in known}


def recovery_dice(league, rng):
    """`Season.do` wants exactly as many dice as closing the round rolls."""
    seat, command = Seat(id=ORGANIZER, organizer=True), KINDS["close_round"]()
    return decide(league, command, seat, facts=None, dice=lambda number: rng.randint(1, 6)).rolled


def play(seed):
    """(before, event, after) for each command that went through."""
    rng, season = random.Random(seed), Season(SEATS[:4], attrition=True)
    for seat in SEATS[:4]:
        season.do("enrol", seat=seat, points=85, units=army(rng))
        season.do("approve", seat=seat, army=season.league.seq)
    steps, battles = [], {}
    for kind in rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        before = season.league
        kind = "end" if before.ended and rng.random() < 0.5 else kind
        owed = [game for game in before.games.values() if not (game.settled or game.withdrawn or game.is_bye)]
        game = rng.choice((rng.random() < 0.6 and owed) or list(before.games.values()) or [None])
        by, facts = rng.choice([ORGANIZER, *(game.seats if game else SEATS), ORGANIZER]), None
        if game and game.battle and KINDS[kind] in NEEDS_FACTS:
            if game.id not in battles or kind == "follow_battle":
                battles[game.id] = facts_of(before, game, rng)
            facts = battles[game.id]
        try:
            rolls = recovery_dice(before, rng) if kind == "close_round" else ()
            event = season.do(kind, by=by, facts=facts, rolls=rolls, **fields_for(kind, before, game, rng))
        except (BadInput, Refusal):
            assert season.league is before
        else:
            steps.append((before, event, season.league))
    return steps


@pytest.fixture(scope="module")
def seasons():
    return [play(seed) for seed in range(SEEDS)]


def test_every_kind_of_command_goes_through_and_can_be_told(seasons):
    told = Counter()
    for before, event, after in (step for steps in seasons for step in steps):
        sentences = Teller(before, after, lambda seat: seat.title(), UTC).sentences(event)
        assert all(one.endswith(".") and "None" not in one for one in sentences)
        told[event.command.kind] += 1
    assert set(told) == set(KINDS)


def test_replaying_the_stored_events_gives_the_live_state(seasons):
    decode = msgspec.json.Decoder(e.LeagueEvent).decode
    for steps in seasons:
        league = steps[0][0]
        for _, event, _ in steps:
            league = evolve(league, decode(msgspec.json.encode(event)))
        assert league == steps[-1][2]
        assert {row.seat for row in standings(league)} == {
            p.id for p in league.players.values() if p.dropped != 0
        }


def test_a_game_settles_once_and_only_a_ruling_changes_its_result(seasons):
    for before, event, _ in (step for steps in seasons for step in steps):
        for game in event.change.games:
            if was := getattr(before.games.get(game.id), "settled", None):
                assert game.settled
                assert not isinstance(event, e.GameSettled)
                if not isinstance(event, e.RulingMade):
                    now = game.settled
                    assert (now.seq, now.supply, now.result.winner) == (
                        was.seq,
                        was.supply,
                        was.result.winner,
                    )


def test_supply_is_what_was_earned_and_awarded_less_what_was_spent(seasons):
    for steps in seasons:
        purse, paid = Counter(), {}
        for before, event, after in steps:
            command = event.command
            if command.kind == "award":
                purse[command.seat] += command.supply
            elif command.kind == "reinforce":
                cost = command.models * cost_of_a_model(before.players[command.seat].army.cards[command.unit])
                assert 0 < cost <= purse[command.seat]
                purse[command.seat] -= cost
            for game in (game for game in event.change.games if game.settled):
                purse.subtract(paid.get(game.id, {}))
                paid[game.id] = dict(zip(game.seats, game.settled.supply, strict=True))
                purse.update(paid[game.id])
            assert all(after.supply_of(seat) == purse[seat] for seat in after.players)


def test_a_territory_is_staked_on_one_game_at_most_and_moves_only_by_that_game_or_a_grant(seasons):
    conquests = 0
    for before, event, after in (step for steps in seasons for step in steps):
        owed = [game for game in after.games.values() if not game.settled]
        staked = [(stake, game) for game in owed for stake in game.stakes]
        assert len({stake.territory for stake, _ in staked}) == len(staked)
        for stake, game in staked:
            assert after.territories[stake.territory].holder == stake.holder
            assert stake.holder in (None, *game.seats)
        for land in () if isinstance(event, e.TerritoryChanged) else event.change.territories:
            game = after.games[land.decided_by]
            (stake,) = (stake for stake in game.stakes if stake.territory == land.id)
            winner = game.settled.result.winner
            assert land.holder == (stake.holder if winner is None else game.seats[winner])
            conquests += land.holder != before.territories[land.id].holder
    assert conquests


def test_no_unit_is_ever_over_strength_or_has_damage_on_a_model_that_is_gone(seasons):
    for steps in seasons:
        for player in (one for _, event, _ in steps for one in event.change.players if one.army):
            for card in player.army.cards:
                assert all(0 <= left <= full for left, full in zip(card.wounds, card.full, strict=True))
                assert all(card.wounds[effect.model] for effect in card.damage)
        league = steps[-1][2]
        for seat in league.players:
            assert all(one.battles <= len(league.games_of(seat)) for one in service_records(league, seat))
