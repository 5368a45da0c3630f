"""A battle's victory points by source and by turn, for the table, the report, the campaign and the API."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models import battle as rows
from campaigns.narration import Names
from campaigns.narration.scoring import SOURCES, award_words
from rules.analysis.report import History
from rules.battle.board.scoring import Award, Source
from rules.battle.state import Battle
from rules.battle.victory.awards import final_points, merged, totals
from rules.battle.victory.downfalls import scoring_turn
from rules.battle.victory.length import overdue_roll
from rules.campaign.state import Game


class SourcePoints(Struct):
    source: Source
    name: str
    points: tuple[int, int]


class TurnPoints(Struct):
    turn: int
    points: tuple[int, int]


class AwardedPoints(Struct, kw_only=True):
    side: int
    source: Source
    turn: int
    points: int
    objective: int | None
    unit: str
    text: str


class PointsBreakdown(Struct, kw_only=True):
    """Each list adds up to `points`."""

    points: tuple[int, int]
    by_source: list[SourcePoints]
    by_turn: list[TurnPoints]
    awards: list[AwardedPoints]


class HeldObjective(Struct):
    name: str
    side: int | None
    unit: str | None
    """That carries it, if it is a relic."""


class EndRollDue(Struct):
    after_turn: int
    needs: int
    """For the game to go on."""


class MissionScoring(PointsBreakdown, kw_only=True):
    objectives: list[HeldObjective]
    linebreaker: tuple[bool, bool]
    final_points: tuple[int, int]
    """What `finish` would give now."""
    end_roll: EndRollDue | None
    last_turn: int | None
    """The game turn with which the mission ran out, once it has."""


def breakdown(awards: Sequence[Award], names: Names) -> PointsBreakdown:
    sources = [source for source in SOURCES if any(one.source == source for one in awards)]
    turns = range(1, 1 + max((one.turn for one in awards), default=0))
    return PointsBreakdown(
        points=totals(awards),
        by_source=[SourcePoints(s, SOURCES[s], totals(a for a in awards if a.source == s)) for s in sources],
        by_turn=[TurnPoints(turn, totals(a for a in awards if a.turn == turn)) for turn in turns],
        awards=[AwardedPoints(**asdict(one), text=award_words(one, names)) for one in awards],
    )


def of_mission(battle: Battle, names: Names) -> MissionScoring | None:
    """Returns how its mission stands, or None if it has none."""
    if battle.setup.mission is None:
        return None
    scoring, due = battle.board.scoring, overdue_roll(battle)
    objectives = [HeldObjective(name, None, None) for name in names.objectives]
    for one in scoring.held:
        objectives[one.objective] = HeldObjective(names.objectives[one.objective], one.side, one.unit or None)
    return MissionScoring(
        **asdict(breakdown(scoring.awards, names)),
        objectives=objectives,
        linebreaker=(0 in scoring.linebreakers, 1 in scoring.linebreakers),
        final_points=final_points(battle),
        end_roll=EndRollDue(*due) if due else None,
        last_turn=scoring.last_turn,
    )


def of_history(past: History, names: Names) -> PointsBreakdown:
    """Returns the points over a whole log.

    With no mission the state has only totals, so they come from events.
    """
    if past.end.setup.mission:
        return breakdown(past.end.board.scoring.awards, names)
    awards, had = [], past.start.outcome.points
    for event in (deed.event for deed in past.deeds):
        if outcome := event.change.outcome:
            turn = scoring_turn(names.clock(event.tick).game_turn)
            changes = enumerate(now - was for now, was in zip(outcome.points, had, strict=True))
            awards += [Award(side=side, source="other", turn=turn, points=more) for side, more in changes]
            had = outcome.points
    return breakdown(merged(awards), names)


def of_game(campaign_id: str, game: Game) -> PointsBreakdown | None:
    """Returns the points as its battle logs them, if that has a mission. The caller may see the campaign."""
    if not game.has_live_battle:
        return None
    found = rows.Battle.objects.filter(pk=game.battle or "", campaign_id=campaign_id)
    row = found.select_related("stream").first()
    battle = store.state_of(BATTLE, row.stream) if row and row.stream else None
    if battle is None or battle.setup.mission is None:
        return None
    return breakdown(battle.board.scoring.awards, Names(battle.setup, ("", ""), {}))
