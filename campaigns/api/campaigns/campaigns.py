"""Founding, reading and changing a campaign, and acting in it."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import UNSET, Struct, defstruct
from msgspec.structs import fields
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import access, acts, cautions, deletion, expected, founding
from campaigns.services.expected_seq import read_expected_seq
from campaigns.services.lab import rulesets
from rules.campaign.events import Decided
from rules.campaign.terms import Terms

from ..commands import IDEMPOTENCY_KEY, posted_in
from ..paging import BY_OFFSET, by_offset
from ..queries import flag_in
from ..schema import action_body, documented
from . import shapes
from .base import CampaignView
from .shapes import CampaignGame, CampaignState, CampaignSummary

# For the schema: details and terms side by side, as `founding` reads them.
_SETTINGS: list[tuple[str, Any, Any]] = [
    *((field.name, field.type, UNSET) for field in fields(founding.Details) if field.name != "name"),
    *((field.name, field.type, UNSET) for field in fields(Terms) if field.name != "ruleset"),
    ("ruleset", str | dict[str, Any], UNSET),
]
NEW_CAMPAIGN = defstruct("NewCampaign", [("name", str), *_SETTINGS])
CAMPAIGN_CHANGES = defstruct(
    "CampaignChanges",
    [("name", str, UNSET), ("reason", str, UNSET), ("drop_accepted_rules", bool, UNSET), *_SETTINGS],
)


class CampaignActed(Struct):
    seq: int
    """Its place in the log, which is also the id of a report or a dispute."""
    games: list[CampaignGame]
    """The games that it changed, as it left them."""
    campaign: CampaignState
    warnings: list[str]
    """About anything that was done but may be a mistake, such as a rematch."""


class Campaigns(CampaignView):
    max_body = rulesets.MAX_BODY_BYTES

    @documented(
        "List your campaigns, newest first",
        responses={200: list[CampaignSummary]},
        parameters=[
            OpenApiParameter("public", bool, description="The public ones instead, with no login"),
            *BY_OFFSET,
        ],
    )
    def get(self, request: Request) -> Response:
        rows = access.public() if flag_in(request, "public") else access.of(self.user)
        return by_offset(request, rows, shapes.summary)

    @documented(
        "Found a campaign, as its organizer",
        request=NEW_CAMPAIGN,
        responses={201: CampaignState},
        refusals=[404],
    )
    def post(self, request: Request) -> Response:
        return Response(shapes.state(founding.create(self.user, request.data)), status=201)


class OneCampaign(CampaignView):
    max_body = rulesets.MAX_BODY_BYTES

    @documented("Read a campaign's terms, rounds and members", responses={200: CampaignState})
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(shapes.state(self.seen(campaign_id)))

    @documented(
        "Change details or terms", request=CAMPAIGN_CHANGES, responses={200: CampaignState}, refusals=[422]
    )
    def patch(self, request: Request, campaign_id: str) -> Response:
        return Response(shapes.state(founding.change(self.user, campaign_id, request.data)))

    @documented("Delete a campaign in which nothing was played", responses={204: None}, refusals=[409])
    def delete(self, request: Request, campaign_id: str) -> Response:
        deletion.delete(self.user, campaign_id)
        return Response(status=204)


class Actions(CampaignView):
    @documented(
        "Act in a campaign",
        request=action_body(acts.DIRECT, "Campaign"),
        responses={201: CampaignActed},
        parameters=[IDEMPOTENCY_KEY],
        refusals=[409, 422],
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        command, expected_seq, key = posted_in(request)
        wanted = expected.Expected(seq=read_expected_seq(expected_seq))
        seen, event = acts.act(self.user, campaign_id, command, key, expected=wanted)
        games = event.change.games if isinstance(event, Decided) else ()
        changed, warnings = [shapes.game(game) for game in games], cautions.about(seen, event)
        acted = CampaignActed(event.seq, changed, shapes.state(seen), warnings)
        return Response(acted, status=201)


urlpatterns = [
    path("campaigns/", Campaigns.as_view(), name="campaigns"),
    path("campaigns/<str:campaign_id>/", OneCampaign.as_view(), name="campaign"),
    path("campaigns/<str:campaign_id>/actions/", Actions.as_view(), name="campaign-actions"),
]
