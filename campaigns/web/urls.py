from campaigns.discovery import routes_of

urlpatterns = routes_of("campaigns.web")
