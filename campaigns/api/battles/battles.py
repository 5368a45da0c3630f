"""Starting, reading, playing and exporting battles."""

from typing import Annotated, Any, Literal

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.downloads import JSON_LINES, log_file
from campaigns.services.battles import battles, moves, unit_rules
from campaigns.services.lab import rulesets
from campaigns.services.missions import missions
from campaigns.sizes import MEGABYTE
from rules.core.missions import MAX_SLUG
from rules.system.movement import Way

from ..base import ApiView
from ..commands import IDEMPOTENCY_KEY, posted_in
from ..paging import BY_EVENT, BY_OFFSET, by_event, by_stretch
from ..queries import number_in
from ..schema import documented
from . import shapes
from .shapes import Acted, BattleState, BattleSummary


class NewBattle(battles.Terms, kw_only=True):
    ruleset: Annotated[str, Meta(max_length=64)] | dict[str, Any] | None = None
    """A saved ruleset's id (`ID.3` for its third version), or options that differ from the standard."""
    mission: Annotated[str, Meta(max_length=MAX_SLUG)] | None = None
    """The slug of a built-in mission, or of one of yours."""


class Joining(Struct, forbid_unknown_fields=True):
    token: Annotated[str, Meta(max_length=64)]
    army: Annotated[str, Meta(max_length=64)]
    side: Literal[0, 1] | None = None
    """Where both sides have an open seat. By default, a side that has no army yet is filled first."""


def _either(listing: battles.BattleListing) -> BattleSummary:
    return shapes.state(battles.view_of(listing)) if listing.started else shapes.summary(listing)


class Battles(ApiView):
    max_body = rulesets.MAX_BODY_BYTES

    @documented(
        "List your battles and challenges, newest first",
        responses={200: list[BattleSummary]},
        parameters=BY_OFFSET,
    )
    def get(self, request: Request) -> Response:
        return by_stretch(
            request,
            lambda start, stop: shapes.summaries(battles.of(self.user, offset=start, limit=stop - start)),
        )

    @documented(
        "Start a battle, which waits if it needs another player",
        request=NewBattle,
        responses={201: BattleState, 202: BattleSummary},
        refusals=[404, 422],
    )
    def post(self, request: Request) -> Response:
        new = self.body(NewBattle)
        ruleset, label = rulesets.chosen(self.user, new.ruleset)
        name = new.ruleset_name or label
        mission = missions.chosen(self.user, new.mission)
        listing = battles.start(
            self.user,
            new.armies,
            new.dice,
            ruleset,
            name,
            first_army=new.first_army,
            allies=new.allies,
            mission=mission,
        )
        return Response(_either(listing), status=201 if listing.started else 202)


class OneBattle(ApiView):
    access = "watching"

    @documented(
        "Read a battle's state, or its summary until it starts",
        responses={200: BattleState, 202: BattleSummary},
        parameters=[OpenApiParameter("at", int, description="The state just after this event")],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        listing = battles.listing_of(self.viewer, battle_id)
        if not listing.started:
            return Response(shapes.summary(listing), status=202)
        return Response(shapes.state(battles.view_of(listing, number_in(request, "at"))))


class Actions(ApiView):
    max_body = MEGABYTE

    @documented(
        "Act in a battle",
        request=shapes.ACTION_BODY,
        responses={201: Acted},
        parameters=[IDEMPOTENCY_KEY],
        refusals=[409, 422],
    )
    def post(self, request: Request, battle_id: str) -> Response:
        return Response(shapes.acted(battles.act(self.user, battle_id, *posted_in(request))), status=201)


class Moves(ApiView):
    access = "watching"

    @documented(
        "Read how far each unit may move, by its id",
        responses={200: dict[str, list[Way]]},
        refusals=[409],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        return Response(moves.of_every_unit(battles.get(self.viewer, battle_id).battle))


class LegalActions(ApiView):
    access = "watching"

    @documented(
        "Read the kinds of action that each unit may begin now, by its id",
        responses={200: dict[str, list[str]]},
        refusals=[409],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        return Response(moves.legal_now(battles.get(self.viewer, battle_id).battle))


class Abilities(ApiView):
    access = "watching"

    @documented(
        "Read each unit's abilities, switches and psychic powers, by its id",
        responses={200: dict[str, unit_rules.UnitRules]},
        refusals=[409],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        return Response(unit_rules.of_every_unit(battles.get(self.viewer, battle_id).battle))


class Log(ApiView):
    access = "watching"

    @documented("Export a battle's log", responses={(200, JSON_LINES): str}, refusals=[409, 429])
    def get(self, request: Request, battle_id: str) -> StreamingHttpResponse:
        return log_file(battles.export(self.viewer, battle_id), f"battle-{battle_id}")


class Events(ApiView):
    access = "watching"

    @documented(
        "Read a battle's events, with their notes",
        responses={200: list[battles.Logged]},
        parameters=BY_EVENT,
        refusals=[409],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        return by_event(
            request,
            lambda after, count: battles.events(self.viewer, battle_id, after + 1, after + count),
            lambda logged: logged.event.seq,
        )


class Contributions(ApiView):
    @documented(
        "Add a phrase of your own to the seed of the server's dice",
        request=battles.Contribution,
        responses={201: Acted},
        refusals=[409, 422],
    )
    def post(self, request: Request, battle_id: str) -> Response:
        view = battles.contribute(self.user, battle_id, self.body(battles.Contribution).phrase)
        return Response(shapes.acted(view), status=201)


class Accept(ApiView):
    @documented(
        "Accept a challenge; the last to accept starts the battle",
        responses={200: BattleState, 202: BattleSummary},
        refusals=[409, 422],
    )
    def post(self, request: Request, battle_id: str) -> Response:
        listing = battles.accept(self.user, battle_id)
        return Response(_either(listing), status=200 if listing.started else 202)


class Decline(ApiView):
    @documented("Decline a challenge, or withdraw your own", responses={204: None}, refusals=[409])
    def post(self, request: Request, battle_id: str) -> Response:
        battles.decline(self.user, battle_id)
        return Response(status=204)


class Join(ApiView):
    @documented(
        "Join a waiting battle by its token",
        request=Joining,
        responses={200: BattleState, 202: BattleSummary},
        refusals=[404, 409, 422],
    )
    def post(self, request: Request) -> Response:
        joining = self.body(Joining)
        listing = battles.join(self.user, joining.token, joining.army, joining.side)
        return Response(_either(listing), status=200 if listing.started else 202)


urlpatterns = [
    path("battles/", Battles.as_view(), name="battles"),
    path("battles/join/", Join.as_view(), name="battle-join"),
    path("battles/<str:battle_id>/", OneBattle.as_view(), name="battle"),
    path("battles/<str:battle_id>/actions/", Actions.as_view(), name="battle-actions"),
    path("battles/<str:battle_id>/moves/", Moves.as_view(), name="battle-moves"),
    path("battles/<str:battle_id>/legal-actions/", LegalActions.as_view(), name="battle-legal-actions"),
    path("battles/<str:battle_id>/abilities/", Abilities.as_view(), name="battle-abilities"),
    path("battles/<str:battle_id>/log/", Log.as_view(), name="battle-log"),
    path("battles/<str:battle_id>/events/", Events.as_view(), name="battle-events"),
    path("battles/<str:battle_id>/contributions/", Contributions.as_view(), name="battle-contributions"),
    path("battles/<str:battle_id>/accept/", Accept.as_view(), name="battle-accept"),
    path("battles/<str:battle_id>/decline/", Decline.as_view(), name="battle-decline"),
]
