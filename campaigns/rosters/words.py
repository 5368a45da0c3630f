"""An army's stats, unit types and points, as players write them."""

from rules.core.profiles import Model, Unit, UnitType


def label_of(field: str) -> str:
    """Returns the heading that a profile gives a stat: WS, Ld, Front or Pen."""
    return field.upper() if len(field) < 3 and field != "ld" else field.title()


def model_in_words(unit: Unit, model: Model) -> str:
    """Returns the unit's name and the model's, or one name if they are the same."""
    return unit.name if model.name == unit.name else f"{unit.name}, {model.name}"


def type_name(unit_type: UnitType) -> str:
    return unit_type.replace("_", " ")


def points_text(points: float) -> str:
    """Returns "1,845" for 1845, with up to two decimal places if it needs them."""
    rounded = round(points, 2) + 0  # Adding 0 turns -0.0 into 0.0.
    return f"{rounded:,.2f}".rstrip("0").rstrip(".")
