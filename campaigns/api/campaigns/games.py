"""A campaign's games: pairing them, reading them and beginning their battles."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services import turns
from campaigns.services.battles import battles, scores
from campaigns.services.campaigns import games
from rules.battle.commands import DiceMode, Id, Text
from rules.campaign.pairings import propose
from rules.campaign.state import OWED
from rules.core.missions import Slug

from ..battles import shapes as battle_shapes
from ..battles.shapes import BattleState
from ..queries import flag_in, number_in
from ..schema import documented
from . import shapes
from .base import CampaignView
from .shapes import CampaignGame


class GameBeginning(Struct, forbid_unknown_fields=True):
    first: Id | None = None
    """The seat that goes first, and becomes side 0."""
    dice: DiceMode | None = None
    mission: Slug | None = None
    """A built-in mission, one of yours, or one of an organizer's. By default, the chapter's."""
    override: Text | None = None
    """An organizer's reason for allowing an army over the chapter's limit."""


class ScoredGame(CampaignGame, kw_only=True):
    scoring: scores.PointsBreakdown | None
    """As its battle logs them, if that has a mission."""


class Games(CampaignView):
    @documented(
        "List a campaign's games",
        responses={200: list[CampaignGame]},
        parameters=[
            OpenApiParameter("round", int, description="Only this round's"),
            OpenApiParameter(
                "owed", bool, description="Only those unplayed, being played, unconfirmed or disputed"
            ),
        ],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        listing = self.seen(campaign_id).campaign.games.values()
        number, owed = number_in(request, "round"), flag_in(request, "owed")
        chosen = (g for g in listing if number in (None, g.round) and (not owed or g.status in OWED))
        return Response([shapes.game(game) for game in chosen])


class OneGame(CampaignView):
    @documented("Read a game", responses={200: ScoredGame})
    def get(self, request: Request, campaign_id: str, game: int) -> Response:
        one = self.seen(campaign_id).game(game)
        return Response(ScoredGame(**asdict(shapes.game(one)), scoring=scores.of_game(campaign_id, one)))


class GameBattle(CampaignView):
    @documented(
        "Begin a game's battle, or get the one it has",
        request=GameBeginning,
        responses={200: BattleState},
        refusals=[409, 422],
    )
    def post(self, request: Request, campaign_id: str, game: int) -> Response:
        how = self.body(GameBeginning) if request.data else GameBeginning()
        listing = games.begin(self.user, campaign_id, game, how.first, how.dice, how.mission, how.override)
        return Response(battle_shapes.state(battles.view_of(listing)))


class Pairings(CampaignView):
    open_reads = False

    @documented(
        "See the pairings that `open_round` would make now, as an organizer",
        responses={200: list[tuple[str, ...]]},
        refusals=[403, 422],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        seen.must_organize()
        turns.take()
        return Response(propose(seen.campaign))


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}games/", Games.as_view(), name="campaign-games"),
    path(f"{_CAMPAIGN}games/<int:game>/", OneGame.as_view(), name="campaign-game"),
    path(f"{_CAMPAIGN}games/<int:game>/battle/", GameBattle.as_view(), name="campaign-battle"),
    path(f"{_CAMPAIGN}pairings/", Pairings.as_view(), name="campaign-pairings"),
]
