"""Pages for missions."""
