"""Where each event falls in the log, without its words: enough to filter, page and replay a long battle."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.battle import commands as c
from rules.battle import events as e

from .involved import combatants, reached


class Place(NamedTuple):
    seq: int
    tick: int = 0
    """The phase that it is told under."""
    tick_after: int = 0
    units: frozenset[str] = frozenset()
    about: int | None = None
    """The earlier event that it undoes, corrects, answers or remarks on."""
    listed: bool = True
    """False where another entry tells it: a question on the way, or a note on an entry."""
    stop: bool = False
    """Stepping through the replay stops at this event."""
    asked: int | None = None
    """The latest question so far."""
    dice_at: int | None = None
    """For a dropped action, the event that holds the dice that it had shown."""


def outline(events: Iterable[e.BattleEvent], known: Sequence[Place] = ()) -> tuple[Place, ...]:
    """`known` carried on through the events that follow it."""
    places = {place.seq: place for place in known}
    last = known[-1] if known else Place(0)
    for event in events:
        about = subject_of(event)
        subject = places.get(about or 0, Place(0, listed=False))
        tick = after = last.tick_after
        if isinstance(event, e.Resolved):
            # The end of a phase is told under that phase, and not the next.
            tick, after = tick if isinstance(event, e.TurnAdvanced) else event.tick, event.tick
        if isinstance(event, e.Resolved | e.ActionUndone) and event.change.tick is not None:
            after = event.change.tick
        paused = isinstance(event, e.ActionPaused)
        last = places[event.seq] = Place(
            event.seq,
            tick,
            after,
            units=units_in(event) | subject.units,
            about=about,
            listed=not (paused or (isinstance(event, e.NoteAdded) and subject.listed)),
            stop=subject.stop if isinstance(event, e.ActionUndone) else _is_play(event),
            asked=event.seq if paused else last.asked,
            dice_at=last.asked if isinstance(event, e.ActionCancelled) else None,
        )
    return tuple(places.values())


def with_relatives(seqs: Iterable[int], places: Sequence[Place]) -> set[int]:
    """These events, and those that their entries quote or link to."""
    wanted = set(seqs)
    links = [(place.seq, seq) for place in places for seq in (place.about, place.dice_at) if seq]
    # Twice, since a correction may itself be undone, and a refusal answers a request about a third event.
    for _ in range(2):
        wanted |= {seq for link in links if not wanted.isdisjoint(link) for seq in link}
    return wanted


def subject_of(event: e.BattleEvent) -> int | None:
    match event:
        case e.ActionUndone():
            return event.voids
        case e.ActionCancelled():
            return event.began
        case e.ConsentRefused():
            return event.request
        case e.NoteAdded(command=c.AddNote(about=about)):
            return about
        case e.ConsentRequested():
            wanted = event.wanted.command
            return (
                wanted.action if isinstance(wanted, c.Undo | c.Cancel) else getattr(wanted, "corrects", None)
            )
        case e.UnitAdjusted(action=c.Adjust(corrects=corrects)):
            return corrects
    return None


def actor_of(action: c.AnyCommand) -> str:
    """The unit that acts, if one does."""
    return str(getattr(action, "attacker", None) or getattr(action, "unit", "")).partition(".")[0]


def units_in(event: e.Event) -> frozenset[str]:
    action: c.AnyCommand
    ids: list[str] = []
    if isinstance(event, e.Resolved):
        action = event.action
        ids += [unit for tally in event.tallies for unit in (tally.attacker, tally.target)]
        ids += [step.unit for step in event.working]
        if isinstance(action, c.Ram):
            return frozenset(unit for unit in (actor_of(action), *ids, *reached(event, action)) if unit)
        if isinstance(action, c.Fight) and isinstance(event, e.AttackResolved):
            ids += combatants(event)
    elif isinstance(event, e.ActionPaused):
        action = event.pending.action
    elif isinstance(event, e.ConsentRequested):
        action = event.wanted.command
    else:
        return frozenset()
    ids += [actor_of(action), *getattr(action, "also", ()), *getattr(action, "others", ())]
    ids += [leader.host for leader in getattr(action, "leaders", ())]
    ids += [getattr(action, field, None) or "" for field in ("target", "host", "transport")]
    ids += [part.unit for field in ("path", "losses") for part in getattr(action, field, None) or ()]
    return frozenset(unit.partition(".")[0] for unit in ids if unit)


def only_moves_the_clock(event: e.Event) -> bool:
    if not isinstance(event, e.TurnAdvanced):
        return False
    told = event.working or event.tallies or event.scored or event.ran_out
    return not (told or isinstance(event.action, c.CatchUp))


def _is_play(event: e.BattleEvent) -> bool:
    return isinstance(event, e.BattleOpened | e.Resolved) and not only_moves_the_clock(event)
