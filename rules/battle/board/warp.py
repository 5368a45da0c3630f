"""The Warp Charge of this player turn, and what psykers have been given or have lost in this battle."""

from ...core.profiles import Record


class Pool(Record, frozen=True, kw_only=True):
    until: int
    """The last tick of the player turn that it belongs to."""
    rolled: int
    """The D6 that both sides share."""
    dice: tuple[int, int]
    """What each side has left."""


class Knowledge(Record, frozen=True, kw_only=True):
    """What a unit knows besides what its list says."""

    unit: str
    powers: tuple[str, ...] = ()
    mastery_level: int | None = None
    """Of the whole unit, in place of its list's."""
    forgotten: tuple[str, ...] = ()


class Warp(Record, frozen=True, kw_only=True):
    pool: Pool | None = None
    """The latest, which may have lapsed."""
    known: tuple[Knowledge, ...] = ()

    def pool_at(self, tick: int) -> Pool | None:
        return self.pool if self.pool and self.pool.until >= tick else None

    def known_by(self, unit_id: str) -> Knowledge:
        return next((one for one in self.known if one.unit == unit_id), None) or Knowledge(unit=unit_id)

    def knowing(self, knowledge: Knowledge) -> "Warp":
        others = (one for one in self.known if one.unit != knowledge.unit)
        return Warp(pool=self.pool, known=(*others, knowledge))

    def passed_on(self, unit_id: str, part_id: str) -> "Warp":
        """A part that splits off keeps its unit's powers. A level that was given stays with the unit."""
        known = self.known_by(unit_id)
        part = Knowledge(unit=part_id, powers=known.powers, forgotten=known.forgotten)
        return self if part == self.known_by(part_id) else self.knowing(part)
