"""The lab's studies. Each module that defines a `PAGE` is a kind of study."""

from campaigns.discovery import routes_of

urlpatterns = routes_of(__name__)
