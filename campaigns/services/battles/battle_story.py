"""A battle's log in sentences. Only the page that is asked for is put into words, however long the log is."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

from campaigns import store
from campaigns.ledger.chain import digest
from campaigns.ledger.replay import BATTLE
from campaigns.models.event import Event, Stream
from campaigns.narration import Line, Place, narrate, outline, with_relatives
from rules.core.clock import Clock
from rules.errors import BadInput

from .. import turns
from .battle_logs import logged_in
from .play import BattleView

LINES_A_PAGE = 100
OUTLINES_KEPT = 16

_outlines: OrderedDict[str, tuple[str, tuple[Place, ...]]] = OrderedDict()
"""By stream: the hash of the last event outlined, and the outline up to it."""
_lock = Lock()


@dataclass(frozen=True)
class Page:
    number: int
    pages: int
    total: int
    lines: list[Line]


class Story:
    """A battle's whole log, for a reader who may see it, whichever event their view is at."""

    def __init__(self, view: BattleView) -> None:
        self.names = view.names(view.battle.setup).led_by(view.battle.board.pregame.first)
        self.names.with_units(view.battle.board.units)
        self._viewed = view
        self._places = _outline(view.stream)

    @property
    def turns(self) -> list[int]:
        return sorted({Clock(tick).game_turn for tick in {place.tick for place in self._places}})

    @property
    def stops(self) -> list[int]:
        """The events at which a replay halts."""
        return [place.seq for place in self._places if place.stop]

    def line(self, seq: int) -> Line:
        return self._told([self._places[seq - 1]])[0]

    def page(
        self,
        *,
        unit: str | None = None,
        turn: int | None = None,
        number: int | None = None,
        around: int | None = None,
    ) -> Page:
        """Page `number`, or else the one that holds event `around`. Past the last page, it is the last."""
        places = self._listed(unit, turn, around)
        if number is None:
            number = sum(place.seq < (around or 0) for place in places) // LINES_A_PAGE + 1
        pages = max(1, -(-len(places) // LINES_A_PAGE))
        number = max(1, min(number, pages))
        shown = places[(number - 1) * LINES_A_PAGE : number * LINES_A_PAGE]
        return Page(number, pages, len(places), self._told(shown))

    def after(self, seq: int, count: int, *, unit: str | None = None, turn: int | None = None) -> list[Line]:
        return self._told([place for place in self._listed(unit, turn) if place.seq > seq][:count])

    def _listed(self, unit: str | None, turn: int | None, around: int | None = None) -> list[Place]:
        if unit is not None and unit not in self.names.pinned:
            raise BadInput("unit", "is not the id of a unit in this battle")
        pending = self._viewed.battle.progress.pending
        anyway = (around, pending.asked if pending else None)
        return [
            place
            for place in self._places
            if (place.listed or place.seq in anyway)
            and (unit is None or unit in place.units)
            and (turn is None or turn == Clock(place.tick).game_turn)
        ]

    def _told(self, places: Sequence[Place]) -> list[Line]:
        stream_id = self._viewed.stream.pk
        wanted = with_relatives((place.seq for place in places), self._places)
        rows = Event.objects.filter(stream_id=stream_id, seq__in=wanted).order_by("seq")
        logged = logged_in(stream_id, list(rows.values_list("line", flat=True)))
        lines = {line.seq: line for line in narrate(logged, self.names)}
        for place in places:
            # The narrator saw only some of the events, and may have missed the end of a phase.
            lines[place.seq].tick = place.tick
        return [lines[place.seq] for place in places]


def _outline(stream: Stream) -> tuple[Place, ...]:
    """Returns the place of each event in the story.

    It reads only those that this process has not yet outlined.
    """
    with _lock:
        head, known = _outlines.get(stream.pk, ("", ()))
    if stream.seq - len(known) > turns.LONG_LOG:
        turns.take()
    lines = store.lines(stream.pk, len(known), stream.seq)
    if known and lines and digest(lines[0].encode()) == head:
        fresh = lines[1:]
    else:
        # A restored backup may have taken events back.
        fresh = lines = store.lines(stream.pk, 1, stream.seq) if known else lines
        known = ()
    places = outline(map(BATTLE.codec.decode, fresh), known) if fresh else known
    with _lock:
        _outlines[stream.pk] = (digest(lines[-1].encode()), places)
        _outlines.move_to_end(stream.pk)
        if len(_outlines) > OUTLINES_KEPT:
            _outlines.popitem(last=False)
    return places
