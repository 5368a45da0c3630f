"""An attack before anyone rolls: what would fire, what it needs, and which rules it would break."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from ..attack.firing import WeaponChoice, first_guns, guns_of, through_fire_points
from ..attack.volley import Engagement
from ..core.dice import half
from ..core.weapons import reach
from ..rulebook import Rulebook
from ..system.cover import POINT_BLANK
from ..system.squads import Squad
from .actions.shoot import aim
from .actions.strike import check_strike
from .commands import Shoot, Strike
from .events import Breached
from .perform import scratch
from .state import ANYONE, Battle


class Preview(NamedTuple):
    attacker: Squad
    engagement: Engagement
    breaches: tuple[Breached, ...]


def preview(battle: Battle, action: Shoot | Strike, rulebook: Rulebook | None = None) -> Preview:
    """Returns it under the battle's rulebook or another. Raises Impossible if no override would help."""
    action = replace(action, override="preview")
    play = scratch(battle, ANYONE, action, rulebook)
    attacker, engagement = aim(play, action)[:2] if isinstance(action, Shoot) else check_strike(play, action)
    exposure = engagement.exposure._replace(named_av=action.chris_save)
    return Preview(attacker, engagement._replace(exposure=exposure), tuple(play.breaches))


def range_bands(attacker: Squad, *, visual_cover: bool = False) -> list[int]:
    """The upper end of each stretch of range within which nothing changes for this unit's weapons."""
    ends = set()
    for gun in (gun for figure in attacker.living for gun in guns_of(figure) if gun.weapon.range is not None):
        ends.add(reach(gun.weapon))
        if gun.type.kind in ("Rapid Fire", "Salvo") or gun.traits.melta:
            ends.add(half(reach(gun.weapon)))
        if gun.weapon.min_range:
            ends.add(gun.weapon.min_range - 1)
    if visual_cover and any(end > POINT_BLANK for end in ends):
        ends.add(POINT_BLANK)
    return sorted(ends) or [POINT_BLANK]


def suggested_weapons(attacker: Squad, inches: int, room: int = 0) -> tuple[WeaponChoice, ...]:
    """Each surviving model's first weapons that reach; with `room`, those of so many models only."""
    guns = first_guns(attacker, within=inches, moved=bool(attacker.lead.value("moved")))
    counts = Counter(gun.weapon.name for gun in (through_fire_points(guns, room) if room else guns))
    return tuple(WeaponChoice(name=name, count=count) for name, count in counts.items())
