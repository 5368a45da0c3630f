"""A recap's sentences on the units: who fell first, who did the killing, and who was honoured."""

from collections.abc import Sequence

from ..names import listed
from .record import Fall, Feat, GameRecord, Mention, Sentence, joined, number, several

NAMED = 2
"""In one list. Any more are counted."""


def _fallen(record: GameRecord, fall: Fall) -> Mention:
    seat = record.game.sides[fall.side][fall.army]
    known = (one.unit for one in record.feats if (one.unit.seat, one.unit.unit) == (seat, fall.unit))
    return next(known, Mention(seat, fall.unit, fall.unit))


def _first_blood(record: GameRecord) -> Sentence:
    falls = record.highlights.first_blood
    if len(falls) != 1:
        return [f"Both sides drew First Blood at once in turn {falls[0].turn}"] if falls else []
    return record.say(
        "{who} drew First Blood in turn {turn} with the destruction of {unit}",
        "First Blood went to {who} when {unit} fell in turn {turn}",
        who=record.side(1 - falls[0].side),
        turn=str(falls[0].turn),
        unit=record.owned(_fallen(record, falls[0])),
    )


def first_blood_and_warlords(record: GameRecord) -> Sentence:
    slain: list[Sentence] = []
    for fall in record.highlights.warlords:
        unit = _fallen(record, fall)
        who, fate = (
            f"{record.name(unit.seat)}'s Warlord",
            f"{'fell' if slain else 'was slain'} in turn {fall.turn}",
        )
        slain.append(
            [f"{who} {fate} in the ranks of ", unit] if fall.among_others else [f"{who}, ", unit, f", {fate}"]
        )
    told = joined([_first_blood(record), joined(slain, ", and ")], "; ")
    return [*told, "."] if told else []


def _some(feats: Sequence[Feat]) -> Sentence:
    """Returns these units of one army by name, or their number if they are many."""
    return joined([[one.unit] for one in feats]) if len(feats) <= NAMED else [several(len(feats), "unit")]


def _deadliest(record: GameRecord) -> Sentence:
    most = max((one.kills for one in record.feats), default=0)
    best, kills = [one for one in record.feats if one.kills == most], several(most, "kill")
    if not most:
        return []
    if not record.is_whole:
        return [*record.owned(best[0].unit), f" made {kills}"]
    if len(best) > NAMED:
        return record.say(
            "{units} and others each made {kills}", units=record.owned(best[0].unit), kills=kills
        )
    units = joined([record.owned(one.unit) for one in best])
    if len(best) > 1:
        return record.say("{units} led the killing with {count} apiece", units=units, count=number(most))
    return record.say(
        "{unit} proved the deadliest unit on the field, with {kills}",
        "{unit} did the most damage, with {kills}",
        "{unit} led the way with {kills}",
        unit=units,
        kills=kills,
    )


def _wiped_out(record: GameRecord) -> Sentence:
    fallen = [one for one in record.feats if one.wiped_out]
    seats = list(dict.fromkeys(one.unit.seat for one in fallen))
    if len(seats) > NAMED:
        return [f"{listed(map(record.name, seats))} saw {number(len(fallen))} units wiped out between them"]
    told: list[Sentence] = []
    for seat in seats:
        name, units = record.name(seat), _some([one for one in fallen if one.unit.seat == seat])
        told.append([f"{name} lost ", *units] if told else [f"{name} saw ", *units, " wiped out"])
    return joined(told, ", and ")


def kills_and_losses(record: GameRecord, room: int) -> list[Sentence]:
    """Returns who did the killing and who was wiped out, in two sentences if there is room for two."""
    told = [one for one in (_deadliest(record), _wiped_out(record)) if one]
    if not told and record.is_whole and (lost := sum(one.losses for one in record.feats)):
        told = [[f"In all, {several(lost, 'model')} fell"]]
    return [[*one, "."] for one in (told if len(told) <= room else [joined(told, "; ")])]


def honours(record: GameRecord) -> Sentence:
    """Returns the units of the match, and the honours and scars that came of the game."""
    marked = [one for one in record.feats if one.honours or one.scars]
    chosen = [one for one in record.feats if one.of_the_match]
    title = "the unit of the match" if len(chosen) == 1 else "a unit of the match"
    told: list[Sentence] = []
    # One that also gained something is named only once, with its gains.
    if stars := [record.owned(one.unit) for one in chosen if one not in marked[: NAMED + 1]]:
        wordings = ("{units} stood out as {title}", "{units} came away as {title}")
        titles = title if len(stars) == 1 else "units of the match"
        told.append(record.say(*wordings, units=joined(stars), title=titles))
    for one in marked[: NAMED + 1]:
        gains = [f"was {title}"] if one.of_the_match else []
        gains += [
            f"{verb} the {kind}{'s' if len(names) > 1 else ''} {listed(names)}"
            for verb, kind, names in (("earned", "honour", one.honours), ("took", "scar", one.scars))
            if names
        ]
        told.append([*record.owned(one.unit), f" {listed(gains)}"])
    if more := len(marked[NAMED + 1 :]):
        told.append([f"{several(more, 'more unit')} gained honours or scars"])
    return [*joined(told, ", and "), "."] if told else []
