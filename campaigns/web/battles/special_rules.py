"""What special rules add to a sheet: modifiers, switches and reminders."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from campaigns.narration import modifier_words
from campaigns.services.battles import unit_rules
from rules.battle.commands import MAX_SWITCHES, Action, modifiers_of
from rules.battle.perform import scratch
from rules.battle.state import ANYONE
from rules.battle.table import Table
from rules.core.rule_shapes import Moment, SpecialRule
from rules.special.changes import LEADERSHIP_TESTS
from rules.system.squads import Squad

from .. import modifiers
from .page import BattlePage

MOST_SWITCHES_IN_VIEW = 2
FIELDS = ("modifiers.attacker", "modifiers.target")


def as_declared(page: BattlePage, action: Action | None) -> Table:
    """Returns the table with the action's modifiers and switches on it."""
    return scratch(page.battle, ANYONE, action) if action else page.table


def _changes_only_leadership(rule: SpecialRule) -> bool:
    return all(
        (effect.roll or effect.stat) in ("ld", "leadership", *LEADERSHIP_TESTS) for effect in rule.effects
    )


def switches(page: BattlePage, squads: Sequence[Squad]) -> dict[str, Any]:
    """Returns these units' switches. They are folded away if they are many, or change no attack's odds."""
    leads = (squad.lead.id for squad in squads)
    found = [(page.unit(key), one) for key in leads for one in unit_rules.switches(page.table, key)]
    idle = all(_changes_only_leadership(rule) for squad in squads for rule in page.table.switches_of(squad))
    return {"switches": found[:MAX_SWITCHES], "folds_switches": idle or len(found) > MOST_SWITCHES_IN_VIEW}


def rules_of(squad: Squad, weapons: Container[str] | None = None) -> list[str]:
    """Returns the rules of its living models, of its abilities in force, and of all or some weapons."""
    kinds = {id(figure.model): figure for figure in squad.living}.values()
    used = (w for figure in kinds for _, w in figure.weapons() if weapons is None or w.name in weapons)
    granted = (one.effect.grant for unit in squad.units for one in unit.extra if one.effect.grant)
    listed = (rule for figure in kinds for rule in figure.rules)
    return list(dict.fromkeys((*listed, *granted, *(rule for weapon in used for rule in weapon.rules))))


def reminders(
    squads: Iterable[Squad], moment: Moment, weapons: Container[str] | None = None
) -> list[SpecialRule]:
    """Returns the reminders that these units have for this moment, each once."""
    found: dict[SpecialRule, None] = {}
    for squad in squads:
        special = squad.rulebook.special
        borne = (rule for rule in special.reminders(rules_of(squad, weapons), moment) if not rule.ability)
        held = (e.rule for unit in squad.units for e in unit.effects if e.name == "ability" and e.rule)
        found |= dict.fromkeys((*borne, *special.reminders(held, moment)))
    return list(found)


def panel(page: BattlePage, field: str, role: modifiers.Role, squad: Squad, enemy: Squad) -> modifiers.Panel:
    name, special = page.names.unit(squad.lead.id), page.table.rulebook.special
    return modifiers.panel(
        field, name, squad.lead.side, role, special, vehicle=squad.is_vehicle, at_vehicle=enemy.is_vehicle
    )


def of_pair(
    page: BattlePage, attacker: Squad, target: Squad, roles: tuple[modifiers.Role, modifiers.Role]
) -> dict[str, Any]:
    """Returns the controls for an attack by one unit on another."""
    panels = [
        panel(page, FIELDS[0], roles[0], attacker, target),
        panel(page, FIELDS[1], roles[1], target, attacker),
    ]
    return {"panels": panels} | switches(page, [attacker, target])


def chosen(action: Action | None, squads: Sequence[Squad]) -> dict[str, Any]:
    """Returns what the folded controls are set to. `squads` are as the action declares them."""
    on = (rule for squad in squads for rule in sorted(squad.lead.switched))
    return {
        "modified": [modifier_words(given) for _, given in modifiers_of(action)] if action else [],
        "switched": list(dict.fromkeys(on)),
    }
