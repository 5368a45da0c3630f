"""The database's own refusal to change or remove an event.

They are not in a migration, as SQLite drops a table's triggers whenever a later one rebuilds it.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

TABLE = "campaigns_event"

_REFUSAL = "The event log is append-only"
_ABORT = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
_RAISE = "EXECUTE FUNCTION events_are_append_only()"
_FUNCTION = f"""CREATE OR REPLACE FUNCTION events_are_append_only() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE EXCEPTION '{_REFUSAL}' USING ERRCODE = 'integrity_constraint_violation'; END $$"""
TRIGGERS = {
    "sqlite": {
        "events_no_update": f"BEFORE UPDATE ON {TABLE} {_ABORT}",
        "events_no_delete": f"BEFORE DELETE ON {TABLE} {_ABORT}",
        # INSERT OR REPLACE deletes without firing the trigger above.
        "events_no_replace": f"""BEFORE INSERT ON {TABLE}
            WHEN EXISTS (SELECT 1 FROM {TABLE} WHERE id = NEW.id)
            OR EXISTS (SELECT 1 FROM {TABLE} WHERE stream_id = NEW.stream_id AND seq = NEW.seq) {_ABORT}""",
    },
    "postgresql": {
        "events_no_change": f"BEFORE UPDATE OR DELETE ON {TABLE} FOR EACH ROW {_RAISE}",
        "events_no_truncate": f"BEFORE TRUNCATE ON {TABLE} FOR EACH STATEMENT {_RAISE}",
    },
}
_PRESENT = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %s",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgrelid = %s::regclass AND tgenabled IN ('O', 'A')",
}


def missing(connection: BaseDatabaseWrapper) -> list[str]:
    """Returns the names of the triggers that are missing, or none if there is no event table yet."""
    with connection.cursor() as cursor:
        if TABLE not in connection.introspection.table_names(cursor):
            return []
        cursor.execute(_PRESENT[connection.vendor], [TABLE])
        present = {name for (name,) in cursor.fetchall()}
    return [name for name in TRIGGERS[connection.vendor] if name not in present]


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        for name in missing(connection):
            if connection.vendor == "postgresql":
                cursor.execute(_FUNCTION)
                cursor.execute(f"DROP TRIGGER IF EXISTS {name} ON {TABLE}")  # It may be there, but disabled.
            cursor.execute(f"CREATE TRIGGER {name} {TRIGGERS[connection.vendor][name]}")
