"""A campaign's games as logged battles: beginning one, and keeping the campaign in step with it."""

from typing import Any

import msgspec

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models import User
from campaigns.models.battle import Battle, Seat
from rules.battle.commands import DiceMode, Undo
from rules.battle.events import (
    ActionUndone,
    BattleEnded,
    BattleEvent,
    ConsentRequested,
    Resolved,
    UnitAdjusted,
)
from rules.battle.opening import open_battle
from rules.errors import Impossible
from rules.league import commands as c
from rules.league.musters import carried_over
from rules.league.rounds import sides_of
from rules.shapes import read

from .. import play
from ..errors import Forbidden
from ..seats import Listed, listing, playing
from . import acts, members

_CAN_END_OR_MEND = ("finish", "undo", "consent", "adjust")


class _Dice(msgspec.Struct):
    dice: DiceMode


def begin(
    user: User, campaign_id: str, number: int, first: str | None = None, dice: str | None = None
) -> Listed:
    """Opens the game's battle, under today's terms. If it is open already, gives that one."""
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        game, league = seen.game(number), seen.league
        if not (seen.organizes or seen.seat.id in game.seats):
            raise Forbidden("Only this game's players, or an organizer, can begin it.")
        if game.battle:
            return listing(user, game.battle)
        if game.status != "unplayed":
            raise Impossible(
                "game_under_way", f"Game {game.id} is {game.status}, so it has no battle to begin."
            )
        sides = [seen.member(seat) for seat in sides_of(game, first or game.seats[0])]
        worn = carried_over(league, [member.pk for member in sides])
        enrolled = [(league.players[member.pk].army, member.army_name) for member in sides]
        one, other = (members.frozen(seen, army, name) for army, name in enrolled if army)
        mode = read({"dice": dice or league.terms.dice}, _Dice).dice
        row = Battle.objects.create(
            host=user,
            dice=mode,
            ruleset=msgspec.json.encode(league.terms.ruleset).decode(),
            ruleset_name=seen.row.ruleset_name,
            campaign=seen.row,
            game=game.id,
        )
        Seat.objects.bulk_create(
            Seat(
                battle=row,
                side=side,
                member=member,
                user_id=member.user_id,
                army_name=member.army_name,
                accepted=True,
                delegated=member.user_id is None,
            )
            for side, member in enumerate(sides)
        )
        origin = play.begin(row, open_battle((one, other), league.terms.ruleset, mode, worn)).origin
        opened.send(c.Begin(game=game.id, battle=row.pk, origin=origin, first=sides[0].pk))
    return listing(user, row.pk)


def act_in_battle(
    user: User, battle_id: str, data: Any, expected_seq: int | None = None, key: str | None = None
) -> play.Viewed:
    """Carries out one command. Finishing a campaign's battle reports it; a later correction is recorded."""
    listed = playing(user, battle_id)
    row = listed.row
    if row.campaign_id is None or not isinstance(data, dict) or data.get("kind") not in _CAN_END_OR_MEND:
        return play.act(listed, user, data, expected_seq, key)
    with acts.locked(user, row.campaign_id) as opened:
        viewed = play.act(listed, user, data, expected_seq, key)
        game, event = opened.seen.game(row.game or 0), viewed.event
        if viewed.repeated:
            return viewed
        if not listed.seat.organizer:
            _keep_rulings(battle_id, event)
        finished = viewed.battle.board.outcome.status == "finished"
        if game.settled and game.settled.result.facts:
            if not finished:
                raise Impossible("settled", "This game is settled, so it stays finished. Dispute it instead.")
            if isinstance(event, Resolved | ActionUndone):
                opened.send(c.FollowBattle(game=game.id))
        elif finished and isinstance(event, BattleEnded) and not (game.settled or opened.seen.league.ended):
            opened.send(c.ReportResult(game=game.id))
    return viewed


def _keep_rulings(battle_id: str, event: BattleEvent | None) -> None:
    """Players cannot take back an organizer's correction, even by agreement."""
    asked = event.wanted.command if isinstance(event, ConsentRequested) else None
    seq = event.voids if isinstance(event, ActionUndone) else asked.action if isinstance(asked, Undo) else 0
    for undone in map(BATTLE.codec.decode, store.lines(battle_id, seq, seq) if seq else ()):
        if isinstance(undone, UnitAdjusted) and undone.standing.seat.organizer:
            raise Impossible("ruled", "An organizer made that correction, so only an organizer can undo it.")
