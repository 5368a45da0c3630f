"""What the resolver asks the players in mid-action, and how they answer."""

from typing import Annotated, Literal

from msgspec import Meta

from ..core.profiles import MAX_NAME, MAX_UNITS, Record
from ..errors import BadInput

MAX_POOL = 20_000

Count = Annotated[int, Meta(ge=0, le=MAX_POOL)]
Word = Annotated[str, Meta(max_length=MAX_NAME)]


class Question(Record, frozen=True, kw_only=True, tag_field="ask"):
    step: str
    """What it is about: "hit", "wound", "save", "morale", "jink" ..."""
    side: int
    """Whose dice or decision it is."""
    unit: str
    text: str
    weapon: str = ""


class NeedRoll(Question, frozen=True, kw_only=True, tag="roll"):
    dice: int
    need: str = ""
    counted: Literal["", "passed", "failed", "test"] = ""
    """What a count in place of faces counts; for a "test", 1 is a pass. Empty where faces matter."""
    also: tuple[Literal["sixes", "ones"], ...] = ()
    """Faces that a count must tell apart."""
    at_most: bool = False
    """Dice are used one at a time, in order, so fewer faces may be given; more are asked for if needed."""
    lowest: int = 1
    """These are dice already counted as successes, so none can be lower."""
    fewest: int = 0
    most: int | None = None
    """The counts that are possible, where not all are from 0 to `dice`."""
    count_only: bool = False
    """It settles what an earlier count left in doubt, so there is nothing to roll. `auto` is `fewest`."""

    @property
    def possible_counts(self) -> range:
        return range(self.fewest, 1 + (self.dice if self.most is None else self.most))


class Option(Record, frozen=True, kw_only=True):
    value: str
    label: str


class NeedChoice(Question, frozen=True, kw_only=True, tag="choice"):
    """One of `options`, several if `many`; with no options, a number up to `most`."""

    options: tuple[Option, ...] = ()
    many: bool = False
    most: int = 0
    default: tuple[str, ...] = ()
    default_count: int = 0


class Entry(Record, frozen=True, kw_only=True):
    """A player's answer. One that names its `step` (and `weapon`) waits for that question."""

    step: Word = ""
    weapon: Word = ""
    faces: Annotated[tuple[Annotated[int, Meta(ge=1, le=6)], ...], Meta(max_length=MAX_POOL)] | None = None
    count: Count | None = None
    sixes: Count | None = None
    ones: Count | None = None
    pick: Annotated[tuple[Word, ...], Meta(max_length=2 * MAX_UNITS)] | None = None
    auto: bool = False
    """The server rolls these dice, or the choice takes its default."""

    def is_for(self, step: str, weapon: str) -> bool:
        return self.step in ("", step) and self.weapon.casefold() in ("", weapon.casefold())


class Answer(Record, frozen=True, kw_only=True):
    by: Literal["server", "faces", "counts", "choice", "default"]
    faces: tuple[int, ...] = ()
    count: int = 0
    sixes: int = 0
    ones: int = 0
    pick: tuple[str, ...] = ()


def _dice(number: int) -> str:
    return f"{number} {'die' if number == 1 else 'dice'}"


def faces_not_given(need: NeedRoll, entry: Entry) -> list[str]:
    """The faces that matter here, and that a count leaves in doubt."""
    possible = {"sixes": entry.count, "ones": entry.count is not None and entry.count < need.dice}
    return [face for face in need.also if possible[face] and getattr(entry, face) is None]


def typed_roll(need: NeedRoll, entry: Entry) -> Answer:
    """Returns the entry as an answer, or raises BadInput if the dice could not have shown it."""
    what = f"the {need.step.replace('_', ' ')} roll{f' for {need.weapon}' if need.weapon else ''}"
    if need.count_only:
        if entry.count is None or entry.count not in need.possible_counts:
            raise BadInput("count", f"{need.text} The dice so far allow {need.fewest} to {need.most}")
        return Answer(by="counts", count=entry.count)
    if entry.faces is not None:
        if len(entry.faces) > need.dice or len(entry.faces) < (1 if need.at_most else need.dice):
            raise BadInput("faces", f"{what} is {_dice(need.dice)}, not {len(entry.faces)}")
        if min(entry.faces) < need.lowest:
            raise BadInput("faces", f"these dice were counted as successes, so each is {need.lowest} or more")
        return Answer(by="faces", faces=entry.faces)
    if entry.count is None or not need.counted:
        raise BadInput(
            "faces", f"{what} needs the faces of {_dice(need.dice)}{' or a count' * bool(need.counted)}"
        )
    if need.counted == "test" and entry.count > 1:
        raise BadInput("count", f"{what} is one test: give 1 if it passed, or 0")
    if entry.count > need.dice:
        raise BadInput(
            "count", f"{what} is only {_dice(need.dice)}, so {entry.count} cannot have {need.counted}"
        )
    if entry.count not in need.possible_counts:
        cause = "the other wounds come to models with no such roll"
        raise BadInput("count", f"only {_dice(need.most or 0)} can have {need.counted} in {what}: {cause}")
    sixes, ones = entry.sixes or 0, entry.ones or 0
    if sixes > entry.count:
        raise BadInput("sixes", f"{sixes} sixes is more than the {entry.count} that {need.counted}")
    if ones > need.dice - entry.count:
        raise BadInput("ones", f"only {_dice(need.dice - entry.count)} missed, so {ones} cannot be 1s")
    return Answer(by="counts", count=entry.count, sixes=sixes, ones=ones)


def typed_choice(need: NeedChoice, entry: Entry) -> Answer:
    if not need.options:
        if entry.count is None or entry.count > need.most:
            raise BadInput("count", f"{need.text} Give a number from 0 to {need.most}")
        return Answer(by="choice", count=entry.count)
    values = [option.value for option in need.options]
    pick = entry.pick
    if pick is None or not set(pick) <= set(values) or (len(pick) != 1 and not need.many):
        raise BadInput("pick", f"{need.text} Pick {'any' if need.many else 'one'} of: {', '.join(values)}")
    return Answer(by="choice", pick=tuple(dict.fromkeys(pick)))
