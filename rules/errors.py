"""The ways in which the rules say no."""


class BadInput(ValueError):
    """Malformed data. `field` is a path such as `units[0].models[1].av`, or empty for the whole input."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    def inside(self, parent: str) -> "BadInput":
        """The same error, placed within a larger input."""
        joint = "." if parent and self.field and not self.field.startswith("[") else ""
        return BadInput(f"{parent}{joint}{self.field}", self.message)


class Refusal(Exception):
    """A well-formed action that is not carried out. `rule` is a stable code."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule
        self.message = message

    def __str__(self) -> str:
        return self.message


class Breach(Refusal):
    """Against the rules. The table has the last word, so an override with a reason lets it through."""


class Impossible(Refusal):
    """Cannot be played out at all, such as shooting with a dead unit. No override helps."""


class NotYours(Refusal):
    """Another seat's decision."""
