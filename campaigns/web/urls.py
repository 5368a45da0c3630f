from campaigns.discovery import routes_of

# Routes are tried in order, and nine requests in ten are a battle's poll.
urlpatterns = sorted(routes_of("campaigns.web"), key=lambda route: route.name != "battle-live")
