"""Battles in which one part of a special rule may decide something, worked out from the rule's own data."""

from copy import deepcopy
from typing import NamedTuple

from rules.core.profiles import VEHICLE_TYPES
from rules.core.rule_shapes import Ability, Allowance, RuleEffect, Timed, Witchfire
from rules.revisions import REVISION
from rules.special.built_in import library_of
from tests.compatibility.mistakes import PARTS, subject_of
from tests.compatibility.scenarios.script import anyway, do
from tests.compatibility.scenarios.trials import READY, TO_SHOOTING, TRIALS, machine, squad

LIBRARY = library_of(REVISION, ())
PAIR = ("a1", "b1")


class Route(NamedTuple):
    """How a rule reaches the thing that it changes. Its bearer is unit 0, and its enemy is unit 1."""

    on: int = 0
    """The unit that it has reached."""
    subject: str = ""
    listed: tuple = ()
    """Pairs of a unit and a rule that it must list."""
    used: tuple = ()
    """Pairs of a unit and an ability that it must use, or a switch that must be on for it."""
    conditions: tuple = ()
    """Pairs of a unit and a `When` that must hold for it."""

    def adding(self, field, value):
        return self._replace(**{field: (*getattr(self, field), (self.on, value))})

    def crossed(self, crosses=True):
        return self._replace(on=1 - self.on) if crosses else self


def routes_from(rule, part, route):
    """Yields the routes from one part of a rule, through whatever it grants or denies."""
    if rule.ability:
        route = route.adding("used", rule)
    if isinstance(part, Ability | Witchfire):
        yield route._replace(subject="witchfire" if rule.witchfire else "ability")
        return
    if isinstance(part, Allowance):
        pooled = next(one for one in LIBRARY.rules if one.ability and one.ability.pool == part.pool)
        yield route.adding("listed", pooled.name).adding("used", pooled)._replace(subject="ability")
        return
    route = route.crossed(rule.aura == "enemies" or (rule.ability and rule.ability.target == "enemy"))
    if rule.aura == "enemies" or (rule.question and not rule.aura):
        route = route.adding("used", rule)
    if not isinstance(part, RuleEffect):
        yield route._replace(subject=part.does if isinstance(part, Timed) else "inflicts")
        return
    route = (route.adding("conditions", part.when) if part.when else route).crossed(part.enemy)
    if not (part.grant or part.deny):
        yield route._replace(subject=subject_of(part))
        return
    other = LIBRARY.find(subject_of(part))
    for inner in filter(None, (*other.effects, *(getattr(other, name) for name in PARTS))):
        yield from routes_from(other, inner, route.adding("listed", part.deny) if part.deny else route)


def scenarios_for(rule, part):
    """Returns every trial that may show this part of the rule, each with the rule put into it."""
    start = Route(listed=tuple((0, spelling) for spelling in (rule.name, *rule.also)))
    return [
        scenario
        for route in routes_from(rule, part, start)
        for trial in TRIALS
        for side, subjects in enumerate((trial.of_first, trial.of_second))
        if route.subject in subjects
        for scenario in _Stage(trial.scenario, route, side).variants()
    ]


def scenarios_with(rules):
    """Returns every trial, with these rules on the unit that it tries, and their other spellings opposite."""
    spellings = [(1, spelling) for rule in rules for spelling in rule.also]
    route = Route(listed=(*((0, rule.name) for rule in rules), *spellings))
    return [
        next(_Stage(trial.scenario, route, side).variants())
        for trial in TRIALS
        for side, subjects in enumerate((trial.of_first, trial.of_second))
        if subjects
    ]


