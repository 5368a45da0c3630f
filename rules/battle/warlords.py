"""Who leads each army, and the table of traits."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..system.table_units import Figure, TableUnit
from .board.pregame import TRAIT_PREFIX, is_trait
from .restrictions import deployment_is_over
from .table import Table, model_id

_TRAITS = (
    "Fire Discipline", "First Over the Wall", "Charmed Life", "Killing Stroke", "Calm Voice",
    "Reads the Ground",
)  # fmt: skip
TRAIT_TABLE = tuple(TRAIT_PREFIX + name for name in _TRAITS)
"""By the face of a D6. An audit rolls on it again, so it may never change."""


def warlord_of(table: Table, army: tuple[int, int]) -> str | None:
    """Returns the id of the model that was named."""
    return next((model for model in table.pregame.warlords if table.army_of(model) == army), None)


def listed_traits(figure: Figure) -> list[str]:
    """Returns the Warlord traits among a model's rules."""
    found = (figure.special.find(spelling) for spelling in figure.rules)
    return list(dict.fromkeys(rule.name for rule in found if rule and is_trait(rule)))


def candidates(units: Iterable[TableUnit]) -> list[Figure]:
    """Returns one living model of each kind, the likeliest Warlord first."""
    kinds: dict[tuple[str, int], Figure] = {}
    for figure in (figure for unit in units for figure in unit.living):
        kinds.setdefault((figure.unit.id, id(figure.listed)), figure)
    return sorted(kinds.values(), key=_rank, reverse=True)


def name_missing_warlords(table: Table) -> None:
    """As play begins, gives each army without a Warlord its likeliest, if that is marked or a character."""
    if table.battle.board.tick or not deployment_is_over(table):
        return
    before = Table(table.battle)  # The first action may have slain it already.
    for army in sorted({before.army_of(key) for key in before.pins}):
        if warlord_of(table, army):
            continue
        able = candidates(before.unit(key) for key in before.pins if before.army_of(key) == army)
        if able and (_is_marked(able[0]) or able[0].is_character):
            was = table.pregame
            table.pregame = replace(
                was, warlords=(*was.warlords, model_id(able[0])), traits=(*was.traits, "")
            )


def _is_marked(figure: Figure) -> bool:
    return "warlord" in map(figure.special.name_of, figure.rules)


def _rank(figure: Figure) -> tuple[float, ...]:
    """Whoever the list marks, and otherwise the most senior character."""
    return (
        _is_marked(figure),
        bool(listed_traits(figure)),
        figure.is_character and figure.full > 1,
        figure.is_character,
        figure.listed.ld or 0,
        figure.traits.independent,
        figure.full,
        figure.unit.profile.points or 0,
    )
