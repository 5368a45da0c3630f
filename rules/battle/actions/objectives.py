"""Ticking who holds each objective, and keeping the score after any action."""

from typing import Any

from msgspec.structs import replace

from ...core.missions import Mission
from ...errors import BadInput, Impossible
from ..board.scoring import Holding, Scoring
from ..commands import Adjust, Claim, TickObjectives
from ..play import Play
from ..victory.awards import score_game_turn, scored_between, scores_objectives, settle
from ..victory.downfalls import is_out_of_the_fight, note_downfalls


def tick_objectives(play: Play, action: TickObjectives) -> None:
    if (mission := play.battle.setup.mission) is None:
        raise Impossible("no_mission", "This battle has no mission, so it has no objectives.")
    held: dict[int, Holding | None] = {one.objective: one for one in play.scoring.held}
    for position, claim in enumerate(action.held):
        try:
            if any(claim.objective == earlier.objective for earlier in action.held[:position]):
                raise BadInput("objective", "name each objective once")
            held[claim.objective] = _holding(play, mission, claim)
        except BadInput as error:
            raise error.inside(f"held[{position}]") from None
    ticked = {one.side: one.on for one in action.linebreaker}
    if len(ticked) < len(action.linebreaker):
        raise BadInput("linebreaker[1].side", "name each side once")
    if any(ticked.values()) and not mission.linebreaker:
        raise BadInput("linebreaker", f"{mission.name} does not score Linebreaker")
    play.scoring = replace(
        play.scoring,
        held=tuple(one for objective in sorted(held) if (one := held[objective])),
        linebreakers=tuple(side for side in (0, 1) if ticked.get(side, side in play.scoring.linebreakers)),
    )
    if action.rescore:
        if not scores_objectives(mission, play.clock.game_turn - 1):
            raise BadInput("rescore", "the game turn before this one did not score objectives")
        score_game_turn(play, play.clock.game_turn - 1)


def _holding(play: Play, mission: Mission, claim: Claim) -> Holding | None:
    if claim.objective >= len(mission.objectives):
        raise BadInput("objective", f"{mission.name} has {len(mission.objectives)}, numbered from 0")
    objective = mission.objectives[claim.objective]
    if claim.unit is None:
        if claim.side is not None and objective.relic:
            raise BadInput("unit", f"name the unit that carries {objective.name}")
        return None if claim.side is None else Holding(objective=claim.objective, side=claim.side)
    squad = play.living(claim.unit)
    if claim.side not in (None, squad.lead.side):
        raise BadInput("side", f"{squad.name} belongs to side {squad.lead.side}")
    if is_out_of_the_fight(play, play.state(claim.unit)):
        raise Impossible(
            "cannot_hold", f"{squad.name} is falling back or in reserve, so it cannot hold anything."
        )
    return Holding(objective=claim.objective, side=squad.lead.side, unit=claim.unit * objective.relic)


def favours(side: int, before: Scoring, after: Scoring) -> bool:
    """Returns whether any one tick gains that side something, or costs the other."""

    def claims(scoring: Scoring, whose: int) -> set[object]:
        held = (one for one in scoring.held if one.side == whose)
        awards = (one for one in scoring.awards if one.side == whose and one.source == "objective")
        return {*held, *awards, *({whose} & set(scoring.linebreakers))}

    return bool(
        claims(after, side) - claims(before, side) or claims(before, 1 - side) - claims(after, 1 - side)
    )


def keep_score(play: Play) -> None:
    """Updates the score. A unit that a correction destroys counts as destroyed in the corrected event."""
    action, battle = play.action, play.battle
    if battle.setup.mission and isinstance(action, Adjust) and action.corrects:
        then = battle if action.corrects == battle.progress.seq else play.before(action.corrects + 1)
        note_downfalls(play, seq=action.corrects, turn=then.board.clock.game_turn)
    settle(play)


def scoring_fields(play: Play) -> dict[str, Any]:
    """Returns what the action's event says of the mission, since its change gives only how things end up."""
    before, after = play.battle.board.scoring, play.scoring
    if before == after:
        return {}
    held = {one.objective for one in after.held}
    dropped = tuple(one for one in before.held if one.unit and one.objective not in held)
    return {
        "scored": scored_between(before, after),
        "dropped": () if isinstance(play.action, TickObjectives) else dropped,
        "ran_out": before.last_turn != after.last_turn,
    }
