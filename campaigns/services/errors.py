"""The errors that services raise, besides those of the rules. Each message can be shown to a player."""

DATABASE_DOWN = "The database is not available just now. Try again in a moment."


class ServiceError(Exception):
    default: str

    def __init__(self, message: str = "") -> None:
        self.message = message or self.default
        super().__init__(self.message)


class NotFound(ServiceError):
    """Missing, or not yours to see: an outsider cannot tell which."""

    default = "There is nothing here, or it is not yours to see."


class Forbidden(ServiceError):
    default = "You are not allowed to do that."


class Conflict(ServiceError):
    default = "Someone else got there first. Look again, then retry."


class TooMany(ServiceError):
    default = "That is too many for now. Try again later."
