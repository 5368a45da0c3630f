"""Enrolling a list, approving it, and carrying the old list's losses over to it."""

from msgspec.structs import replace

from ..battle.opening import check_ready
from ..core.profiles import Army
from ..errors import Impossible
from ..system.table_units import fresh_wounds
from .attrition import check_not_fighting, is_fighting
from .commands import Approve, Enrol
from .decision import Decision
from .growth.renaming import with_renamings
from .growth.suits import suits_of
from .limits import fit, fit_ahead
from .state import Campaign, Enrolled, EnrolledUnit, Fallen, Player
from .unit_keys import unit_keys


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
    if decision.campaign.terms.attrition:
        check_not_fighting(decision.campaign, player.id)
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
    """Returns the present unit that each on the new list continues, so that it keeps its losses.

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
    """Returns the units with losses that approving the waiting list would remove from the army."""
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
