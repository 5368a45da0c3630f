"""Disputes: what an organizer needs to see, what a ruling would change, and making it."""

from dataclasses import replace as copy_with
from typing import Any

import msgspec
from django.db import transaction

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models import User
from campaigns.models.event import Stream
from rules.battle.commands import Adjust
from rules.league import commands as c
from rules.league.corrections import Hindsight
from rules.league.results import open_dispute
from rules.league.standings import Row, standings
from rules.league.state import Game, League, Result
from rules.shapes import plain, read_tagged

from .. import play
from ..seats import listing
from . import acts
from .access import Seen


class Corrected(msgspec.Struct):
    unit: str
    name: str
    models_before: int
    models_after: int
    wounds_before: int
    wounds_after: int


class Moved(msgspec.Struct):
    before: Row
    after: Row


class SupplyChange(msgspec.Struct):
    seat: str
    before: int
    after: int
    """Below zero, the player has already spent what the ruling takes back."""


class Consequences(msgspec.Struct, kw_only=True):
    """What a ruling changes, and what it has to leave as it is."""

    units: list[Corrected]
    later_attacks: list[int]
    """By or on those units. They stand as they were rolled."""
    result_before: Result | None
    result_after: Result | None
    standings: list[Moved]
    supply: list[SupplyChange]
    territories_moved: list[int]
    territories_left: list[int]
    """Won in this game, and staked or granted again since."""
    armies_left: list[str]
    """Seats whose armies have fought, recovered or been reinforced since, and keep their present strength."""
    own_game: bool


def hindsight(battle_id: str, attack: int) -> Hindsight:
    """For a caller who has checked the right to see this battle."""
    lines = store.lines(battle_id, 1, Stream.objects.values_list("seq", flat=True).get(pk=battle_id))
    return Hindsight([BATTLE.codec.decode(line) for line in lines], attack)


def rule(user: User, campaign_id: str, data: Any) -> Consequences:
    """`data` is a `rule` command. A disputed attack is corrected in its battle, under the same reason."""
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        seen.must_organize()
        command = read_tagged(data, {"rule": c.Rule})
        game = seen.game(command.game)
        dispute = open_dispute(game, command)
        units: list[Corrected] = []
        later: list[int] = []
        if (
            game.battle
            and dispute
            and dispute.attack
            and (command.verdict == "void" or command.casualties is not None)
        ):
            attack = hindsight(game.battle, dispute.attack)
            fixes = attack.voided() if command.casualties is None else attack.amended(command.casualties)
            units, later = [_corrected(attack, fix) for fix in fixes], attack.touched_by(fixes)
            as_organizer = copy_with(listing(user, game.battle), seat=seen.seat)
            for fix in fixes:
                play.act(as_organizer, user, plain(fix) | {"note": command.reason})
        opened.send(command)
        return _consequences(seen, opened.seen.league, game, units, later)


def preview(user: User, campaign_id: str, data: Any) -> Consequences:
    """The very ruling, made and then rolled back. It needs no reason yet."""
    if isinstance(data, dict) and not data.get("reason"):
        data = data | {"reason": "A preview"}
    with store.atomic():
        consequences = rule(user, campaign_id, data)
        transaction.set_rollback(True)
    return consequences


def _corrected(attack: Hindsight, fix: Adjust) -> Corrected:
    was, wounds = attack.now.board.units[fix.unit], fix.wounds or ()
    name = next(pin.unit.name for pin in attack.now.setup.units if pin.id == fix.unit)
    return Corrected(
        fix.unit, name, was.models_left, len(wounds) - wounds.count(0), sum(was.wounds), sum(wounds)
    )


def _result(game: Game) -> Result | None:
    standing = game.settled or game.report
    return msgspec.structs.replace(standing.result, facts=None) if standing else None


def _consequences(
    seen: Seen, after: League, game: Game, units: list[Corrected], later: list[int]
) -> Consequences:
    before, old, new = seen.league, _result(game), _result(after.games[game.id])
    rows = {row.seat: row for row in standings(before)}
    balances = [SupplyChange(seat, before.supply_of(seat), after.supply_of(seat)) for seat in game.seats]
    new_winner = game.settled is not None and old is not None and new is not None and old.winner != new.winner
    staked = [stake.territory for stake in game.stakes]
    carries = bool(units and game.settled and before.terms.attrition)
    return Consequences(
        units=units,
        later_attacks=later,
        result_before=old,
        result_after=new,
        standings=[
            Moved(rows[row.seat], row)
            for row in standings(after)
            if (row.place, row.points) != (rows[row.seat].place, rows[row.seat].points)
        ],
        supply=[change for change in balances if change.before != change.after],
        territories_moved=[n for n in staked if before.territories[n].holder != after.territories[n].holder],
        territories_left=[n for n in staked if new_winner and before.territories[n].decided_by != game.id],
        armies_left=[seat for seat in game.seats if carries and before.players[seat].worn_by != game.id],
        own_game=game.is_own(seen.seat.id),
    )
