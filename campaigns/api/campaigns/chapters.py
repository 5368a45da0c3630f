"""A campaign's chapters."""

from typing import Annotated

from django.urls import path
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import chapters
from campaigns.services.campaigns.chapters import ChapterChanges, ShownChapter
from rules.campaign.commands import MAX_AHEAD
from rules.core.missions import Mission
from rules.missions.reading import mission_data

from ..schema import documented
from .base import CampaignView


class NewChapters(Struct, forbid_unknown_fields=True):
    chapters: Annotated[list[ChapterChanges], Meta(min_length=1, max_length=MAX_AHEAD)]
    """For the rounds after the last that is planned or opened, in order."""


class Chapters(CampaignView):
    @documented("List a campaign's chapters", responses={200: list[ShownChapter]})
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(chapters.of(self.seen(campaign_id)))

    @documented(
        "Plan further chapters", request=NewChapters, responses={201: list[ShownChapter]}, refusals=[422]
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        self.seen(campaign_id).must_organize()
        return Response(chapters.add(self.user, campaign_id, self.body(NewChapters).chapters), status=201)


class OneChapter(CampaignView):
    @documented("Read a round's chapter", responses={200: ShownChapter})
    def get(self, request: Request, campaign_id: str, round: int) -> Response:
        return Response(chapters.get(self.seen(campaign_id), round))

    @documented(
        "Plan or change a round's chapter",
        request=ChapterChanges,
        responses={200: ShownChapter},
        refusals=[422],
    )
    def patch(self, request: Request, campaign_id: str, round: int) -> Response:
        self.seen(campaign_id).must_organize()
        seen = chapters.plan(self.user, campaign_id, {round: self.body(ChapterChanges)})
        return Response(chapters.get(seen, round))

    @documented("Remove a chapter that has not opened", responses={204: None}, refusals=[422])
    def delete(self, request: Request, campaign_id: str, round: int) -> Response:
        chapters.plan(self.user, campaign_id, {round: None})
        return Response(status=204)


class ChaptersMission(CampaignView):
    @documented("Read a chapter's mission, as it was when the chapter was planned", responses={200: Mission})
    def get(self, request: Request, campaign_id: str, round: int) -> Response:
        return Response(mission_data(chapters.mission_in(self.seen(campaign_id), round)))


_CHAPTERS = "campaigns/<str:campaign_id>/chapters/"
urlpatterns = [
    path(_CHAPTERS, Chapters.as_view(), name="campaign-chapters"),
    path(f"{_CHAPTERS}<int:round>/", OneChapter.as_view(), name="campaign-chapter"),
    path(f"{_CHAPTERS}<int:round>/mission/", ChaptersMission.as_view(), name="campaign-chapter-mission"),
]
