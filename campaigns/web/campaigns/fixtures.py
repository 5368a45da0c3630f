"""A game in words, as the lists and its own page show it."""

from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from campaigns.narration.verdicts import Verdict
from campaigns.services.campaigns import deadlines
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.rulings import result_of
from rules.campaign.state import OWED, Game, Result

_TONES = {"disputed": "bad", "unconfirmed": "warn", "settled": "good", "withdrawn": "dashed"}
_LABELS = {"logged": "Logged battle", "score_only": "Score only", "forfeit": "Forfeit", "void": "Void"}


class Fixture(NamedTuple):
    game: Game
    title: str
    sides: list[list[tuple[str, str]]]
    """The seat and name of each player."""
    tone: str
    outcome: str
    label: str
    ruling: str
    due: datetime | None
    overdue: bool
    mine: bool


def outcome(seen: Seen, game: Game, result: Result | None) -> str:
    if result is None:
        return ""
    if result.how == "void":
        return "No result"
    verdict, sides = Verdict.of(result), seen.sides(game)
    if result.winner is None:
        return "Both forfeited" if result.how == "forfeit" else f"Drawn {verdict.score}"
    if result.how == "forfeit":
        score = f" to {sides[result.winner]} (VP {verdict.score})"
        return f"{sides[1 - result.winner]} forfeited{score if any(result.points) else ''}"
    return f"{sides[result.winner]} won{verdict.margin(' ')}"


def named_winner(result: Result | None) -> int | None:
    """The winner for a form to start with: none where the points alone give it."""
    return None if result is None or Verdict.of(result).by_the_score else result.winner


def _ruling(seen: Seen, game: Game) -> str:
    by = game.settled.ruled_by if game.settled else None
    if by is None:
        return ""
    return f"Ruled by {seen.name(by)}" + (", on their own game" if game.is_own(by) else "")


def _is_owed(seen: Seen, game: Game) -> bool:
    """Once the campaign has ended, only a dispute can still be settled."""
    return game.status == "disputed" if seen.campaign.ended else game.status in OWED


def fixture(seen: Seen, game: Game) -> Fixture:
    result = result_of(game)
    due = deadlines.due(seen.campaign.rounds[game.round])
    return Fixture(
        game=game,
        title=seen.title(game),
        sides=[[(seat, seen.name(seat)) for seat in seats] for seats in game.sides],
        tone=_TONES.get(game.status, ""),
        outcome=outcome(seen, game, result),
        label=_LABELS[result.how] if result else "",
        ruling=_ruling(seen, game),
        due=due,
        overdue=due is not None and due < timezone.now() and _is_owed(seen, game) and not game.settled,
        mine=seen.me is not None and seen.me.pk in game.players,
    )


def owed(seen: Seen) -> list[Fixture]:
    """Whatever is unplayed, unconfirmed or disputed, in any round. The reader's own games come first."""
    found = [fixture(seen, game) for game in seen.campaign.games.values() if _is_owed(seen, game)]
    return sorted(found, key=lambda one: (not one.mine, OWED.index(one.game.status), one.game.id))


def by_name(seen: Seen, seats: list[str]) -> list[tuple[str, str]]:
    return sorted(((seat, seen.name(seat)) for seat in seats), key=lambda pair: pair[1].casefold())
