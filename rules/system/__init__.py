"""The basic rules: squads, saves, cover, wounding, vehicles, movement and unit types."""
