"""Why a changed rule does nothing in a study, where its units or its set-up show that."""

import difflib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from ..core.conversion import STAT_OF_TABLE, name_key, under_ruleset
from ..core.profiles import Unit
from ..core.ruleset import Ruleset
from ..reading import read_ruleset, read_unit
from ..rulebook import BUILT_IN_RULES
from ..special.spelling import ANY_BRACKET, loose_key_of
from ..system.baseline import is_idle
from .differences import TAUGHT, Difference, taking

Names = dict[str, list[str]]
"""By a ruleset's field, all that some units have for its rows to match. `vehicles` has their types."""

_UNMATCHED = {
    "av_overrides": 'No model here wears "{}".',
    "pen_overrides": 'No weapon here is called "{}".',
    "av_by_name": 'No imported model here has "{}" in its name or armour.',
    "av_by_save": "No model here was imported with that armour save.",
    "iv_by_invulnerable": "No model here was imported with that invulnerable save.",
    "pen_by_ap": "No weapon here was imported with that AP.",
}
_FOR_VEHICLES = ("hull_points", "open_topped_bonus", "explosion_hits", "ram_recoil")
_NOT_PLAYED = {
    "explosion_hits": "The lab does not count the hits from explosions.",
    "ram_recoil": "It matters only to the harm that a rammer takes.",
    "chris_save": "It matters only when a defender names an AV in a battle.",
    "terrain": "It matters only to a unit that takes cover in that terrain by name.",
}


class Reason(NamedTuple):
    text: str
    is_proof: bool = False
    """Otherwise it only explains a rule that has been tried, and did nothing."""


def names_in(units: Iterable[Unit]) -> Names:
    found: dict[str, set[str | None]] = {field: set() for field in (*_UNMATCHED, TAUGHT, "vehicles")}
    for unit in units:
        found["vehicles"].add(unit.type if unit.is_vehicle else None)
        found[TAUGHT].update(unit.rule_names())
        for model in unit.models:
            found["av_overrides"].add(model.armour)
            found["av_by_name"].update((model.armour, model.name) if model.save else ())
            found["av_by_save"].add(model.save)
            found["iv_by_invulnerable"].add(model.invulnerable)
            for weapon in model.weapons:
                found["pen_overrides"].add(weapon.name)
                found["pen_by_ap"].add(str(weapon.ap or ""))
    return {field: sorted(filter(None, names)) for field, names in found.items()}


def units_in(inputs: Any) -> Iterator[Unit]:
    """Every unit written out anywhere in a study's checked inputs."""
    if isinstance(inputs, dict) and isinstance(inputs.get("models"), list | tuple):
        yield read_unit(inputs)
    elif isinstance(inputs, dict | list | tuple):
        for part in inputs.values() if isinstance(inputs, dict) else inputs:
            yield from units_in(part)


def unmatched(difference: Difference, names: Names, pair: tuple[Ruleset, Ruleset]) -> Reason | None:
    """Why the rule reaches none of the units that have these names, if it does not."""
    field, row = difference
    if field in _FOR_VEHICLES and not names["vehicles"]:
        return Reason("It matters only to vehicles, and there are none here.", is_proof=True)
    if field != "system" and all(is_idle(ruleset, field) for ruleset in pair):
        return Reason("Stock 7th edition does not use it.")
    if row is not None and field == TAUGHT:
        return _untaught(row, names[TAUGHT], pair)
    if row is None or field not in _UNMATCHED:
        return None
    key, known = name_key(row), [name_key(name) for name in names[field]]
    if any(key in name for name in known) if field == "av_by_name" else key in known:
        return None
    advice = _near_miss(row, names[field]) if "{}" in _UNMATCHED[field] else ""
    return Reason(_UNMATCHED[field].format(row) + advice, is_proof=True)


def _untaught(name: str, listed: list[str], pair: tuple[Ruleset, Ruleset]) -> Reason | None:
    rules = [rule for ruleset in pair for rule in ruleset.special_rules]
    spellings = {one for rule in rules if rule.name == name for one in (name, *rule.also)}
    keys = {loose_key_of(one.removesuffix(ANY_BRACKET)) for one in spellings}
    if any(key in loose_key_of(one) for one in listed for key in keys):
        return None
    # A unit's type, or another rule, may give it to a unit that does not list it.
    others = loose_key_of(msgspec.json.encode([rule for rule in rules if rule.name != name]).decode())
    may_be_given = any(map(BUILT_IN_RULES.find, spellings)) or any(key in others for key in keys)
    return Reason(f'No unit here lists the rule "{name}".{_near_miss(name, listed)}', not may_be_given)


def _near_miss(name: str, known: list[str]) -> str:
    key, spelt = name_key(name), {name_key(one): one for one in known}
    close = difflib.get_close_matches(key, spelt, n=1, cutoff=0.75)
    close = close or sorted((one for one in spelt if key in one or one in key), key=len)
    return f' Did you mean "{spelt[close[0]]}"?' if close else ""


def set_aside(difference: Difference, inputs: dict[str, Any]) -> Reason | None:
    """Why the study's own set-up leaves the rule out, if it does."""
    field, row = difference
    swept = {axis["what"] for axis in inputs.get("vary", ())}
    if (field if row is None else f"{field}.{row}") in swept:
        return Reason("The sweep sets this itself, whatever the ruleset says.", is_proof=True)
    if (stat := STAT_OF_TABLE.get(field, "")).lower() in swept:
        return Reason(f"The sweep sets {stat} itself, which beats the ruleset's overrides and conversions.")
    if field in _NOT_PLAYED:
        return Reason(_NOT_PLAYED[field])
    if field == "distances" and not inputs.get("assault"):
        return Reason("It changes how far units move, and here every range is given.")
    shoots = inputs.get("kind") in ("matrix", "armies") and not inputs.get("assault")
    kind = (inputs.get("scenario", inputs).get("attack") or {}).get("kind", "shoot" * shoots)
    if field == "melee_pen" and kind in ("shoot", "firefight", "ram"):
        return Reason("It matters only in melee.")
    if field in _FOR_VEHICLES:
        return Reason("It matters only when a vehicle is damaged.")
    return None


def already_so(difference: Difference, units: list[Unit], pair: tuple[Ruleset, Ruleset]) -> Reason | None:
    """Returns why a row of a table changes no result although it matches these units."""
    if difference.field not in STAT_OF_TABLE or not units:
        return None
    before, after = pair
    changed = read_ruleset({difference.field: taking(before, after, difference)[difference.field]})
    alone = msgspec.structs.replace(before, **{difference.field: getattr(changed, difference.field)})
    stat = STAT_OF_TABLE[difference.field]
    if all(under_ruleset(unit, before) == under_ruleset(unit, alone) for unit in units):
        return Reason(f"What it matches has that {stat} already, or takes its {stat} from somewhere else.")
    return Reason(f"It changes some {stat} here, but no roll that counts becomes easier or harder.")
