"""The ways in which a service says no, besides those of the rules. Each message is fit to show a player."""

from rules.errors import BadInput, NotYours, Refusal

DATABASE_DOWN = "The database is not available just now. Try again in a moment."


class ServiceError(Exception):
    status: int
    default: str

    def __init__(self, message: str = "") -> None:
        self.message = message or self.default
        super().__init__(self.message)


class NotFound(ServiceError):
    """Missing, or not yours to see: an outsider cannot tell which."""

    status = 404
    default = "There is nothing here, or it is not yours to see."


class Forbidden(ServiceError):
    status = 403
    default = "That is not yours to do."


class Conflict(ServiceError):
    status = 409
    default = "Someone else got there first. Look again, then retry."


class TooMany(ServiceError):
    status = 429
    default = "That is too many for now. Try again later."


def status_of(error: ServiceError | BadInput | Refusal) -> int:
    """The HTTP status, which is the same for a page and for the API."""
    if isinstance(error, ServiceError):
        return error.status
    if isinstance(error, BadInput):
        return 400
    return 403 if isinstance(error, NotYours) else 422
