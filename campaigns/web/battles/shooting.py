"""The shooting sheet: the choices that matter, the numbers needed and the odds, before anyone rolls."""

from collections import Counter
from typing import Any

from django.http import QueryDict
from msgspec.structs import replace

from campaigns.narration.faults import fault_in_words
from rules.attack.firing import WeaponChoice, guns_of
from rules.attack.volley import Engagement
from rules.battle import split_fire
from rules.battle.actions.shoot import fire_points
from rules.battle.commands import Shoot, read_command
from rules.battle.play import label_of
from rules.battle.preview import preview, range_bands, suggested_weapons
from rules.battle.table import model_id
from rules.core.profiles import MAX_WEAPONS, Weapon
from rules.core.ruleset import Terrain
from rules.errors import BadInput, Refusal
from rules.odds.exact import Odds, odds_of
from rules.system.cover import POINT_BLANK
from rules.system.squads import Squad
from rules.system.table_units import Figure

from ..charts.plots import percent
from ..fields import command_data
from . import special_rules
from .menus import (
    DAMAGE_ROWS,
    MOST_OF_A_KIND,
    facing_options,
    flags_ahead,
    numbers_needed,
    rules_named,
    verb_of,
)
from .page import BattlePage, UnitSummary
from .splitting import told_apart

TIMES = "\N{MULTIPLICATION SIGN}"


def terrain_choices(page: BattlePage, cover: Terrain | None = None) -> list[dict[str, Any]]:
    presets = [("Open", Terrain()), *page.battle.setup.ruleset.terrain.items()]
    chosen = next((name for name, preset in presets if preset == cover), None)
    return [{"name": name, "gives": preset, "chosen": name == chosen} for name, preset in presets]


def cover_choices(page: BattlePage, unit: UnitSummary) -> dict[str, Any]:
    cover = page.cover_of(unit.id)
    return {"cover": cover, "terrain": terrain_choices(page, cover)}


def context(page: BattlePage, typed: QueryDict, attacker: UnitSummary, target: UnitSummary) -> dict[str, Any]:
    firers, targets = page.table.squad(attacker.id), page.table.squad(target.id)
    ends = range_bands(firers, visual_cover=True)
    usual = next((end for end in ends if end >= POINT_BLANK), ends[-1])
    shown = cover_choices(page, target) | {
        "bands": [
            {"inches": end, "label": f'{start}\N{EN DASH}{end}"', "chosen": end == usual}
            for start, end in zip([0, *ends], ends, strict=False)
        ],
        "facings": facing_options(targets.living[0]) if target.is_vehicle else [],
        "may_go_to_ground": targets.may_go_to_ground and not targets.has("gone_to_ground"),
        "may_jink": targets.may_jink and not targets.has("jinking"),
        "may_look_out": len(targets.living) > 1 and any(figure.is_character for figure in targets.living),
        "markers": any(
            gun.traits.blast or gun.traits.template or gun.weapon.range == "Template"
            for figure in firers.living
            for gun in guns_of(figure)
        ),
        "nearest": _nearest(targets),
        "wounded": _wounds_label(targets),
        "chris_save": page.battle.setup.ruleset.chris_save and not target.is_vehicle,
        "damage_rows": DAMAGE_ROWS,
        "apart": _split_firers(firers),
        "fire_is_split": firers.has("split_fire"),
        "verb": "Roll",
        **special_rules.of_pair(page, firers, targets, ("shoots", "defends")),
    }
    try:
        action = read_command({"range": usual} | command_data([*typed.lists(), ("kind", ["shoot"])]))
        assert isinstance(action, Shoot)
        alone = page.table.living_figure(action.split_fire, [firers]) if action.split_fire else None
        firers = split_fire.firers(firers, alone)
        if "weapons" not in typed.getlist("_changed"):
            room = fire_points(page.table, firers)
            # With nothing in reach, the players may still fire with an override.
            weapons = suggested_weapons(firers, action.range, room) or suggested_weapons(
                firers, ends[0], room
            )
            action = replace(action, weapons=weapons)
            if (action.dice or page.battle.setup.dice) == "typed" and (idle := _harmless(page, action)):
                action = replace(action, weapons=tuple(one for one in weapons if one.name not in idle))
                shown["left_out"] = idle
        shown |= _weapons(firers, action.weapons or ()) | {"verb": verb_of(page, action)}
        firers, engagement, breaches = preview(page.battle, action)
        fired = {one.name for one in action.weapons or () if one.count != 0}
        shown |= special_rules.chosen(action, [firers, engagement.target])
        shown["reminders"] = special_rules.reminders([firers], "shooting", fired) + special_rules.reminders(
            [engagement.target], "shot_at", ()
        )
        shown |= {"breaches": [breach.message for breach in breaches], "flags": flags_ahead(page, action)}
        return shown | chances(page, engagement)
    except (BadInput, Refusal) as error:
        return shown | {"problem": fault_in_words(error)}


