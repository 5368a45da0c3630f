"""A logged event against the one that the rules give, for battles and campaigns alike."""

from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from rules.battle.events import Event
from rules.battle.state import Seed
from rules.errors import BadInput, Refusal


def logged_dice(seed: Seed | None, rolled: Sequence[int]) -> Callable[[int], int]:
    first = seed.drawn if seed else 0

    def dice(number: int) -> int:
        if not 0 <= number - first < len(rolled):
            raise BadInput("rolled", f"the action needs more than the {len(rolled)} dice logged.")
        return rolled[number - first]

    return dice


def fault_of(compare: Callable[[], str]) -> str:
    try:
        return compare()
    except (BadInput, Refusal) as refusal:
        return f"would have been refused: {refusal}"
    except Exception as error:  # A forged log can hold states that the rules never have to meet.
        return f"cannot be played by the rules ({type(error).__name__}: {error})."


def difference(logged: Event, again: Event) -> str:
    if type(again) is not type(logged):
        return f"is logged as {logged.type}, but the rules give {again.type}."
    again = replace(again, seq=logged.seq, prev=logged.prev, v=logged.v, at=logged.at)
    if again == logged:
        return ""
    # Compared as stored, where a list and a tuple are one thing.
    ours, theirs = (msgspec.json.decode(msgspec.json.encode(event)) for event in (again, logged))
    parts = [
        f"{name} {theirs[name]}, where the rules give {ours[name]}"
        if type(ours.get(name)) is type(theirs.get(name)) is int
        else name
        for name in logged.__struct_fields__
        if ours.get(name) != theirs.get(name)
    ]
    return f"differs from what the rules give, in: {'; '.join(parts)}." if parts else ""
