"""Which game system a ruleset plays."""

from msgspec.structs import replace

from ..core.profiles import Unit
from ..core.ruleset import Ruleset
from ..errors import BadInput
from .fluffhammer import FLUFFHAMMER
from .game_system import GameSystem
from .seventh import SEVENTH

_SYSTEMS = {"fluffhammer": FLUFFHAMMER, "7th": SEVENTH}
STOCK = Ruleset(system="7th")


def system_of(ruleset: Ruleset) -> GameSystem:
    return _SYSTEMS[ruleset.system]


def fielded(unit: Unit, ruleset: Ruleset) -> Unit:
    """Returns the unit as it fights under this ruleset."""
    return system_of(ruleset).fielded(unit, ruleset)


def is_baseline(ruleset: Ruleset) -> bool:
    """Whether the ruleset is only for the lab."""
    return system_of(ruleset) is not FLUFFHAMMER


def ram_refusal(ruleset: Ruleset) -> str:
    """Returns why a ram cannot be worked out under this ruleset, if it cannot."""
    system = system_of(ruleset)
    return "" if system.rams else f"a ram is not modelled in {system.name.lower()}"


def check_for_play(ruleset: Ruleset) -> None:
    """Refuses a ruleset that no battle or campaign may have."""
    if is_baseline(ruleset):
        name = system_of(ruleset).name
        message = f"{name} is only a baseline for the lab, so battles and campaigns cannot be played by it"
        raise BadInput("ruleset.system", message)


def as_baseline(ruleset: Ruleset) -> Ruleset:
    """Returns stock 7th edition with this ruleset's taught rules, terrain and distances."""
    return replace(ruleset, system=STOCK.system)
