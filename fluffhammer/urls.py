from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.decorators.cache import never_cache

from campaigns.api.errors import error_response
from campaigns.services.errors import DATABASE_DOWN
from campaigns.services.outages import DAMAGED
from campaigns.web.access import public

from . import damage, errors

_DAMAGE_CHECK = damage.DamageCheck()


@public
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Returns whether the database works. Redis is not checked, because play goes on without it."""
    if _DAMAGE_CHECK.finds_damage():
        return error_response(503, DAMAGED)
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return error_response(503, DATABASE_DOWN)
    return JsonResponse({"status": "ok"})


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/v1/", include("campaigns.api.urls")),
    path("", include("campaigns.web.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
