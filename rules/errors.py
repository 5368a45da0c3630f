"""The errors that the rules raise: bad input, and refused actions."""

from collections.abc import Iterable, Mapping
from itertools import islice

MAX_FAULTS = 100


class BadInput(ValueError):
    """Malformed data. `field` is a path such as `units[0].models[1].av`, or empty for the whole input.

    `names` has what the parts along that path are called, by their own paths, such as `units[0]`.
    `others` are the further faults of the same input.
    """

    def __init__(self, field: str, message: str, names: Mapping[str, str] | None = None) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message
        self.names = {path: name for path, name in (names or {}).items() if name}
        self.others: tuple[BadInput, ...] = ()

    @staticmethod
    def of_all(faults: Iterable["BadInput"]) -> "BadInput":
        """Returns the first fault, carrying the others up to a limit."""
        first, *others = islice(faults, MAX_FAULTS + 1)
        if len(others) == MAX_FAULTS:
            others[-1] = BadInput("", f"there are more faults than these {MAX_FAULTS}")
        whole = BadInput(first.field, first.message, first.names)
        whole.others = tuple(others)
        return whole

    @property
    def faults(self) -> tuple["BadInput", ...]:
        return (self, *self.others)

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    def inside(self, parent: str, name: str = "") -> "BadInput":
        """Returns the same error, placed within a larger input, in which its part is called `name`."""
        names = {parent: name} | {_joined(parent, path): called for path, called in self.names.items()}
        placed = BadInput(_joined(parent, self.field), self.message, names)
        placed.others = tuple(other.inside(parent, name) for other in self.others)
        return placed


def _joined(parent: str, path: str) -> str:
    return f"{parent}.{path}" if parent and path and not path.startswith("[") else parent + path


class Refusal(Exception):
    """A well-formed action that is not carried out. `rule` is a stable code."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule
        self.message = message

    def __str__(self) -> str:
        return self.message


class Breach(Refusal):
    """Against the rules. The players can override it by giving a reason."""


class Impossible(Refusal):
    """Cannot be played out at all, such as shooting with a dead unit. No override helps."""


class NotYours(Refusal):
    """Another seat's decision."""
