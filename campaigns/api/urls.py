from django.urls import path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.discovery import routes_of

from .base import ApiView


class Schema(ApiView):
    """Open to all, so that a client can be generated before anyone has a token."""

    access = "public"

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


app_name = "api"
urlpatterns = [path("schema/", Schema.as_view(), name="schema"), *routes_of("campaigns.api")]
