"""Small views that fail on demand, served beside the real ones."""

import msgspec
from django.db import OperationalError
from django.http import HttpResponse
from django.urls import path
from rest_framework.response import Response

from campaigns.api.base import ApiView
from campaigns.api.schema import documented
from campaigns.services.errors import Conflict, Forbidden, NotFound, TooMany
from campaigns.web.access import public, signed_in, site_admin, user_of
from fluffhammer import urls
from fluffhammer.urls import handler400, handler403, handler404, handler500  # noqa: F401
from rules.errors import BadInput, Breach, Impossible, NotYours

FAILURES = {
    "bad": BadInput("range", "is <b>too</b> far"),
    "breach": Breach("wrong_turn", "It is not your turn."),
    "impossible": Impossible("dead_unit", "That unit is dead."),
    "not-yours": NotYours("other_seat", "That is your opponent's choice."),
    "forbidden": Forbidden(),
    "missing": NotFound(),
    "conflict": Conflict(),
    "too-many": TooMany(),
    "database": OperationalError("secret detail"),
    "bug": ZeroDivisionError("secret detail"),
}


class Volley(msgspec.Struct, forbid_unknown_fields=True):
    shots: int


class Echo(ApiView):
    max_body = 100_000

    @documented("Echo a volley", request=Volley, responses={201: Volley})
    def post(self, request):
        return Response(self.body(Volley), status=201)


class Failing(ApiView):
    @documented("Fail", responses={204: None})
    def get(self, request, how):
        raise FAILURES[how]


def failing(request, how):
    raise FAILURES[how]


def whoami(request):
    return HttpResponse(user_of(request).username)


urlpatterns = [
    path("api/v1/echo/", Echo.as_view()),
    path("api/v1/fail/<str:how>/", Failing.as_view()),
    path("fail/<how>/", public(failing)),
    path("whoami/", signed_in(whoami)),
    path("admins-only/", site_admin(whoami)),
    *urls.urlpatterns,
]
