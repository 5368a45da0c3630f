"""OpenAPI from the very msgspec types that views read and answer with."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from .errors import Error

Method = TypeVar("Method", bound=Callable[..., Any])

_PLACEHOLDER = "x-shape"
_shapes: list[Any] = []


def documented(
    summary: str,
    *,
    request: Any = None,
    responses: Mapping[int | tuple[int, str], Any],
    parameters: Sequence[OpenApiParameter] = (),
) -> Callable[[Method], Method]:
    """Describe a view's method: `@documented("Add an army", request=Army, responses={201: Added})`.

    A shape is any type that msgspec knows, or None for no body. An answer that is not JSON is keyed by
    status and media type, and `request` may likewise map media types to shapes. Errors are added to all.
    """
    answers: dict[Any, Any] = {
        key: None if shape is None else OpenApiResponse(_placeholder(shape), summary)
        for key, shape in responses.items()
    }
    answers["4XX"] = OpenApiResponse(_placeholder(Error), "Refused, and nothing changed")
    answers[503] = OpenApiResponse(_placeholder(Error), "The database is not available")
    bodies = request if isinstance(request, dict) else {"application/json": request}
    return extend_schema(
        summary=summary,
        request=None if request is None else {kind: _placeholder(shape) for kind, shape in bodies.items()},
        responses=answers,
        parameters=parameters,
    )


def _placeholder(shape: Any) -> dict[str, Any]:
    # Shapes are described together at the end, so that two structs with one name are told apart.
    if shape not in _shapes:
        _shapes.append(shape)
    return {_PLACEHOLDER: _shapes.index(shape)}


def describe_shapes(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    schemas, components = msgspec.json.schema_components(_shapes, ref_template="#/components/schemas/{name}")

    def filled(node: Any) -> Any:
        if isinstance(node, dict):
            if _PLACEHOLDER in node:
                return schemas[node[_PLACEHOLDER]]
            return {key: filled(value) for key, value in node.items()}
        return [filled(item) for item in node] if isinstance(node, list) else node

    described: dict[str, Any] = filled(result)
    described["components"].setdefault("schemas", {}).update(components)
    return described


class Operation(AutoSchema):
    def get_operation_id(self) -> str:
        route = re.sub(r"\{[^}]*\}", "one", self.path.removeprefix("/api/v1/"))
        return "_".join([self.method.lower(), *re.findall(r"[a-z0-9]+", route)])

    def get_auth(self) -> list[Any]:
        return [{}] if getattr(self.view, "access", None) == "public" else super().get_auth()

    def _is_list_view(self, serializer: Any = None) -> bool:
        """Never guessed from the route: a view's shape says so itself."""
        return False
