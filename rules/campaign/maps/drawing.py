"""An organizer draws the map: generating it, and naming, placing, linking and removing territories."""

from msgspec.structs import replace

from ...errors import BadInput, Impossible
from .. import commands as c
from ..decision import Decision, check_room
from ..state import Campaign, Territory, WarMap
from . import generation
from .geometry import Place, around, as_pin, suggested_neighbours


def staked_ever(campaign: Campaign) -> set[int]:
    return {stake.territory for game in campaign.games.values() for stake in game.stakes}


def generate_map(decision: Decision, command: c.GenerateMap) -> None:
    """Territories that exist already are placed first, and keep their names, holders and gifts."""
    decision.organizer_only()
    campaign, seed, fought_over = decision.campaign, command.seed or 0, staked_ever(decision.campaign)
    kept = [land for land in campaign.territories.values() if not command.afresh or land.id in fought_over]
    if command.size < len(kept):
        raise BadInput("size", f"must be at least {len(kept)}, to hold the existing territories")
    names = generation.names(seed, {land.name.casefold() for land in kept})
    first = max(campaign.territories, default=0) + 1
    new = [
        Territory(id=first + n, name=next(names), supply=command.supply)
        for n in range(command.size - len(kept))
    ]
    # Ground that is held stays together.
    kept.sort(key=lambda land: (land.holder is None, land.holder or ""))
    lands = dict(zip(generation.continent(command.size, seed), kept + new, strict=True))
    free = [cell for cell, land in lands.items() if land.holder is None and land.id not in fought_over]
    dealt = _dealt(campaign, command, free)
    columns, rows = generation.grid_for(command.size)
    decision.write(
        map=replace(campaign.map or WarMap(), layout="hexes", columns=columns, rows=rows),
        removed_territories=tuple(campaign.territories.keys() - {land.id for land in kept}),
        territories=tuple(
            replace(
                land,
                at=cell,
                holder=dealt.get(cell, land.holder),
                neighbours=tuple(sorted(lands[near].id for near in around(cell) if near in lands)),
            )
            for cell, land in lands.items()
        ),
    )


def _dealt(campaign: Campaign, command: c.GenerateMap, free: list[Place]) -> dict[Place, str]:
    if command.deal is None:
        return {}
    parties = [[seat] for seat in campaign.active]
    if command.deal == "teams":
        teams = ([s for s in campaign.active if campaign.players[s].team == team] for team in campaign.teams)
        parties = [seats for seats in teams if seats]
    if not parties:
        raise BadInput(
            "deal",
            "no team has a player yet" if command.deal == "teams" else "the campaign has no players yet",
        )
    if len(free) < len(parties):
        least = command.size + len(parties) - len(free)
        raise BadInput(
            "size", f"must be at least {least}, to give territory to {len(parties)} {command.deal}"
        )
    homelands = generation.homelands(free, len(parties), command.seed or 0)
    return {
        cell: seats[n * len(seats) // len(ground)]
        for seats, ground in zip(parties, homelands, strict=True)
        for n, cell in enumerate(sorted(ground))
    }


def set_map(decision: Decision, command: c.SetMap) -> None:
    decision.organizer_only()
    now = decision.campaign.map or WarMap()
    if command.layout == "pins" and now.layout == "hexes":
        lands = decision.campaign.territories.values()
        decision.write(territories=tuple(replace(one, at=as_pin(now, one.at)) for one in lands if one.at))
        now = replace(now, layout="pins", columns=0, rows=0)
    front_line = now.front_line if command.front_line is None else command.front_line
    attacks = now.attacks if command.attacks is None else command.attacks
    decision.write(map=replace(now, front_line=front_line, attacks=attacks))


def _own_name(campaign: Campaign, name: str, number: int) -> str:
    name = " ".join(name.split())
    others = (land.name.casefold() for land in campaign.territories.values() if land.id != number)
    if not name or name.casefold() in others:
        raise Impossible("name_taken", "A territory needs a name that no other territory has.")
    return name


def add_territory(decision: Decision, command: c.AddTerritory) -> None:
    decision.organizer_only()
    lands = decision.campaign.territories
    check_room(len(lands) + 1, c.MAX_TERRITORIES, "territories")
    number = max(lands, default=0) + 1
    name = _own_name(decision.campaign, command.name, number)
    holder = command.holder and decision.player(command.holder).id
    decision.write(territories=(Territory(id=number, name=name, holder=holder),))
    if command.at:
        _place(decision, decision.territory(number), command.at, suggest=True)


def edit_territory(decision: Decision, command: c.EditTerritory) -> None:
    decision.organizer_only()
    land = decision.territory(command.territory)
    if command.name is not None:
        land = replace(land, name=_own_name(decision.campaign, command.name, land.id))
        decision.write(territories=(land,))
    if command.at and command.at != land.at:
        _place(decision, land, command.at, suggest=command.neighbours is None)
    if command.neighbours is not None:
        for number in command.neighbours:
            if number == land.id or number not in decision.campaign.territories:
                raise BadInput("neighbours", f"{number} is not another territory of this campaign")
        _link(decision, land.id, set(command.neighbours))


def _place(decision: Decision, land: Territory, at: Place, *, suggest: bool) -> None:
    """A hex takes the neighbours that it touches. A pin that is only moved keeps those that it has."""
    lands, war_map = decision.campaign.territories, decision.campaign.map or WarMap()
    hexes = war_map.layout == "hexes"
    if hexes and not (1 <= at[0] <= war_map.columns and 1 <= at[1] <= war_map.rows):
        raise BadInput("at", f"this map has columns 1 to {war_map.columns}, and rows 1 to {war_map.rows}")
    others = {one.id: one.at for one in lands.values() if one.at and one.id != land.id}
    if there := next((number for number, place in others.items() if place == at), None):
        raise BadInput("at", f"{lands[there].name} is there already")
    decision.write(map=war_map, territories=(replace(land, at=at),))
    if suggest and (hexes or not land.at):
        near = suggested_neighbours(war_map, at, others)
        roomy = {n for n in near if len({land.id, *lands[n].neighbours}) <= c.MAX_NEIGHBOURS}
        _link(decision, land.id, roomy if land.at else roomy | set(land.neighbours))


def _link(decision: Decision, number: int, neighbours: set[int]) -> None:
    """Makes these its neighbours, and it theirs."""
    lands = decision.campaign.territories
    links = {n: set(lands[n].neighbours) ^ {number} for n in neighbours ^ set(lands[number].neighbours)}
    for other, near in (links | {number: neighbours}).items():
        if len(near) > c.MAX_NEIGHBOURS:
            raise BadInput("neighbours", f"{lands[other].name} can have {c.MAX_NEIGHBOURS} at most")
        decision.write(territories=(replace(lands[other], neighbours=tuple(sorted(near))),))


def remove_territory(decision: Decision, command: c.RemoveTerritory) -> None:
    decision.organizer_only()
    land = decision.territory(command.territory)
    if land.id in staked_ever(decision.campaign):
        raise Impossible("already_staked", f"{land.name} has been staked on a game, so it cannot be removed.")
    _link(decision, land.id, set())
    decision.write(removed_territories=(land.id,))
