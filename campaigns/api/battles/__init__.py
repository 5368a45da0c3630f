"""The routes for battles."""
