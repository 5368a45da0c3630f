"""The map's events as sentences."""

from collections.abc import Iterator

from rules.campaign import commands as c
from rules.campaign.state import Campaign, Stake, Territory

from .names import Namer, counted, listed

MapCommand = c.GenerateMap | c.SetMap | c.EditTerritory | c.SetGifts | c.RemoveTerritory


def gifts_in_words(land: Territory) -> str:
    """Such as "20 supply a round and Stealth in battle", or empty."""
    gifts = [f"{land.supply:,} supply a round"] if land.supply else []
    return listed(gifts + ([f"{land.rule} in battle"] if land.rule else []))


def map_deed(command: MapCommand, by: str, before: Campaign, after: Campaign) -> str:
    match command:
        case c.GenerateMap():
            dealt = f", and shared some out among the {command.deal}" if command.deal else ""
            return f"{by} drew a map of {command.size} territories{dealt}."
        case c.SetMap():
            assert after.map
            if command.front_line is None and command.attacks is None:
                return f"{by} set up a map of pinned territories."
            where = "on the front line" if after.map.front_line else "anywhere"
            return f"{by} allowed each side {counted(after.map.attacks, 'attack')} in a game, {where}."
        case c.RemoveTerritory():
            return f"{by} took {before.territories[command.territory].name} off the map."
    was, now = before.territories[command.territory], after.territories[command.territory]
    if isinstance(command, c.SetGifts):
        return f"{by} made {now.name} give {gifts_in_words(now) or 'nothing'}."
    deeds = [f"renamed {was.name} to {now.name}"] if was.name != now.name else []
    if was.at != now.at:
        deeds.append(f"{'moved' if was.at else 'placed'} {now.name} on the map")
    if was.neighbours != now.neighbours:
        near = listed([after.territories[number].name for number in now.neighbours]) or "nothing"
        deeds.append(f"made {now.name} border {near}")
    return f"{by} {listed(deeds) or f'left {now.name} as it was'}."


def attack_in_words(stake: Stake, land: str, by: str, name: Namer) -> str:
    """With no full stop."""
    attacker = name(stake.attacker)
    told = f"{attacker} attacked {land}" if by == attacker else f"{by} had {attacker} attack {land}"
    return told + (", ignoring the map's limits" if stake.overruled else "")


def incomes(before: Campaign, after: Campaign, name: Namer) -> Iterator[str]:
    for seat, player in before.players.items():
        if gain := after.players[seat].income - player.income:
            verb = "earned" if gain > 0 else "gave back"
            yield f"{name(seat)} {verb} {abs(gain):,} supply from territories."
