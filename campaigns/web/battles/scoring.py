"""A mission's scoreboard, on which objectives are ticked, and the prompts for its end."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import QueryDict

from campaigns.services.battles import scores
from rules.battle.victory.awards import scores_objectives
from rules.battle.victory.downfalls import is_out_of_the_fight
from rules.battle.victory.length import overdue_roll, roll_after
from rules.core.missions import Objective

from .page import BattlePage
from .sheet import Reminder, Sheet, in_play, never


class Tick(NamedTuple):
    """An option on the scoreboard. The current one posts nothing, so two phones never undo each other."""

    label: str
    value: str
    side: int | None = None


def _claim(page: BattlePage, position: int, objective: Objective) -> dict[str, Any]:
    names, table, named = page.names, page.table, f"objective={position}"
    now = next((one for one in page.board.scoring.held if one.objective == position), None)
    nobody = Tick("Nobody", named if now else "")
    if objective.relic:
        units = (s for s in map(table.state, table.pins) if s.models_left or (now and now.unit == s.id))
        able = [state for state in units if not is_out_of_the_fight(table, state)]
        ticks = [nobody] + [
            Tick(
                names.unit(s.id),
                f"{named}&unit={s.id}" * (not now or now.unit != s.id),
                table.pins[s.id].side,
            )
            for s in able
        ]
    else:
        first, second = (
            Tick(name, f"{named}&side={side}" * (not now or now.side != side), side)
            for side, name in enumerate(names.sides)
        )
        ticks = [first, nobody, second]
    attacker = page.board.pregame.attacker
    only = {"attacker": names.sides[attacker], "defender": names.sides[1 - attacker], None: ""}
    return {"objective": objective, "ticks": ticks, "only_for": only[objective.only_for]}


def _linebreaker(page: BattlePage, side: int) -> tuple[str, list[Tick]]:
    now = side in page.board.scoring.linebreakers
    ticks = [Tick("No", f"side={side}&on=false" * now), Tick("Yes", f"side={side}" * (not now), side)]
    return page.names.sides[side], ticks


def _scoreboard(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    mission, turn = page.battle.setup.mission, page.board.clock.game_turn
    assert mission
    shown = {
        "names": page.names,
        "mission": mission,
        "score": scores.of_mission(page.battle, page.names),
    }
    if not in_play(page):
        return shown
    return shown | {
        "ticking": True,
        "claims": [_claim(page, *one) for one in enumerate(mission.objectives)],
        "linebreakers": [_linebreaker(page, side) for side in (0, 1) if mission.linebreaker],
        "rescores": turn - 1 if scores_objectives(mission, turn - 1) else None,
    }


def _end_roll(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    return {"roll": overdue_roll(page.battle)}


def reminders(page: BattlePage) -> Iterator[Reminder]:
    mission, scoring, clock = page.battle.setup.mission, page.board.scoring, page.board.clock
    if mission is None:
        return
    if scoring.last_turn:
        if mission.objectives or mission.linebreaker:
            yield Reminder("Last chance to tick objectives", "objectives", "Tick")
        yield Reminder(f"The game is over: turn {scoring.last_turn} was the last", "finish", "Finish")
    elif due := overdue_roll(page.battle):
        yield Reminder(f"End-of-game roll for turn {due.after_turn}", "end_roll", "Roll")
    elif clock.end_of_turn == clock.end_of_game_turn:
        if scores_objectives(mission, clock.game_turn):
            yield Reminder("Objectives score as this turn ends", "objectives", "Tick")
        if due := roll_after(mission, scoring, clock.game_turn):
            yield Reminder(f"End-of-game roll ({due.needs}+) as this turn ends")


SHEETS = (
    Sheet(
        "objectives",
        "Scoreboard",
        "battle",
        _scoreboard,
        lambda page: page.battle.setup.mission is not None,
        likely=never,
    ),
    Sheet(
        "end_roll",
        "End-of-game roll",
        "battle",
        _end_roll,
        lambda page: in_play(page) and overdue_roll(page.battle) is not None,
        likely=never,
    ),
)
