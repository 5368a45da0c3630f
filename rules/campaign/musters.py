"""Enrolled armies: approval, and with attrition their losses and reinforcement."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from ..battle.opening import check_ready, unit_id
from ..battle.state import PinnedUnit, UnitState
from ..core.effects import Effect
from ..core.profiles import Army, Unit
from ..errors import Impossible
from ..system.table_units import fresh_wounds
from .commands import Approve, Enrol, Reinforce
from .costs import price_of
from .decision import Decision
from .growth.renaming import with_renamings
from .growth.suits import suits_of
from .limits import fit, fit_ahead
from .state import Campaign, Deeds, Enrolled, EnrolledUnit, Fallen, Game, Player, Result


def unit_keys(units: Sequence[Unit]) -> list[str]:
    seen: Counter[str] = Counter()
    keys: list[str] = []
    for unit in units:
        key = ""
        while not key or key in keys:
            seen[unit.name] += 1
            key = unit.name if seen[unit.name] == 1 else f"{unit.name} ({seen[unit.name]})"
        keys.append(key)
    return keys


def listed_keys(pins: Sequence[PinnedUnit]) -> dict[str, str]:
    """Returns each unit of a battle's key in its own army, by its id."""
    keys: dict[str, str] = {}
    for _, grouped in groupby(pins, lambda pin: (pin.side, pin.army)):
        army = list(grouped)
        keys |= zip((pin.id for pin in army), unit_keys([pin.unit for pin in army]), strict=True)
    return keys


def enrol(decision: Decision, command: Enrol) -> None:
    decision.only_for(command.seat)
    player = decision.active_player(command.seat)
    check_ready(Army(name="This army", units=command.units))
    cards = tuple(
        EnrolledUnit(
            key=key,
            points=int(unit.points or 0),
            full=fresh_wounds(unit),
            wounds=fresh_wounds(unit),
            suits=suits_of(unit) if decision.campaign.growth else (),
        )
        for key, unit in zip(unit_keys(command.units), command.units, strict=True)
    )
    army = Enrolled(seq=decision.seq, points=command.points, cards=cards)
    army = replace(army, for_round=_later_round_for(decision.campaign, army))
    decision.write(players=(replace(player, proposed=army),))


def _later_round_for(campaign: Campaign, army: Enrolled) -> int | None:
    """Returns None for a list that fits today. Refuses one that is over the next chapter's limit too."""
    now, ahead = fit(campaign, army, new=True), fit_ahead(campaign, army)
    if not now.over:
        return None
    if ahead and not ahead.over:
        return ahead.round
    later = f" In chapter {ahead.round} it is {ahead.limit:,}." if ahead else ""
    raise Impossible(
        "over_the_limit", f"This army has {now.points_in_words}, and the limit is {now.limit:,}.{later}"
    )


def is_fighting(campaign: Campaign, seat: str) -> bool:
    return any(game.holds_army_of(seat) for game in campaign.games_of(seat))


def _check_not_fighting(campaign: Campaign, seat: str) -> None:
    if campaign.terms.attrition and is_fighting(campaign, seat):
        raise Impossible("in_battle", "That army is in a battle which is not settled yet.")


def approve(decision: Decision, command: Approve) -> None:
    decision.organizer_only()
    player = decision.player(command.seat)
    if player.proposed is None or player.proposed.seq != command.army:
        raise Impossible("not_proposed", "That list is no longer the one waiting for approval.")
    if not command.approved:
        decision.write(players=(replace(player, proposed=None),))
        return
    if player.proposed.for_round and not _may_take_the_field(decision.campaign, player):
        decision.write(players=(replace(player, proposed=replace(player.proposed, approved=True)),))
        return
    _check_not_fighting(decision.campaign, player.id)
    _field(decision, player)


def _may_take_the_field(campaign: Campaign, player: Player) -> bool:
    """Whether a list sent ahead fits the latest round and today's limit, and its army is free."""
    held = campaign.terms.attrition and is_fighting(campaign, player.id)
    return not (held or any(fit(campaign, player.proposed, round).over for round in (campaign.round, None)))


