"""A ram: full speed, straight, through friend and foe in path order."""

from itertools import product

from ...attack.firing import guns_of
from ...attack.impact import automatic_hits, ram_hit
from ...attack.melee import BARE_HANDS, Round, blow, melee_weapons
from ...attack.needs import damage_rows, to_penetrate
from ...attack.resolve import resolve_volley
from ...attack.shooting import Situation, volley_of
from ...attack.volley import Exposure, Volley
from ...core.dice import FACES, ladder
from ...errors import BadInput, Impossible
from ...system.movement import allowance
from ...system.squads import Squad
from ...system.table_units import Figure
from ...system.vehicles import DRIVE_DESTROYED, NOTHING, WRECKED
from .. import restrictions
from ..commands import InPath, Ram
from ..play import Play
from ..table import model_id
from .turn import enter
from .wrecks import clear_wrecks

_RESPONSES = {"dodge": "Dodge", "death_or_glory": "Death or Glory", "neither": "Stand and take it"}


def path_of(action: Ram) -> tuple[InPath, ...]:
    if action.path and action.target is None:
        if sorted(step.distance for step in action.path) != [step.distance for step in action.path]:
            raise BadInput("path", "list what is in the path from nearest to furthest")
        return action.path
    if action.path or action.target is None:
        raise BadInput("path", "give either a path, or one target")
    if action.distance is None:
        raise BadInput("distance", "is required with a target")
    return (InPath(unit=action.target, distance=action.distance, facing=action.facing),)


def _glory_weapons(play: Play, figure: Figure) -> list[Volley]:
    shots = [volley_of(gun, Situation(0)) for gun in guns_of(figure)]
    blows = [blow(figure, weapon, Round(), play.rulebook) for weapon in (*melee_weapons(figure), BARE_HANDS)]
    return [automatic_hits(volley._replace(facing="front"), figure, 1) for volley in shots + blows]


def models_in(play: Play, rammer: Figure, step: InPath, met: set[Figure]) -> list[Figure]:
    squad = play.living(step.unit)
    play.must_be_on_table(squad)
    play.forbid(squad.zooming, "zooming", f"{squad.name} is zooming, and cannot be rammed.")
    figures = [play.living_figure(model, [squad]) for model in step.models]
    figures = figures or [f for f in play.unit(step.unit).living if f not in met][:1]
    if not figures or met & set(figures) or len(set(figures)) < len(figures):
        raise Impossible(
            "wrong_model", f"List each model of {squad.name} only once, and leave out the rammer."
        )
    met.update(figures)
    friendly_glory = step.response == "death_or_glory" and squad.lead.side == rammer.unit.side
    play.forbid(friendly_glory, "friendly_target", "Only enemies may try Death or Glory.")
    for figure in figures if step.weapon else ():
        if all(volley.weapon != step.weapon for volley in _glory_weapons(play, figure)):
            raise Impossible("no_such_weapon", f"{figure.name} does not have {step.weapon}.")
    play.not_automated |= dict.fromkeys(
        rammer.special.not_automated(rule for f in (rammer, *figures) for rule in f.rules)
    )
    return figures


def rammer_of(play: Play, action: Ram) -> Figure:
    """The vehicle that is named, or the first of its squadron that can move."""
    if "." in action.attacker:
        return play.living_figure(action.attacker)
    living = play.living(action.attacker).living
    return next((figure for figure in living if not figure.has("immobilised")), living[0])


def ram(play: Play, action: Ram) -> None:
    squad = play.own(action.attacker.partition(".")[0])
    if not squad.is_vehicle:
        raise Impossible("not_a_vehicle", f"{squad.name} is not a vehicle, and cannot ram.")
    rammer = rammer_of(play, action)
    path = path_of(action)
    enter(play, "movement", squad)
    play.forbid_all(restrictions.on_ramming(play, squad))
    speed, furthest = allowance(squad.only([rammer]), play.rulebook), path[-1].distance
    message = f'{rammer.name} may move {speed.inches}" ({speed.why}), so it cannot ram at {furthest}".'
    play.forbid(furthest > speed.inches or not speed.inches, "too_far", message)
    met = {rammer}
    obstacles = [(step, figure) for step in path for figure in models_in(play, rammer, step, met)]
    inches = max(speed.inches, furthest)
    for step, figure in obstacles:
        if figure.wounds and not (_crash if figure.is_vehicle else _run_down)(play, rammer, figure, step):
            inches = step.distance
            text = f'{rammer.name} is stopped after {inches}"'
            play.referee.tell("ram_stopped", rammer.unit, text, model_id(rammer), value=inches)
            break
    squad.gain("moved", play.clock.end_of_turn, inches)


