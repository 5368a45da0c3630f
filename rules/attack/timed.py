"""Rules that roll at a set time: to bring back fallen models, to regain wounds, or to take hits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..core.dice import Need, parse_amount
from ..core.rule_shapes import SpecialRule, Timed, TimedAt
from ..special.changes import Changes
from ..system.movement import initiative_test_up_to
from ..system.squads import Squad
from ..system.table_units import Figure, TableUnit
from .impact import impact
from .referee import Referee
from .resolve import resolve_volley
from .volley import Exposure
from .working import Returned


def fallen_in(squad: Squad) -> list[Figure]:
    """The models that fell in this phase, and have a rule by which they may get up."""
    marked = (
        unit.figures[e.model]
        for unit in squad.units
        for e in unit.effects
        if e.name == "fallen" and e.model is not None
    )
    return [figure for figure in dict.fromkeys(marked) if not figure.wounds and figure.changes.returns]


def return_needs(squad: Squad, fallen: Sequence[Figure], left: Sequence[Figure]) -> dict[Figure, Need]:
    """What each fallen model needs to get up, of those that may roll with these models left.

    A unit that is falling back, or that has only characters left, leaves its fallen behind.
    """
    stands = not squad.has("falling_back") and any(not figure.is_character for figure in left)
    shared = [one for figure in (*left, *fallen) for one in figure.changes.projected if not one.effect.enemy]
    changes = {
        own: (Changes((*own.own, *shared)) if shared else own).roll("return")
        for own in {figure.changes for figure in fallen}
    }
    return {
        figure: changes[figure.changes].of(Need(rule.timed.on))
        for figure in fallen
        if (rule := figure.changes.returns) and rule.timed and (stands or rule.timed.alone)
    }


def _rules_at(unit: TableUnit, when: TimedAt) -> Iterator[tuple[SpecialRule, Timed]]:
    in_force = (unit.rulebook.special.find(e.rule) for e in unit.effects if e.name == "ability" and e.rule)
    borne = (
        rule
        for rule in unit.rules_in_force()
        if not rule.ability and (not rule.is_switch or rule.name in unit.switched)
    )
    for rule in dict.fromkeys((*borne, *filter(None, in_force))):
        if rule.timed and rule.timed.at == when and rule.timed.does != "return_models":
            yield rule, rule.timed


def _healing(unit: TableUnit, rule: SpecialRule) -> list[Figure]:
    return [f for f in unit.living if f.wounds < f.full and (rule.ability or rule in f.changes.rules)]


def is_due(squad: Squad, when: TimedAt) -> bool:
    """Whether `play_timed` may have dice to roll."""
    due = (
        timed.does == "take_hits" or _healing(unit, rule)
        for unit in squad.units
        for rule, timed in _rules_at(unit, when)
    )
    return (when == "phase_end" and bool(fallen_in(squad))) or any(due)


def play_timed(referee: Referee, squad: Squad, when: TimedAt) -> None:
    if when == "phase_end":
        _return_models(referee, squad)
    harmful: dict[SpecialRule, Timed] = {}
    for unit in squad.units:
        for rule, timed in _rules_at(unit, when):
            if timed.does == "regain_wounds":
                _regain_wounds(referee, Squad([unit]), rule, timed)
            else:
                harmful[rule] = timed
    for rule, timed in harmful.items():
        _take_hits(referee, squad, rule, timed)


def _passing(
    referee: Referee, step: str, figures: list[Figure], need: Need, why: str, rule: str
) -> list[Figure]:
    return figures if need.first <= 1 else referee.passing(step, figures, need, why, rule)


def _return_models(referee: Referee, squad: Squad) -> None:
    pools: dict[tuple[TableUnit, str, Need, bool], list[Figure]] = {}
    for figure, need in return_needs(squad, fallen_in(squad), squad.living).items():
        name = figure.changes.returns.name if figure.changes.returns else ""
        pools.setdefault((figure.unit, name, need, figure.is_character), []).append(figure)
    for (unit, name, need, _), figures in pools.items():
        back = _passing(referee, "return", figures, need, f"{len(figures)} fell: roll {name}", name)
        felled_by = {effect.model: effect.by or "" for effect in unit.effects if effect.name == "fallen"}
        for figure in back:
            figure.wounds = 1
        counts = Counter(felled_by[figure.index] for figure in back)
        referee.returned += [
            Returned(unit=unit.id, models=models, felled_by=by) for by, models in counts.items()
        ]
        text = f"{name} brings back {len(back)} of the {len(figures)} fallen of {unit.name}"
        referee.tell("returned", unit, text, value=len(back), weapon=name)
    squad.lose("fallen")


def _regain_wounds(referee: Referee, alone: Squad, rule: SpecialRule, timed: Timed) -> None:
    if hurt := _healing(alone.lead, rule):
        need = referee.change_to("regain", alone).of(Need(timed.on))
        for figure in _passing(referee, "regain", hurt, need, f"{alone.name}: roll {rule.name}", rule.name):
            regain_wound(referee, figure, rule.name)


def regain_wound(referee: Referee, figure: Figure, rule: str) -> None:
    figure.wounds += 1
    what = "hull point" if figure.is_vehicle else "wound"
    referee.tell("regained", figure.unit, f"{rule} gives {figure.name} back a {what}", weapon=rule)


def _take_hits(referee: Referee, squad: Squad, rule: SpecialRule, timed: Timed) -> None:
    why = f"{rule.name} harms {squad.name}"
    if not (squad.living and _passing(referee, "timed", squad.living[:1], Need(timed.on), why, rule.name)):
        for unit in squad.units if timed.until_failed else ():
            unit.effects = [e for e in unit.effects if (e.name, e.rule) != ("ability", rule.name)]
    else:
        hits = referee.amount("shots", squad.lead, parse_amount(timed.hits), "Hits", rule.name)
        resolve_volley(
            referee, impact(rule.name, squad.living[0], timed.s, timed.pen, hits), squad, Exposure()
        )


def inflict(referee: Referee) -> None:
    """Puts in force whatever the attacks so far have inflicted."""
    inflicted, referee.inflicted = referee.inflicted, {}
    for (_, cause), squad in inflicted.items():
        how = cause.inflicts
        rule = squad.rulebook.special.find(how.rule) if how else None
        if (
            how
            and rule
            and squad.living
            and not (how.initiative_test and _passes_initiative_test(referee, squad, cause.name))
        ):
            squad.put_in_force(rule, referee.clock.end_of(how.lasts, squad.lead.side))
            referee.tell("afflicted", squad.lead, f"{squad.name} is {rule.name}", weapon=cause.name)


def _passes_initiative_test(referee: Referee, squad: Squad, rule: str) -> bool:
    most = initiative_test_up_to(squad)
    text = f"{rule}: {squad.name} needs a D6 at or under {most}"
    return not most or referee.faces("initiative", squad.lead, 1, text, rule)[0] <= most


def end_of_phase(referee: Referee, squad: Squad, *, ends_its_turn: bool) -> None:
    """Plays the timed rules of a simulated fight, in which a player turn has one phase."""
    inflict(referee)
    if squad.rulebook.special.has_timed_rules and (squad.lead.is_timed or squad.has("ability")):
        own: tuple[TimedAt, ...] = ("turn_end", "turn_start") if ends_its_turn else ()
        for when in ("phase_end", "each_turn_end", *own):
            play_timed(referee, squad, when)
