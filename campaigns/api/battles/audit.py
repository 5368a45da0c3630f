"""A battle's audit."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.costly_reads import address_without
from campaigns.ledger.audit.report import Report
from campaigns.services.battles import battles
from campaigns.services.turns import RETRY_SECONDS

from ..base import ApiView
from ..queries import flag_in
from ..schema import documented

FRESH = OpenApiParameter("fresh", bool, description="Play every event again, using no kept result")
PREFER = OpenApiParameter("Prefer", str, "header", description="With respond-async, a long audit answers 202")


class AuditUnderWay(Struct):
    """A worker is auditing the battle. Ask again at `Location` after `Retry-After` seconds."""

    detail: str


class Audit(ApiView):
    access = "watching"

    @documented(
        "Audit a battle",
        responses={200: Report, 202: AuditUnderWay},
        parameters=[
            OpenApiParameter("receipt", str, many=True, description="STREAM:SEQ:HASH"),
            FRESH,
            PREFER,
        ],
        refusals=[409, 429],
    )
    def get(self, request: Request, battle_id: str) -> Response:
        receipts, fresh = request.query_params.getlist("receipt"), flag_in(request, "fresh")
        patient = "respond-async" in request.headers.get("Prefer", "")
        try:
            return Response(battles.audit(self.viewer, battle_id, receipts, fresh=fresh, patient=patient))
        except battles.UnderWay as waiting:
            headers = {"Location": address_without(request, "fresh"), "Retry-After": str(RETRY_SECONDS)}
            return Response(AuditUnderWay(waiting.message), status=202, headers=headers)


urlpatterns = [path("battles/<str:battle_id>/audit/", Audit.as_view(), name="battle-audit")]
