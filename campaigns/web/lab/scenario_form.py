"""A scenario as a form whose values fit in an address. It has only the fields that matter to this attack."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst

from campaigns.models import User
from campaigns.narration.faults import fault_in_words
from campaigns.services.battles.unit_rules import question_of
from campaigns.services.errors import NotFound
from campaigns.services.lab import unit_picks
from rules.attack.melee import Round
from rules.core.profiles import MAX_INCHES, Unit
from rules.core.rule_shapes import Moment, SpecialRule
from rules.core.weapons import is_melee, missing_cells
from rules.errors import BadInput
from rules.lab.fight import SIDES
from rules.reading import ruleset_data, unit_data
from rules.rulebook import STANDARD_RULEBOOK, Rulebook
from rules.scenario import MAX_ROUNDS, Scenario, read_scenario
from rules.system.squads import Squad
from rules.system.table_units import TableUnit

from ..forms import Form
from ..modifiers import Panel, Role, panel
from .long_select import LongSelect
from .ruleset_form import RulesetPick, option_field

HAMMER_FACING = "Facing hit by Hammer of Wrath"
RULE_OPTIONS = ("hull_points", "open_topped_bonus", "evasion", "evasion_cap", "melee_pen", "momentum")
ALWAYS = (*SIDES, "kind", "ruleset", *RULE_OPTIONS)
_ROLES: dict[str, tuple[Role, Role]] = {
    "shoot": ("shoots", "defends"),
    "strike": ("strikes", "defends"),
    "firefight": ("shoots", "shoots"),
}
_MOMENTS: dict[str, tuple[Moment, Moment]] = {"shoot": ("shooting", "shot_at"), "strike": ("fight", "fight")}


def _number(label: str, initial: int, most: int, least: int = 0) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, min_value=least, max_value=most)


def _inches(label: str, initial: int) -> forms.FloatField:
    return forms.FloatField(label=f"{label} (inches)", initial=initial, min_value=0, max_value=MAX_INCHES)


def _switch(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _one_of(label: str, initial: str, widget: Any = forms.Select, **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, initial=initial, choices=list(choices.items()), widget=widget)


class ScenarioForm(Form):
    """Whatever the address leaves out takes its default."""

    attacker = forms.CharField(label="Attacker", initial=unit_picks.FIRST_PICKS[0], widget=LongSelect)
    target = forms.CharField(label="Target", initial=unit_picks.FIRST_PICKS[1], widget=LongSelect)
    kind = _one_of(
        "Attack", "shoot", forms.RadioSelect, shoot="Shoot", strike="Melee", ram="Ram", firefight="Firefight"
    )
    weapons = forms.MultipleChoiceField(
        label="Weapons",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="If you pick none, each model uses its first weapon.",
    )
    range = _inches("Range", 12)
    distance = _inches("Moved", 0)
    rounds = _number("Game turns", 5, MAX_ROUNDS, 1)
    under_marker = _number("Hits per marker", 1, 100)
    visual_cover = _number("Visual cover", 0, 10)
    protective_cover = _number("Protective cover", 0, 10)
    facing = _one_of("Facing hit", "front", forms.RadioSelect, front="Front", side="Side", rear="Rear")
    moved = _switch("Attacker moved")
    charged = _switch("Attacker charged")
    gone_to_ground = _switch("Target goes to ground")
    jink = _switch("Target jinks")
    night_fighting = _switch("Night Fighting")
    no_morale = _switch("No Morale or Pinning")

    ruleset = RulesetPick()
    hull_points = option_field("hull_points", explained=False)
    open_topped_bonus = option_field("open_topped_bonus", explained=False)
    evasion = option_field("evasion", explained=False)
    evasion_cap = option_field("evasion_cap", explained=False)
    melee_pen = option_field("melee_pen", explained=False)
    momentum = option_field("momentum", explained=False)

    def __init__(self, user: User | None, given: QueryDict) -> None:
        self.values = given.copy()
        for name, field in self.base_fields.items():
            if field.initial is not None:
                self.values.setdefault(name, str(field.initial))
        super().__init__(self.values)
        self.user = user
        RulesetPick.offer(self, user, lab=True)
        if self.values.get("ruleset"):
            # The options are hidden beside a saved ruleset, so they must neither count nor be at fault.
            for name in RULE_OPTIONS:
                self.values[name] = str(self.fields[name].initial or "")
        self.units: dict[str, Unit] = {}
        for side in SIDES:
            with suppress(NotFound):
                self.units[side] = unit_picks.get(user, str(self.values[side]))
        kind = str(self.values["kind"])
        self.panels: list[Panel] = []
        self.questions: list[tuple[str, str, str, bool]] = []
        """Each switch's side, rule and question, and whether it is on."""
        self.reminders: list[SpecialRule] = []
        self.struck = ""
        """The armour that blows strike, in a melee against a vehicle."""
        if len(self.units) == len(SIDES):
            self._offer_special_rules(kind)
            wanted = {*ALWAYS, *_what_matters(kind, *self.units.values())}
            if kind == "strike" and self.units["target"].is_vehicle:
                wanted |= self._meet_vehicle()
            self.fields = {name: field for name, field in self.fields.items() if name in wanted}
        self._offer_weapons(_weapon_names(self.units["attacker"], kind) if "attacker" in self.units else [])

    def _meet_vehicle(self) -> set[str]:
        """Returns the facing's field, if a Hammer of Wrath could strike it. Nothing else in a melee does."""
        rulebook, walker = self._rulebook(), self.units["target"].type == "walker"
        self.struck = "front" if walker else "rear"
        self.fields["facing"].label = HAMMER_FACING
        attacker, target = (
            Squad([TableUnit(side, n, self.units[side], rulebook)]) for n, side in enumerate(SIDES)
        )
        charge = Round(charged=True).against(attacker, target)
        hammers = any(charge.use(one, None)[0].traits.hammer_of_wrath for one in attacker.living)
        return {"facing"} if not walker and (hammers or self.questions) else set()

    def _rulebook(self) -> Rulebook:
        with suppress(forms.ValidationError):
            if saved := self.fields["ruleset"].clean(self.values.get("ruleset")):
                return Rulebook.of(saved.ruleset)
        return STANDARD_RULEBOOK

    def _offer_special_rules(self, kind: str) -> None:
        """Keeps only the picks that are on offer: those made for another attack are no error."""
        special, units = self._rulebook().special, list(self.units.values())
        for n, role in enumerate(_ROLES.get(kind, ())):
            side, unit, enemy = SIDES[n], units[n], units[1 - n]
            field = f"{side}_modifiers"
            offer = panel(
                field, unit.name, n, role, special, vehicle=unit.is_vehicle, at_vehicle=enemy.is_vehicle
            )
            self.panels.append(offer.choosing(self.values.getlist(field)))
            # A unit is always in reach of its own aura.
            own = [rule for rule in special.reachable(_listed(unit)) if rule.question and not rule.aura]
            theirs = [rule for rule in special.reachable(_listed(enemy)) if rule.aura == "enemies"]
            on = self.values.getlist(f"{side}_switches")
            self.questions += [(side, r.name, question_of(r), r.name in on) for r in own + theirs]
        for unit, moment in zip(units, _MOMENTS.get(kind, ()), strict=False):
            self.reminders += [r for r in special.reminders(_listed(unit), moment) if r not in self.reminders]

    def _switched(self, side: str) -> list[str]:
        return [rule for whose, rule, _, on in self.questions if on and whose == side]

    def _offer_weapons(self, names: list[str]) -> None:
        field = self.fields.get("weapons")
        if isinstance(field, forms.MultipleChoiceField) and len(names) > 1:
            field.choices = [(name, name) for name in names]
            # Picks that were made for another attacker are no error.
            self.values.setlist("weapons", [name for name in names if name in self.values.getlist("weapons")])
        else:
            self.fields.pop("weapons", None)

    def list_units(self) -> None:
        """Only a whole page needs the menus."""
        menu = unit_picks.menu(self.user)
        for side in SIDES:
            self.fields[side].widget.choices = menu if side in self.units else [("", "Pick a unit"), *menu]

    def names_the_unknown(self) -> bool:
        """Whether it names a unit or a ruleset that this reader does not have."""
        return len(self.units) < len(SIDES) or "ruleset" in self.errors

    def clean(self) -> None:
        for side in SIDES:
            if side not in self.units and side not in self.errors:
                self.add_error(side, "That unit is not in your armies or the starter armies. Pick another.")

    def scenario(self) -> Scenario | None:
        """None if the form has errors."""
        if not self.is_valid():
            return None
        attack = {name: value for name, value in self.cleaned_data.items() if name not in SIDES}
        ruleset = {name: attack.pop(name) for name in RULE_OPTIONS}
        if saved := attack.pop("ruleset"):
            ruleset = ruleset_data(saved.ruleset)
        attack["morale"] = not attack.pop("no_morale", False)
        attack["weapons"] = [{"name": name} for name in attack.get("weapons", ())] or None
        if any(one.chosen for one in self.panels):
            attack["modifiers"] = {SIDES[one.side]: one.effects() for one in self.panels}
        if any(map(self._switched, SIDES)):
            attack["switches"] = {side: self._switched(side) for side in SIDES}
        units = {side: unit_data(unit) for side, unit in self.units.items()}
        try:
            return read_scenario({"ruleset": ruleset, "attack": attack, **units})
        except BadInput as error:
            place_error(self, error)
            return None

    def query(self) -> str:
        """For the permanent link, which leaves out defaults."""
        kept = QueryDict(mutable=True)
        for name, field in self.fields.items():
            usual = "" if field.initial is None else str(field.initial)
            if name in (*SIDES, "kind") or self.values.get(name) != usual:
                kept.setlist(name, self.values.getlist(name))
        for one in self.panels:
            kept.setlist(one.field, list(one.chosen))
        for side in SIDES:
            kept.setlist(f"{side}_switches", self._switched(side))
        return kept.urlencode()

    def layout(self) -> str:
        """Changes whenever the set of fields may have."""
        return " ".join(str(self.values.get(name, "")) for name in (*SIDES, "kind", "ruleset")).rstrip()

    def numbers(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ALWAYS and field.widget_type == "number"]

    def switches(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ALWAYS and field.widget_type == "checkbox"]

    def rule_options(self) -> list[forms.BoundField]:
        return [self[name] for name in RULE_OPTIONS]

    def has_house_rules(self) -> bool:
        return any(name in QueryDict(self.query()) for name in RULE_OPTIONS)


