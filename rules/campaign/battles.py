"""A game's battle: beginning it, and following it as it is abandoned, taken up again or corrected."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ..battle.commands import DiceMode
from ..battle.events import BattleOpened
from ..battle.opening import open_battle
from ..core.missions import Mission
from ..core.profiles import Army
from ..errors import BadInput, Impossible
from ..revisions import Fix
from ..rulebook import Rulebook
from . import commands as c
from .attrition import carried_over
from .chapters import check_beginning
from .decision import Decision
from .given_rules import with_given_rules
from .growth.gaining import check_scars_taken
from .results import counts_its_battle, on_facts, settle
from .state import Campaign, Facts, Game, Replaced


def sides_of(game: Game, first: str) -> tuple[tuple[str, ...], ...]:
    if first not in game.players:
        raise BadInput("first", "must be one of the game's players")
    return game.led_by(first).sides


def opening(
    campaign: Campaign,
    sides: Sequence[Sequence[str]],
    army_of: Callable[[str], Army],
    dice: DiceMode = "server",
    mission: Mission | None = None,
) -> BattleOpened:
    """Returns the first event of a battle between these seats, under today's terms and latest revision."""
    worn = carried_over(campaign, sides)
    armies, ruleset = with_given_rules(campaign, {seat: army_of(seat) for seats in sides for seat in seats})
    (one, *with_one), (other, *with_other) = ([armies[seat] for seat in seats] for seats in sides)
    rulebook = Rulebook.of(ruleset)
    return open_battle((one, other), rulebook, dice, worn, mission=mission, allies=(with_one, with_other))


def begin(decision: Decision, command: c.Begin) -> None:
    game = decision.unsettled_game(command.game)
    if game.status != "unplayed":
        raise Impossible("game_under_way", f"Game {game.id} has a battle or a result already.")
    if len(game.battles) >= c.MAX_BATTLES:
        raise Impossible("limit", f"A game holds at most {c.MAX_BATTLES} battles. Report its score instead.")
    carried_over(decision.campaign, sides_of(game, command.first))
    check_scars_taken(decision.campaign, game.players)
    check_beginning(decision, game, command)
    by_challenger = decision.seat.id in game.players and decision.seat.id != game.awaits
    awaits = game.awaits if by_challenger else None
    game = _with_battle(replace(game, awaits=awaits), command.battle, command.origin, command.first)
    decision.write(games=(game,))
    # They fight this battle as they are, so a ruling on their last can no longer change them.
    bound = (decision.campaign.players[seat] for seat in game.players if seat != awaits)
    decision.write(players=tuple(replace(player, worn_by=None) for player in bound))


def _with_battle(game: Game, battle: str, origin: str | None, first: str) -> Game:
    """The game with this as its battle. An abandoned one stays on its record, with its disputes."""
    if game.battle:
        old = Replaced(
            battle=game.battle, origin=game.origin, seats=game.seats, abandoned_by=game.abandoned_by
        )
        game = replace(
            game,
            replaced=(*(one for one in game.replaced if one.battle != battle), old),
            disputes=tuple(
                replace(one, battle=game.battle_of(one)) if one.attack else one for one in game.disputes
            ),
            report=None,
        )
    return replace(game.led_by(first), battle=battle, origin=origin, abandoned_by=None)


def is_out_of_step(game: Game, facts: Facts) -> bool:
    """Whether an unsettled game has yet to record that its battle was abandoned or taken up again."""
    return _was_reopened(game, facts) or (facts.status == "abandoned") == game.has_live_battle


def _was_reopened(game: Game, facts: Facts) -> bool:
    reported = game.report.result.facts if game.report else None
    return reported is not None and reported.finished and not facts.finished


def follow(decision: Decision, command: c.FollowBattle) -> None:
    """In a settled game the units' records follow. The result stays, as only a ruling changes that."""
    game, facts = decision.game(command.game), decision.facts
    if facts and game.settled is None and decision.has(Fix.GAMES_FOLLOW_BATTLES):
        _follow_unsettled(decision, game, facts)
    elif (
        facts and game.settled and facts.battle == game.battle and counts_its_battle(decision.campaign, game)
    ):
        settle(decision, game, on_facts(game.settled.result, facts))
    else:
        raise Impossible("not_settled", f"Game {game.id} does not take its result from this battle.")


def _follow_unsettled(decision: Decision, game: Game, facts: Facts) -> None:
    if back := next((one for one in game.replaced if one.battle == facts.battle), None):
        if game.has_live_battle:
            message = f"Game {game.id} has a newer battle. Abandon that one first, to go back to this."
            raise Impossible("battle_replaced", message)
        game = _with_battle(game, back.battle, back.origin, back.seats[0])
    if _was_reopened(game, facts):
        game = replace(game, report=None)
    by = decision.seat.id if facts.status == "abandoned" else None
    decision.write(games=(replace(game, abandoned_by=by),))