def field_lists_sent_ahead(decision: Decision) -> None:
    for player in decision.campaign.players.values():
        if player.proposed and player.proposed.approved and _may_take_the_field(decision.campaign, player):
            _field(decision, player)


def _field(decision: Decision, player: Player) -> None:
    """The list that waits becomes the player's army."""
    assert player.proposed
    old = predecessors(player)
    cards = tuple(_refitted(card, old.get(card.key, card)) for card in player.proposed.cards)
    army = replace(player.proposed, cards=cards, for_round=None, approved=False)
    decision.write(players=(with_renamings(decision, replace(player, army=army, proposed=None), old),))


def predecessors(player: Player) -> dict[str, EnrolledUnit]:
    """The present unit that each on the new list carries on, or a new list would be a free recovery.

    It has the same name, or else is one that was only renamed: the same models for the same points.
    """
    if not (player.army and player.proposed):
        return {}
    left = {card.key: card for card in player.army.cards}
    found = {card.key: left.pop(card.key) for card in player.proposed.cards if card.key in left}
    for card in (card for card in player.proposed.cards if card.key not in found):
        alike = (old for old in left.values() if (old.full, old.points) == (card.full, card.points))
        if old := next(alike, None):
            found[card.key] = left.pop(old.key)
    return found


def written_off(player: Player) -> list[EnrolledUnit]:
    """The units whose losses would go with them, if the list that waits were approved."""
    kept = {card.key for card in predecessors(player).values()}
    cards = player.army.cards if player.army and player.proposed else ()
    return [card for card in cards if not card.is_whole and card.key not in kept]


def _refitted(card: EnrolledUnit, old: EnrolledUnit) -> EnrolledUnit:
    """A unit whose models have changed is short of as many as before, from the end of its list."""
    if card.full == old.full:
        return replace(card, wounds=old.wounds, damage=old.damage, fallen=old.fallen)
    left = max(0, len(card.full) - old.wounds.count(0))
    return replace(
        card,
        wounds=card.full[:left] + (0,) * (len(card.full) - left),
        damage=tuple(effect for effect in old.damage if (effect.model or 0) < left),
        fallen=tuple(
            Fallen(model=model, game=one.game, wounds=card.full[model])
            for model, one in zip(range(left, len(card.full)), old.fallen, strict=False)
        ),
    )


def _fit_to_fight(campaign: Campaign, seat: str) -> Enrolled:
    army = campaign.players[seat].army
    if army is None:
        raise Impossible(
            "no_army", "Every player needs an approved army to log a battle. A score can still be reported."
        )
    _check_not_fighting(campaign, seat)
    if campaign.terms.attrition and not any(any(card.wounds) for card in army.cards):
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


def worn(player: Player, deeds: Sequence[Deeds], game: int, *, void: bool) -> Player:
    """The army as a battle left it, or as a void one found it."""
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


def charged(player: Player, game: Game, was: Result | None, now: Result) -> Player:
    """The army with the losses of the result `now`, in place of those of `was`.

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
    _check_not_fighting(campaign, player.id)
    cards = list(player.army.cards)
    card = cards[command.unit]
    gaps = gaps_in(card)
    if command.models > len(gaps):
        raise Impossible("nothing_to_reinforce", f"{card.key} has only {len(gaps)} to replace.")
    cost, supply = command.models * cost_of_a_model(campaign, card), campaign.supply_of(player.id)
    if cost > max(0, supply):
        raise Impossible("no_supply", f"That costs {cost:,} supply, and there is {supply:,}.")
    fresh = gaps[: command.models]
    cards[command.unit] = replace(
        card,
        wounds=tuple(card.full[model] if model in fresh else left for model, left in enumerate(card.wounds)),
        damage=tuple(effect for effect in card.damage if (effect.model or 0) not in fresh),
    )
    army = replace(player.army, cards=tuple(cards))
    decision.write(players=(replace(player, army=army, spent=player.spent + cost, worn_by=None),))
