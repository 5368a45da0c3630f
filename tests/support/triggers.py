"""Getting past the event log's guard, to tamper with a log or to empty the tables."""

from campaigns.triggers import TABLE, TRIGGERS


def remove_triggers(connection):
    table = f" ON {TABLE}" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in TRIGGERS[connection.vendor]:
            cursor.execute(f"DROP TRIGGER IF EXISTS {name}{table}")
