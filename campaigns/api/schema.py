"""The OpenAPI schema, made from the same msgspec types that views read and answer with."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any, TypeVar

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from campaigns.services.expected_seq import ExpectedSeq

from .errors import Error

Method = TypeVar("Method", bound=Callable[..., Any])

_PLACEHOLDER = "x-shape"
_REFERENCE = "#/components/schemas/"
# msgspec tells namesakes apart by their modules, which are no part of the API.
_NAMESAKES = {
    "campaigns.services.lab.house_rules.Change": "RulesetChange",
    "rules.battle.board.scoring.Scoring": "BattleScoring",
    "rules.battle.state.Change": "BattleChange",
    "rules.campaign.terms.Scoring": "Scoring",
}
_SPECTATOR = {
    "type": "apiKey",
    "in": "header",
    "name": "Spectator-Token",
    "description": "The token of a battle's spectator link",
}
_REFUSALS = {
    "400": "Malformed. `field` names the place.",
    "401": "No login, or a token that is not known",
    "403": "You do not have permission",
    "404": "It does not exist, or you may not see it",
    "409": "What it acts on has changed, or is not ready for this",
    "413": "The body is too large",
    "415": "The body is of another type",
    "422": "Against the rules, or impossible. `rule` names it.",
    "429": "Past a limit",
    "4XX": "Any other refusal",
    "503": "The database is not available",
}
_shapes: list[Any] = []


def documented(
    summary: str,
    *,
    request: Any = None,
    responses: Mapping[int | tuple[int, str], Any],
    parameters: Sequence[OpenApiParameter] = (),
    refusals: Sequence[int] = (),
) -> Callable[[Method], Method]:
    """Describe a view's method: `@documented("Add an army", request=Army, responses={201: Added})`.

    A shape is any type that msgspec knows, or None for no body. An answer that is not JSON is keyed by
    status and media type, and `request` may likewise map media types to shapes.
    `refusals` are error statuses besides those that follow from the route's method and inputs.
    """
    answers: dict[Any, Any] = {
        key: None if shape is None else OpenApiResponse(_placeholder(shape), summary)
        for key, shape in responses.items()
    }
    answers |= dict.fromkeys(refusals)
    bodies = request if isinstance(request, dict) else {"application/json": request}
    return extend_schema(
        summary=summary,
        request=None if request is None else {kind: _placeholder(shape) for kind, shape in bodies.items()},
        responses=answers,
        parameters=parameters,
    )


def download(
    summary: str,
    media_types: Mapping[str, str],
    parameters: Sequence[OpenApiParameter] = (),
    refusals: Sequence[int] = (),
) -> Callable[[Method], Method]:
    """Describe a route of the form `THING/export/FORMAT/`, from each format's media type."""
    shapes: dict[int | tuple[int, str], type] = {
        (200, media_type.partition(";")[0]): dict if name == "json" else str
        for name, media_type in media_types.items()
    }
    formats = OpenApiParameter("format", str, "path", enum=list(media_types))
    return documented(summary, responses=shapes, parameters=[formats, *parameters], refusals=[429, *refusals])


def action_body(kinds: Mapping[str, type], prefix: str = "") -> Any:
    """Returns the shape of any of these commands, with the one field that a request adds to it."""
    added = [("expected_seq", ExpectedSeq, None)]
    bodies = (
        msgspec.defstruct(
            f"{prefix}{shape.__name__}Body", added, bases=(shape,), tag=kind, frozen=True, kw_only=True
        )
        for kind, shape in kinds.items()
    )
    return reduce(or_, bodies)


def _placeholder(shape: Any) -> dict[str, Any]:
    # Shapes are described together at the end, so that two structs with one name are told apart.
    if shape not in _shapes:
        _shapes.append(shape)
    return {_PLACEHOLDER: _shapes.index(shape)}


def describe_shapes(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    error = {"application/json": {"schema": _placeholder(Error)}}
    result["components"]["responses"] = {
        status: {"description": meaning, "content": error} for status, meaning in _REFUSALS.items()
    }
    schemas, components = msgspec.json.schema_components(_shapes, ref_template=_REFERENCE + "{name}")
    names = {name: _NAMESAKES.get(name, name) for name in components}

    def filled(node: Any) -> Any:
        if isinstance(node, str) and node.startswith(_REFERENCE):
            return _REFERENCE + names[node.removeprefix(_REFERENCE)]
        if isinstance(node, dict):
            if _PLACEHOLDER in node:
                return filled(schemas[node[_PLACEHOLDER]])
            return {key: filled(value) for key, value in node.items()}
        return [filled(item) for item in node] if isinstance(node, list) else node

    described: dict[str, Any] = filled(result)
    described["components"].setdefault("schemas", {}).update(
        {names[name]: filled(shape) | {"title": names[name]} for name, shape in components.items()}
    )
    described["components"].setdefault("securitySchemes", {})["spectatorToken"] = _SPECTATOR
    return described


class Operation(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            answers = operation["responses"]
            for status in {*answers, *self._refusals(operation)} & _REFUSALS.keys():
                answers[status] = {"$ref": f"#/components/responses/{status}"}
            operation["responses"] = dict(sorted(answers.items()))
        return operation

    def _refusals(self, operation: dict[str, Any]) -> Iterator[str]:
        places = {parameter["in"] for parameter in operation.get("parameters", ())}
        yield from ("401", "4XX", "503")
        if "requestBody" in operation:
            yield from ("400", "413", "415")
        if "query" in places:
            yield "400"
        if "path" in places:
            yield "404"
        if self.method != "GET" or getattr(self.view, "access", None) == "site_admin":
            yield "403"
        if self.method == "POST":
            yield "429"

    def get_operation_id(self) -> str:
        route = re.sub(r"\{[^}]*\}", "one", self.path.removeprefix("/api/v1/"))
        return "_".join([self.method.lower(), *re.findall(r"[a-z0-9]+", route)])

    def get_auth(self) -> list[Any]:
        logins: list[Any] = super().get_auth()
        access, reading = getattr(self.view, "access", None), self.method == "GET"
        if access == "public" or (reading and getattr(self.view, "open_reads", False)):
            return [*logins, {}]
        if access == "watching" and reading and not hasattr(self.view, "open_reads"):
            return [*logins, {"spectatorToken": []}]
        return logins

    def _is_list_view(self, serializer: Any = None) -> bool:
        """Never guessed from the route: a view's shape says so itself."""
        return False
