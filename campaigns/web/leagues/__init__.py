"""A campaign's pages."""

from campaigns.discovery import routes_of

urlpatterns = routes_of(__name__)