def _alone(play: Play, figure: Figure) -> Squad:
    return play.squad(figure.unit.id).only([figure])


def _crash(play: Play, rammer: Figure, vehicle: Figure, step: InPath) -> bool:
    """Whether the ram goes on."""
    referee, mobile = play.referee, not rammer.has("immobilised")
    resolve_volley(
        referee,
        ram_hit(rammer, step.distance, _alone(play, vehicle), step.facing),
        _alone(play, vehicle),
        Exposure(facing=step.facing),
    )
    if play.rulebook.ruleset.ram_recoil:
        recoil = ram_hit(vehicle, step.distance, _alone(play, rammer))._replace(weapon="Recoil")
        resolve_volley(referee, recoil, _alone(play, rammer), Exposure())
    clear_wrecks(play)
    return not vehicle.wounds and rammer.wounds > 0 and not (mobile and rammer.has("immobilised"))


def _run_down(play: Play, rammer: Figure, figure: Figure, step: InPath) -> bool:
    """Whether the ram goes on."""
    referee, squad, response = play.referee, _alone(play, figure), step.response
    if response is None:
        options = dict(_RESPONSES)
        if figure.unit.side == rammer.unit.side:
            del options["death_or_glory"]
        standing = play.standing(squad).ram
        text = f"{rammer.name} is about to ram {figure.name}."
        (picked,) = play.pick("ram", squad, text, options, standing if standing in options else "dodge")
    else:
        picked = response
    if picked == "death_or_glory" and _stops_it(play, rammer, figure, step.weapon):
        return False
    dodge = ladder(figure.initiative)
    if picked == "dodge" and dodge.possible:
        why = f"{figure.name} dodges at Initiative {figure.initiative}"
        if referee.test("dodge", figure.unit, 1, dodge, why, "Ram").passed:
            return True
    resolve_volley(referee, ram_hit(rammer, step.distance, squad), squad, Exposure())
    return True


def _stops_it(play: Play, rammer: Figure, figure: Figure, weapon: str | None) -> bool:
    weapons = [volley for volley in _glory_weapons(play, figure) if weapon in (None, volley.weapon)]
    volley = max(weapons, key=lambda volley: _chance_to_stop(rammer, volley))
    text = f"{figure.name} tries Death or Glory with {volley.weapon}"
    play.referee.tell(
        "tried_death_or_glory",
        figure.unit,
        text,
        model_id(figure),
        step="death_or_glory",
        weapon=volley.weapon,
    )
    for position, carried in figure.weapons():
        if carried.name == volley.weapon and volley.traits.one_use:
            figure.gain("weapon_spent", value=position)
            break
    tally = resolve_volley(play.referee, volley, _alone(play, rammer), Exposure())
    return not rammer.wounds or (DRIVE_DESTROYED in tally.results and not rammer.traits.super_heavy)


def _chance_to_stop(rammer: Figure, volley: Volley) -> tuple[float, int]:
    """Roughly how likely one hit is to stop the vehicle, for picking a weapon."""
    if volley.traits.destroyer:
        return 1, volley.strength
    roll = to_penetrate(rammer, volley, Exposure())
    margins = [
        roll.margin(faces, (3,) * roll.extra_dice(faces)) for faces in product(FACES, repeat=roll.dice)
    ]
    results = [row for m in margins if m != NOTHING for row in damage_rows(rammer, volley, m)]
    return sum(r == DRIVE_DESTROYED or r >= WRECKED for r in results) / (6 * len(margins)), volley.strength
