"""The result that stands for a battle: its log's, unless its campaign settled the game otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

from campaigns import store
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models import battle as rows
from campaigns.models.event import Event, Stream
from campaigns.narration.verdicts import Verdict
from rules.battle.commands import Finish
from rules.battle.events import BattleEnded
from rules.battle.state import Outcome
from rules.campaign.state import Settlement


class StandingResult(NamedTuple):
    verdict: Verdict
    ruled: bool = False
    """An organizer settled it otherwise than the log has it."""
    logged: Verdict | None = None
    """The log's own ending, where that is not the one that stands."""

    def in_words(self, sides: tuple[str, str]) -> str:
        words = self.verdict.in_words(sides)
        return f"{words}, by a ruling" if self.ruled else words

    def as_logged(self, sides: tuple[str, str]) -> str:
        return self.logged.in_words(sides) if self.logged else ""


def settlements(battles: Sequence[rows.Battle]) -> dict[str, Settlement]:
    """Returns the settlements of these battles' campaign games, by battle, in at most one query."""
    ids = {row.campaign_id for row in battles if row.campaign_id}
    streams = Stream.objects.filter(pk__in=ids).defer("secret") if ids else ()
    games = (game for stream in streams for game in store.state_of(CAMPAIGN, stream).games.values())
    return {game.battle: game.settled for game in games if game.battle and game.settled}


def of(battles: Sequence[rows.Battle]) -> dict[str, StandingResult]:
    """Returns the result of each battle that is finished or settled, by battle, in at most two queries."""
    settled, conceded = (
        settlements(battles),
        _conceded([row.pk for row in battles if row.status == "finished"]),
    )
    results = {}
    for row in battles:
        logged = None
        if row.status == "finished":
            logged = Verdict(row.points, row.winner, "concession" if row.pk in conceded else "played")
            results[row.pk] = StandingResult(logged)
        if game := settled.get(row.pk):
            verdict = Verdict.of(game.result)
            if logged is None or verdict.how in ("forfeit", "void") or verdict[:2] != logged[:2]:
                results[row.pk] = StandingResult(verdict, game.ruled_by is not None, logged)
    return results


def at(battle_id: str, seq: int, outcome: Outcome) -> StandingResult | None:
    """Returns the log's own result just after an earlier event, or None if the battle had not finished."""
    if outcome.status != "finished":
        return None
    conceded = _conceded([battle_id], seq__lte=seq)
    return StandingResult(Verdict(outcome.points, outcome.winner, "concession" if conceded else "played"))


def _conceded(battle_ids: list[str], **until: int) -> set[str]:
    """Those whose latest ending was a concession."""
    if not battle_ids:
        return set()
    found = Event.objects.filter(stream_id__in=battle_ids, type="battle_ended", **until).order_by("seq")
    latest = dict(found.values_list("stream_id", "line"))
    return {
        battle_id
        for battle_id, line in latest.items()
        if isinstance(event := BATTLE.codec.decode(line), BattleEnded)
        if isinstance(event.action, Finish) and event.action.conceded_by is not None
    }
