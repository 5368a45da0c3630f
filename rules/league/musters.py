"""Enrolled armies: approval, and with attrition their losses, recovery and reinforcement."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from ..battle.opening import check_ready, unit_id
from ..battle.state import UnitState
from ..errors import Impossible
from ..profiles import Army, Unit
from ..squad import fresh_wounds
from .commands import Approve, Enrol, Reinforce
from .desk import Desk
from .events import Recovery
from .state import Card, Deeds, Enrolled, League, Player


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


def enrol(desk: Desk, command: Enrol) -> None:
    desk.only_for(command.seat)
    player, limit = desk.active_player(command.seat), desk.league.terms.points_limit
    check_ready(Army(name="This army", units=command.units))
    if limit is not None and command.points > limit:
        raise Impossible(
            "over_the_limit", f"This army has {command.points:,} points, and the limit is {limit:,}."
        )
    cards = tuple(
        Card(key=key, points=int(unit.points or 0), full=fresh_wounds(unit), wounds=fresh_wounds(unit))
        for key, unit in zip(unit_keys(command.units), command.units, strict=True)
    )
    desk.write(
        players=(replace(player, proposed=Enrolled(seq=desk.seq, points=command.points, cards=cards)),)
    )


def is_fighting(league: League, seat: str) -> bool:
    return any(game.battle and not game.settled for game in league.games_of(seat))


def _check_not_fighting(league: League, seat: str) -> None:
    if league.terms.attrition and is_fighting(league, seat):
        raise Impossible("in_battle", "That army is in a battle which is not settled yet.")


def approve(desk: Desk, command: Approve) -> None:
    desk.organizer_only()
    player = desk.player(command.seat)
    if player.proposed is None or player.proposed.seq != command.army:
        raise Impossible("not_proposed", "That list is no longer the one waiting for approval.")
    if not command.approved:
        desk.write(players=(replace(player, proposed=None),))
        return
    _check_not_fighting(desk.league, player.id)
    old = _predecessors(player)
    cards = tuple(_refitted(card, old.get(card.key, card)) for card in player.proposed.cards)
    desk.write(players=(replace(player, army=replace(player.proposed, cards=cards), proposed=None),))


def _predecessors(player: Player) -> dict[str, Card]:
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


def written_off(player: Player) -> list[Card]:
    """The units whose losses would go with them, if the list that waits were approved."""
    kept = {card.key for card in _predecessors(player).values()}
    cards = player.army.cards if player.army and player.proposed else ()
    return [card for card in cards if not card.is_whole and card.key not in kept]


def _refitted(card: Card, old: Card) -> Card:
    """A unit whose models have changed is short of as many as before, from the end of its list."""
    if card.full == old.full:
        return replace(card, wounds=old.wounds, damage=old.damage)
    left = max(0, len(card.full) - old.wounds.count(0))
    return replace(
        card,
        wounds=card.full[:left] + (0,) * (len(card.full) - left),
        damage=tuple(effect for effect in old.damage if (effect.model or 0) < left),
    )


def carried_over(league: League, seats: Sequence[str]) -> list[UnitState]:
    """How the two armies start a battle, as far as they are not fresh."""
    states = []
    for side, seat in enumerate(seats):
        army = league.players[seat].army
        if army is None:
            raise Impossible(
                "no_army",
                "Both players need an approved army to log a battle. A score can still be reported.",
            )
        _check_not_fighting(league, seat)
        if league.terms.attrition and not any(any(card.wounds) for card in army.cards):
            raise Impossible(
                "wiped_out", "One of the armies has no models left. Reinforce it, or forfeit the game."
            )
        states += [
            UnitState(id=unit_id(side, position), wounds=card.wounds, effects=card.damage)
            for position, card in enumerate(army.cards)
            if league.terms.attrition and not card.is_whole
        ]
    return states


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


def recover(desk: Desk) -> list[Recovery]:
    """Survivors heal. Each casualty, and each piece of lasting damage, gets one roll a round."""
    league, recoveries = desk.league, []
    for player in (league.players[seat] for seat in league.active if not is_fighting(league, seat)):
        if player.army is None or all(card.is_whole for card in player.army.cards):
            continue
        cards = []
        for card in player.army.cards:
            first, need = len(desk.rolled), league.terms.recovers_on
            wounds = tuple(
                full if left or desk.roll() >= need else 0
                for left, full in zip(card.wounds, card.full, strict=True)
            )
            damage = tuple(effect for effect in card.damage if desk.roll() < need)
            cards.append(replace(card, wounds=wounds, damage=damage))
            if faces := tuple(desk.rolled[first:]):
                back, mended = card.wounds.count(0) - wounds.count(0), len(card.damage) - len(damage)
                recoveries.append(
                    Recovery(seat=player.id, unit=card.key, faces=faces, models=back, repairs=mended)
                )
        desk.write(players=(replace(player, army=replace(player.army, cards=tuple(cards)), worn_by=None),))
    return recoveries


def cost_of_a_model(card: Card) -> int:
    """The unit's points, shared evenly."""
    return max(0, -(-card.points // len(card.full)))


def gaps_in(card: Card) -> list[int]:
    """The models that reinforcements would replace: casualties first, then damaged vehicles."""
    fallen = [model for model, left in enumerate(card.wounds) if not left]
    return list(dict.fromkeys(fallen + [effect.model or 0 for effect in card.damage]))


def reinforce(desk: Desk, command: Reinforce) -> None:
    desk.only_for(command.seat)
    player, league = desk.active_player(command.seat), desk.league
    if not league.terms.attrition or player.army is None or command.unit >= len(player.army.cards):
        raise Impossible("nothing_to_reinforce", "There is no such unit to reinforce.")
    _check_not_fighting(league, player.id)
    cards = list(player.army.cards)
    card = cards[command.unit]
    gaps = gaps_in(card)
    if command.models > len(gaps):
        raise Impossible("nothing_to_reinforce", f"{card.key} has only {len(gaps)} to replace.")
    cost, supply = command.models * cost_of_a_model(card), league.supply_of(player.id)
    if cost > max(0, supply):
        raise Impossible("no_supply", f"That costs {cost:,} supply, and there is {supply:,}.")
    fresh = gaps[: command.models]
    cards[command.unit] = replace(
        card,
        wounds=tuple(card.full[model] if model in fresh else left for model, left in enumerate(card.wounds)),
        damage=tuple(effect for effect in card.damage if (effect.model or 0) not in fresh),
    )
    army = replace(player.army, cards=tuple(cards))
    desk.write(players=(replace(player, army=army, spent=player.spent + cost, worn_by=None),))
