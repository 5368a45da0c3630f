"""The planning of chapters, and departures from it, as sentences."""

from collections.abc import Callable, Iterator

from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.limits import fit
from rules.campaign.state import Campaign

from .names import Namer, listed


def planning(
    command: c.PlanChapter | c.RemoveChapter,
    by: str,
    before: Campaign,
    after: Campaign,
    when: Callable[[str], str],
) -> str:
    if (chapter := after.chapters.get(command.round)) is None:
        return f"{by} removed chapter {command.round} from the plan."
    parts = [
        f"a limit of {chapter.points_limit:,} points" if chapter.points_limit else "",
        f"the mission {chapter.mission.name}" if chapter.mission else "",
        f"a start on {when(chapter.starts)}" if chapter.starts else "",
        f"a deadline of {when(chapter.deadline)}" if chapter.deadline else "",
    ]
    told = listed([part for part in parts if part])
    verb = "changed" if command.round in before.chapters else "planned"
    return f"{by} {verb} chapter {command.round}{f', with {told}' if told else ''}."


def chapter_sequels(event: e.AnyDecided, before: Campaign, after: Campaign, name: Namer) -> Iterator[str]:
    command, by = event.command, name(event.seat.id)
    if isinstance(command, c.Begin) and command.other_mission:
        yield f"{by} set the chapter's mission aside for this game."
    if isinstance(command, c.Begin) and command.over_limit:
        whose = "chapter's" if fit(before, None, before.games[command.game].round).by_chapter else "points"
        yield f"{by} allowed an army over the {whose} limit."
    for player in event.change.players:
        waiting = before.players[player.id].proposed if player.id in before.players else None
        if isinstance(command, c.Enrol | c.Approve) and player.id == command.seat:
            if player.proposed and player.proposed.for_round:
                yield f"It is for chapter {player.proposed.for_round}, and is not played before then."
        elif waiting and player.army and player.army.seq == waiting.seq:
            yield f"{name(player.id)}'s list of {fit(after, waiting).points_in_words} came into play."