def _split_firers(firers: Squad) -> list[tuple[str, str]]:
    """Returns one of each kind of model that may fire at a target of its own, the best armed first."""
    kinds: dict[str, Figure] = {}
    able = list(filter(guns_of, split_fire.may_fire_apart(firers)))
    labels = told_apart(firers.living) if able else {}
    for figure in sorted(able, key=lambda one: labels[one] == one.name):
        kinds.setdefault(labels[figure], figure)
    return [(model_id(figure), label) for label, figure in kinds.items()]


def _harmless(page: BattlePage, action: Shoot) -> list[str]:
    """Returns the weapons that cannot hurt the target, or none if no weapon can."""
    try:
        steps = odds_of(preview(page.battle, action).engagement, page.battle.rulebook).steps
    except (BadInput, Refusal):
        return []
    harmful = {step.weapon for step in steps if step.wounds or not step.hits}
    names = dict.fromkeys(step.weapon for step in steps)
    return [name for name in names if name not in harmful] if harmful else []


def _wounds_label(targets: Squad) -> str:
    if all(figure.wounds == 1 for figure in targets.living):
        return ""
    return "Hull points lost" if targets.is_vehicle else "Wounds lost"


def _nearest(targets: Squad) -> list[tuple[str, str]]:
    """Returns the ids and label of each kind of model, then of each model, or none if all are alike."""
    if len({(id(figure.model), figure.wounds) for figure in targets.living}) < 2:
        return []
    kinds: dict[str, list[Figure]] = {}
    for figure in targets.living:
        kinds.setdefault(label_of(figure), []).append(figure)
    groups = [
        (" ".join(map(model_id, alike)), f"{len(alike)} {TIMES} {label}")
        for label, alike in kinds.items()
        if len(alike) > 1
    ]
    return groups + [
        (model_id(figure), label + f" #{number}" * (len(alike) > 1))
        for label, alike in kinds.items()
        for number, figure in enumerate(alike[:MOST_OF_A_KIND], 1)
    ]


def _weapons(firers: Squad, choices: tuple[WeaponChoice, ...]) -> dict[str, Any]:
    guns = [gun for figure in firers.living for gun in guns_of(figure)]
    carried = Counter(gun.weapon.name for gun in guns)
    profiles = {gun.weapon.name: gun.weapon for gun in guns}
    counts = {choice.name: choice.count for choice in choices}
    rows = [
        {
            "field": f"weapons.{position}.count",
            "name": name,
            "profile": _profile(profiles[name]),
            "carried": carried[name],
            "count": counts.get(name, 0),
        }
        for position, name in enumerate([name for name in counts | carried if name in carried][:MAX_WEAPONS])
    ]
    return {"weapons": rows, "chosen": ", ".join(f"{n} {TIMES} {name}" for name, n in counts.items() if n)}


def _profile(weapon: Weapon) -> str:
    reach = f'{weapon.range}"' if isinstance(weapon.range, int) else weapon.range
    return ", ".join(filter(None, (reach, f"S {weapon.s}", f"Pen {weapon.pen}", weapon.type)))


def chances(page: BattlePage, engagement: Engagement) -> dict[str, Any]:
    try:
        odds = odds_of(engagement, page.battle.rulebook)
    except BadInput:
        return {"notes": ["This attack is too large for exact odds. It can still be rolled."]}
    unplaced = any(s.aim == "marker" and v.under_marker is None for v in engagement.volleys for s in v.shots)
    figures = _figures(odds, engagement.target)
    return {
        "needs": [(step.weapon, numbers_needed(step, "shot")) for step in odds.steps],
        "by_rules": rules_named(odds),
        "figures": figures,
        "at_a_glance": ", ".join(f"{value} {label}" for label, value in figures[:2]),
        "notes": [*odds.notes, *["These odds count one model under each marker."] * unplaced],
        "not_automated": odds.not_automated,
    }


def _figures(odds: Odds, target: Squad) -> list[tuple[str, str]]:
    if odds.stay_down:
        return [
            ("fall on average", f"{odds.mean_casualties:.1f}"),
            ("stay down", f"{odds.mean_casualties - odds.mean_returned:.1f}"),
            ("wiped out", percent(odds.stay_down[-1], 0)),
        ]
    if len(odds.casualties) > 2:
        return [
            ("slain on average", f"{odds.mean_casualties:.1f}"),
            ("at least one", percent(1 - odds.casualties[0], 0)),
            ("wiped out", percent(odds.casualties[-1], 0)),
        ]
    return [
        (f"{'hull points' if target.is_vehicle else 'wounds'} on average", f"{odds.mean_wounds:.1f}"),
        ("destroyed" if target.is_vehicle else "slain", percent(odds.casualties[-1], 0)),
    ]
