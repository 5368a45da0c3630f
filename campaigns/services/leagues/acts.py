"""Adding to a campaign's log. Whoever needs both locks takes the campaign's before a battle's."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from campaigns import store
from campaigns.ledger import seeds
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models import User
from campaigns.models.campaign import Campaign
from campaigns.models.event import Stream
from rules.battle.events import AttackResolved
from rules.battle.state import Seat
from rules.errors import BadInput, Refusal
from rules.league import commands as c
from rules.league import events as e
from rules.league.decide import NEEDS_FACTS, decide
from rules.league.pairings import propose
from rules.league.records import facts_of
from rules.league.state import Facts, Game, League
from rules.shapes import read_tagged

from ..dice_seeds import tend_seed
from ..errors import TooMany
from . import access
from .access import Seen
from .deadlines import moment_of

MAX_EVENTS = 50_000

INDIRECT = (c.ChangeTerms, c.AddSeat, c.Enrol, c.Begin, c.FollowBattle, c.Rule)
"""These have services of their own, because rows change with them."""
DIRECT = {kind: shape for kind, shape in c.KINDS.items() if shape not in INDIRECT}

Log = store.Writer[League, e.LeagueEvent]


@dataclass
class Session:
    """One person at a campaign that nobody else can change until the block ends."""

    user: User
    log: Log
    _seen: Seen

    @property
    def seen(self) -> Seen:
        """As it stands now."""
        return Seen(self._seen.row, self.log.state, self._seen.members, self._seen.me)

    def send(self, command: c.AnyCommand, *, joining: bool = False) -> e.AnyDecided:
        """`joining` is for someone with an invitation, who has no seat until this goes through."""
        log, me = self.log, self.seen.me
        seat = Seat(id=me.pk, organizer=me.organizer) if joining and me else self.seen.seat
        if log.stream.seq >= MAX_EVENTS:
            raise TooMany(f"A campaign holds at most {MAX_EVENTS:,} events. Start a new season.")
        if command.reason is not None:
            if not command.reason.strip():
                raise BadInput("reason", "cannot be blank")
            command = replace(command, reason=log.keep_note(self.user, command.reason))
        game = log.state.games.get(command.game) if isinstance(command, NEEDS_FACTS) else None
        tend_seed(log, log.state.seed, wanted=log.state.round_is_open)
        decided = decide(
            log.state,
            command,
            seat,
            facts=facts_for(game) if game else None,
            dice=lambda number: seeds.die(log.stream.secret, (), number),
        )
        event = log.append(decided)
        tend_seed(log, log.state.seed, wanted=log.state.round_is_open)
        assert isinstance(event, type(decided))
        return event


@contextmanager
def session(user: User, campaign_id: str) -> Iterator[Session]:
    """All that the block does is stored together, or none of it."""
    access.get(user, campaign_id)
    with locked(user, campaign_id) as opened:
        yield opened


@contextmanager
def locked(user: User, campaign_id: str) -> Iterator[Session]:
    """For someone whose right to be here the caller has checked. Roles are read under the lock."""
    with store.writing(CAMPAIGN, campaign_id) as log:
        row = Campaign.objects.get(pk=campaign_id)
        row.stream = log.stream
        yield Session(user, log, access.seen_by(user, row, log.state))


def facts_for(game: Game) -> Facts | None:
    if game.battle is None:
        return None
    stream = Stream.objects.get(pk=game.battle)
    lines = (line for page in store.pages(stream.pk, stream.seq) for line in page)
    return facts_of(map(BATTLE.codec.decode, lines), stream.pk, stream.head)


def act(user: User, campaign_id: str, data: Any, key: str | None = None) -> tuple[Seen, e.LeagueEvent]:
    """One of the DIRECT commands, as plain data. A repeat of `key` changes nothing more."""
    earlier, command = access.get(user, campaign_id), read_tagged(data, DIRECT)
    request, paired = msgspec.json.encode(command), None
    if (
        isinstance(command, c.OpenRound | c.MoveDeadline)
        and command.deadline
        and not moment_of(command.deadline)
    ):
        raise BadInput("deadline", "is not a date and time in the calendar")
    if isinstance(command, c.OpenRound) and command.pairings is None:
        earlier.must_organize()
        # Pairing a large field takes seconds, and on SQLite every table would wait for the lock meanwhile.
        with suppress(Refusal):
            paired = propose(earlier.league)
    with locked(user, campaign_id) as opened:
        log = opened.log
        if key is not None and (first := log.answered(user, key, request)):
            return opened.seen, CAMPAIGN.codec.decode(store.lines(campaign_id, first.seq, first.seq)[0])
        if isinstance(command, c.OpenRound) and command.pairings is None:
            fresh = paired if log.state.seq == earlier.league.seq else None
            command = replace(command, pairings=fresh or propose(log.state))
        closes = isinstance(command, c.OpenRound) or (isinstance(command, c.End) and command.ended)
        if closes and log.state.round_is_open:
            opened.send(c.CloseRound())
        if isinstance(command, c.RaiseDispute) and command.attack:
            _check_attack(opened.seen.game(command.game), command.attack)
        event = opened.send(command)
        if isinstance(command, c.Approve):
            _name_army(opened.seen, command)
        if key is not None:
            log.remember(user, key, request, event.seq)
    return opened.seen, event


def _check_attack(game: Game, seq: int) -> None:
    found = store.lines(game.battle or "", seq, seq)
    if game.battle and not (found and isinstance(BATTLE.codec.decode(found[0]), AttackResolved)):
        raise BadInput("attack", f"event {seq} of the battle is not an attack")


def _name_army(seen: Seen, command: c.Approve) -> None:
    member = seen.member(command.seat)
    if command.approved:
        member.army_name = member.proposed_army_name
    member.proposed_army_name = ""
    member.save(update_fields=["army_name", "proposed_army_name"])
