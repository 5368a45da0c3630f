"""What one wound or hit can do to the nearest model, coded as a small number, and applying that."""

from ...attack.needs import evasion_of, to_save
from ...attack.referee import Referee
from ...attack.vehicle_damage import apply_result, lose_hull_points
from ...attack.volley import Exposure, Volley, Wound
from ...odds.one_hit import damage_odds, wound_odds
from ...odds.rolls import totals
from ...system.squads import Squad
from ...system.table_units import Figure
from .states import nearest

UNSAVED, PENETRATES, CONCUSSES, EVADES, MELEE, TABLE_ROW = (1 << bit for bit in range(6))
AMOUNT = 1 << 6
"""A harm is those flags, plus this times the wounds lost or the row of the damage table."""
_ALL_WOUNDS = 1000


def harms_of(squad: Squad, volley: Volley, wound: Wound, exposure: Exposure) -> dict[int, float]:
    """Returns the chance of each harm. On a vehicle, it is of a hit that has yet to penetrate."""
    if (figure := nearest(squad, melee=volley.kind == "melee")) is None:
        return {0: 1.0}
    return (_to_vehicle if figure.is_vehicle else _to_model)(figure, volley, wound, exposure)


def _to_model(figure: Figure, volley: Volley, wound: Wound, exposure: Exposure) -> dict[int, float]:
    rulebook = figure.unit.rulebook
    evasion = evasion_of(figure, volley, rulebook)
    always = rulebook.ruleset.evasion == "per_unit" or (volley.defence and volley.defence.spends_evasion)
    flags = MELEE if volley.kind == "melee" else EVADES * bool(evasion or always)
    odds = wound_odds(figure, volley, wound, exposure, 0 if figure.has("evaded") else evasion)
    unsaved, lost = odds.unsaved_evading, ((_ALL_WOUNDS, 1.0),) if odds.slays else totals(wound.damage)
    hurt = flags | UNSAVED | CONCUSSES * volley.traits.concussive
    return {flags: 1 - unsaved} | {hurt + AMOUNT * wounds: unsaved * chance for wounds, chance in lost}


def _to_vehicle(vehicle: Figure, volley: Volley, wound: Wound, exposure: Exposure) -> dict[int, float]:
    unsaved = 1 - to_save(vehicle, volley, wound, exposure).need.chance
    harms: dict[int, float] = {}
    if volley.traits.destroyer:
        harms |= {UNSAVED + PENETRATES + AMOUNT * lost: unsaved * p for lost, p in totals(wound.damage)}
    else:
        for (row, penetrates), chance in damage_odds(vehicle, volley, exposure).items():
            harms[UNSAVED + PENETRATES * penetrates + TABLE_ROW + AMOUNT * row] = chance * unsaved
    return {0: max(0.0, 1 - sum(harms.values()))} | harms


def suffer(referee: Referee, squad: Squad, harm: int) -> None:
    if not harm or (figure := nearest(squad, melee=bool(harm & MELEE))) is None:
        return
    if harm & TABLE_ROW:
        apply_result(referee, figure, harm // AMOUNT, figure.unit)
    elif figure.is_vehicle:
        lose_hull_points(referee, figure, harm // AMOUNT)
    else:
        figure.wounds = max(0, figure.wounds - harm // AMOUNT)
    if harm & EVADES and referee.rulebook.ruleset.evasion == "per_unit":
        squad.gain("evaded")
    elif harm & EVADES and figure.wounds:
        figure.gain("evaded")
    if harm & CONCUSSES and figure.wounds:
        figure.gain("concussed", referee.clock.end_of_next_assault)
    if not figure.wounds:
        figure.unit.abandon_guns()
        if figure.changes.returns:
            figure.gain("fallen", referee.clock.tick)
