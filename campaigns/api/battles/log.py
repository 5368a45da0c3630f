"""A battle's log in sentences, as its page tells it."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.narration import Line
from campaigns.services.battles import battles
from campaigns.services.battles.battle_story import Story
from rules.core.clock import Clock, Phase

from ..base import ApiView
from ..paging import BY_EVENT, by_event
from ..queries import number_in
from ..schema import documented


class StoryRoll(Struct):
    heading: str
    text: str
    faces: list[int]
    again: list[int]
    result: str


class StoryNote(Struct):
    seq: int
    author: str
    text: str


class StoryEntry(Struct):
    seq: int
    turn: int
    phase: Phase
    active_side: int
    text: str
    tallies: list[str]
    circumstances: list[str]
    detail: list[str]
    working: list[StoryRoll]
    breaches: list[str]
    flags: list[str]
    flagged: list[str]
    override: str
    not_automated: list[str]
    note: str
    notes: list[StoryNote]
    about: int | None
    undone_by: int | None
    corrected_by: list[int]
    modifiers: list[str]


def _entry(line: Line, clock: Clock) -> StoryEntry:
    return StoryEntry(
        seq=line.seq,
        turn=clock.game_turn,
        phase=clock.phase,
        active_side=clock.side,
        text=f"{line.text} {line.outcome}".strip(),
        tallies=line.tallies,
        circumstances=line.circumstances,
        detail=line.detail,
        working=[
            StoryRoll(
                roll.heading, roll.text, [face for face, _ in roll.faces], list(roll.again), roll.result
            )
            for roll in line.rolls
        ],
        breaches=line.breaches,
        flags=list(dict.fromkeys(flag.code for flag in line.flags)),
        modifiers=line.modifiers,
        flagged=[flag.text for flag in line.flags],
        override=line.reason,
        not_automated=list(line.not_automated),
        note=line.note,
        notes=[StoryNote(remark.seq, remark.author, remark.text) for remark in line.remarks],
        about=line.about,
        undone_by=line.undone_by,
        corrected_by=line.corrected_by,
    )


class BattleStory(ApiView):
    access = "watching"

    @documented(
        "Read a battle's log in sentences",
        responses={200: list[StoryEntry]},
        parameters=[
            OpenApiParameter("unit", str, description="Only what involves this unit, such as a1"),
            OpenApiParameter("turn", int, description="Only this game turn"),
            *BY_EVENT,
        ],
        refusals=[409],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        story = Story(battles.get(self.viewer, battle_id))
        unit, turn = request.query_params.get("unit") or None, number_in(request, "turn")

        def entries(after: int, count: int) -> list[StoryEntry]:
            lines = story.after(after, count, unit=unit, turn=turn)
            return [_entry(line, story.names.clock(line.tick)) for line in lines]

        return by_event(request, entries, lambda entry: entry.seq)


urlpatterns = [path("battles/<str:battle_id>/story/", BattleStory.as_view(), name="battle-story")]
