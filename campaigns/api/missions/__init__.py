"""Routes for missions."""
