"""Each settled game's recap, from the campaign's stored state."""

from collections.abc import Iterable
from typing import NamedTuple

from campaigns.narration.recaps import sentences
from campaigns.narration.recaps.record import GameRecord, Highlights, Mention, Sentence, joined, plain
from rules.campaign.state import Game

from ..access import Seen
from . import feats, highlights


class Recap(NamedTuple):
    game: Game
    sentences: list[Sentence]
    attested: bool
    """The players only reported the game, and logged no battle."""

    @property
    def parts(self) -> Sentence:
        return joined(self.sentences, " ", " ")

    @property
    def text(self) -> str:
        return plain(self.parts)

    @property
    def units(self) -> list[Mention]:
        return list(dict.fromkeys(part for part in self.parts if isinstance(part, Mention)))


def has_one(game: Game) -> bool:
    return game.settled is not None and not (game.is_bye or game.withdrawn)


def _as_planned(seen: Seen, game: Game) -> Highlights | None:
    """Returns its chapter's mission, for a game in which no battle was begun."""
    chapter = None if game.battle else seen.campaign.chapters.get(game.round)
    return Highlights(chapter.mission.name) if chapter and chapter.mission else None


def of_games(seen: Seen, games: Iterable[Game]) -> dict[int, Recap]:
    """Returns the recaps by game, leaving out games that have none."""
    results = [(game, game.settled.result) for game in games if game.settled and has_one(game)]
    kept = highlights.of(result.facts for _, result in results if result.facts)
    done, recaps = feats.of_games(seen, [game for game, _ in results]), {}
    for game, result in results:
        attested = result.how == "score_only"
        battle = kept.get(result.facts.battle) if result.facts else _as_planned(seen, game)
        record = GameRecord(seen.campaign, game, result, seen.name, done[game.id], battle or Highlights())
        recaps[game.id] = Recap(game, sentences(record), attested)
    return recaps


def of(seen: Seen, game: Game) -> Recap | None:
    return of_games(seen, [game]).get(game.id)
