"""Combat Squads, Combined Squads and courts: units that split, merge, or lend their models to others."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from ...core.effects import EffectName
from ...errors import BadInput, Impossible
from ...system.squads import Squad
from ...system.table_units import TableUnit
from .. import splitting
from ..commands import Assign, Merge, Split
from ..parts import LETTERS, MAX_PARTS, MAX_SPLIT_OFF, listed_id
from ..play import Play
from .placement import check_room, take_in

_TALLIES: tuple[EffectName, ...] = ("lost_models", "combat_score")
"""Counted once, so they stay with the unit that a part leaves."""


def split(play: Play, action: Split) -> None:
    squad, unit = play.own(action.unit), play.unit(action.unit)
    leaving = _positions(play, unit, {f"models[{n}]": model for n, model in enumerate(action.models)})
    if not leaving:
        raise BadInput("models", f"name at least one model to leave {unit.name}")
    if len(leaving) == len(unit.living):
        raise BadInput("models", f"leave at least one model in {unit.name}")
    play.forbid_all(splitting.on_forming_up(play, squad, "split"))
    if fault := splitting.fault_in_split(unit, len(leaving)):
        # Many lists leave the rule out, so before play the split is allowed, and flagged.
        play.forbid(not splitting.is_deploying(play, squad), "cannot_split", fault)
        play.referee.note(unit, fault)
    _split_off(play, unit.id, leaving)


def assign(play: Play, action: Assign) -> None:
    squad, unit = play.own(action.unit), play.unit(action.unit)
    named = {f"leaders[{n}].model": leader.model for n, leader in enumerate(action.leaders)}
    if not named:
        raise BadInput("leaders", "name at least one model, and the unit that it goes to")
    groups: dict[str, list[int]] = {}
    for n, (position, leader) in enumerate(zip(_positions(play, unit, named), action.leaders, strict=True)):
        host = play.own(leader.host)
        if host.lead is squad.lead:
            raise BadInput(f"leaders[{n}].host", f"that model is with {host.name} already")
        _check_alike(play, unit, host)
        play.forbid_all(splitting.on_forming_up(play, host, "be given a leader"))
        groups.setdefault(host.lead.id, []).append(position)
    play.forbid_all(splitting.on_forming_up(play, squad, "send models to other squads"))
    play.forbid(
        not splitting.is_court(unit), "not_a_court", f"The models of {unit.name} may not lead other squads."
    )
    for host_id, positions in groups.items():
        part = unit.id
        if len(positions) < play.state(unit.id).models_left:
            part = _split_off(play, unit.id, positions)
        _combine(play, play.unit(part), host_id)


def merge(play: Play, action: Merge) -> None:
    if not action.others:
        raise BadInput("others", "name at least one unit to merge with it")
    play.forbid_all(splitting.on_forming_up(play, play.own(action.unit), "merge"))
    for n, key in enumerate(action.others):
        if key in (action.unit, *action.others[:n]):
            raise BadInput(f"others[{n}]", "name each unit once")
        play.forbid_all(splitting.on_forming_up(play, play.own(key), "merge"))
    kept = action.unit
    for key in action.others:
        unit, other, squad = play.unit(kept), play.unit(key), play.squad(kept)
        if splitting.are_parts(unit, other):
            kept = _reunite(play, kept, key)
            continue
        if other in squad.units:
            raise Impossible("already_merged", f"{other.name} is with {squad.name} already.")
        _check_alike(play, other, squad)
        for one in (unit, other):
            play.forbid(
                not splitting.combines(one), "cannot_merge", f"{one.name} has no rule that lets it merge."
            )
        _combine(play, other, squad.lead.id)


def _positions(play: Play, unit: TableUnit, named: Mapping[str, str]) -> list[int]:
    """Returns where in the unit these models are. `named` has each by the field that names it."""
    positions: dict[int, None] = {}
    for field, model in named.items():
        if model.partition(".")[0] != unit.id:
            raise BadInput(field, f'"{model}" is not a model of {unit.name}, such as "{unit.id}.0"')
        try:
            position = play.living_figure(model).index
        except Impossible as error:
            raise Impossible(error.rule, f"{field}: {error.message}") from None
        if position in positions:
            raise BadInput(field, f'"{model}" is named twice')
        positions[position] = None
    return list(positions)


def _check_alike(play: Play, unit: TableUnit, host: Squad) -> None:
    if play.army_of(unit.id) != play.army_of(host.lead.id):
        raise Impossible("cannot_join", f"{unit.name} and {host.name} belong to different armies.")
    if unit.is_vehicle or host.is_vehicle:
        raise Impossible("cannot_join", "A vehicle cannot join a unit, and no model can join a vehicle.")
    play.forbid(host.lead.type.monster, "cannot_join", f"No model can join a monster such as {host.name}.")


def _combine(play: Play, unit: TableUnit, host_id: str) -> None:
    """Whoever had joined the unit comes with it."""
    squad = play.squad(unit.id)
    for member in squad.units if squad.lead is unit else [unit]:
        combined = member is unit or play.state(member.id).combined
        take_in(play, member, play.squad(host_id))
        play.put([member], combined=combined)


def _next_id(play: Play, unit_id: str) -> str:
    if len(play.pins) - len(play.battle.setup.units) >= MAX_SPLIT_OFF:
        raise Impossible("too_many_parts", f"A battle has {MAX_SPLIT_OFF} split-off units at most.")
    for letter in LETTERS:
        if (key := listed_id(unit_id) + letter) not in play.pins:
            return key
    raise Impossible("too_many_parts", f"A unit splits into {MAX_PARTS} parts at most.")


def _split_off(play: Play, unit_id: str, positions: Sequence[int]) -> str:
    """Returns the new part, which is where the unit is and has done what the unit has done."""
    key, was, leaving = _next_id(play, unit_id), play.state(unit_id), frozenset(positions)
    rest = replace(
        was,
        wounds=tuple(0 if n in leaving else left for n, left in enumerate(was.wounds)),
        effects=tuple(effect for effect in was.effects if effect.model not in leaving),
        away=tuple(sorted(leaving.union(was.away))),
    )
    taken = (e for e in was.effects if e.name not in _TALLIES and (e.model is None or e.model in leaving))
    part = replace(
        was,
        id=key,
        wounds=tuple(left if n in leaving else 0 for n, left in enumerate(was.wounds)),
        effects=tuple(taken),
        away=tuple(n for n in range(len(was.wounds)) if n not in leaving),
        host=None,
        combined=False,
    )
    _follow_models(play, unit_id, key, leaving)
    play.rearrange([rest, part])
    play.warp = play.warp.passed_on(unit_id, key)
    for enemy in play.enemies_engaged(play.squad(key)):
        play.engage(play.squad(key), enemy)
    play.referee.tell("split_off", play.unit(key), f"{play.unit(key).name} is a unit of its own", unit_id)
    return key


def _reunite(play: Play, unit_id: str, other_id: str) -> str:
    """Returns the id that the two parts now have: the earlier one. They stand where `unit_id` stood."""
    kept, gone = sorted((unit_id, other_id))
    ours, theirs = play.state(unit_id), play.state(other_id)
    followers = [play.state(key) for key in play.pins if play.state(key).host in (unit_id, other_id)]
    enemies = play.squads((*ours.engaged, *theirs.engaged))
    play.disengage([play.unit(kept), play.unit(gone)])
    host = None if ours.host == other_id else ours.host
    joined = replace(
        ours,
        id=kept,
        wounds=tuple(map(sum, zip(ours.wounds, theirs.wounds, strict=True))),
        effects=tuple(dict.fromkeys((*ours.effects, *theirs.effects))),
        away=tuple(sorted(set(ours.away).intersection(theirs.away))),
        host=host,
        combined=ours.combined and host is not None,
        engaged=(),
    )
    positions = range(len(ours.wounds))
    _follow_models(play, gone, kept, positions)
    held = tuple(replace(one, unit=kept) if one.unit == gone else one for one in play.scoring.held)
    play.scoring = replace(play.scoring, held=held)
    play.warp = replace(play.warp, known=tuple(one for one in play.warp.known if one.unit != gone))
    moved = [replace(play.state(one.id), host=None) for one in followers if one.id not in (kept, gone)]
    play.rearrange([*moved, joined], removed=[gone])
    for follower in moved:
        take_in(play, play.unit(follower.id), play.squad(kept))
        play.put([play.unit(follower.id)], combined=follower.combined)
    for enemy in enemies:
        play.engage(play.squad(kept), play.squad(enemy.lead.id))
    check_room(play, play.squad(kept))
    return kept


def _follow_models(play: Play, old: str, new: str, positions: Collection[int]) -> None:
    """These models have new ids, which a transport's passengers and a Warlord must go by."""
    renamed = {f"{old}.{position}": f"{new}.{position}" for position in positions}
    for place in list(play.places()):
        if place.inside in renamed:
            play.put([play.unit(place.id)], inside=renamed[place.inside])
    warlords = tuple(renamed.get(model, model) for model in play.pregame.warlords)
    play.pregame = replace(play.pregame, warlords=warlords)
