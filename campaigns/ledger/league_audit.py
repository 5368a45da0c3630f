"""A campaign's own events, decided again by the rules and compared with what was logged."""

from typing import IO

import msgspec

from rules.battle.evolve import OutOfPlace
from rules.battle.opening import open_battle
from rules.errors import BadInput
from rules.league import commands as c
from rules.league import events as e
from rules.league.decide import NEEDS_FACTS, decide
from rules.league.evolve import evolve
from rules.league.musters import carried_over
from rules.league.rounds import sides_of
from rules.league.state import LEAGUE_REVISION, League
from rules.profiles import Army
from rules.reading import read_ruleset, read_unit, ruleset_data, unit_data

from .codec import JSON_ERRORS, Undecodable
from .dice_audit import DiceAudit
from .replay import CAMPAIGN
from .report import Check, failed
from .second_opinion import difference, fault_of, logged_dice, unknown_revision
from .vouchers import Mark, Voucher, fingerprint, opening_prints


class _Opening(msgspec.Struct):
    """As much of a first event as every release can read."""

    revision: int


class LeagueAudit:
    def __init__(self, stream: str, dice_spool: IO[bytes]) -> None:
        self.state: League | None = None
        self.replayed = True
        """False once an event could not be replayed, which leaves `state` behind."""
        self._stream = stream
        self._vouchers: dict[str, Voucher] = {}
        self._armies: dict[int, bytes] = {}
        """Those in use or proposed, by the event that enrolled them."""
        self._dice = DiceAudit(dice_spool, "round")
        self._stopped: Check | None = None

    def add(self, seq: int, line: bytes) -> None:
        if seq == 1:
            self._stopped = _unknown_revision(line)
        if not self.replayed:
            return
        try:
            event = CAMPAIGN.codec.decode(line)
            if event.seq != seq:
                raise OutOfPlace(f"event {event.seq} is in its place")
            after = evolve(self.state, event)
        except (Undecodable, OutOfPlace) as error:
            self._stopped = self._stopped or failed(seq, f"Event {seq} cannot be replayed: {error}.")
            self.replayed = False
            return
        if self.state:
            self._dice.add(seq, self.state.seed, _is_open(self.state), event)
        if not self._stopped and (fault := fault_of(lambda: self._fault_in(event))):
            self._stopped = failed(seq, f"Event {seq} {fault}")
        if self.state and isinstance(event, e.Decided):
            self._note(self.state, event)
        self.state = after

    def rules(self) -> Check:
        if self.state is None and not self._stopped:
            return Check("cannot check", "There are no events.")
        return self._stopped or Check("passed", "Every entry gives the same outcome when decided again.")

    def dice(self) -> Check:
        if self.replayed and self.state:
            return self._dice.result(self.state.seq, self.state.seed, _is_open(self.state))
        return self._dice.failure or Check("cannot check", "The log cannot be replayed to its end.")

    def vouchers(self) -> dict[str, Voucher]:
        for game in self.state.games.values() if self.state and self.replayed else ():
            facts = game.settled.result.facts if game.settled else None
            if facts and game.battle in self._vouchers:
                self._vouchers[game.battle].settled_at = facts.seq
        return self._vouchers

    def _fault_in(self, event: e.LeagueEvent) -> str:
        if isinstance(event, e.CampaignOpened):
            read_ruleset(ruleset_data(event.terms.ruleset))
        if not isinstance(event, e.Decided) or self.state is None:
            return ""
        league, command, facts = self.state, event.command, event.facts
        if isinstance(command, c.ChangeTerms):
            read_ruleset(ruleset_data(command.terms.ruleset))
        for unit in command.units if isinstance(command, c.Enrol) else ():
            read_unit(unit_data(unit))
        if isinstance(command, c.Begin) and command.battle in self._vouchers:
            raise BadInput("battle", "belongs to another game.")
        if facts:
            game = league.games.get(command.game) if isinstance(command, NEEDS_FACTS) else None
            if game is None or game.battle != facts.battle:
                raise BadInput("facts", "are not of this game's battle.")
            if facts.seq < self._vouchers[facts.battle].marks[-1].seq:
                raise BadInput("facts", "are older than those already recorded.")
        dice = logged_dice(league.seed, event.rolled)
        return difference(event, decide(league, command, event.seat, facts=facts, dice=dice))

    def _note(self, before: League, event: e.Decided) -> None:
        command, facts = event.command, event.facts
        if isinstance(command, c.Enrol):
            live = {army.seq for p in before.players.values() for army in (p.army, p.proposed) if army}
            self._armies = {seq: army for seq, army in self._armies.items() if seq in live}
            self._armies[event.seq] = msgspec.json.encode(command)
        elif isinstance(command, c.Begin) and command.battle not in self._vouchers:
            self._vouchers[command.battle] = Voucher(
                campaign=self._stream,
                game=command.game,
                marks=[Mark(event.seq, 1, command.origin, None)],
                opening={} if self._stopped else self._opening(before, command),
            )
        elif facts and facts.battle in self._vouchers:
            mark = Mark(event.seq, max(1, facts.seq), facts.head, fingerprint(facts))
            self._vouchers[facts.battle].marks.append(mark)

    def _opening(self, league: League, command: c.Begin) -> dict[str, str]:
        seats = sides_of(league.games[command.game], command.first)
        armies = (league.players[seat].army for seat in seats)
        lists = (msgspec.json.decode(self._armies[army.seq], type=c.Enrol) for army in armies if army)
        one, other = (Army(name="Army", points=each.points, units=each.units) for each in lists)
        worn = carried_over(league, seats)
        return opening_prints(open_battle((one, other), league.terms.ruleset, carried_over=worn))


def _is_open(league: League) -> bool:
    """A forged log may have numbered its rounds with gaps."""
    return league.round in league.rounds and league.round_is_open


def _unknown_revision(line: bytes) -> Check | None:
    try:
        revision = msgspec.json.decode(line, type=_Opening).revision
    except JSON_ERRORS:
        return None
    return unknown_revision(revision, LEAGUE_REVISION, "the campaign rules")
