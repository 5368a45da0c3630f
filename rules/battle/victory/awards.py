"""Keeps a mission's awards, and the score that they add up to, in step with the table."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...core.missions import Mission, Objective
from ..board.scoring import Award, Ending, Holding, Scoring
from ..commands import MAX_POINTS
from ..state import Battle
from ..table import Table
from .downfalls import (
    bearer_of,
    forget_those_restored,
    is_out_of_the_fight,
    note_downfalls,
    scoring_turn,
    side_of,
    together_with,
)


def totals(awards: Iterable[Award]) -> tuple[int, int]:
    points = [0, 0]
    for award in awards:
        points[award.side] += award.points
    return points[0], points[1]


def merged(awards: Iterable[Award]) -> tuple[Award, ...]:
    """Returns one award for each thing in each turn, without those that come to nothing."""
    points: Counter[Award] = Counter()
    for award in awards:
        points[replace(award, points=0)] += award.points
    return tuple(replace(award, points=total) for award, total in points.items() if total)


def scored_between(before: Scoring, after: Scoring) -> tuple[Award, ...]:
    """Returns the awards that were made, and with negative points those that were taken back."""
    if before.awards == after.awards:
        return ()
    return merged((*(replace(one, points=-one.points) for one in before.awards), *after.awards))


def worth_to(table: Table, objective: Objective, side: int) -> int:
    role = "attacker" if side == table.pregame.attacker else "defender"
    return objective.points if objective.only_for in (None, role) else 0


def settle(table: Table) -> None:
    """Brings the awards and the score up to date. Points that were changed by hand become "other"."""
    if (mission := table.battle.setup.mission) is None:
        return
    note_downfalls(table)
    forget_those_restored(table)
    scoring, ending = table.scoring, table.scoring.ending
    turn = ending.turn if ending else scoring_turn(table.clock.game_turn)
    kept = (one for one in scoring.awards if one.source in ("objective", "linebreaker", "other"))
    by_hand = _making_up(scoring.awards, table.outcome.points, turn)
    awards = [*kept, *by_hand, *_for_downfalls(table, mission)]
    first, second = (min(max(points, 0), MAX_POINTS) for points in totals(awards))
    points = table.outcome.points if ending and ending.agreed else (first, second)
    _keep(table, [*awards, *_making_up(awards, points, turn)])
    table.scoring = replace(table.scoring, held=tuple(one for one in scoring.held if _still_held(table, one)))
    if ending and ending.on_points:
        table.outcome = replace(table.outcome, winner=table.outcome.leader)


def _making_up(awards: Iterable[Award], points: tuple[int, int], turn: int) -> list[Award]:
    pairs = enumerate(zip(points, totals(awards), strict=True))
    return [Award(side=side, source="other", turn=turn, points=want - has) for side, (want, has) in pairs]


def _keep(table: Table, awards: Iterable[Award]) -> None:
    ordered = sorted(merged(awards), key=lambda one: (one.turn, one.side, one.source))
    table.scoring = replace(table.scoring, awards=tuple(ordered))
    table.outcome = replace(table.outcome, points=totals(ordered))


def _still_held(table: Table, holding: Holding) -> bool:
    if not holding.unit:
        return True
    if holding.unit not in table.pins:
        return False
    carriers = (table.state(key) for key in together_with(table, holding.unit) if key in table.pins)
    return any(state.models_left and not is_out_of_the_fight(table, state) for state in carriers)


def _for_downfalls(table: Table, mission: Mission) -> Iterator[Award]:
    scoring = table.scoring
    units = [(one.of[0], one.turn) for one in scoring.destroyed]
    warlords = [(one.of[0], one.turn) for one in scoring.slain]
    if ending := scoring.ending:
        lost = (s.id for s in map(table.state, table.pins) if s.models_left and is_out_of_the_fight(table, s))
        units += [(key, ending.turn) for key in dict.fromkeys(together_with(table, key)[0] for key in lost)]
        standing = ((key, bearer_of(table, key)) for key in table.pregame.warlords)
        warlords += [
            (key, ending.turn) for key, unit in standing if unit and is_out_of_the_fight(table, unit)
        ]
    for key, turn in units:
        yield Award(
            side=1 - side_of(table, key), source="kill", turn=turn, points=mission.kill_points, unit=key
        )
    for key, turn in warlords:
        side = 1 - side_of(table, key)
        yield Award(
            side=side, source="slay_the_warlord", turn=turn, points=mission.slay_the_warlord, unit=key
        )
    earliest = min((one.moment for one in scoring.destroyed), default=None)
    first = {1 - side_of(table, one.of[0]): one for one in scoring.destroyed if one.moment == earliest}
    for side, one in first.items():
        yield Award(
            side=side, source="first_blood", turn=one.turn, points=mission.first_blood, unit=one.of[0]
        )


def _score_objectives(table: Table, mission: Mission, turn: int) -> None:
    """Scores the objectives as they are held now, replacing what they scored for that turn before."""
    settle(table)
    awards = [one for one in table.scoring.awards if (one.source, one.turn) != ("objective", turn)]
    for one in table.scoring.held:
        points = worth_to(table, mission.objectives[one.objective], one.side)
        awards.append(
            Award(side=one.side, source="objective", turn=turn, points=points, objective=one.objective)
        )
    _keep(table, awards)


def scores_objectives(mission: Mission | None, game_turn: int) -> bool:
    """Returns whether the end of that game turn scores them, in a mission that does so turn by turn."""
    first = mission.scored_from_turn if mission and mission.objectives else None
    return first is not None and first <= game_turn == scoring_turn(game_turn)


def score_game_turn(table: Table, game_turn: int) -> None:
    mission = table.battle.setup.mission
    if mission and scores_objectives(mission, game_turn):
        _score_objectives(table, mission, game_turn)


def score_the_end(table: Table) -> None:
    """Makes the awards that wait for the end of the battle, unless they have been made."""
    mission, clock = table.battle.setup.mission, table.clock
    if mission is None or table.scoring.ending:
        return
    settle(table)
    # The clock stands at the start of a turn that is never played, if the last one was ended first.
    unbegun = clock.game_turn > 1 and clock.tick % 6 == 0
    played = clock.game_turn - unbegun
    turn, scoring = scoring_turn(played), table.scoring
    present = {table.pins[s.id].side for s in table.places() if table.stands(s.id) and not s.reserve}
    table.scoring = replace(
        scoring,
        held=tuple(one for one in scoring.held if one.side in present),
        linebreakers=tuple(side for side in scoring.linebreakers if side in present),
        ending=Ending(turn=turn),
    )
    if mission.scored_from_turn is None:
        _score_objectives(table, mission, turn)
    elif not unbegun or played >= mission.turns:
        score_game_turn(table, played)
    sides, points = table.scoring.linebreakers, mission.linebreaker
    through = (Award(side=side, source="linebreaker", turn=turn, points=points) for side in sides)
    _keep(table, (*table.scoring.awards, *through))
    settle(table)


def note_ending(table: Table, *, on_points: bool, agreed: bool = False) -> None:
    if ending := table.scoring.ending:
        table.scoring = replace(table.scoring, ending=replace(ending, on_points=on_points, agreed=agreed))


def final_points(battle: Battle) -> tuple[int, int]:
    """Returns the score with which the battle would end now."""
    if battle.setup.mission is None or battle.board.outcome.status != "playing":
        return battle.board.outcome.points
    table = Table(battle)
    score_the_end(table)
    return table.outcome.points
