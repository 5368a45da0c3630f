"""The routes for campaigns."""
