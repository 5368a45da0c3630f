"""A campaign's events as plain sentences. Each is told against the campaign as it stood just before."""

from collections.abc import Callable, Iterator
from datetime import datetime, tzinfo

from rules.battle.events import SeedCommitted, SeedRevealed
from rules.league import commands as c
from rules.league import events as e
from rules.league.standings import standings
from rules.league.state import Game, League, Result

from .names import counted, listed

Namer = Callable[[str | None], str]


def result_in_words(game: Game, result: Result, name: Namer) -> str:
    """Such as "Ann beat Bo, 5-2 (score only)", with no full stop."""
    (one, other), won = map(name, game.seats), result.winner
    if result.how == "void":
        return f"{one} against {other} counts for nobody"
    winner, loser = (other, one) if won else (one, other)
    if result.how == "forfeit":
        return f"{one} and {other} both forfeited" if won is None else f"{loser} forfeited to {winner}"
    score = "\N{EN DASH}".join(map(str, result.points[:: -1 if won else 1]))
    told = f"{one} and {other} drew" if won is None else f"{winner} beat {loser}"
    return f"{told}, {score}{' (score only)' if result.how == 'score_only' else ''}"


def recovery_in_words(recovery: e.Recovery, name: Namer) -> str:
    gains = [f"got {counted(recovery.models, 'model')} back"] if recovery.models else []
    gains += [f"made {counted(recovery.repairs, 'repair')}"] if recovery.repairs else []
    return f"{name(recovery.seat)}: {recovery.unit} {listed(gains) or 'did not recover'}."


