"""Adding to a campaign's log. Whoever needs both locks takes the campaign's before a battle's."""

import secrets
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
from campaigns.models import campaign as rows
from campaigns.models.event import Stream
from rules.battle.events import AttackResolved
from rules.battle.state import Seat
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.battle_facts import facts_of
from rules.campaign.battles import is_out_of_step
from rules.campaign.decide import battle_behind, decide
from rules.campaign.pairings import propose
from rules.campaign.state import Campaign, Facts, Game
from rules.core.shapes import read_tagged
from rules.errors import BadInput, Refusal
from rules.revisions import REVISION, Fix

from ..dice_seeds import tend_seed
from ..errors import Conflict, TooMany
from . import accepted_rules, access, cautions, growth_setup
from .access import Seen
from .deadlines import in_utc
from .expected import ANYTHING, Expected

MAX_EVENTS = 50_000

INDIRECT = (c.ChangeTerms, c.AddSeat, c.Enrol, c.Begin, c.FollowBattle, c.Rule)
"""These have services of their own, because rows change with them."""
PLANNING = (c.PlanChapter, c.RemoveChapter)
DIRECT = {kind: shape for kind, shape in c.KINDS.items() if shape not in (*INDIRECT, *PLANNING)}

Log = store.Writer[Campaign, e.CampaignEvent]


@dataclass
class Session:
    """One person's hold on a campaign, which nobody else can change until the block ends."""

    user: User
    log: Log
    _seen: Seen

    @property
    def seen(self) -> Seen:
        """The campaign after the commands that have been sent so far."""
        return Seen(self._seen.row, self.log.state, self._seen.members, self._seen.me)

    def send(self, command: c.AnyCommand, *, joining: bool = False) -> e.AnyDecided:
        """Decides a command, appends its event and returns it.

        `joining` is for someone with an invitation, who has no seat until this goes through.
        """
        log, me = self.log, self.seen.me
        seat = Seat(id=me.pk, organizer=me.organizer) if joining and me else self.seen.seat
        if log.stream.seq >= MAX_EVENTS:
            raise TooMany(f"A campaign holds at most {MAX_EVENTS:,} events. Start a new season.")
        if command.reason is not None:
            if not command.reason.strip():
                raise BadInput("reason", "cannot be blank")
            command = replace(command, reason=log.keep_note(self.user, command.reason))
        _tend_seed(log)
        decided = decide(
            log.state,
            command,
            seat,
            facts=_facts_for(battle_behind(log.state, command)),
            dice=lambda number: seeds.die(log.stream.secret, (), number),
        )
        before, event = log.state, log.append(decided)
        _name_armies(self.seen, before, decided)
        _tend_seed(log)
        assert isinstance(event, type(decided))
        return event

    def follow_unsettled(self, game: Game) -> None:
        """Records that the game's battle has been abandoned or taken up again, if it has."""
        if game.settled or game.withdrawn or not self.log.state.rulebook.has(Fix.GAMES_FOLLOW_BATTLES):
            return
        if (facts := _facts_for(game.battle)) and is_out_of_step(game, facts):
            self.send(c.FollowBattle(game=game.id))


def _tend_seed(log: Log) -> None:
    # Twice, since revealing a used seed can leave recoveries that are still owed without one.
    for _ in range(2):
        tend_seed(log, log.state.seed, wanted=log.state.wants_secret_seed)


@contextmanager
def session(user: User, campaign_id: str) -> Iterator[Session]:
    """Locks a campaign that the user may see. All that the block does is stored together, or none of it."""
    access.get(user, campaign_id)
    with locked(user, campaign_id) as opened:
        yield opened


@contextmanager
def locked(user: User, campaign_id: str) -> Iterator[Session]:
    """Locks a campaign without checking that the user may see it. Roles are read under the lock."""
    with store.writing(CAMPAIGN, campaign_id) as log:
        row = rows.Campaign.objects.get(pk=campaign_id)
        row.stream = log.stream
        yield Session(user, log, access.seen_by(user, row, log.state))