class _Stage:
    def __init__(self, scenario, route, side):
        """The route ends at the first unit of this side."""
        self.route, self.sides = route, (side, 1 - side) if route.on == 0 else (1 - side, side)
        self.scenario = scenario._replace(first=deepcopy(scenario.first), second=deepcopy(scenario.second))
        self.fields, self.ready = {}, []
        for who, spelling in route.listed:
            self.unit(who)["rules"].append(spelling)
        for who, when in route.conditions:
            self._meet(who, when)
        for who, rule in route.used:
            self.ready += self._using(who, rule) if rule.ability else [self._switching(who, rule)]

    def unit(self, who):
        return self.scenario[self.sides[who]][0]

    def id(self, who):
        return PAIR[self.sides[who]]

    @property
    def weapons(self):
        return [weapon for model in self.scenario.first[0]["models"] for weapon in model["weapons"]]

    def _retype(self, who, types):
        unit, types = self.unit(who), [types] if isinstance(types, str) else types
        if types and unit["type"] not in types:
            alike = [one for one in types if (one in VEHICLE_TYPES) == (unit["type"] in VEHICLE_TYPES)]
            if not alike:
                build = machine if types[0] in VEHICLE_TYPES else squad
                unit["models"] = build(*unit["models"][0]["weapons"], type=types[0])["models"]
            unit["type"] = (alike or types)[0]

    def _meet(self, who, when):
        """The rest of a condition is met by one trial or another."""
        self._retype(who, when.unit_type)
        self._retype(1 - who, when.enemy_type)
        self.unit(1 - who)["rules"] += filter(None, [when.enemy_has])
        for weapon in self.weapons:
            weapon["rules"] += filter(None, [when.weapon_has])
            if when.weapon_includes:
                weapon["name"] += f" ({when.weapon_includes[0]})"
            if when.weapon_type and weapon["type"] != "Melee":
                weapon["type"] = when.weapon_type[0]
        given = {"range": when.within, "facing": when.facing}
        self.fields |= {field: value for field, value in given.items() if value}

    def _switching(self, who, rule):
        return do("switch", unit=self.id(who), switches=[{"unit": self.id(who), "rule": rule.name}])

    def _using(self, who, rule):
        ability = rule.ability
        target = 1 - who if ability.target == "enemy" else who
        self._retype(target, ability.target_type)
        pair = {"unit": self.id(who), "target": self.id(target)}
        if ability.warp_charge:
            self.unit(who)["rules"].append("Brotherhood of Psykers (4)")
            return [anyway(do("cast", power=rule.name, deny=0, shows="manifested", hides="perils", **pair))]
        return [anyway(do("ability", ability=rule.name, shows="used_ability", **pair))]

    def _played(self, ready, **fields):
        """Powers are cast before the Shooting phase, wherever a trial is ready for other abilities."""
        casts = [step for step in ready if step.command["kind"] == "cast"]
        steps = list(casts)
        for step in self.scenario.steps:
            if step is READY:
                steps += [one for one in ready if one.command["kind"] != "cast"]
            elif not (casts and step is TO_SHOOTING):
                given = self.fields | fields if step.command["kind"] == "shoot" else {}
                steps.append(step._replace(command=step.command | given))
        return deepcopy(self.scenario._replace(steps=[step._replace(by="both") for step in steps]))

    def variants(self):
        """The plain battle, and then those that go past a limit, or that put the rule on a weapon."""
        yield self._played(self.ready)
        if "range" in self.fields:
            yield self._played(self.ready, range=self.fields["range"] + 1)
        if self.route.subject == "ability":
            ability, again = self.route.used[-1][1].ability, self.ready[-1]._replace(shows=())
            yield self._played([*self.ready, *[again] * max(ability.uses, 3)])
        if self.route.subject == "witchfire":
            far = self.route.used[-1][1].witchfire.range
            for inches in (far, far + 1) if isinstance(far, int) else ():
                step = self.ready[-1]
                yield self._played([step._replace(command=step.command | {"range": inches})])
        if self.sides[0] == 0:
            for weapon in self.weapons:
                weapon["rules"] += [spelling for who, spelling in self.route.listed if who == 0]
            yield self._played(self.ready)
        self.unit(0)["models"][0]["rules"] = self.unit(0).pop("rules")
        yield self._played(self.ready)
