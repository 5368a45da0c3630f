"""A battle's log in sentences, as its page tells it."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.narration import Line
from campaigns.services import battles
from campaigns.services.battle_story import LINES_A_PAGE, Story
from rules.clock import Clock, Phase

from .base import ApiView
from .battles import number_in
from .schema import documented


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
    override: str
    not_automated: list[str]
    note: str
    notes: list[StoryNote]
    about: int | None
    undone_by: int | None
    corrected_by: list[int]


class StoryPage(Struct):
    page: int
    pages: int
    total: int
    entries: list[StoryEntry]


def _entry(line: Line) -> StoryEntry:
    clock = Clock(line.tick)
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
        f"Read a battle's log in sentences, {LINES_A_PAGE} entries a page",
        responses={200: StoryPage},
        parameters=[
            OpenApiParameter("unit", str, description="Only what involves this unit, such as a1"),
            OpenApiParameter("turn", int, description="Only this game turn"),
            OpenApiParameter("page", int, description="From 1; past the last page, the last"),
            OpenApiParameter("around", int, description="In place of `page`: the one that holds this event"),
        ],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        page = Story(battles.get(self.viewer, battle_id)).page(
            unit=request.query_params.get("unit") or None,
            turn=number_in(request, "turn"),
            number=number_in(request, "page"),
            around=number_in(request, "around"),
        )
        return Response(StoryPage(page.number, page.pages, page.total, [_entry(line) for line in page.lines]))


urlpatterns = [path("battles/<str:battle_id>/story/", BattleStory.as_view(), name="battle-story")]
