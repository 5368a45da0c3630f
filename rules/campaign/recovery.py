"""With attrition, each army's roll to recover: as a round closes, or late if a battle held it then."""

from msgspec.structs import replace

from ..revisions import Fix
from .decision import Decision
from .events import Recovery
from .state import Game


def roll_for_the_round(decision: Decision) -> list[Recovery]:
    """Rolls for every army that is free. One that is in a battle is owed its roll."""
    recoveries = []
    for seat in decision.campaign.active:
        held = next((game for game in decision.campaign.games_of(seat) if game.holds_army_of(seat)), None)
        if held is None and decision.has(Fix.LATE_RECOVERY):
            held = next((game for game in decision.campaign.games_of(seat) if _losses_wait(game, seat)), None)
        if held is None:
            recoveries += _roll(decision, seat)
        elif decision.has(Fix.LATE_RECOVERY):
            _owe(decision, held, seat)
    return recoveries


def _losses_wait(game: Game, seat: str) -> bool:
    """Whether the seat debriefed its losses in time, and only the game's settlement is late."""
    debrief = game.debrief_of(seat)
    return game.settled is None and debrief is not None and any(one.losses for one in debrief.units)


def note_those_overdue(decision: Decision) -> None:
    """Owes one roll to each army that a game of a closed round holds, as revision 1 kept no count."""
    campaign = decision.campaign
    for game in campaign.games.values():
        if campaign.terms.attrition and campaign.rounds[game.round].closed:
            _owe(decision, game, *filter(game.holds_army_of, game.players))


def roll_those_owed(decision: Decision) -> list[Recovery]:
    """Rolls what was missed for a game that has just been settled or withdrawn."""
    recoveries = []
    for game in decision.campaign.games.values():
        if game.missed_recoveries and (game.settled or game.withdrawn):
            decision.write(games=(replace(game, missed_recoveries=()),))
            for seat in game.missed_recoveries if decision.campaign.terms.attrition else ():
                recoveries += _roll(decision, seat)
    return recoveries


def _owe(decision: Decision, game: Game, *seats: str) -> None:
    decision.write(games=(replace(game, missed_recoveries=(*game.missed_recoveries, *seats)),))


def _roll(decision: Decision, seat: str) -> list[Recovery]:
    """Survivors heal. Each casualty, and each piece of lasting damage, gets one die."""
    player, need = decision.campaign.players[seat], decision.campaign.terms.recovers_on
    if player.army is None or all(card.is_whole for card in player.army.cards):
        return []
    cards, recoveries = [], []
    for card in player.army.cards:
        first = len(decision.rolled)
        wounds = tuple(
            full if left or decision.roll() >= need else 0
            for left, full in zip(card.wounds, card.full, strict=True)
        )
        damage = tuple(effect for effect in card.damage if decision.roll() < need)
        cards.append(replace(card, wounds=wounds, damage=damage))
        if faces := tuple(decision.rolled[first:]):
            back, mended = card.wounds.count(0) - wounds.count(0), len(card.damage) - len(damage)
            recoveries.append(Recovery(seat=seat, unit=card.key, faces=faces, models=back, repairs=mended))
    decision.write(players=(replace(player, army=replace(player.army, cards=tuple(cards)), worn_by=None),))
    return recoveries
