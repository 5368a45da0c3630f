"""The dates agreed for games, and a member's link to their calendar feed."""

from django.urls import path
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import calendars, deadlines, game_dates
from campaigns.services.campaigns.game_dates import Dates

from ..links import Link, link_to
from ..schema import documented
from .base import CampaignView


class DateAcceptance(Struct, forbid_unknown_fields=True):
    at: deadlines.Typed
    """With no offset, it is read on the campaign's clock."""


class DateProposal(DateAcceptance):
    ruling: bool = False
    """For an organizer who plays in this game, and sets its date all the same."""


class DateOfGame(CampaignView):
    open_reads = False

    @documented("Read a game's agreed and proposed dates", responses={200: Dates}, refusals=[403])
    def get(self, request: Request, campaign_id: str, game: int) -> Response:
        return Response(game_dates.of_game(self.seen(campaign_id), game))

    @documented(
        "Propose a date for a game, or as an organizer set it",
        request=DateProposal,
        responses={200: Dates},
        refusals=[422],
    )
    def put(self, request: Request, campaign_id: str, game: int) -> Response:
        self.seen(campaign_id)
        asked = self.body(DateProposal)
        return Response(game_dates.propose(self.user, campaign_id, game, asked.at, ruling=asked.ruling))

    @documented("Call off a game's date", responses={204: None}, refusals=[422])
    def delete(self, request: Request, campaign_id: str, game: int) -> Response:
        game_dates.call_off(self.user, campaign_id, game)
        return Response(status=204)


class AcceptDate(CampaignView):
    @documented(
        "Accept the date that is proposed for a game",
        request=DateAcceptance,
        responses={200: Dates},
        refusals=[409, 422],
    )
    def post(self, request: Request, campaign_id: str, game: int) -> Response:
        self.seen(campaign_id)
        return Response(game_dates.accept(self.user, campaign_id, game, self.body(DateAcceptance).at))


class CalendarLink(CampaignView):
    open_reads = False

    @documented("Read the link to your calendar feed", responses={200: Link}, refusals=[403])
    def get(self, request: Request, campaign_id: str) -> Response:
        return link_to(request, "calendar-feed", calendars.token_of(self.seen(campaign_id)))

    @documented("Make a link to your calendar feed, in place of any earlier one", responses={201: Link})
    def post(self, request: Request, campaign_id: str) -> Response:
        return link_to(request, "calendar-feed", calendars.renew(self.user, campaign_id))

    @documented("Revoke the link to your calendar feed", responses={204: None})
    def delete(self, request: Request, campaign_id: str) -> Response:
        calendars.renew(self.user, campaign_id, working=False)
        return Response(status=204)


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}calendar/", CalendarLink.as_view(), name="campaign-calendar"),
    path(f"{_CAMPAIGN}games/<int:game>/date/", DateOfGame.as_view(), name="campaign-game-date"),
    path(f"{_CAMPAIGN}games/<int:game>/date/accept/", AcceptDate.as_view(), name="campaign-date-accept"),
]
