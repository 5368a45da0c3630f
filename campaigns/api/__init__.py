"""The JSON API. Each module may define `urlpatterns`, which are served under /api/v1/."""
