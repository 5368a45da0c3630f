"""Disputes: what an organizer needs to see, what a ruling would change, and making it."""

from dataclasses import replace as copy_with
from typing import Any

import msgspec
from django.db import transaction

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models import User
from campaigns.models.event import Stream
from campaigns.narration import Names
from rules.battle.commands import Adjust
from rules.campaign import commands as c
from rules.campaign.corrections import DisputedAttack
from rules.campaign.disputes import open_dispute
from rules.campaign.standings import Row, standings
from rules.campaign.state import Campaign, Game, Result
from rules.core.effects import LABELS
from rules.core.shapes import plain, read_tagged
from rules.errors import BadInput

from ..battles import play
from ..battles.seats import listing_of
from . import acts
from .access import Seen


class ShownResult(Result, frozen=True, kw_only=True):
    """A result without its battle's facts."""

    by_concession: bool = msgspec.field(default=False, name="conceded")
    """`Result` works this out from the facts, so it must be stored here."""

    @property
    def conceded(self) -> bool:
        return self.by_concession


class BeforeAndAfter(msgspec.Struct, kw_only=True):
    unit: str
    name: str
    models_before: int
    models_after: int
    wounds_before: int
    wounds_after: int


class Corrected(BeforeAndAfter, kw_only=True):
    side: int
    army: int
    """Which of its side's armies it belongs to."""
    lifted: list[str]
    """Damage and morale that the attack had left on it."""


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
    result_before: ShownResult | None
    result_after: ShownResult | None
    settles: bool
    """The result was not settled until this ruling."""
    standings: list[Moved]
    supply: list[SupplyChange]
    territories_moved: list[int]
    territories_left: list[int]
    """Won in this game, and staked or granted again since."""
    armies_changed: list[str]
    """Seats whose armies get back losses that had carried over, or take new ones."""
    armies_left: list[str]
    """Seats whose armies have fought, recovered or been reinforced since, and keep their present strength."""
    own_game: bool


def disputed_attack(battle_id: str, attack: int) -> DisputedAttack:
    """Returns an attack with the events around it. The caller has checked the right to see this battle."""
    lines = store.lines(battle_id, 1, Stream.objects.values_list("seq", flat=True).get(pk=battle_id))
    return DisputedAttack([BATTLE.codec.decode(line) for line in lines], attack)


def rule(user: User, campaign_id: str, data: Any) -> Consequences:
    """Makes a ruling from a `rule` command, and returns what it changed.

    A disputed attack is corrected in its battle, with the same reason.
    """
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        seen.must_organize()
        command = read_tagged(data, {"rule": c.Rule})
        if not (command.reason or "").strip():
            raise BadInput("reason", "is required")
        game = seen.game(command.game)
        dispute = open_dispute(game, command)
        units: list[Corrected] = []
        later: list[int] = []
        if (
            dispute
            and dispute.attack
            and (battle_id := game.battle_of(dispute))
            and (command.verdict == "void" or command.casualties is not None)
        ):
            attack = disputed_attack(battle_id, dispute.attack)
            fixes = attack.voided() if command.casualties is None else attack.amended(command.casualties)
            units, later = [_corrected(attack, fix) for fix in fixes], attack.touched_by(fixes)
            as_organizer = copy_with(listing_of(user, battle_id), seat=seen.seat)
            for fix in fixes:
                play.act(as_organizer, user, plain(fix) | {"note": command.reason})
        opened.send(command)
        return _consequences(seen, opened.seen.campaign, game, units, later)


def preview(user: User, campaign_id: str, data: Any) -> Consequences:
    """Returns what a ruling would change, by making it and rolling it back. It needs no reason."""
    if isinstance(data, dict) and not data.get("reason"):
        data = data | {"reason": "A preview"}
    with store.atomic():
        consequences = rule(user, campaign_id, data)
        transaction.set_rollback(True)
    return consequences


def _corrected(attack: DisputedAttack, fix: Adjust) -> Corrected:
    was, wounds = attack.now.board.units[fix.unit], fix.wounds or ()
    names = Names(attack.now.setup, ("", ""), {})
    gone = [] if fix.effects is None else [one for one in was.effects if one not in fix.effects]
    return Corrected(
        unit=fix.unit,
        name=names.unit(fix.unit),
        models_before=was.models_left,
        models_after=len(wounds) - wounds.count(0),
        wounds_before=sum(was.wounds),
        wounds_after=sum(wounds),
        side=names.pinned[fix.unit].side,
        army=names.pinned[fix.unit].army,
        lifted=list(dict.fromkeys(LABELS[one.name] for one in gone)),
    )


def result_of(game: Game) -> ShownResult | None:
    """Returns the game's result, whether settled or only reported, without its battle's facts."""
    standing = game.settled or game.report
    if standing is None:
        return None
    result = standing.result
    return ShownResult(
        how=result.how, points=result.points, winner=result.winner, by_concession=result.conceded
    )


def _figures(row: Row) -> tuple[int, ...]:
    return row.place, row.points, row.vp_for, row.vp_against


def _consequences(
    seen: Seen, after: Campaign, game: Game, units: list[Corrected], later: list[int]
) -> Consequences:
    before, old, new = seen.campaign, result_of(game), result_of(after.games[game.id])
    rows = {row.seat: row for row in standings(before)}
    balances = [SupplyChange(seat, before.supply_of(seat), after.supply_of(seat)) for seat in game.players]
    new_winner = game.settled is not None and old is not None and new is not None and old.winner != new.winner
    staked = [stake.territory for stake in game.stakes]
    carries = bool(game.settled and game.settled.result.facts and before.terms.attrition)
    voiding = old is not None and new is not None and (old.how == "void") != (new.how == "void")
    corrected = {game.sides[fix.side][fix.army] for fix in units}
    touched = [seat for seat in game.players if voiding or seat in corrected]
    return Consequences(
        units=units,
        later_attacks=later,
        result_before=old,
        result_after=new,
        settles=game.settled is None and after.games[game.id].settled is not None,
        standings=[
            Moved(rows[row.seat], row)
            for row in standings(after)
            if _figures(row) != _figures(rows[row.seat])
        ],
        supply=[change for change in balances if change.before != change.after],
        territories_moved=[n for n in staked if before.territories[n].holder != after.territories[n].holder],
        territories_left=[n for n in staked if new_winner and before.territories[n].decided_by != game.id],
        armies_changed=[s for s in game.players if before.players[s].army != after.players[s].army],
        armies_left=[seat for seat in touched if carries and before.players[seat].worn_by != game.id],
        own_game=game.is_own(seen.seat.id),
    )
