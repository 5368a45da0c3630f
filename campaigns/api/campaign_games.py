"""A campaign's games and what comes of them: battles, standings, territories and the timeline."""

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services import battles
from campaigns.services.downloads import attachment
from campaigns.services.errors import NotFound
from campaigns.services.leagues import games, tables, timeline
from rules.battle.commands import DiceMode, Id
from rules.league.pairings import propose
from rules.league.standings import Row
from rules.league.state import OWED

from . import battle_shapes
from . import campaign_shapes as shapes
from .battle_shapes import BattleState
from .campaign_base import CampaignView
from .campaign_shapes import CampaignGame
from .paging import BY_EVENT, by_event
from .queries import flag_in, number_in
from .schema import documented, download

AS_OF = OpenApiParameter("as_of", int, description="Count the games of rounds up to this one")


class GameBeginning(Struct, forbid_unknown_fields=True):
    first: Id | None = None
    """The seat that goes first, and becomes side 0."""
    dice: DiceMode | None = None


class HeldTerritory(Struct):
    id: int
    name: str
    holder: str | None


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
        listed = self.seen(campaign_id).league.games.values()
        number, owed = number_in(request, "round"), flag_in(request, "owed")
        chosen = (g for g in listed if number in (None, g.round) and (not owed or g.status in OWED))
        return Response([shapes.game(game) for game in chosen])


class OneGame(CampaignView):
    @documented("Read a game", responses={200: CampaignGame})
    def get(self, request: Request, campaign_id: str, game: int) -> Response:
        return Response(shapes.game(self.seen(campaign_id).game(game)))


class GameBattle(CampaignView):
    @documented(
        "Begin a game's battle, or get the one it has",
        request=GameBeginning,
        responses={200: BattleState},
        refusals=[409, 422],
    )
    def post(self, request: Request, campaign_id: str, game: int) -> Response:
        how = self.body(GameBeginning) if request.data else GameBeginning()
        listed = games.begin(self.user, campaign_id, game, how.first, how.dice)
        return Response(battle_shapes.state(battles.view(listed)))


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
        return Response(propose(seen.league))


class Standings(CampaignView):
    @documented("Read the standings", responses={200: list[Row]}, parameters=[AS_OF])
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(tables.rows_as_of(self.seen(campaign_id), number_in(request, "as_of")))


class StandingsExport(CampaignView):
    @download("Download the standings", {"csv": "text/csv"}, [AS_OF])
    def get(self, request: Request, campaign_id: str, format: str) -> HttpResponse:
        seen = self.seen(campaign_id)
        if format != "csv":
            raise NotFound("The standings come as csv.")
        content = tables.standings_csv(seen, number_in(request, "as_of"))
        return attachment(content, "text/csv; charset=utf-8", f"{seen.row.name} standings", format)


class Territories(CampaignView):
    @documented("List the territories, and who holds them", responses={200: list[HeldTerritory]})
    def get(self, request: Request, campaign_id: str) -> Response:
        lands = self.seen(campaign_id).league.territories.values()
        return Response([HeldTerritory(land.id, land.name, land.holder) for land in lands])


class Timeline(CampaignView):
    @documented("Read the timeline", responses={200: list[timeline.TimelineEntry]}, parameters=BY_EVENT)
    def get(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        return by_event(
            request,
            lambda after, count: timeline.entries(seen, after + 1, after + count),
            lambda entry: entry.seq,
        )


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}games/", Games.as_view(), name="campaign-games"),
    path(f"{_CAMPAIGN}games/<int:game>/", OneGame.as_view(), name="campaign-game"),
    path(f"{_CAMPAIGN}games/<int:game>/battle/", GameBattle.as_view(), name="campaign-battle"),
    path(f"{_CAMPAIGN}pairings/", Pairings.as_view(), name="campaign-pairings"),
    path(f"{_CAMPAIGN}standings/", Standings.as_view(), name="campaign-standings"),
    path(f"{_CAMPAIGN}standings/export/<slug:format>/", StandingsExport.as_view(), name="standings-export"),
    path(f"{_CAMPAIGN}territories/", Territories.as_view(), name="campaign-territories"),
    path(f"{_CAMPAIGN}timeline/", Timeline.as_view(), name="campaign-timeline"),
]
