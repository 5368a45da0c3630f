"""Chapters: rounds that are planned ahead, and what they ask of the battles played in them."""

from msgspec.structs import replace

from ..errors import BadInput, Breach, Impossible
from . import commands as c
from .decision import Decision, check_room, reason_of
from .limits import fit
from .state import Campaign, Chapter, Game, PinnedMission


def plan(decision: Decision, command: c.PlanChapter) -> None:
    decision.organizer_only()
    campaign, number = decision.campaign, command.round
    check_room(number, c.MAX_ROUNDS, "rounds")
    opened, was = campaign.rounds.get(number), campaign.chapters.get(number)
    if opened and opened.closed:
        raise Impossible("round_closed", f"Round {number} is closed, so its plan can no longer change.")
    if number > campaign.round + c.MAX_AHEAD:
        raise Impossible("limit", f"Chapters can be planned at most {c.MAX_AHEAD} rounds ahead.")
    if command.starts and command.deadline and command.deadline < command.starts:
        raise BadInput("deadline", "cannot be before the chapter starts")
    mission = was.mission if was and command.keep_mission else None
    if command.mission:
        mission = PinnedMission(seq=decision.seq, slug=command.mission.slug, name=command.mission.name)
    chapter = Chapter(
        round=number,
        starts=command.starts,
        deadline=command.deadline,
        points_limit=command.points_limit,
        mission=mission,
    )
    decision.write(chapters=(chapter,))
    if opened:
        decision.write(rounds=(replace(opened, deadline=command.deadline),))


def remove(decision: Decision, command: c.RemoveChapter) -> None:
    decision.organizer_only()
    if command.round not in decision.campaign.chapters:
        raise Impossible("unknown_chapter", f"There is no chapter {command.round}.")
    if command.round in decision.campaign.rounds:
        raise Impossible("chapter_opened", f"Chapter {command.round} has opened, so it cannot be removed.")
    decision.write(removed_chapters=(command.round,))


def deadline_of(campaign: Campaign, number: int) -> str | None:
    """Returns the round's own once it has opened, since that can be moved, and until then its chapter's."""
    planned = campaign.rounds.get(number) or campaign.chapters.get(number)
    return planned.deadline if planned else None


def mission_of(campaign: Campaign, game: Game) -> PinnedMission | None:
    return chapter.mission if (chapter := campaign.chapters.get(game.round)) else None


def over_the_limit(campaign: Campaign, game: Game) -> list[str]:
    """Returns the seats whose armies are too large for the game's round."""
    return [seat for seat in game.players if fit(campaign, campaign.players[seat].army, game.round).bars_play]


def check_beginning(decision: Decision, game: Game, command: c.Begin) -> None:
    if command.other_mission or command.over_limit:
        decision.organizer_only()
    if command.over_limit:
        reason_of(command)
    elif seats := over_the_limit(decision.campaign, game):
        worst = fit(decision.campaign, decision.campaign.players[seats[0]].army, game.round)
        whose = f" of chapter {game.round}" if worst.by_chapter else ""
        raise Breach(
            "over_the_limit",
            f"An army has {worst.points_in_words}, and the limit{whose} is {worst.limit:,}. "
            "Enrol a smaller list, or ask an organizer to begin the battle.",
        )
