"""A campaign's events as plain sentences. Each is told against the campaign as it stood just before."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

from rules.battle.events import SeedCommitted, SeedRevealed
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.limits import fit
from rules.campaign.standings import standings
from rules.campaign.state import Campaign, Facts, Game, Result

from .chapters import chapter_sequels, planning
from .costs import costs_deed
from .debriefs import debrief_in_words
from .growth import gains_in_words, growth_deed
from .maps import attack_in_words, incomes, map_deed
from .names import Namer, counted, listed
from .rule_words import with_its_name
from .teams import team_deed, team_victory
from .verdicts import Verdict


def side_names(game: Game, name: Namer) -> list[str]:
    return [" & ".join(map(name, seats)) for seats in game.sides]


def result_in_words(game: Game, result: Result, name: Namer) -> str:
    """Such as "Ann beat Bo, 5-2 (score only)", with no full stop."""
    (one, other), won = side_names(game, name), result.winner
    if result.how == "void":
        return f"{one} against {other} counts for nobody"
    winner, loser = (other, one) if won else (one, other)
    verdict = Verdict.of(result)
    if result.how == "forfeit":
        told = f"{one} and {other} both forfeited" if won is None else f"{loser} forfeited to {winner}"
        return f"{told} (VP {verdict.score})" if any(result.points) else told
    told = f"{one} and {other} drew" if won is None else f"{winner} beat {loser}"
    return f"{told}{verdict.margin()}{' (score only)' if result.how == 'score_only' else ''}"


def recovery_in_words(recovery: e.Recovery, name: Namer) -> str:
    gains = [f"got {counted(recovery.models, 'model')} back"] if recovery.models else []
    gains += [f"made {counted(recovery.repairs, 'repair')}"] if recovery.repairs else []
    return f"{name(recovery.seat)}: {recovery.unit} {listed(gains) or 'did not recover'}."


class CampaignNarrator:
    def __init__(self, before: Campaign, after: Campaign, name: Namer, zone: tzinfo) -> None:
        self.before, self.after, self.name, self.zone = before, after, name, zone

    def sentences(self, event: e.CampaignEvent) -> list[str]:
        """What happened, then what came of it."""
        match event:
            case e.CampaignOpened():
                return ["The campaign was founded."]
            case SeedCommitted():
                return [f"The server fixed the round's dice with a secret seed (hash {event.hash[:12]})."]
            case SeedRevealed():
                return ["The server revealed the round's seed, so every die can be checked."]
        planned = chapter_sequels(event, self.before, self.after, self.name)
        return [self._deed(event), *self._sequels(event), *planned]

    def _deed(self, event: e.AnyDecided) -> str:
        command, by, name, after = event.command, self.name(event.seat.id), self.name, self.after
        if isinstance(command, c.GrowthCommand):
            return growth_deed(command, event.seat.id, self.before, after, name)
        match command:
            case c.AddTeam() | c.EditTeam() | c.RemoveTeam() | c.SetTeam():
                return team_deed(command, event.seat.id, self.before, after, name)
            case c.AdoptCosts() | c.EditCosts():
                return costs_deed(command, event.seat.id, self.before, after, name)
            case c.SendDebrief() | c.AgreeDebrief():
                return debrief_in_words(command, event.seat.id, self.before, after, name)
            case c.ForSeat():
                return self._for_seat(command, by, own=command.seat == event.seat.id)
            case c.ForGame():
                return self._for_game(command, by, event.facts)
            case c.ChangeTerms():
                return f"{by} {'changed' if event.change.terms else 'saved'} the campaign's rules."
            case c.AdoptRevision():
                return f"{by} switched the campaign to revision {after.revision} of the rules."
            case c.ProposeRule():
                return f"{by} proposed to play {with_its_name(command.rule)}."
            case c.AnswerProposal():
                return self._answer(command, event.seat.id)
            case c.OpenRound():
                due = after.rounds[after.round].deadline
                due = f", to be played by {self._when(due)}" if due else ""
                return f"Round {after.round} began{due}."
            case c.MoveDeadline(deadline=str(deadline)):
                return f"{by} set round {command.round}'s deadline to {self._when(deadline)}."
            case c.MoveDeadline():
                return f"{by} removed round {command.round}'s deadline."
            case c.PlanChapter() | c.RemoveChapter():
                return planning(command, by, self.before, after, self._when)
            case c.CloseRound():
                return f"Round {after.round} closed."
            case c.Swap():
                return f"{by} swapped {listed(map(name, command.seats))} in the pairings."
            case c.Challenge() if event.seat.id in command.seats:
                return f"{by} challenged {name(command.seats[command.seats[0] == event.seat.id])}."
            case c.Challenge():
                return f"{by} added a game between {listed(map(name, command.seats))}."
            case c.GenerateMap() | c.SetMap() | c.EditTerritory() | c.SetGifts() | c.RemoveTerritory():
                return map_deed(command, by, self.before, after)
            case c.AddTerritory():
                held = f", held by {name(command.holder)}" if command.holder else ""
                return f"{by} put {after.territories[max(after.territories)].name} on the map{held}."
            case c.GrantTerritory():
                land = after.territories[command.territory].name
                if command.holder:
                    return f"{by} granted {land} to {name(command.holder)}."
                return f"{by} declared {land} unclaimed."
            case c.End():
                return f"{by} {'ended' if command.ended else 'reopened'} the campaign."

    def _answer(self, command: c.AnswerProposal, seat: str) -> str:
        proposal = self.before.proposal(command.proposal)
        rule = proposal.rule.name if proposal else "a rule"
        if command.accept:
            return f"{self.name(seat)} accepted {rule}, for battles begun from here on."
        verb = "withdrew" if proposal and proposal.by == seat else "declined"
        return f"{self.name(seat)} {verb} the proposal for {rule}."

    def _for_seat(self, command: c.ForSeat, by: str, *, own: bool) -> str:
        who, player = self.name(command.seat), self.after.players[command.seat]
        behalf = "" if own else f" for {who}"
        match command:
            case c.AddSeat() if command.seat in self.before.players:
                return f"{who} came back to the campaign."
            case c.AddSeat():
                return f"{who} joined the campaign." if own else f"{by} added {who} to the campaign."
            case c.Drop():
                return f"{who} dropped out." if own else f"{by} dropped {who} from the campaign."
            case c.Enrol() if self.after.costs:
                size = fit(self.after, player.proposed).points_in_words
                return f"{by} enrolled an army of {counted(len(command.units), 'unit')} and {size}{behalf}."
            case c.Enrol():
                points = f" and {command.points:,} points" if command.points else ""
                return f"{by} enrolled an army of {counted(len(command.units), 'unit')}{points}{behalf}."
            case c.Approve():
                whose = "their own" if own else f"{who}'s"
                return f"{by} {'approved' if command.approved else 'turned down'} {whose} army."
            case c.Reinforce() if player.army:
                cost = player.spent - self.before.players[command.seat].spent
                unit, models = player.army.cards[command.unit].key, counted(command.models, "model")
                return f"{by} reinforced {unit}{behalf} with {models}, at a cost of {cost:,} supply."
        assert isinstance(command, c.GiveAward)
        amounts = [(command.points, counted(abs(command.points), "campaign point"))]
        amounts += [(command.supply, f"{abs(command.supply):,} supply")]
        amounts += [
            (command.experience, f"{abs(command.experience)} experience for {self.after.awards[-1].unit}")
        ]
        parts = [
            f"a {'bonus' if amount > 0 else 'penalty'} of {words}" for amount, words in amounts if amount
        ]
        return f"{by} gave {'themselves' if own else who} {listed(parts)}."

    def _for_game(self, command: c.ForGame, by: str, facts: Facts | None) -> str:
        game = self.after.games[command.game]
        pair = " against ".join(side_names(game, self.name))
        match command:
            case c.Withdraw():
                return f"{by} called off {pair}." if not game.is_bye else f"{by} withdrew {pair}'s bye."
            case c.Accept():
                return f"{by} accepted the challenge of {pair}."
            case c.SetAllies():
                return f"{by} changed the sides of game {game.id} to {pair}."
            case c.Unstake():
                return (
                    f"{by} took back the stake of {self.after.territories[command.territory].name} on {pair}."
                )
            case c.Begin():
                return f"{listed(side_names(game, self.name))} began their battle."
            case c.StakeTerritory() if game.stakes[-1].attacker:
                land = self.after.territories[command.territory].name
                return f"{attack_in_words(game.stakes[-1], land, by, self.name)}, in {pair}."
            case c.StakeTerritory():
                return f"{by} staked {self.after.territories[command.territory].name} on {pair}."
            case c.FollowBattle():
                return self._followed(game, by, f"the battle of {pair}", facts)
            case c.RaiseDispute():
                what = f"an attack (event {command.attack}) in" if command.attack else "the result of"
                return f"{by} disputed {what} {pair}."
            case c.Rule():
                return f"{by} ruled on {pair}: {self._verdict(command, game)}."
        if game.settled:
            return f"{result_in_words(game, game.settled.result, self.name)}."
        assert game.report
        return f"{by} reported that {result_in_words(game, game.report.result, self.name)}."

    def _followed(self, game: Game, by: str, battle: str, facts: Facts | None) -> str:
        was = self.before.games[game.id]
        if was.settled:
            then = was.settled.result.facts
            ended = then and facts and then.status == "playing" and facts.status != "playing"
            return f"{by} {'ended' if ended else 'corrected'} {battle}. Its result stands."
        # An organizer may only be recording what the players did before the rules kept track of it.
        if game.abandoned_by in game.players:
            return f"{by} abandoned {battle}, so the game is still to be played."
        if game.abandoned_by:
            return f"With {battle} abandoned, the game is still to be played."
        return f"Play resumed in {battle}."

    def _verdict(self, command: c.Rule, game: Game) -> str:
        attack = next((one.attack for one in game.disputes if one.seq == command.dispute), None)
        what = f"the attack (event {attack})" if attack else "the result"
        if command.casualties is not None:
            return f"{what} is amended to {counted(command.casualties, 'casualty', 'casualties')}"
        if command.verdict == "amend":
            return "the result is amended"
        return f"{what} {'stands' if command.verdict == 'uphold' else 'is void'}"

    def _sequels(self, event: e.AnyDecided) -> Iterator[str]:
        name, command = self.name, event.command
        for game in event.change.games:
            if isinstance(command, c.OpenRound | c.Swap):
                players = " plays ".join(side_names(game, name))
                yield f"{players} has a bye." if game.is_bye else f"{players}."
            elif game.settled:
                yield from self._settlement(event, game)
        if isinstance(command, c.End) and command.ended and self.after.games:
            yield from team_victory(self.after)
            first = [name(row.seat) for row in standings(self.after) if row.place == 1]
            if first:
                yield f"{listed(first)} {'shared first place' if first[1:] else 'finished first'}."
        if not isinstance(event, e.TerritoryChanged | e.RoundClosed):
            for land in event.change.territories:
                yield conquest(land.name, self.before.territories[land.id].holder, land.holder, name)
        if isinstance(event, e.UnitGrew) and event.rolled:
            yield f"The dice showed {listed(map(str, event.rolled))}."
        yield from gains_in_words(self.before, self.after, name)
        yield from incomes(self.before, self.after, name)

    def _settlement(self, event: e.AnyDecided, game: Game) -> Iterator[str]:
        was, now = self.before.games[game.id].settled, game.settled
        if now is None or (was and was.seq == now.seq):
            return
        if not isinstance(event, e.GameSettled):
            yield f"{result_in_words(game, now.result, self.name)}."
        elif now.ruled_by:
            yield f"{self.name(now.ruled_by)} settled it as organizer."
        elif now.result.how != "forfeit":
            yield "Both sides confirmed it." if any(game.allies) else "Both players confirmed it."
        earlier = was or self.before.games[game.id].report
        if now.ruled_by and earlier and Verdict.of(earlier.result) != Verdict.of(now.result):
            yield f"Before that: {result_in_words(game, earlier.result, self.name)}."
        for seats, had, has in zip(game.sides, was.supply if was else (0, 0), now.supply, strict=True):
            for seat in seats if has != had else ():
                yield f"{self.name(seat)} {'earned' if has > had else 'gave back'} {abs(has - had):,} supply."

    def _when(self, instant: str) -> str:
        try:
            local = datetime.fromisoformat(instant).astimezone(self.zone)
        except (ValueError, OverflowError):  # The log checks only its pattern.
            return instant
        return moment_in_words(local)


def conquest(land: str, had: str | None, has: str | None, name: Namer) -> str:
    if has is None:
        return f"{land} {'is unclaimed again' if had else 'stayed unclaimed'}."
    if had == has:
        return f"{name(has)} held {land}."
    return f"{name(has)} took {land}{f' from {name(had)}' if had else ''}."


def moment_in_words(local: datetime) -> str:
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def ruled_on_own_game(event: e.CampaignEvent) -> bool:
    """By a ruling, or by settling it without the opponent's word."""
    if isinstance(event, e.GameSettled):
        return any(game.settled and game.is_own(game.settled.ruled_by) for game in event.change.games)
    return isinstance(event, e.RulingMade) and event.own_game
