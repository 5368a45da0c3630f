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
from rules.errors import BadInput, Impossible
from rules.shapes import read

from .dice_seeds import tend_seed
from .errors import Conflict, TooMany
from .seats import Listed, Viewer, listing, playing

MAX_EVENTS = 20_000
MAX_NOTES = 2_000
MAX_CONTRIBUTIONS = 20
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


class _Expected(msgspec.Struct):
    expected_seq: Annotated[int, msgspec.Meta(ge=0)] | None


@dataclass(frozen=True)
class Viewed(Listed):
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


def get(viewer: Viewer, battle_id: str, at: int | None = None) -> Viewed:
    """Now, or just after event `at`. Raises NotStarted for a battle that still waits."""
    return view(listing(viewer, battle_id), at)


def view(listed: Listed, at: int | None = None) -> Viewed:
    stream = listed.stream
    if at is None or at == stream.seq:
        return _viewed(listed, store.state_of(BATTLE, stream), stream.head)
    if not 1 <= at <= stream.seq:
        raise BadInput("at", f"must be an event from 1 to {stream.seq}")
    return _viewed(listed, *store.state_at(BATTLE, stream, at))


def begin(row: rows.Battle, opened: e.BattleOpened) -> Stream:
    with store.opening(BATTLE, row.pk, opened) as log:
        _tend_seed(log)
        row.stream = log.stream
        row.save(update_fields=["stream"])
        project(row, log.state)
    return log.stream


def act(
    listed: Listed, user: User, data: Any, expected_seq: int | None = None, key: str | None = None
) -> Viewed:
    """Carries out one command, given as plain data. A refusal stores nothing and shows no die."""
    command = commands.read_command(data)
    expected_seq = read({"expected_seq": expected_seq}, _Expected).expected_seq
    request = msgspec.json.encode(command)
    listed.require_started()
    with store.writing(BATTLE, listed.id) as log:
        listed.row.stream = log.stream
        if key is not None and (first := log.answered(user, key, request)):
            event = BATTLE.codec.decode(store.lines(listed.id, first.seq, first.seq)[0])
            return _viewed(listed, *store.state_at(BATTLE, log.stream, first.last_seq), event, repeated=True)
        if expected_seq is not None and expected_seq != log.stream.seq:
            raise Stale(expected_seq, log.stream.seq)
        if log.stream.seq >= MAX_EVENTS + ROOM_TO_END * isinstance(command, _ENDINGS):
            raise TooMany(f"A battle holds at most {MAX_EVENTS:,} events. Finish it, and start another.")
        _tend_seed(log)
        before = log.state
        event = log.append(_decide(log, _without_text(log, user, command), listed.seat))
        _tend_seed(log)
        if key is not None:
            log.remember(user, key, request, event.seq)
        if summary(log.state) != summary(before):
            project(listed.row, log.state)
    return _viewed(listed, log.state, log.stream.head, event)


def contribute(user: User, battle_id: str, phrase: str) -> Viewed:
    """Stirs a player's phrase into the server's dice, so that the host cannot have picked them."""
    listed = playing(user, battle_id)
    contribution = digest(read({"phrase": phrase}, Contribution).phrase.encode())
    listed.require_started()
    with store.writing(BATTLE, listed.id) as log:
        listed.row.stream = log.stream
        _tend_seed(log)
        seed, event = log.state.progress.seed, None
        if seed is None or seed.drawn or seed.revealed:
            raise Impossible("dice_rolled", "A phrase can only be added before the server's first die.")
        if contribution not in seed.contributions:
            if len(seed.contributions) >= MAX_CONTRIBUTIONS:
                raise TooMany(f"The dice take at most {MAX_CONTRIBUTIONS} phrases.")
            event = log.append(e.DiceContributed(seat=listed.seat, contribution=contribution))
    return _viewed(listed, log.state, log.stream.head, event)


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


def _viewed(
    listed: Listed, battle: Battle, head: str, event: e.BattleEvent | None = None, *, repeated: bool = False
) -> Viewed:
    return Viewed(listed.row, listed.seat, listed.sides, battle, head, event, repeated)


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
    """A battle in play always has a secret seed, and one that has ended has none."""
    tend_seed(log, log.state.progress.seed, wanted=log.state.board.outcome.status == "playing")