def _facts_for(battle_id: str | None) -> Facts | None:
    if battle_id is None:
        return None
    stream = Stream.objects.get(pk=battle_id)
    return facts_of(store.events(BATTLE, stream.pk, stream.seq), stream.pk, stream.head)


def act(
    user: User,
    campaign_id: str,
    data: Any,
    key: str | None = None,
    *,
    cautious: bool = False,
    expected: Expected = ANYTHING,
) -> tuple[Seen, e.CampaignEvent]:
    """Carries out one of the DIRECT commands, given as plain data. Returns the campaign and the event.

    A repeat of `key` changes nothing more. If `cautious`, a command that has warnings changes nothing and
    raises Unconfirmed. If the campaign is not as `expected`, nothing changes and it raises Conflict.
    """
    earlier = access.get(user, campaign_id)
    if isinstance(data, dict) and isinstance(data.get("deadline"), str):
        data = data | {"deadline": in_utc(data["deadline"])}
    command = read_tagged(data, DIRECT)
    request, paired = msgspec.json.encode(command), None
    if isinstance(command, c.OpenRound) and command.pairings is None:
        earlier.must_organize()
        # Pairing a large field takes seconds, and on SQLite every table would wait for the lock meanwhile.
        with suppress(Refusal, Conflict):
            expected.check(earlier.campaign)
            paired = propose(earlier.campaign)
    with locked(user, campaign_id) as opened:
        log = opened.log
        if key is not None and (first := log.answered(user, key, request)):
            return opened.seen, store.event_at(CAMPAIGN, campaign_id, first.seq)
        expected.check(log.state)
        if isinstance(command, c.OpenRound) and command.pairings is None:
            fresh = paired if log.state.seq == earlier.campaign.seq else None
            command = replace(command, pairings=fresh or propose(log.state))
        closes = isinstance(command, c.OpenRound) or (isinstance(command, c.End) and command.ended)
        if closes and log.state.round_is_open:
            opened.send(c.CloseRound())
        if isinstance(command, c.RaiseDispute) and command.attack:
            _check_attack(opened.seen.game(command.game), command.attack)
        if isinstance(command, c.GenerateMap):
            command = replace(command, seed=command.seed or secrets.randbelow(1_000_000) + 1)
        if isinstance(command, c.SetGrowth):
            command = growth_setup.completed(opened.seen, command)
        if isinstance(command, c.AdoptRevision):
            command = replace(command, revision=command.revision or REVISION)
        event = opened.send(command)
        if cautious and (warnings := cautions.about(opened.seen, event)):
            raise cautions.Unconfirmed(warnings)
        for game in log.state.games.values() if isinstance(command, c.AdoptRevision) else ():
            opened.follow_unsettled(game)
        if isinstance(command, c.AnswerProposal) and event.change.terms:
            accepted_rules.mark_amended(opened.seen.row)
        if key is not None:
            log.remember(user, key, request, event.seq)
    return opened.seen, event


def _check_attack(game: Game, seq: int) -> None:
    found = store.lines(game.battle or "", seq, seq)
    if game.battle and not (found and isinstance(BATTLE.codec.decode(found[0]), AttackResolved)):
        raise BadInput("attack", f"event {seq} of the battle is not an attack")


def _name_armies(seen: Seen, before: Campaign, event: e.AnyDecided) -> None:
    """Updates a member's army names when their proposed list is approved or rejected."""
    for player in event.change.players:
        waited = before.players[player.id].proposed if player.id in before.players else None
        if waited and not player.proposed:
            member = seen.member(player.id)
            if player.army and player.army.seq == waited.seq:
                member.army_name, member.army_id = member.proposed_army_name, member.proposed_army_id
            member.proposed_army_name, member.proposed_army = "", None
            member.save(update_fields=rows.ARMY_FIELDS)
