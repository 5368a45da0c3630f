"""A dispute laid out for whoever may see the campaign: the complaint, the evidence and the ruling."""

from datetime import datetime

import msgspec

from campaigns import store
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models.event import Event
from campaigns.narration.campaign import result_in_words
from rules.battle import events as e
from rules.battle.commands import Adjust
from rules.campaign.commands import Rule
from rules.campaign.events import RulingMade
from rules.campaign.state import Dispute, Game

from ..battles.battle_logs import texts_of
from ..errors import NotFound
from . import attack_evidence
from .access import Seen
from .rulings import ShownResult, result_of


class Ruled(msgspec.Struct, kw_only=True):
    seq: int
    at: datetime
    by: str
    name: str
    own_game: bool
    verdict: str
    reason: str
    dispute: int | None
    attack: int | None
    casualties: int | None
    points: tuple[int, int] | None
    winner: int | None
    no_result: bool
    replaced_in_words: str
    """The result that it changed. Empty if it changed none."""
    battle: str | None
    corrections: list[int]
    """The events that it added to that battle."""


class Case(msgspec.Struct, kw_only=True):
    game: int
    dispute: int
    by: str
    name: str
    reason: str
    attack: attack_evidence.Evidence | None
    result: ShownResult | None
    """As it stands now, confirmed or not."""
    disputed: ShownResult | None
    """As it stood when the dispute was raised."""
    disputed_in_words: str
    ruling: Ruled | None


def find(game: Game, seq: int) -> Dispute:
    found = next((dispute for dispute in game.disputes if dispute.seq == seq), None)
    if found is None:
        raise NotFound(f"Game {game.id} has no such dispute.")
    return found


def case(seen: Seen, number: int, seq: int) -> Case:
    game = seen.game(number)
    dispute = find(game, seq)
    ruled = rulings_on(seen, game) if dispute.ruling else []
    then = _game_at(seen, game, dispute.seq)
    return Case(
        game=game.id,
        dispute=dispute.seq,
        by=dispute.by,
        name=seen.name(dispute.by),
        reason=texts_of(seen.id, [dispute.reason])[dispute.reason],
        attack=attack_evidence.of(seen, game, dispute.attack, dispute.battle) if dispute.attack else None,
        result=result_of(game),
        disputed=result_of(then),
        disputed_in_words=_in_words(seen, then),
        ruling=next((one for one in ruled if one.dispute == dispute.seq), None),
    )


def _game_at(seen: Seen, game: Game, seq: int) -> Game:
    return store.state_at(CAMPAIGN, seen.row.stream, seq)[0].games[game.id]


def _in_words(seen: Seen, game: Game) -> str:
    result = result_of(game)
    return result_in_words(game, result, seen.name) if result else ""


def replaced_by(seen: Seen, game: Game, seq: int) -> str:
    """The result, reported or settled, that event `seq` changed, in words. Empty if it changed none."""
    before, after = (_game_at(seen, game, at) for at in (seq - 1, seq))
    was, now = (
        one and (one.points, one.winner, one.how == "void") for one in map(result_of, (before, after))
    )
    return "" if was == now else _in_words(seen, before)


def _corrections(game: Game, dispute: Dispute | None, by: str, reason: str) -> list[int]:
    """Returns the events in which this organizer corrected the disputed attack, with the ruling's reason."""
    if dispute is None or dispute.attack is None or (battle_id := game.battle_of(dispute)) is None:
        return []
    rows = Event.objects.filter(stream_id=battle_id, type="unit_adjusted").order_by("seq")
    notes = {
        event.seq: fix.note or ""
        for event in map(BATTLE.codec.decode, rows.values_list("line", flat=True))
        if isinstance(event, e.UnitAdjusted) and isinstance(fix := event.command, Adjust)
        if event.seat.id == by and fix.corrects == dispute.attack
    }
    texts = texts_of(battle_id, notes.values())
    return [seq for seq, note in notes.items() if texts[note] == reason]


def rulings_on(seen: Seen, game: Game) -> list[Ruled]:
    """Returns a game's rulings.

    They are read from the log, as the state keeps only those that answer a dispute.
    """
    rows = Event.objects.filter(stream_id=seen.id, type="ruling_made").order_by("seq")
    made = [
        (event, event.command)
        for event in map(CAMPAIGN.codec.decode, rows.values_list("line", flat=True))
        if isinstance(event, RulingMade) and isinstance(event.command, Rule) and event.command.game == game.id
    ]
    texts = texts_of(seen.id, (command.reason or "" for _, command in made))
    answered = {dispute.seq: dispute for dispute in game.disputes}
    return [
        Ruled(
            seq=event.seq,
            at=datetime.fromisoformat(event.at),
            by=event.seat.id,
            name=seen.name(event.seat.id),
            own_game=event.own_game,
            verdict=command.verdict,
            reason=texts[command.reason or ""],
            dispute=command.dispute,
            attack=dispute.attack if dispute else None,
            casualties=command.casualties,
            points=command.points,
            winner=command.winner,
            no_result=command.no_result or (command.verdict == "void" and not (dispute and dispute.attack)),
            replaced_in_words=replaced_by(seen, game, event.seq),
            battle=game.battle_of(dispute) if dispute else game.battle,
            corrections=_corrections(game, dispute, event.seat.id, texts[command.reason or ""]),
        )
        for event, command in made
        for dispute in [answered.get(command.dispute or 0)]
    ]
