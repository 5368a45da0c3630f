"""Debriefs and awards of experience, as sentences of a campaign's story."""

from rules.campaign import commands as c
from rules.campaign.records import deeds_in
from rules.campaign.state import Campaign

from .names import Namer, counted, listed


def debrief_in_words(
    command: c.SendDebrief | c.AgreeDebrief,
    by: str,
    before: Campaign,
    after: Campaign,
    name: Namer,
) -> str:
    game = after.games[command.game]
    if isinstance(command, c.AgreeDebrief):
        seat = next((one.seat for one in game.debriefs if one.seq == command.debrief), None)
        return f"{name(by)} agreed with {name(seat)}'s debrief of game {game.id}."
    deeds, whose = deeds_in(game, command.seat), "their" if by == command.seat else f"{name(command.seat)}'s"
    verb = "amended" if before.games[game.id].debrief_of(command.seat) else "gave"
    told = [f"{one.unit} as unit of the match" for one in deeds if one.unit_of_the_match]
    if attested := any(one.attested for one in deeds):
        kills, losses = sum(one.kills for one in deeds), sum(one.losses for one in deeds)
        told = [counted(kills, "kill"), counted(losses, "loss", "losses"), *told]
    figures = f"{' (attested)' * attested}: {listed(told)}" if told else ""
    return f"{name(by)} {verb} {whose} debrief of game {game.id}{figures}."
