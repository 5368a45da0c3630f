"""A debrief: who fought in a game, their kills and losses, and the unit of the match."""

from math import inf

from msgspec.structs import replace

from ..errors import BadInput, Impossible, NotYours
from . import commands as c
from .decision import Decision
from .records import deeds_in
from .state import Campaign, Debrief, DebriefedUnit, EnrolledUnit, Game


def obstacle(campaign: Campaign, game: Game, seat: str) -> Impossible | None:
    """Returns why nobody can debrief this seat's army in this game, if that is so."""
    result = game.result
    if result is None:
        return Impossible("no_result", f"Game {game.id} has no result yet. Report its score first.")
    if result.how == "void":
        return Impossible("void_game", f"Game {game.id} is void, so there is nothing to debrief.")
    if not result.was_played:
        return Impossible(
            "not_played",
            f"Game {game.id} was forfeited before it was played, so there is nothing to debrief.",
        )
    if campaign.players[seat].army is None:
        return Impossible("no_army", "A debrief needs an approved army.")
    return None


def is_owed(campaign: Campaign, game: Game, seat: str) -> bool:
    """Whether the game has no log and no debrief to say what this seat's army did."""
    if game.result is None or game.result.how != "score_only" or obstacle(campaign, game, seat):
        return False
    debrief = game.debrief_of(seat)
    return not (debrief and debrief.units)


def _when(game: Game) -> float:
    """Returns the number of its result's event, or infinity if it has no result yet."""
    told = game.settled or game.report
    return told.seq if told else inf


def why_final(campaign: Campaign, game: Game, seat: str) -> str:
    """Returns why the player can no longer amend their debrief, or nothing if they can."""
    if (debrief := game.debrief_of(seat)) is None or is_owed(campaign, game, seat):
        return ""
    if debrief.ruled:
        return "An organizer has ruled on this debrief, so only an organizer can amend it."
    for other in campaign.games_of(seat):
        fought = other.result.was_played if other.result else other.holds_army_of(seat)
        later = other.round >= game.round and _when(other) > min(_when(game), debrief.seq)
        if other.id != game.id and fought and later:
            return "This army has fought again since, so only an organizer can amend its debrief."
    return ""


def _earlier_entries(debrief: Debrief | None, cards: tuple[EnrolledUnit, ...]) -> dict[str, DebriefedUnit]:
    return debrief.entries_for(cards) if debrief else {}


def models_fielded(campaign: Campaign, game: Game, seat: str) -> dict[str, int]:
    """Returns the most models that each present unit can have brought to the game."""
    army = campaign.players[seat].army
    cards = army.cards if army else ()
    later = [
        deeds
        for other in campaign.games_of(seat)
        if other.settled and other.id != game.id and (other.id > game.id or _when(other) > _when(game))
        for deeds in deeds_in(other, seat)
    ]
    earlier, fielded = _earlier_entries(game.debrief_of(seat), cards), {}
    for card in cards:
        missing = card.wounds.count(0) - sum(one.losses for one in later if one.unit == card.key)
        most = len(card.full) - max(0, missing) * campaign.terms.attrition
        entry = earlier.get(card.key)
        # Until its losses count, the army may still be changed by an earlier game or by reinforcements.
        fielded[card.key] = entry.had if entry and game.settled else most
    return fielded


def most_kills(campaign: Campaign, game: Game, seat: str) -> int | None:
    """Returns the enemy's models less what allies claim, or None if an enemy enrolled no army."""
    models = 0
    for enemy in game.opponents_of(seat):
        if (army := campaign.players[enemy].army) is None:
            return None
        had = {key: one.had for key, one in _earlier_entries(game.debrief_of(enemy), army.cards).items()}
        models += sum((had | models_fielded(campaign, game, enemy)).values())
    allies = (ally for ally in game.sides[game.side_of(seat)] if ally != seat)
    return max(0, models - sum(one.kills for ally in allies for one in deeds_in(game, ally)))


def card_at(campaign: Campaign, seat: str, position: int, field: str) -> EnrolledUnit:
    army = campaign.players[seat].army
    if army is None:
        raise BadInput(field, "that player has no approved army")
    if position >= len(army.cards):
        raise BadInput(field, f"there is no unit {position}: this army's are 0 to {len(army.cards) - 1}")
    return army.cards[position]


def _listed(campaign: Campaign, command: c.SendDebrief) -> list[tuple[str, EnrolledUnit, c.UnitFigures]]:
    """Returns each listed unit's field, card and figures."""
    listed: dict[int, tuple[str, EnrolledUnit, c.UnitFigures]] = {}
    for index, figures in enumerate(command.units):
        field = f"units[{index}]"
        card = card_at(campaign, command.seat, figures.unit, f"{field}.unit")
        if figures.unit in listed:
            raise BadInput(f"{field}.unit", f"{card.key} is listed twice")
        listed[figures.unit] = (field, card, figures)
    return list(listed.values())


