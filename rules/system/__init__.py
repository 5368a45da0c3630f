"""The pages of the rulebook: squads, saves, cover, wounding, vehicles, movement and unit types."""
