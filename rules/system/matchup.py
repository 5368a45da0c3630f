"""The effects of two squads' special rules on each other, for one attack or one roll."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from ..core.profiles import Facing, Weapon
from ..core.rule_shapes import UnitIs
from ..special.changes import Applied, Changes
from ..special.conditions import Circumstances, UnitFacts
from .cover import Cover
from .squads import Squad
from .table_units import Figure

_STATES = frozenset(get_args(UnitIs))
_NOTHING = Changes(())
Effects = tuple[Applied, ...]


class Defence(NamedTuple):
    """The effects on the target's models against one weapon."""

    now: Circumstances
    imposed: Effects
    shared: Effects
    """What the target's models give one another. Blows that spill over to another unit leave it behind."""
    units: tuple[str, ...]
    cover: Cover | None = None
    """In place of the exposure's."""
    spends_evasion: bool = False
    """Whether a wound spends a model's evasion even if it had none, as it has against another weapon."""

    def changes(self, figure: Figure) -> Changes:
        unit = figure.unit
        extra = unit.extra + self.imposed + self.shared * (unit.id in self.units)
        changes: Changes = figure.special.changes(figure.rules, extra, unit.switched, self.now, False)
        return changes


def _facts_of(squad: Squad) -> UnitFacts:
    if not squad.figures:
        return UnitFacts()
    listed = frozenset().union(*(unit.listed_rules() for unit in squad.units))
    states = {e.name for e in squad.lead.effects if e.name in _STATES and (e.name != "moved" or e.value)}
    return UnitFacts(squad.lead.profile.type, listed, frozenset(states))


def kinds_in(figures: Iterable[Figure]) -> list[Figure]:
    """Returns one model for each different set of effects among these."""
    return list({(figure.unit, figure.changes): figure for figure in figures}.values())


def _split(changes: Iterable[Changes]) -> tuple[Effects, Effects]:
    """What these models share with their unit, and what they impose on the enemy."""
    projected = sorted({one: None for each in changes for one in each.projected}, key=lambda one: one[:2])
    shared = tuple(one for one in projected if not one.effect.enemy)
    return shared, tuple(one._replace(imposed=True) for one in projected if one.effect.enemy)


class Matchup:
    """The models that are alive when it is made give their effects for the whole attack."""

    def __init__(self, attacker: Squad, target: Squad, now: Circumstances) -> None:
        self.attacker, self.target, self.now = attacker, target, now
        self.varies = any(unit.varies for unit in (*attacker.units, *target.units))
        if self.varies:
            self.now = now._replace(attacker=_facts_of(attacker), target=_facts_of(target))
            self.attackers, self.targets = kinds_in(attacker.living), kinds_in(target.living)
            self._settled: dict[Circumstances, tuple[Effects, Defence]] = {}

    def _settle(self, now: Circumstances) -> tuple[Effects, Defence]:
        """The effects that reach each attacker from other models, and the target's defence."""
        if now not in self._settled:
            extra: Effects = ()
            defence = Defence(now, (), (), tuple(unit.id for unit in self.target.units))
            # Twice, since a rule that is granted or denied from outside may reach other models in its turn.
            for _ in range(2):
                ours, on_them = _split(figure.changes_with(None, extra, now) for figure in self.attackers)
                theirs, on_us = _split(map(defence.changes, self.targets))
                extra, defence = ours + on_us, defence._replace(imposed=on_them, shared=theirs)
                if not any(one.effect.grant or one.effect.deny for one in (*extra, *on_them, *theirs)):
                    break
            self._settled[now] = extra, defence
        return self._settled[now]

    def use(
        self, figure: Figure, weapon: Weapon | None, facing: Facing = "front"
    ) -> tuple[Changes, Defence | None]:
        """What this model's rules come to with this weapon, and the target's defence if it has effects."""
        shooting = self.now.attack == "shoot"
        if not self.varies:
            return figure.changes_with(weapon, shooting=shooting), None
        struck = facing if self.target.is_vehicle else None
        now = self.now._replace(weapon=weapon, facing=struck, duel=not shooting and figure.has("duelling"))
        extra, defence = self._settle(now)
        changes = figure.changes_with(weapon, extra, now, shooting=shooting)
        if own := [one for one in _split([changes])[1] if one not in defence.imposed]:
            defence = defence._replace(imposed=(*defence.imposed, *own))
        return changes, defence


def together(squad: Squad, other: Squad | None = None) -> Changes:
    """Returns the effects of all its living models, for a roll that the squad makes as one."""
    if not any(unit.varies for one in (squad, other or squad) for unit in one.units):
        return _NOTHING
    matchup = Matchup(squad, other or squad.only([]), Circumstances())
    return Changes(one for figure in kinds_in(squad.living) for one in matchup.use(figure, None)[0].own)
