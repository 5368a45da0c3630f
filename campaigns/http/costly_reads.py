"""Letting a GET wait for its turn at costly work, and telling its caller when and where to ask again."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from campaigns.services import turns

Handler = Callable[[HttpRequest], HttpResponseBase]


def address_without(request: HttpRequest, parameter: str) -> str:
    query = request.GET.copy()
    query.pop(parameter, None)
    return f"{request.path}?{query.urlencode()}".removesuffix("?")


def take_turns(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD"):
            return get_response(request)
        with turns.reading() as read:
            response = get_response(request)
        if read.refused:
            response["Retry-After"] = turns.RETRY_SECONDS
        return response

    return middleware
