"""With attrition, keeping each army short of the models that its debriefs say it lost."""

from msgspec.structs import replace

from ..revisions import Fix
from .attrition import is_fighting
from .decision import Decision
from .state import Debrief, EnrolledUnit, Fallen, Game


def take(decision: Decision) -> None:
    """Takes or gives back the difference wherever a debrief, a settlement or a ruling has made one."""
    for game in decision.campaign.games.values():
        counts = game.settled is not None and game.settled.result.how == "score_only"
        for debrief in game.debriefs:
            if any(one.taken != one.losses * counts for one in debrief.units):
                _take(decision, decision.campaign.games[game.id], debrief, counts)


def _take(decision: Decision, game: Game, debrief: Debrief, counts: bool) -> None:
    campaign, player = decision.campaign, decision.campaign.players[debrief.seat]
    if campaign.terms.attrition and player.army:
        if is_fighting(campaign, player.id):
            return  # That battle could kill the same models, so these wait until it is settled.
        cards = {card.key: card for card in player.army.cards}
        for key, entry in debrief.entries_for(player.army.cards).items():
            if card := cards.get(key):
                more = entry.losses * counts - entry.taken
                cards[card.key] = _lose(card, game.id, more) if more > 0 else _regain(card, game.id, -more)
        if (changed := tuple(cards.values())) != player.army.cards:
            army = replace(player.army, cards=changed)
            # A ruling on a later, logged game can still give back that game's own losses.
            later = decision.has(Fix.PLAYED_GAMES_COUNT) and (player.worn_by or 0) > game.id
            decision.write(players=(replace(player, army=army, worn_by=player.worn_by if later else None),))
    units = tuple(replace(one, taken=one.losses * counts) for one in debrief.units)
    decision.write(games=(game.with_debrief(replace(debrief, units=units)),))


def _lose(card: EnrolledUnit, game: int, count: int) -> EnrolledUnit:
    """Casualties fall in the order listed, as they do in a battle."""
    models = [model for model, left in enumerate(card.wounds) if left][:count]
    fallen = (
        Fallen(
            model=model,
            game=game,
            wounds=card.wounds[model],
            damage=tuple(one for one in card.damage if (one.model or 0) == model),
        )
        for model in models
    )
    return replace(
        card,
        wounds=tuple(0 if model in models else left for model, left in enumerate(card.wounds)),
        damage=tuple(one for one in card.damage if (one.model or 0) not in models),
        fallen=(*card.fallen, *fallen),
    )


def _regain(card: EnrolledUnit, game: int, count: int) -> EnrolledUnit:
    """Only models that are still missing because of this game come back, the last to fall first."""
    back = {one.model: one for one in [one for one in reversed(card.fallen) if one.game == game][:count]}
    return replace(
        card,
        wounds=tuple(back[model].wounds if model in back else left for model, left in enumerate(card.wounds)),
        damage=(*card.damage, *(effect for one in back.values() for effect in one.damage)),
        fallen=tuple(one for one in card.fallen if one.model not in back),
    )


def forget_those_replaced(decision: Decision) -> None:
    """Forgets which debrief lost each model that has since been recovered or bought."""
    for player in decision.campaign.players.values():
        if player.army and player is not decision.before.players.get(player.id):
            cards = tuple(
                replace(card, fallen=tuple(one for one in card.fallen if not card.wounds[one.model]))
                for card in player.army.cards
            )
            decision.write(players=(replace(player, army=replace(player.army, cards=cards)),))
