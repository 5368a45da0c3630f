"""The `fluffhammer` command, with one more route: a DRF view that inserts a row and does nothing else."""

import sys

from django.urls import path

from fluffhammer import boot, cli


def _add_route() -> None:
    boot.setup()
    # These can be imported only once Django is set up.
    from rest_framework.renderers import JSONRenderer
    from rest_framework.request import Request
    from rest_framework.response import Response
    from rest_framework.views import APIView

    from campaigns.models.attempt import Attempt
    from fluffhammer.urls import urlpatterns

    class Bare(APIView):
        authentication_classes = ()
        permission_classes = ()
        renderer_classes = (JSONRenderer,)

        def post(self, request: Request) -> Response:
            return Response({"id": Attempt.objects.create(key=request.data["key"]).pk}, status=201)

    urlpatterns.insert(0, path("bare/", Bare.as_view()))


_add_route()  # On import, which is all that the server's child processes do with this module.

if __name__ == "__main__":
    sys.exit(cli.main())