def _check_against_log(campaign: Campaign, game: Game, command: c.SendDebrief) -> None:
    logged = {one.unit: one for one in deeds_in(game, command.seat)}
    for field, card, figures in _listed(campaign, command):
        if (deeds := logged.get(card.key)) is None:
            raise BadInput(f"{field}.unit", f"the log shows that {card.key} did not fight")
        for name in ("kills", "losses", "wiped_out"):
            if getattr(figures, name) not in (None, getattr(deeds, name)):
                shown = str(getattr(deeds, name)).lower()
                raise BadInput(f"{field}.{name}", f"the battle's log gives {shown} for {card.key}")


def _typed(campaign: Campaign, game: Game, command: c.SendDebrief) -> tuple[DebriefedUnit, ...]:
    if not command.units:
        raise BadInput("units", "must list at least one unit that fought")
    army, fielded = campaign.players[command.seat].army, models_fielded(campaign, game, command.seat)
    earlier = _earlier_entries(game.debrief_of(command.seat), army.cards if army else ())
    # A unit that has left the list cannot be named again, so it keeps its entry.
    entries = [one for key, one in earlier.items() if key not in fielded]
    most = most_kills(campaign, game, command.seat)
    for field, card, figures in _listed(campaign, command):
        had = fielded[card.key]
        losses = had if figures.wiped_out and figures.losses is None else figures.losses or 0
        if not had:
            raise BadInput(f"{field}.unit", f"{card.key} had no models left to fight with")
        if losses > had:
            raise BadInput(f"{field}.losses", f"can be {had} at most, as {card.key} had no more models")
        if figures.wiped_out not in (None, losses == had):
            raise BadInput(
                f"{field}.wiped_out", f"does not agree with {card.key} losing {losses} of its {had} models"
            )
        taken = earlier.pop(card.key).taken if card.key in earlier else 0
        entry = DebriefedUnit(key=card.key, size=len(card.full), points=card.points, had=had, taken=taken)
        entries.append(replace(entry, kills=figures.kills or 0, losses=losses))
        if most is not None and (kills := sum(one.kills for one in entries)) > most:
            message = f"with {card.key} the kills add up to {kills:,}, and the enemy had only {most:,} models"
            raise BadInput(f"{field}.kills", message)
    # One that is no longer listed still has losses to be given back.
    dropped = ((key, one) for key, one in earlier.items() if key in fielded and one.taken)
    return (*entries, *(replace(one, key=key, fought=False, kills=0, losses=0) for key, one in dropped))


def send(decision: Decision, command: c.SendDebrief) -> None:
    """It takes the place of any earlier one, and counts once the game is settled."""
    decision.only_for(command.seat)
    campaign, game, by = decision.campaign, decision.game(command.game), decision.seat
    if command.seat not in game.players:
        raise BadInput("seat", f"must be one of the players of game {game.id}")
    if refusal := obstacle(campaign, game, command.seat):
        raise refusal
    if not by.organizer and (why := why_final(campaign, game, command.seat)):
        raise NotYours("debrief_final", why)
    was = game.debrief_of(command.seat)
    if game.result and game.result.facts:
        _check_against_log(campaign, game, command)
        units = tuple(one for one in was.units if one.taken) if was else ()
    else:
        units = _typed(campaign, game, command)
    debrief = Debrief(seq=decision.seq, seat=command.seat, by=by.id, units=units)
    if (position := command.unit_of_the_match) is not None:
        best = card_at(campaign, command.seat, position, "unit_of_the_match").key
        if best not in (one.unit for one in deeds_in(game.with_debrief(debrief), command.seat)):
            raise BadInput("unit_of_the_match", f"{best} did not fight")
        debrief = replace(debrief, unit_of_the_match=best)
    if was and (was.units, was.unit_of_the_match) == (units, debrief.unit_of_the_match):
        debrief = was
    elif was:
        debrief = replace(debrief, ruled=was.ruled or by.id != command.seat)
    decision.write(games=(game.with_debrief(debrief),))


def agree(decision: Decision, command: c.AgreeDebrief) -> None:
    game = decision.game(command.game)
    debrief = next((one for one in game.debriefs if one.seq == command.debrief), None)
    if debrief is None:
        raise Impossible("debrief_changed", "That debrief has been replaced. Look at the new one.")
    if decision.seat.id not in game.opponents_of(debrief.seat):
        raise NotYours("not_an_opponent", "Only an opponent can agree with a debrief.")
    decision.write(games=(game.with_debrief(replace(debrief, agreed_by=decision.seat.id)),))


def note_ruling(decision: Decision, command: c.Rule) -> None:
    """Makes the game's debriefs final for its players."""
    game = decision.campaign.games[command.game]
    decision.write(games=(replace(game, debriefs=tuple(replace(one, ruled=True) for one in game.debriefs)),))
