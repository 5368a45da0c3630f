"""The battle's pages: the lobby, the table and the log."""

from . import lobby, log, table

urlpatterns = [*lobby.urlpatterns, *table.urlpatterns, *log.urlpatterns]
