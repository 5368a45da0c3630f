"""The battle's pages: the lobby, the table and the log."""

from . import lobby, log, sharing, table

urlpatterns = [*lobby.urlpatterns, *table.urlpatterns, *sharing.urlpatterns, *log.urlpatterns]
