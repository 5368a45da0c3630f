"""One attack under stock rules and under a ruleset, in words and numbers that a player can check."""

from collections import Counter, defaultdict

from ...attack.needs import evasion_of, to_hit, to_save, to_wound
from ...attack.volley import ordinary_wound
from ...core.dice import Need, ladder
from ...core.profiles import Unit
from ..values.encounters import Encounter
from ..values.means import Valuer, VolleyMeans
from .attribution import ValuedAttack


def example_of(attack: ValuedAttack, stock: Valuer, now: Valuer) -> str:
    """Returns the rolls that differ for the weapon that changes most, and then what the attack removes."""
    before, after = (valuer.attack(*attack).loss for valuer in (stock, now))
    old, new = (_by_name(valuer.parts(*attack)) for valuer in (stock, now))
    sign = 1 if after > before else -1
    weapon = max(old | new, key=lambda name: sign * (_loss(new[name]) - _loss(old[name])))
    if old[weapon] and new[weapon]:
        rolls = _differences(*(max(parts[weapon], key=lambda part: part.hits) for parts in (old, new)))
    else:
        rolls = [f"{'gains' if new[weapon] else 'no longer has'} this attack"]
    target = attack.target
    told = [f"{attack.attacker.name} against {target.name}, {_where(attack.encounter, target)}."]
    if rolls:
        told.append(f"{weapon}: {'; '.join(rolls)}.")
    verb = "silences" if target.is_vehicle else "removes"
    was, is_now = (removed(loss, target.size, vehicle=target.is_vehicle) for loss in (before, after))
    told.append(f"The attack {verb} {is_now} {_of(target)}, not {was}.")
    return " ".join(told)


def removed(loss: float, size: int, *, vehicle: bool) -> str:
    """Returns a loss in models, or as a share where that would be a fraction of one."""
    if vehicle or size == 1:
        return f"{loss:.1%}" if 0 < loss < 0.1 else f"{loss:.0%}"
    models = loss * size
    return f"{models:.2f}" if 0 < models < 1 else f"{models:.1f}"


def _of(target: Unit) -> str:
    if target.is_vehicle:
        return "of its fire" if target.size == 1 else "of their fire"
    return "of its wounds" if target.size == 1 else f"of {target.size} models"


def _where(encounter: Encounter, target: Unit) -> str:
    if encounter.inches is None:
        return "on the charge" if encounter.charged else "in melee"
    ground = f"a {encounter.terrain.lower()}" if encounter.terrain else "the open"
    return f'at {encounter.inches}" in {ground}' + f", on the {encounter.facing}" * target.is_vehicle


def _by_name(parts: list[VolleyMeans]) -> dict[str, list[VolleyMeans]]:
    named = defaultdict(list)
    for part in parts:
        named[part.volley.weapon].append(part)
    return named


def _loss(parts: list[VolleyMeans]) -> float:
    return sum(part.hits * part.each.loss for part in parts)


def _differences(old: VolleyMeans, new: VolleyMeans) -> list[str]:
    was, now = _rolls(old), _rolls(new)
    found = [words.format(roll, was[words]) for words, roll in now.items() if was.get(words, roll) != roll]
    old_save, new_save = (_save(part)[0] for part in (old, new))
    if old_save != new_save:
        # A re-roll is told after a comma, and belongs after the noun.
        roll, _, rerolls = str(new_save).partition(", ")
        left = f"a {roll} save {rerolls}".strip() if new_save.possible else "no save"
        had = f"not {old_save}".replace(",", "") if old_save.possible else "where there was none"
        found.append(f"leaves {left}, {had}")
    if (evasion := _save(new)[1]).chance > new_save.chance:
        found.append(f"the first wound is evaded on {evasion}")
    return found


def _rolls(part: VolleyMeans) -> dict[str, str]:
    """Returns its numbers, by the words that set one beside another."""
    volley, rolls = part.volley, {}
    if aim := to_hit(volley, max(volley.shots, key=lambda shots: len(shots.bearers)), part.target):
        rolls["hits on {}, not {}"] = str(aim.need)
    rolls["has Strength {}, not {}"] = str(volley.strength)
    if not part.target.is_vehicle:
        if (need := to_wound(volley, part.target).need).possible:
            rolls["wounds on {}, not {}"] = str(need)
    elif part.each.loss:
        lasts = part.each.unsaved / part.each.loss / len(part.target.figures)
        rolls["the vehicle keeps its fire for {} unsaved hits, not {}"] = f"{lasts:.1f}"
    return rolls


def _save(part: VolleyMeans) -> tuple[Need, Need]:
    """Returns the save and the evasion of the target's commonest model."""
    figures, volley = part.target.figures, part.volley
    commonest = Counter(id(figure.listed) for figure in figures).most_common(1)[0][0]
    figure = next(figure for figure in figures if id(figure.listed) == commonest)
    evasion = 0 if volley.traits.no_invulnerable_save else evasion_of(figure, volley, part.target.rulebook)
    return to_save(figure, volley, ordinary_wound(volley), part.exposure).need, ladder(evasion)
