"""The pages. Each module may define `urlpatterns`."""
