"""The HTTP status of each refusal, which is the same for a page and for the API."""

from campaigns.services.errors import Conflict, Forbidden, NotFound, ServiceError, TooMany
from rules.errors import BadInput, NotYours, Refusal

_STATUSES: dict[type, int] = {
    BadInput: 400,
    Forbidden: 403,
    NotYours: 403,
    NotFound: 404,
    Conflict: 409,
    Refusal: 422,
    TooMany: 429,
}


def status_of(error: ServiceError | BadInput | Refusal) -> int:
    """The status of the error's class, or else of its nearest base class."""
    return next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
