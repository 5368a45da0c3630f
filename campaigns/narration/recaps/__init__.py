"""A settled game in three to five sentences. They say nothing that its record does not hold."""

from . import outcome, units
from .record import GameRecord, Sentence

FEWEST, MOST = 3, 5


def sentences(record: GameRecord) -> list[Sentence]:
    """Returns what happened, and then as much of the background as there is room or need for."""
    told = [one for one in (outcome.result(record), outcome.territories(record)) if one]
    # That a battle was logged and confirmed goes without saying, if there is enough else to say.
    is_usual = record.result.how == "logged" and not record.game.open_disputes
    source = [] if is_usual else [outcome.source(record)]
    if record.result.how != "void":
        told += filter(None, [units.first_blood_and_warlords(record)])
        honours = list(filter(None, [units.honours(record)]))
        told += units.kills_and_losses(record, max(1, MOST - len(told + honours + source))) + honours
    background = [
        one
        for one in (outcome.winning_run(record), outcome.campaign_points(record), outcome.source(record))
        if one
    ]
    told += background[: max(0, FEWEST - len(told) - len(source))]
    return (told + source)[:MOST]
