"""The armies that benchmarks play, and attacks that one may make on another."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from campaigns.rosters import read_army_input
from rules.battle.commands import Shoot
from rules.battle.perform import rehearse
from rules.battle.state import ANYONE, Battle
from rules.core.profiles import Army
from rules.errors import BadInput, Refusal
from rules.reading import read_army

from .scenarios import marines

SQUADS = 10


def read_roster(path: Path) -> Army:
    return read_army_input(path.name, path.read_bytes()).army


def two_armies(rosters: Sequence[Path]) -> tuple[Army, Army]:
    """The two rosters' armies, or with none two of Marines, whose every attack is twenty boltgun shots."""
    if rosters:
        one, other = map(read_roster, rosters)
        return one, other
    squads = [{"name": f"Squad {n}", "type": "infantry", "models": [marines(10)]} for n in range(SQUADS)]
    army = read_army({"name": "Company", "units": squads})
    return army, army


def opening_shots(battle: Battle) -> Iterator[dict[str, Any]]:
    """Side 0's attacks. Each has a firer and a target of its own, so none depends on another's dice."""
    firers = [pin.id for pin in battle.setup.units if pin.side == 0]
    for target in (pin.id for pin in battle.setup.units if pin.side == 1):
        for firer in firers:
            with suppress(Refusal, BadInput):
                rehearse(battle, ANYONE, Shoot(attacker=firer, target=target, range=12))
                firers.remove(firer)
                yield {"kind": "shoot", "attacker": firer, "target": target, "range": 12, "dice": "server"}
                break
