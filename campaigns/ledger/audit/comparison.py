"""A logged event against the one that the rules give, for battles and campaigns alike."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from rules.attack.questions import NeedChoice, NeedRoll, Option
from rules.attack.working import Step
from rules.battle.events import Breached, Event, Opened
from rules.battle.state import Pending, Seed
from rules.errors import BadInput, Refusal

_WORDS: dict[type, str] = {
    NeedRoll: "text",
    NeedChoice: "text",
    Option: "label",
    Pending: "complaint",
    Breached: "message",
}
"""Fields that only put the facts beside them into words, which any release may change."""
_WORKED: dict[type, str] = {Step: "text", NeedRoll: "need"}
"""Fields whose words may change, but not their numbers."""
_NUMBER = re.compile(r"(?:(?<=D6)-)?\b\d+")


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


def _facts_of(value: Any) -> Any:
    """An event, or any part of one, less its wording."""
    if isinstance(value, msgspec.Struct):
        shape = type(value)
        facts = {name: _facts_of(getattr(value, name)) for name in value.__struct_fields__}
        facts.pop(_WORDS.get(shape, ""), None)
        if worked := _WORKED.get(shape):
            facts[worked] = _NUMBER.findall(facts[worked])
        return shape, facts
    if isinstance(value, dict):
        return {key: _facts_of(part) for key, part in value.items()}
    return [_facts_of(part) for part in value] if isinstance(value, list | tuple) else value


def as_logged(again: Event, logged: Event) -> Event:
    """Returns `again` with the fields that the ledger filled in, copied from `logged`."""
    if isinstance(again, Opened) and isinstance(logged, Opened):
        again = replace(again, stream=logged.stream)
    return replace(again, seq=logged.seq, prev=logged.prev, v=logged.v, at=logged.at)


def difference(logged: Event, again: Event) -> str:
    if type(again) is not type(logged):
        return f"is logged as {logged.type}, but the rules give {again.type}."
    again = as_logged(again, logged)
    if again == logged:
        return ""
    (_, ours), (_, theirs) = _facts_of(again), _facts_of(logged)
    parts = [
        f"{name} {theirs[name]}, where the rules give {fact}"
        if type(fact) is type(theirs[name]) is int
        else name
        for name, fact in ours.items()
        if fact != theirs[name]
    ]
    return f"differs from what the rules give, in: {'; '.join(parts)}." if parts else ""
