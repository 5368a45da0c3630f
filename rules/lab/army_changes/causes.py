"""The causes among which a change is shared out. Each is one stage on the way from stock rules."""

from typing import NamedTuple


class Cause(NamedTuple):
    label: str
    says: str
    """The rule that changed, as a sentence."""
    shots: bool = True
    blows: bool = True
    models: bool = True
    vehicles: bool = True
    """Which attacks, on which targets, it can change. The rest need not be worked out again."""

    def reaches(self, *, melee: bool, vehicle: bool) -> bool:
        return (self.blows if melee else self.shots) and (self.vehicles if vehicle else self.models)


CAUSES = {
    "damage": Cause(
        "Vehicle damage",
        "Glances and penetrations both roll on a new damage table, in place of each costing a hull point.",
        models=False,
    ),
    "armour": Cause("Armour and Pen", "Pen worsens a save point by point. AP took all of it or none."),
    "force_fields": Cause(
        "Force fields", "A force field adds to armour, and there is no separate invulnerable save."
    ),
    "cover": Cause("Cover", "Cover lowers BS or adds to armour, and is no longer a save.", blows=False),
    "evasion": Cause(
        "Evasion",
        "A model whose Initiative is above its AV can evade its first shooting wound of a turn.",
        blows=False,
        vehicles=False,
    ),
    "melee": Cause(
        "Strength in melee", "Strength gives Pen in melee. Under stock rules it gave no AP.", shots=False
    ),
    "unit_type": Cause(
        "Unit types",
        "Bikes and cavalry gain Furious Charge, beasts gain Momentum, and monsters lose Hammer of Wrath.",
        shots=False,
    ),
}
"""In the order of `STAGES`."""
