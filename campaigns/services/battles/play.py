"""A battle under way: looking at it, and acting in it."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from campaigns import store
from campaigns.ledger import seeds
from campaigns.ledger.chain import Receipt, digest
from campaigns.ledger.replay import BATTLE
from campaigns.models import User
from campaigns.models import battle as rows
from campaigns.models.event import Stream
from campaigns.models.note import Note
from rules.battle import commands
from rules.battle import events as e
from rules.battle.decide import decide
from rules.battle.state import Battle, Seat
from rules.core.shapes import read
from rules.errors import BadInput, Impossible

from .. import turns
from ..dice_seeds import tend_seed
from ..errors import Conflict, TooMany
from ..expected_seq import read_expected_seq
from .seats import BattleListing, Viewer, listing_of, playing

MAX_EVENTS = 20_000
MAX_NOTES = 2_000
MAX_CONTRIBUTIONS = 20
MANY_UNITS, MANY_MODELS = 100, 1000
"""A battle with more of either is costly to draw."""
ROOM_TO_END = 100
"""Events past the limit, for the commands that bring a battle to its end."""

_ENDINGS = (commands.Finish, commands.Abandon, commands.Consent, commands.Cancel)

Log = store.Writer[Battle, e.BattleEvent]


class Stale(Conflict):
    """The battle has moved on from the event that the player last saw."""

    def __init__(self, expected: int, seq: int) -> None:
        super().__init__(f"The battle is at event {seq}, not {expected}. Nothing was rolled: look again.")
        self.expected = expected
        self.seq = seq


class Contribution(msgspec.Struct, forbid_unknown_fields=True):
    phrase: Annotated[str, msgspec.Meta(min_length=1, max_length=200)]


@dataclass(frozen=True)
class BattleView(BattleListing):
    """A battle just after some event."""

    battle: Battle
    head: str
    event: e.BattleEvent | None = None
    """The event that the request made."""
    repeated: bool = False
    """The request had been carried out before, and this is the answer that it got then."""

    @property
    def seq(self) -> int:
        return self.battle.progress.seq

    @property
    def receipt(self) -> str:
        return str(Receipt(self.id, self.seq, self.head))


def get(viewer: Viewer, battle_id: str, at: int | None = None) -> BattleView:
    """Returns the battle now, or just after event `at`. Raises NotStarted if it still waits."""
    return view_of(listing_of(viewer, battle_id), at)


def view_of(listing: BattleListing, at: int | None = None) -> BattleView:
    stream = listing.stream
    now = store.state_of(BATTLE, stream)
    units = now.board.units.values()
    if len(units) > MANY_UNITS or sum(len(unit.wounds) for unit in units) > MANY_MODELS:
        turns.take()
    if at is None or at == stream.seq:
        return _view(listing, now, stream.head)
    if not 1 <= at <= stream.seq:
        raise BadInput("at", f"must be an event from 1 to {stream.seq}")
    return _view(listing, *store.state_at(BATTLE, stream, at))


def begin(row: rows.Battle, opened: e.BattleOpened) -> Stream:
    with store.opening(BATTLE, row.pk, opened) as log:
        _tend_seed(log)
        row.stream = log.stream
        row.save(update_fields=["stream"])
        project(row, log.state)
    return log.stream


def act(
    listing: BattleListing, user: User, data: Any, expected_seq: int | None = None, key: str | None = None
) -> BattleView:
    """Carries out one command, given as plain data. A refusal stores nothing and shows no die."""
    command = commands.read_command(data)
    expected_seq = read_expected_seq(expected_seq)
    request = msgspec.json.encode(command)
    listing.require_started()
    with store.writing(BATTLE, listing.id) as log:
        listing.row.stream = log.stream
        if key is not None and (first := log.answered(user, key, request)):
            event = store.event_at(BATTLE, listing.id, first.seq)
            return _view(listing, *store.state_at(BATTLE, log.stream, first.last_seq), event, repeated=True)
        if expected_seq is not None and expected_seq != log.stream.seq:
            raise Stale(expected_seq, log.stream.seq)
        if log.stream.seq >= MAX_EVENTS + ROOM_TO_END * isinstance(command, _ENDINGS):
            raise TooMany(f"A battle holds at most {MAX_EVENTS:,} events. Finish it, and start another.")
        _tend_seed(log)
        before = log.state
        event = log.append(_decide(log, _without_text(log, user, command), listing.seat))
        _tend_seed(log)
        if key is not None:
            log.remember(user, key, request, event.seq)
        if summary(log.state) != summary(before):
            project(listing.row, log.state)
    return _view(listing, log.state, log.stream.head, event)


def contribute(user: User, battle_id: str, phrase: str) -> BattleView:
    """Adds a player's phrase to the seed of the server's dice, so that the host cannot choose the rolls."""
    listing = playing(user, battle_id)
    contribution = digest(read({"phrase": phrase}, Contribution).phrase.encode())
    listing.require_started()
    with store.writing(BATTLE, listing.id) as log:
        listing.row.stream = log.stream
        _tend_seed(log)
        seed, event = log.state.progress.seed, None
        if seed is None or seed.drawn or seed.revealed:
            raise Impossible("dice_rolled", "A phrase can only be added before the server's first die.")
        if contribution not in seed.contributions:
            if len(seed.contributions) >= MAX_CONTRIBUTIONS:
                raise TooMany(f"At most {MAX_CONTRIBUTIONS} phrases can be added to the dice.")
            event = log.append(e.DiceContributed(seat=listing.seat, contribution=contribution))
    return _view(listing, log.state, log.stream.head, event)


def summary(battle: Battle) -> dict[str, Any]:
    """The columns of a battle's row that follow its log."""
    outcome = battle.board.outcome
    return {
        "status": outcome.status,
        "turn": battle.board.clock.game_turn,
        "first_points": outcome.points[0],
        "second_points": outcome.points[1],
        "winner": outcome.winner,
    }


def project(row: rows.Battle, battle: Battle) -> None:
    columns = summary(battle)
    for name, value in columns.items():
        setattr(row, name, value)
    row.save(update_fields=list(columns))


def _view(
    listing: BattleListing,
    battle: Battle,
    head: str,
    event: e.BattleEvent | None = None,
    *,
    repeated: bool = False,
) -> BattleView:
    return BattleView(listing.row, listing.seat, listing.seats, battle, head, event, repeated)


def _without_text(log: Log, author: User, command: commands.AnyCommand) -> commands.AnyCommand:
    texts = {field: text for field in ("override", "note") if (text := getattr(command, field))}
    if not texts:
        return command
    if Note.objects.filter(stream=log.stream).count() + len(texts) > MAX_NOTES:
        raise TooMany(f"A battle holds at most {MAX_NOTES:,} notes and reasons.")
    return replace(command, **{field: log.keep_note(author, text) for field, text in texts.items()})


def _decide(log: Log, command: commands.AnyCommand, seat: Seat) -> e.AnyDecided:
    seed = log.state.progress.seed

    def dice(number: int) -> int:
        return seeds.die(log.stream.secret, seed.contributions if seed else (), number)

    def before(seq: int) -> Battle:
        return store.state_at(BATTLE, log.stream, seq - 1)[0]

    return decide(log.state, command, seat, dice=dice, before=before)


def _tend_seed(log: Log) -> None:
    """Commits a secret seed while the battle is in play, and reveals it once the battle has ended."""
    tend_seed(log, log.state.progress.seed, wanted=log.state.board.outcome.status == "playing")
