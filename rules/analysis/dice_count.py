"""The faces that each side has rolled in a battle, every die counted once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from ..attack.questions import NeedRoll
from ..attack.working import Step, step_of
from ..battle import events as e
from ..battle.commands import Reply
from ..battle.parts import listed_id
from ..core.dice import FACES

Source = Literal["server", "typed"]
Counts = dict[Source, list[int]]
"""How many dice showed 1, 2 ... 6."""


def no_dice() -> Counts:
    return {"server": [0] * len(FACES), "typed": [0] * len(FACES)}


def count_dice(events: Iterable[e.BattleEvent]) -> tuple[Counts, Counts]:
    """By side, from a whole log. The dice of undone and cancelled actions were rolled too, so they count."""
    log = iter(events)
    opened = next(log)
    assert isinstance(opened, e.BattleOpened)
    sides = {pinned.id: pinned.side for pinned in opened.setup.units}
    counts = no_dice(), no_dice()
    for working, drawn in _actions(log):
        for step, source, face in _dice(working, drawn):
            counts[sides[listed_id(step.unit)] if step.side is None else step.side][source][face - 1] += 1
    return counts


def _actions(events: Iterable[e.BattleEvent]) -> Iterator[tuple[tuple[Step, ...], tuple[int, ...]]]:
    """Each action's last working, which repeats that of its pauses, and all that the server drew for it."""
    paused: e.ActionPaused | None = None
    for event in events:
        if isinstance(event, e.ActionPaused):
            if paused and paused.pending.began != event.pending.began:
                yield _so_far(paused), _drawn(paused)
            paused = event
        elif isinstance(event, e.DiceRolled):
            yield event.working, event.rolled
        elif isinstance(event, e.Resolved):
            if paused and isinstance(event.command, Reply):
                yield event.working, _drawn(paused) + event.rolled
                paused = None
            else:
                yield event.working, event.rolled
    if paused:
        yield _so_far(paused), _drawn(paused)


def _drawn(paused: e.ActionPaused) -> tuple[int, ...]:
    return tuple(face for answer in paused.pending.answers if answer.by == "server" for face in answer.faces)


def _so_far(paused: e.ActionPaused) -> tuple[Step, ...]:
    """A pool that waits for second dice is not in the working yet, and leaving it out would favour hits."""
    question, answers = paused.pending.question, paused.pending.answers
    if isinstance(question, NeedRoll) and answers and question.step.endswith(("_again", "rending")):
        written = sum(len(step.faces) + len(step.again) for step in paused.working)
        *earlier, last = answers
        if written == sum(len(answer.faces) for answer in earlier):
            return (*paused.working, step_of(question, last))
    return paused.working


def _dice(working: tuple[Step, ...], drawn: tuple[int, ...]) -> Iterator[tuple[Step, Source, int]]:
    """A step entered as a count lists at most its successes, which are no fair sample."""
    unclaimed = Counter(drawn)
    for step in working:
        if step.by == "server":
            unclaimed.subtract(step.faces + step.again)
            yield from ((step, "server", face) for face in step.faces + step.again)
    for step in working:
        if step.by == "faces":
            yield from ((step, "typed", face) for face in step.faces)
            for face in step.again:
                # Players may leave a typed pool's second dice to the server, which the step does not say.
                yield step, "server" if unclaimed[face] > 0 else "typed", face
                unclaimed[face] -= 1
