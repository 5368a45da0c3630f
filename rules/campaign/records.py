"""Each unit's service record, from the logs of its battles, its debriefs and its awards."""

from msgspec import Struct

from .state import Campaign, Game

RANKS = ((0, "Recruit"), (3, "Blooded"), (7, "Veteran"), (13, "Elite"), (21, "Legend"))
KILLS_PER_EXPERIENCE = 5
UNIT_OF_THE_MATCH = 2
"""Experience, on top of the rest."""


def experience_for(*, fought: bool, survived: bool, kills: int) -> int:
    """1 for fighting, 1 for surviving, and 1 for every five kills or part of five."""
    return fought + survived - (-kills // KILLS_PER_EXPERIENCE)


class UnitDeeds(Struct, kw_only=True):
    """What one unit did in one game, whether that was logged or debriefed."""

    game: int
    round: int
    unit: str
    models: int
    """Those that it brought."""
    kills: int
    losses: int
    wiped_out: bool
    unit_of_the_match: bool
    experience: int
    attested: bool
    """Typed in a debrief, with no log to check it by."""


def deeds_in(game: Game, seat: str) -> list[UnitDeeds]:
    """Returns the deeds of each of the seat's units that fought. They count once `game.settled`."""
    result, debrief = game.result, game.debrief_of(seat)
    if result is None or not result.was_played:
        return []

    def told(unit: str, models: int, kills: int, losses: int, survived: bool, experience: int) -> UnitDeeds:
        best = debrief is not None and debrief.unit_of_the_match == unit
        return UnitDeeds(
            game=game.id,
            round=game.round,
            unit=unit,
            models=models,
            kills=kills,
            losses=losses,
            wiped_out=not survived,
            unit_of_the_match=best,
            experience=experience + best * UNIT_OF_THE_MATCH,
            attested=result.facts is None,
        )

    if result.facts:
        return [
            told(one.key, models, one.kills, one.losses, any(one.wounds), one.experience)
            for one in game.deeds_of(seat, result.facts)
            if (models := sum(map(bool, one.wounds_before)))
        ]
    deeds = []
    for one in (one for one in (debrief.units if debrief else ()) if one.fought):
        survived = one.losses < one.had
        experience = experience_for(fought=True, survived=survived, kills=one.kills)
        deeds.append(told(one.key, one.had, one.kills, one.losses, survived, experience))
    return deeds


class ServiceRecord(Struct, kw_only=True):
    unit: str
    battles: int = 0
    kills: int = 0
    losses: int = 0
    experience: int = 0
    rank: str = RANKS[0][1]
    wiped_out: int = 0
    unit_of_the_match: int = 0
    """How often, as is `wiped_out`."""
    attested: int = 0
    """How many of its battles are known only from a debrief."""
    awarded: int = 0
    """The part of its experience that organizers gave or took."""
    history: list[UnitDeeds] = []
    """Its settled games, in order."""


def rank_for(experience: int) -> str:
    return next(name for least, name in reversed(RANKS) if experience >= least)


def service_records(campaign: Campaign, seat: str) -> list[ServiceRecord]:
    """The present army's units, then any that have left its list."""
    player = campaign.players[seat]
    army = player.army
    records = {card.key: ServiceRecord(unit=card.key) for card in army.cards} if army else {}
    for game in campaign.games_of(seat):
        for deeds in deeds_in(game, seat) if game.settled else ():
            key = player.present_key(deeds.unit, game=game.id)
            record = records.setdefault(key, ServiceRecord(unit=key))
            record.battles += 1
            record.kills += deeds.kills
            record.losses += deeds.losses
            record.experience += deeds.experience
            record.wiped_out += deeds.wiped_out
            record.unit_of_the_match += deeds.unit_of_the_match
            record.attested += deeds.attested
            record.history.append(deeds)
    for award in campaign.awards:
        if award.seat == seat and award.unit:
            key = player.present_key(award.unit, seq=award.seq)
            records.setdefault(key, ServiceRecord(unit=key)).awarded += award.experience
    for record in records.values():
        record.experience = max(0, record.experience + record.awarded)
        record.rank = rank_for(record.experience)
    return list(records.values())
