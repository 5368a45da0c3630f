"""With attrition, the losses that an army carries from game to game, and reinforcing it."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..battle.opening import unit_id
from ..battle.state import UnitState
from ..core.effects import Effect
from ..errors import Impossible
from .commands import Reinforce
from .costs import price_of
from .decision import Decision
from .state import Campaign, Deeds, Enrolled, EnrolledUnit, Game, Player, Result


def is_fighting(campaign: Campaign, seat: str) -> bool:
    return any(game.holds_army_of(seat) for game in campaign.games_of(seat))


def check_not_fighting(campaign: Campaign, seat: str) -> None:
    if is_fighting(campaign, seat):
        raise Impossible("in_battle", "That army is in a battle which is not settled yet.")


def _fit_to_fight(campaign: Campaign, seat: str) -> Enrolled:
    army = campaign.players[seat].army
    if army is None:
        raise Impossible(
            "no_army", "Every player needs an approved army to log a battle. A score can still be reported."
        )
    if not campaign.terms.attrition:
        return army
    check_not_fighting(campaign, seat)
    if not any(any(card.wounds) for card in army.cards):
        raise Impossible(
            "wiped_out", "One of the armies has no models left. Reinforce it, or forfeit the game."
        )
    return army


def carried_over(campaign: Campaign, sides: Sequence[Sequence[str]]) -> list[UnitState]:
    """How the armies start a battle, as far as they are not fresh."""
    return [
        UnitState(id=unit_id(side, position), wounds=card.wounds, effects=card.damage)
        for side, seats in enumerate(sides)
        for position, card in enumerate(one for seat in seats for one in _fit_to_fight(campaign, seat).cards)
        if campaign.terms.attrition and not card.is_whole
    ]


def as_left_by_battle(player: Player, deeds: Sequence[Deeds], game: int, *, void: bool) -> Player:
    """Returns the player with their army as a battle left it, or found it if void. Only for revision 1."""
    if player.army is None:
        return player
    fielded = {(one.key, len(one.wounds)): one for one in deeds}
    cards = []
    for card in player.army.cards:
        wounds, damage = card.wounds, card.damage
        if one := fielded.get((card.key, len(card.full))):
            wounds, damage = (one.wounds_before, one.damage_before) if void else (one.wounds, one.damage)
        cards.append(replace(card, wounds=tuple(map(min, wounds, card.full)), damage=damage))
    return replace(player, army=replace(player.army, cards=tuple(cards)), worn_by=game)


def _left_by(result: Result | None, deeds: Deeds) -> tuple[tuple[int, ...], tuple[Effect, ...]]:
    """A unit's wounds and damage after its battle, as far as this result counts that battle."""
    if result is None or result.facts is None or result.how == "void":
        return deeds.wounds_before, deeds.damage_before
    return deeds.wounds, deeds.damage


def with_losses_of(player: Player, game: Game, was: Result | None, now: Result) -> Player:
    """Returns the player, whose army has the losses of the result `now`, in place of those of `was`.

    It takes the difference, as an army that its battle did not hold may have changed meanwhile.
    """
    if player.army is None or now.facts is None:
        return player
    cards = {(card.key, len(card.full)): card for card in player.army.cards}
    earlier = was.facts if was and was.facts else now.facts
    for old, new in zip(game.deeds_of(player.id, earlier), game.deeds_of(player.id, now.facts), strict=True):
        if (card := cards.get(key := (new.key, len(new.wounds)))) is None:
            continue
        (had, had_damage), (has, has_damage) = _left_by(was, old), _left_by(now, new)
        wounds = tuple(
            max(0, min(full, left + after - before))
            for left, full, before, after in zip(card.wounds, card.full, had, has, strict=True)
        )
        damage = [one for one in has_damage if one in card.damage or one not in had_damage]
        damage += [one for one in card.damage if one not in had_damage and one not in has_damage]
        cards[key] = replace(
            card, wounds=wounds, damage=tuple(one for one in damage if wounds[one.model or 0])
        )
    return replace(player, army=replace(player.army, cards=tuple(cards.values())), worn_by=game.id)


def cost_of_a_model(campaign: Campaign, card: EnrolledUnit) -> int:
    """The unit's cost in this campaign, shared evenly."""
    return max(0, -(-price_of(campaign, card).cost // len(card.full)))


def gaps_in(card: EnrolledUnit) -> list[int]:
    """The models that reinforcements would replace: casualties first, then damaged vehicles."""
    fallen = [model for model, left in enumerate(card.wounds) if not left]
    return list(dict.fromkeys(fallen + [effect.model or 0 for effect in card.damage]))


def reinforce(decision: Decision, command: Reinforce) -> None:
    decision.only_for(command.seat)
    player, campaign = decision.active_player(command.seat), decision.campaign
    if not campaign.terms.attrition or player.army is None or command.unit >= len(player.army.cards):
        raise Impossible("nothing_to_reinforce", "There is no such unit to reinforce.")
    check_not_fighting(campaign, player.id)
    cards = list(player.army.cards)
    card = cards[command.unit]
    gaps = gaps_in(card)
    if command.models > len(gaps):
        raise Impossible("nothing_to_reinforce", f"{card.key} has only {len(gaps)} of its models to replace.")
    cost = command.models * cost_of_a_model(campaign, card)
    decision.check_supply(player.id, cost)
    fresh = gaps[: command.models]
    cards[command.unit] = replace(
        card,
        wounds=tuple(card.full[model] if model in fresh else left for model, left in enumerate(card.wounds)),
        damage=tuple(effect for effect in card.damage if (effect.model or 0) not in fresh),
    )
    army = replace(player.army, cards=tuple(cards))
    decision.write(players=(replace(player, army=army, spent=player.spent + cost, worn_by=None),))
