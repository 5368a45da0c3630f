"""What follows a vehicle's end: its passengers, and whoever stood near. One blast can set off another."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast, get_args

from msgspec.structs import replace

from ...attack import leadership
from ...attack.impact import impact
from ...attack.questions import NeedChoice
from ...attack.referee import Wreck
from ...attack.resolve import resolve_volley
from ...attack.scatter import scatter
from ...attack.shooting import exposure_of
from ...attack.volley import Exposure
from ...core.dice import Amount
from ...core.profiles import Facing
from ...core.traits import AttackTraits
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import Figure, TableUnit
from ...system.vehicles import (
    CRASH_ON_BYSTANDERS,
    CRASH_ON_PASSENGERS,
    DAMAGE_TABLE,
    DETONATION,
    MAJOR_DETONATION,
    ExplosionHit,
    blast_on_bystanders,
    blast_on_passengers,
)
from ..play import Play
from ..table import model_id
from ..victory.downfalls import note_downfalls
from .placement import set_down


def clear_wrecks(play: Play) -> None:
    referee = play.referee
    while referee.wrecks:
        note_downfalls(play)
        wreck = referee.wrecks.pop(0)
        aboard = play.passengers(wreck.vehicle)
        with _credited(play, wreck.by or wreck.vehicle.unit.id):
            for squad in aboard:
                _bail_out(play, wreck, squad)
            if wreck.crashed or wreck.result >= DETONATION:
                _blast_bystanders(play, wreck, {squad.lead.id for squad in aboard})


@contextmanager
def _credited(play: Play, unit_id: str) -> Iterator[None]:
    """Gives this unit the credit for the harm done inside the block, and for any blast that it sets off."""
    tallies, wrecks = play.referee.tallies, play.referee.wrecks
    tallied, wrecked = len(tallies), len(wrecks)
    yield
    if play.rulebook.has(Fix.BLAST_KILLS):
        tallies[tallied:] = [replace(tally, destroyed_by=unit_id) for tally in tallies[tallied:]]
        for tally in tallies[tallied:]:
            for unit in play.squad(tally.target).units:
                unit.effects = [replace(e, by=unit_id) if e.by == tally.attacker else e for e in unit.effects]
        wrecks[wrecked:] = [wreck._replace(by=unit_id) for wreck in wrecks[wrecked:]]


def _name(wreck: Wreck) -> str:
    return "Crash" if wreck.crashed else DAMAGE_TABLE[wreck.result].name


def _bail_out(play: Play, wreck: Wreck, squad: Squad) -> None:
    referee, vehicle = play.referee, wreck.vehicle
    if (wreck.crashed or wreck.result >= DETONATION) and not play.without_dice:
        open_topped = vehicle.traits.open_topped
        blast = (
            CRASH_ON_PASSENGERS
            if wreck.crashed
            else blast_on_passengers(wreck.result, open_topped=open_topped)
        )
        hits = (
            len(squad.living) if wreck.crashed or play.rulebook.ruleset.explosion_hits == "per_model" else 1
        )
        volley = impact(_name(wreck), vehicle, *blast, hits)._replace(
            traits=AttackTraits(no_armour_save=wreck.crashed)
        )
        resolve_volley(referee, volley, squad, Exposure())
    play.put(squad.units, inside=None)
    if squad.living:
        referee.tell("got_out", squad.lead, f"{squad.name} gets out of {vehicle.name}", model_id(vehicle))
        set_down(play, squad, vehicle)
        if not play.without_dice:
            leadership.pinning_test(referee, squad)


def _crash_site(play: Play, flyer: TableUnit) -> str:
    """Returns a sentence on its scatter, which is rolled only for someone who will place the marker by it."""
    referee = play.referee
    asked = referee.asks(NeedChoice(step="explosion", side=flyer.side, unit=flyer.id, text=""))
    if referee.typed or not (asked and play.rulebook.has(Fix.SCATTER_DIRECTION)):
        return ""
    return f"{scatter(referee, flyer)}. "


def _blast_bystanders(play: Play, wreck: Wreck, spared: set[str]) -> None:
    if play.without_dice:
        return
    vehicle = wreck.vehicle
    if wreck.crashed:
        text = f"{_crash_site(play, vehicle.unit)}Which units are under the crash of {vehicle.name}?"
        rings = [("explosion", text, CRASH_ON_BYSTANDERS)]
    else:
        text = f'{vehicle.name} explodes. Which units are within 3"?'
        rings = [("explosion", text, blast_on_bystanders(wreck.result, within_three=True))]
        if wreck.result == MAJOR_DETONATION:
            radius = play.referee.amount(
                "radius", vehicle.unit, Amount(3, 1), "How far the explosion reaches"
            )
            text = f'Which other units are within {radius}" of {vehicle.name}?'
            rings.append(("explosion_outer", text, blast_on_bystanders(wreck.result, within_three=False)))
    for step, text, blast in rings:
        near = {
            squad.lead.id: squad
            for squad in play.squads()
            if squad.lead.id not in spared
            and not (squad.zooming or play.place_of(squad).reserve or play.place_of(squad).inside)
        }
        options = {key: squad.name for key, squad in near.items()}
        caught = play.pick(step, Squad([vehicle.unit]), text, options, many=True) if near else ()
        named = ", ".join(options[key] for key in caught) or "None were named"
        play.referee.note(vehicle.unit, f"{text} {named}.")
        for key in caught:
            spared.add(key)
            _blast(play, vehicle, _name(wreck), blast, near[key], by_model=wreck.crashed)


def _blast(
    play: Play, vehicle: Figure, name: str, blast: ExplosionHit, squad: Squad, *, by_model: bool
) -> None:
    hits, living, facing = 1, len(squad.living), "side"
    if living > 1 and (by_model or play.rulebook.ruleset.explosion_hits == "per_model"):
        hits = play.number(
            "models_in_blast", squad, f"How many models of {squad.name} are caught?", living, living
        )
    if squad.is_vehicle:
        sides = {side: side.title() for side in get_args(Facing)}
        (facing,) = play.pick("facing", squad, f"Which side of {squad.name} faces the blast?", sides, facing)
    exposure = exposure_of(squad, 0, play.place_of(squad).protective_cover, cast(Facing, facing))
    resolve_volley(play.referee, impact(name, vehicle, *blast, hits), squad, exposure._replace(jink=False))
