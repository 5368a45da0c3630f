"""A campaign's own events, decided again by the rules and compared with what was logged."""

from typing import IO

import msgspec

from rules.battle.evolve import OutOfPlace
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.battles import opening, sides_of
from rules.campaign.chapters import mission_of
from rules.campaign.decide import battle_behind, decide
from rules.campaign.growth.suits import suits_of
from rules.campaign.state import Campaign
from rules.core.profiles import Army
from rules.errors import BadInput
from rules.missions.reading import mission_data, read_mission
from rules.reading import read_ruleset, read_unit, ruleset_data, unit_data
from rules.revisions import REVISION, Fix

from ..codec import Undecodable
from ..replay import CAMPAIGN
from .comparison import difference, fault_of, logged_dice
from .cross_check import MISSION, BattleReference, Mark, fingerprint, opening_prints
from .dice import DiceAudit
from .first_event import read_first_event, unknown_revision
from .report import Check, failed


class CampaignLogAudit:
    def __init__(self, stream: str, dice_spool: IO[bytes]) -> None:
        self.state: Campaign | None = None
        self.replayed = True
        """False once an event could not be replayed, which leaves `state` behind."""
        self._stream = stream
        self._references: dict[str, BattleReference] = {}
        self._armies: dict[int, bytes] = {}
        """Those in use or proposed, by the event that enrolled them."""
        self._missions: dict[int, str] = {}
        """The fingerprints of chapters' missions, by the event that pinned them."""
        self._dice = DiceAudit(dice_spool, "round")
        self._stopped: Check | None = None

    def add(self, seq: int, line: bytes) -> None:
        if seq == 1:
            self._stopped = unknown_revision(read_first_event(line).revision, "the campaign rules")
        if not self.replayed:
            return
        try:
            event, after = CAMPAIGN.step(self.state, seq, line)
        except (Undecodable, OutOfPlace) as error:
            self._stopped = self._stopped or failed(seq, f"Event {seq} cannot be replayed: {error}.")
            self.replayed = False
            return
        if self.state:
            self._dice.add(seq, self.state.seed, self.state.wants_secret_seed, event)
        if not self._stopped and after.revision > REVISION:
            self._stopped = unknown_revision(after.revision, "the campaign rules")
        if not self._stopped and (fault := fault_of(lambda: self._fault_in(event))):
            self._stopped = failed(seq, f"Event {seq} {fault}")
        if self.state and isinstance(event, e.Decided):
            self._note(self.state, event)
        self.state = after

    def rules(self) -> Check:
        if self.state is None and not self._stopped:
            return Check("cannot check", "There are no events.")
        return self._stopped or Check(
            "passed", "Every entry gives the same outcome when the rules are run again."
        )

    def dice(self) -> Check:
        if self.replayed and self.state:
            return self._dice.result(self.state.seq, self.state.seed, self.state.wants_secret_seed)
        return self._dice.failure or Check("cannot check", "The log cannot be replayed to its end.")

    def attested_debriefs(self) -> int:
        games = self.state.games.values() if self.state else ()
        typed = (game for game in games if game.result and game.result.how == "score_only")
        return sum(bool(debrief.units) for game in typed for debrief in game.debriefs)

    def references(self) -> dict[str, BattleReference]:
        for game in self.state.games.values() if self.state and self.replayed else ():
            facts = game.settled.result.facts if game.settled else None
            if facts and game.battle in self._references:
                self._references[game.battle].settled_at = facts.seq
        return self._references

    def _fault_in(self, event: e.CampaignEvent) -> str:
        if isinstance(event, e.CampaignOpened):
            read_ruleset(ruleset_data(event.terms.ruleset))
        if not isinstance(event, e.Decided) or self.state is None:
            return ""
        campaign, command, facts = self.state, event.command, event.facts
        if isinstance(command, c.ChangeTerms):
            read_ruleset(ruleset_data(command.terms.ruleset))
        for unit in command.units if isinstance(command, c.Enrol) else ():
            read_unit(unit_data(unit))
        for told in command.armies if isinstance(command, c.SetGrowth) else ():
            listed = self._armies.get(told.army)
            if not listed or told.units != tuple(
                map(suits_of, msgspec.json.decode(listed, type=c.Enrol).units)
            ):
                raise BadInput("armies", "are not as they were enrolled.")
        if isinstance(command, c.PlanChapter) and command.mission:
            read_mission(mission_data(command.mission), command.mission.slug)
        if isinstance(command, c.Begin) and command.battle in self._references:
            raise BadInput("battle", "belongs to another game.")
        battle = battle_behind(campaign, command)
        if battle and not facts and campaign.rulebook.has(Fix.PLAYED_GAMES_COUNT):
            raise BadInput("facts", "from this game's battle are missing.")
        if facts:
            if battle != facts.battle:
                raise BadInput("facts", "come from a battle that is not this game's.")
            if facts.seq < self._references[facts.battle].marks[-1].seq:
                raise BadInput("facts", "are older than those already recorded.")
        dice = logged_dice(campaign.seed, event.rolled)
        return difference(event, decide(campaign, command, event.seat, facts=facts, dice=dice))

    def _note(self, before: Campaign, event: e.Decided) -> None:
        command, facts = event.command, event.facts
        if isinstance(command, c.Enrol):
            live = {army.seq for p in before.players.values() for army in (p.army, p.proposed) if army}
            self._armies = {seq: army for seq, army in self._armies.items() if seq in live}
            self._armies[event.seq] = msgspec.json.encode(command)
        elif isinstance(command, c.PlanChapter) and command.mission:
            self._missions[event.seq] = fingerprint(command.mission)
        elif isinstance(command, c.Begin) and command.battle not in self._references:
            self._references[command.battle] = BattleReference(
                campaign=self._stream,
                game=command.game,
                revision=1 if self._stopped else before.revision,
                marks=[Mark(event.seq, 1, command.origin, None)],
                opening={} if self._stopped else self._opening(before, command),
            )
        elif facts and facts.battle in self._references:
            mark = Mark(event.seq, max(1, facts.seq), facts.head, fingerprint(facts))
            self._references[facts.battle].marks.append(mark)

    def _opening(self, campaign: Campaign, command: c.Begin) -> dict[str, str]:
        sides = sides_of(campaign.games[command.game], command.first)
        prints = opening_prints(opening(campaign, sides, lambda seat: self._army_of(campaign, seat)))
        del prints[MISSION]
        pinned = None if command.other_mission else mission_of(campaign, campaign.games[command.game])
        return prints | {MISSION: self._missions[pinned.seq]} if pinned else prints

    def _army_of(self, campaign: Campaign, seat: str) -> Army:
        army = campaign.players[seat].army
        listed = msgspec.json.decode(self._armies[army.seq if army else 0], type=c.Enrol)
        return Army(name="Army", points=listed.points, units=listed.units)
