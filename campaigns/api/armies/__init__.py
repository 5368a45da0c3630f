"""The routes for armies and the armoury."""
