"""What an army lacks before it can be played: stats, weapons' values, or a high enough total of points."""

from rules.core.profiles import Army
from rules.core.weapons import missing_cells

from .imported import Notice
from .words import label_of, model_in_words, points_text


def low_total_warning(army: Army) -> str:
    """Returns a warning if the army states fewer points than a campaign counts it as, or else ""."""
    total, counted = points_text(army.total_points), points_text(army.counted_points)
    if total == counted:
        return ""
    below = dict.fromkeys(unit.name for unit in army.units if (unit.points or 0) < 0)
    advice = f"Give {', '.join(below)} a cost of 0 or more" if below else "Raise the total, or clear it"
    return f"The total of {total} points is too low: a campaign counts this army as {counted}. {advice}."


def gaps(army: Army) -> tuple[Notice, ...]:
    """Returns a notice for a total that is too low, and for each model or weapon that cannot be used."""
    notices = [Notice(text)] if (text := low_total_warning(army)) else []
    for place, unit in enumerate(army.units):
        for position, model in enumerate(unit.models):
            causes = [
                f"{weapon.name} has no {', '.join(cells)}, and is not used until that is filled in"
                for weapon in model.weapons
                if (cells := [label_of(cell) for cell in missing_cells(weapon)])
            ]
            if stats := [stat for stat in unit.stats_of(model) if getattr(model, stat) is None]:
                causes.insert(0, f"fill in {', '.join(map(label_of, stats))} before the unit fights")
            notices += [
                Notice(f"{model_in_words(unit, model)}: {cause}.", place, position) for cause in causes
            ]
    return tuple(dict.fromkeys(notices))
