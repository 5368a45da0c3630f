"""What every API view shares: who may call it, JSON in and out, and the one error shape."""

import codecs
from collections.abc import Iterable, Mapping
from typing import IO, Any, ClassVar, Literal, TypeVar

import msgspec
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from campaigns.http.callers import account_of
from campaigns.models import User
from campaigns.rosters.documents import whole_or_fraction
from campaigns.services.battles.seats import Viewer, Visitor
from campaigns.services.errors import Forbidden, NotFound
from campaigns.sizes import MEGABYTE, size_in_words
from rules.core.shapes import MAX_NESTING, read
from rules.errors import BadInput

from .auth import TokenAuthentication
from .errors import Unreadable, response_to

T = TypeVar("T")

_DECODER = msgspec.json.Decoder(float_hook=whole_or_fraction)


class JsonRenderer(BaseRenderer):
    """Views may answer with msgspec structs as well as plain data."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            data = _DECODER.decode(stream.read().removeprefix(codecs.BOM_UTF8))
        except RecursionError:
            raise BadInput("", f"The body is nested more than {MAX_NESTING} deep.") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise BadInput("", f"The body is not valid JSON: {error}") from None
        return read(data, object)


class FirstRenderer(BaseContentNegotiation):
    """A route has one kind of answer, whatever the client says it accepts."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        given = request.content_type.partition(";")[0].strip().lower()
        accepted = {parser.media_type: parser for parser in parsers}
        if parser := accepted.get(given) or accepted.get("*/*"):
            return parser
        raise Unreadable(415, f"Send the body with the header `Content-Type: {' or '.join(accepted)}`.")

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class ApiView(APIView):
    """`self.user` is the caller. `self.body(Shape)` is the checked body, and `request.data` the plain one."""

    access: ClassVar[Literal["public", "watching", "signed_in", "site_admin"]] = "signed_in"
    max_body: ClassVar[int] = 5 * MEGABYTE

    authentication_classes = [TokenAuthentication, SessionAuthentication]
    permission_classes = []
    parser_classes = [JsonParser]
    renderer_classes = [JsonRenderer]
    content_negotiation_class = FirstRenderer
    metadata_class = None

    @property
    def user(self) -> User:
        if not isinstance(self.request.user, User):
            raise NotAuthenticated
        return self.request.user

    @property
    def viewer(self) -> Viewer:
        """For routes that spectators may read, whose access is "watching"."""
        token = self.request.headers.get("Spectator-Token")
        if not token:
            return self.user
        return Visitor(account_of(self.request), (token,))

    def body(self, shape: type[T]) -> T:
        return read(self.request.data, shape)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # First, because checking a session's CSRF token already reads the body.
        length = str(request.META.get("CONTENT_LENGTH") or "")
        if length.isdecimal() and int(length) > self.max_body:
            raise Unreadable(413, f"The body is past the limit of {size_in_words(self.max_body)}.")
        if not length and "Transfer-Encoding" in request.headers:
            raise Unreadable(411, "Send the body with a Content-Length header, not in chunks.")
        super().initial(request, *args, **kwargs)
        if "\x00" in request.path:  # PostgreSQL cannot even look for such an id.
            raise NotFound

    def check_permissions(self, request: Request) -> None:
        spectator = self.access == "watching" and request.headers.get("Spectator-Token")
        if self.access != "public" and not spectator:
            user = self.user
            if self.access == "site_admin" and not user.is_admin:
                raise Forbidden("Only a site admin can do that.")

    def handle_exception(self, exc: Exception) -> Any:
        response = response_to(exc)
        if response is None:
            raise exc
        return response