def attack_field(name: str, **changes: Any) -> forms.Field:
    """One of the calculator's fields, for a study's form."""
    field = deepcopy(ScenarioForm.base_fields[name])
    vars(field).update(changes)
    return field


def place_error(form: Form, error: BadInput) -> None:
    """Bad input names a place in a scenario. Here it lands on the field that filled that place."""
    part, _, place = error.field.removeprefix("scenario.").partition(".")
    name = part if part in SIDES else place
    cause = fault_in_words(error) if place.startswith("models") else error.message
    form.add_error(name if name in form.fields else None, capfirst(cause.removesuffix(".") + "."))


def _what_matters(kind: str, attacker: Unit, target: Unit) -> list[str]:
    if kind == "ram":
        matters = {"distance": True, "facing": True}
    elif kind == "strike":
        matters = {"weapons": True, "charged": True}
    else:
        fight = kind == "firefight"
        squad = Squad([TableUnit("target", 1, target, STANDARD_RULEBOOK)])
        drives = attacker.type in ("vehicle", "flyer")
        matters = dict.fromkeys(("range", "visual_cover", "protective_cover", "night_fighting"), True) | {
            "weapons": not fight,
            "rounds": fight,
            "no_morale": fight,
            "distance": drives,
            "moved": not drives,
            "under_marker": _has_marker(attacker) or (fight and _has_marker(target)),
            "facing": target.is_vehicle,
            "gone_to_ground": squad.may_go_to_ground,
            "jink": squad.may_jink,
        }
    return [name for name, shown in matters.items() if shown]


def _listed(unit: Unit) -> tuple[str, ...]:
    """Returns every rule that the unit, its models or their weapons name."""
    parts = [m.rules for m in unit.models] + [w.rules for m in unit.models for w in m.weapons]
    return tuple(dict.fromkeys(rule for rules in (unit.rules, *parts) for rule in rules))


def _has_marker(unit: Unit) -> bool:
    return any(
        weapon.range == "Template"
        or STANDARD_RULEBOOK.special.attack_traits_of(weapon.rules).blast
        or "Bomb" in (weapon.type or "")
        for model in unit.models
        for weapon in model.weapons
    )


def _weapon_names(unit: Unit, kind: str) -> list[str]:
    weapons = (weapon for model in unit.models for weapon in model.weapons if not missing_cells(weapon))
    return list(dict.fromkeys(weapon.name for weapon in weapons if is_melee(weapon) == (kind == "strike")))
