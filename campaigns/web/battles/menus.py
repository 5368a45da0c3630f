"""Drop-down choices among a unit's models, and what an attack's form says before anyone rolls."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from campaigns.narration import FlagLine, counted, flag_line
from campaigns.narration.faults import fault_in_words
from rules.battle.actions.charge import FACINGS
from rules.battle.commands import Action, Charge, Direct, Fight, read_command
from rules.battle.decide import flags_of
from rules.battle.perform import rehearse
from rules.battle.play import label_of
from rules.battle.table import model_id
from rules.errors import BadInput, Refusal
from rules.odds.exact import Odds, WeaponOdds
from rules.system.squads import Squad
from rules.system.table_units import Figure
from rules.system.vehicles import DAMAGE_TABLE

from ..fields import command_data
from .page import BattlePage

MOST_PLACES_IN_ORDER = 4
MOST_OF_A_KIND = 25
ROWS_TO_ENTER = 3
DAMAGE_ROWS = ", ".join(f"{row}\N{NO-BREAK SPACE}{damage.name}" for row, damage in DAMAGE_TABLE.items())

Options = list[tuple[str, str]]
Posted = dict[str, list[str]]


class Menu(NamedTuple):
    """Several menus may share a name: the command takes their values as one list."""

    name: str
    label: str
    options: Options
    chosen: Sequence[str] = ()


def _kinds(figures: Iterable[Figure]) -> dict[str, list[str]]:
    """Returns the ids of the models of each kind, by that kind's label."""
    kinds: dict[str, list[str]] = {}
    for figure in figures:
        label = label_of(figure) + (f" (no. {figure.index + 1})" if figure.is_vehicle else "")
        kinds.setdefault(label, []).append(model_id(figure))
    return kinds


def how_many(name: str, figures: Iterable[Figure], blank: str = "None") -> list[Menu]:
    """Returns a menu for each kind of model, whose values are the ids of that many."""
    return [
        Menu(
            name,
            label,
            [("", blank), *((" ".join(ids[:n]), str(n)) for n in range(1, len(ids[:MOST_OF_A_KIND]) + 1))],
        )
        for label, ids in _kinds(figures).items()
    ]


def defence(page: BattlePage, squad: Squad, prefix: str = "") -> list[Menu]:
    """Returns the menus for what a unit under attack may decide."""
    kinds = [(" ".join(ids), label) for label, ids in _kinds(squad.living).items()]
    menus = [
        Menu(f"{prefix}order", "Then" if place else "Who dies first", [("", "As listed"), *kinds])
        for place in range(min(len(kinds) - 1, MOST_PLACES_IN_ORDER))
    ]
    if len(squad.living) > 1 and any(figure.is_character for figure in squad.living):
        menus.append(yes_or_no(f"{prefix}look_out", "Look Out, Sir"))
    if page.battle.setup.ruleset.chris_save and not squad.is_vehicle:
        named = [(str(av), f"AV {av}") for av in range(11)]
        menus.append(Menu(f"{prefix}chris_save", "Chris Save", [("", "Ask"), *named]))
    return menus


def yes_or_no(name: str, label: str) -> Menu:
    return Menu(name, label, [("", "Its player's choice"), ("true", "Yes"), ("false", "No")])


def facing_options(vehicle: Figure) -> Options:
    """Returns each facing with its armour, such as ("front", "Front 12")."""
    return [(facing, f"{facing.title()} {vehicle.armour(facing)}") for facing in FACINGS]


def facings(name: str, vehicle: Figure) -> Menu:
    return Menu(name, "Facing", facing_options(vehicle))


def damage_results(name: str, squad: Squad) -> list[Menu]:
    rows = [("", "None"), *((str(row), f"{row} {damage.name}") for row, damage in DAMAGE_TABLE.items())]
    return [
        Menu(name, "And" if n else "Damage result", rows) for n in range(ROWS_TO_ENTER * squad.is_vehicle)
    ]


def numbers_needed(step: WeaponOdds, noun: str) -> str:
    """Returns words such as "20 shots, 3+, 4+, save 2+/4+"."""
    whole = step.shots == int(step.shots)
    rolls = counted(int(step.shots), noun) if whole else f"about {step.shots:g} {noun}s"
    save = f"save {step.to_save}".replace("save none", "no save")
    return f"{rolls}, {step.to_hit}, {step.to_wound}, {save}"


def rules_named(odds: Odds) -> list[str]:
    """Returns each rule that changed one of the numbers, once."""
    return list(dict.fromkeys(rule for step in odds.steps for rule in step.rules))


def checked(page: BattlePage, kind: str, fields: Posted) -> tuple[Action | None, dict[str, Any]]:
    """Returns the action, or None if it is impossible, and its sheet's button, breaches and flags."""
    shown: dict[str, Any] = {"kind": kind, "dice": page.battle.setup.dice, "verb": "Roll"}
    try:
        action = read_command(command_data((fields | {"kind": [kind]}).items()))
        assert isinstance(action, Action)
        shown["verb"] = verb_of(page, action)
        play = rehearse(page.battle, page.seat, replace(action, override="preview"))
        shown["flags"] = flags_ahead(page, action)
    except (BadInput, Refusal) as error:
        return None, shown | {"problem": fault_in_words(error)}
    return action, shown | {"breaches": [breach.message for breach in play.breaches]}


def flags_ahead(page: BattlePage, action: Action) -> list[FlagLine]:
    """Returns what the action's fields would settle for the opponent."""
    return [flag_line(flag, page.names) for flag in flags_of(page.battle, page.seat, action)]


def verb_of(page: BattlePage, action: Action) -> str:
    if (isinstance(action, Direct) and action.loss) or (isinstance(action, Fight) and action.losses):
        return "Log the casualties"
    if isinstance(action, Charge) and action.succeeded is not None:
        return "Log the charge"
    return "Roll real dice" if (action.dice or page.battle.setup.dice) == "typed" else "Roll"
