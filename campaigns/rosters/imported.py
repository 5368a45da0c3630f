"""What comes of reading an army: the army, and everything that a player should look over."""

from msgspec import Struct

from rules.profiles import Army


class Notice(Struct, frozen=True, omit_defaults=True):
    """A guess or a gap. `text` stands alone; `unit` and `model` are positions in the army, from 0."""

    text: str
    unit: int | None = None
    model: int | None = None

    def __str__(self) -> str:
        return self.text


class Imported(Struct, frozen=True):
    army: Army
    warnings: tuple[Notice, ...] = ()