class Teller:
    def __init__(self, before: League, after: League, name: Namer, zone: tzinfo) -> None:
        self.before, self.after, self.name, self.zone = before, after, name, zone

    def sentences(self, event: e.LeagueEvent) -> list[str]:
        """What happened, then what came of it."""
        match event:
            case e.CampaignOpened():
                return ["The campaign was founded."]
            case SeedCommitted():
                return [f"The server sealed the round's dice, under the hash {event.hash[:12]}."]
            case SeedRevealed():
                return ["The server revealed the round's seed, so every die can be checked."]
        return [self._deed(event), *self._sequels(event)]

    def _deed(self, event: e.AnyDecided) -> str:
        command, by, name, after = event.command, self.name(event.seat.id), self.name, self.after
        match command:
            case c.ForSeat():
                return self._for_seat(command, by, own=command.seat == event.seat.id)
            case c.ForGame():
                return self._for_game(command, by)
            case c.ChangeTerms():
                return f"{by} {'changed' if event.change.terms else 'saved'} the campaign's rules."
            case c.OpenRound():
                due = f", to be played by {self._when(command.deadline)}" if command.deadline else ""
                return f"Round {after.round} began{due}."
            case c.MoveDeadline(deadline=str(deadline)):
                return f"{by} set round {command.round}'s deadline to {self._when(deadline)}."
            case c.MoveDeadline():
                return f"{by} lifted round {command.round}'s deadline."
            case c.CloseRound():
                return f"Round {after.round} closed."
            case c.Swap():
                return f"{by} swapped {listed(map(name, command.seats))} in the pairings."
            case c.Challenge() if event.seat.id in command.seats:
                return f"{by} challenged {name(command.seats[command.seats[0] == event.seat.id])}."
            case c.Challenge():
                return f"{by} added a game between {listed(map(name, command.seats))}."
            case c.AddTerritory():
                held = f", held by {name(command.holder)}" if command.holder else ""
                return f"{by} put {event.change.territories[0].name} on the map{held}."
            case c.GrantTerritory():
                land = after.territories[command.territory].name
                if command.holder:
                    return f"{by} granted {land} to {name(command.holder)}."
                return f"{by} declared {land} unclaimed."
            case c.End():
                return f"{by} {'ended' if command.ended else 'reopened'} the campaign."

    def _for_seat(self, command: c.ForSeat, by: str, *, own: bool) -> str:
        who, player = self.name(command.seat), self.after.players[command.seat]
        behalf = "" if own else f" for {who}"
        match command:
            case c.AddSeat() if command.seat in self.before.players:
                return f"{who} came back to the campaign."
            case c.AddSeat():
                return f"{who} joined the campaign." if own else f"{by} gave {who} a seat."
            case c.Drop():
                return f"{who} dropped out." if own else f"{by} dropped {who} from the campaign."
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
        amounts = [(command.points, counted(abs(command.points), "league point"))]
        amounts += [(command.supply, f"{abs(command.supply):,} supply")]
        parts = [
            f"a {'bonus' if amount > 0 else 'penalty'} of {words}" for amount, words in amounts if amount
        ]
        return f"{by} gave {'themselves' if own else who} {listed(parts)}."

    def _for_game(self, command: c.ForGame, by: str) -> str:
        game = self.after.games[command.game]
        pair = " against ".join(map(self.name, game.seats))
        match command:
            case c.Withdraw():
                return f"{by} called off {pair}." if not game.is_bye else f"{by} withdrew {pair}'s bye."
            case c.Begin():
                return f"{listed(map(self.name, game.seats))} took the field."
            case c.StakeTerritory():
                return f"{by} staked {self.after.territories[command.territory].name} on {pair}."
            case c.FollowBattle():
                return f"{by} corrected the battle of {pair}. Its result stands."
            case c.RaiseDispute():
                what = f"an attack (event {command.attack}) in" if command.attack else "the result of"
                return f"{by} disputed {what} {pair}."
            case c.Rule():
                return f"{by} ruled on {pair}: {self._verdict(command, game)}."
        if game.settled:
            return f"{result_in_words(game, game.settled.result, self.name)}."
        assert game.report
        return f"{by} reported that {result_in_words(game, game.report.result, self.name)}."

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
                players = " plays ".join(map(name, game.seats))
                yield f"{players} has a bye." if game.is_bye else f"{players}."
            elif game.settled:
                yield from self._settlement(event, game)
        if isinstance(command, c.End) and command.ended and self.after.games:
            first = [name(row.seat) for row in standings(self.after) if row.place == 1]
            if first:
                yield f"{listed(first)} {'shared first place' if first[1:] else 'finished first'}."
        if not isinstance(event, e.TerritoryChanged):
            for land in event.change.territories:
                yield conquest(land.name, self.before.territories[land.id].holder, land.holder, name)

    def _settlement(self, event: e.AnyDecided, game: Game) -> Iterator[str]:
        was, now = self.before.games[game.id].settled, game.settled
        if now is None or (was and was.seq == now.seq):
            return
        if not isinstance(event, e.GameSettled):
            yield f"{result_in_words(game, now.result, self.name)}."
        elif now.ruled_by:
            yield f"{self.name(now.ruled_by)} settled it as organizer."
        elif now.result.how != "forfeit":
            yield "Both players confirmed it."
        for seat, had, has in zip(game.seats, was.supply if was else (0, 0), now.supply, strict=True):
            if has != had:
                yield f"{self.name(seat)} {'earned' if has > had else 'gave back'} {abs(has - had):,} supply."

    def _when(self, instant: str) -> str:
        try:
            local = datetime.fromisoformat(instant).astimezone(self.zone)
        except (ValueError, OverflowError):  # The log checks only its pattern.
            return instant
        return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def conquest(land: str, had: str | None, has: str | None, name: Namer) -> str:
    if has is None:
        return f"{land} {'is unclaimed again' if had else 'stayed unclaimed'}."
    if had == has:
        return f"{name(has)} held {land}."
    return f"{name(has)} took {land}{f' from {name(had)}' if had else ''}."


def ruled_on_own_game(event: e.LeagueEvent) -> bool:
    """By a ruling, or by settling it without the opponent's word."""
    if isinstance(event, e.GameSettled):
        return any(game.settled and game.is_own(game.settled.ruled_by) for game in event.change.games)
    return isinstance(event, e.RulingMade) and event.own_game
