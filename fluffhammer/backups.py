"""Every row of an install in one file, the same on either database.

A backup names the migrations that its rows fit. Restoring builds exactly those tables, fills them, and
migrates on from there, so every later release can open it.
"""

import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from rules.errors import BadInput

from . import __version__

FORMAT = "fluffhammer-backup/1"
APP = "campaigns"
NOT_BACKED_UP = frozenset({"campaigns.worker", "campaigns.attempt"})
"""Which workers are running, and who has just tried to log in. Browser logins are left out too."""
BATCH = 200
BINARY_BATCH = 5
"""A row of a table with bytes in it may be a picture."""
MAX_LINE = 256 * 1024 * 1024

Migration = tuple[str, str]

# gzip checks its sum only at the end, so damage may first show as a row that does not fit.
_DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    zlib.error,
    msgspec.DecodeError,
    UnicodeError,
    ValidationError,
    DataError,
    IntegrityError,
)


class _Heading(msgspec.Struct, kw_only=True):
    format: str
    release: str
    made_at: datetime
    migrations: list[Migration]


class _Table(msgspec.Struct, tag="table", tag_field="line"):
    """Followed by a line for each row, as a list."""

    name: str
    columns: list[str]
    rows: int


class _End(msgspec.Struct, tag="end", tag_field="line"):
    pass


def _latest_migration(executor: MigrationExecutor) -> list[Migration]:
    """Returns the latest applied migration in a list, which is empty if there is none."""
    applied = sorted(key for key in executor.loader.applied_migrations if key[0] == APP)
    if unknown := [name for app, name in applied if (app, name) not in executor.loader.graph.nodes]:
        raise BadInput("", f"the database is from a later release, which has the migration {unknown[0]}")
    return applied[-1:]


def _tables(apps: Apps) -> dict[str, type[models.Model]]:
    found = (model for model in apps.get_models(include_auto_created=True) if model._meta.app_label == APP)
    return {model._meta.label_lower: model for model in found if model._meta.label_lower not in NOT_BACKED_UP}


def _batch(model: type[models.Model]) -> int:
    binary = any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields)
    return BINARY_BATCH if binary else BATCH


def is_behind() -> bool:
    """Returns whether the database has tables, and migrations still to apply."""
    executor = MigrationExecutor(connection)
    return bool(
        executor.loader.applied_migrations and executor.migration_plan(executor.loader.graph.leaf_nodes())
    )


def has_data() -> bool:
    executor = MigrationExecutor(connection)
    tables = _tables(executor.loader.project_state(_latest_migration(executor)).apps)
    return any(
        tables[name]._base_manager.exists()
        for name in ("campaigns.user", "campaigns.stream")
        if name in tables
    )


@contextmanager
def even_if_read_only() -> Iterator[None]:
    """Reads from a copy of an SQLite database whose folder is read-only.

    SQLite has to make a `-shm` file beside the database. A running server would already have made it, so if
    it is missing, nobody is writing to the database while it is copied.
    """
    name = str(connection.settings_dict["NAME"])
    path = Path(name)
    if connection.vendor != "sqlite" or os.access(path.parent, os.W_OK) or Path(f"{name}-shm").exists():
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        for file in filter(Path.exists, (path, Path(f"{name}-wal"))):
            shutil.copyfile(file, Path(folder, file.name))
        connection.settings_dict["NAME"] = str(Path(folder, path.name))
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = name


@contextmanager
def _snapshot() -> Iterator[None]:
    """Makes every query in the block see the database at one moment, while play goes on."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # Django's own transactions here take the write lock.
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _lines() -> Iterator[object]:
    executor = MigrationExecutor(connection)
    migrations = _latest_migration(executor)
    yield _Heading(format=FORMAT, release=__version__, made_at=timezone.now(), migrations=migrations)
    for name, model in _tables(executor.loader.project_state(migrations).apps).items():
        columns = [field.attname for field in model._meta.concrete_fields]
        rows = model._base_manager.order_by("pk")
        yield _Table(name, columns, rows.count())
        yield from rows.values_list(*columns).iterator(_batch(model))
    yield _End()


def write(path: Path) -> None:
    """Writes the backup whole or not at all. Only its owner can read it, as it holds live dice seeds."""
    handle, draft = tempfile.mkstemp(prefix=f".{path.name[:100]}.", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            with _snapshot(), gzip.GzipFile("", "wb", 3, file) as packed:
                for line in _lines():
                    packed.write(msgspec.json.encode(line) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[_Heading, Iterator[bytes]]]:
    with gzip.open(path) as file:
        lines = iter(lambda: file.readline(MAX_LINE), b"")
        try:
            heading = msgspec.json.decode(next(lines, b""), type=_Heading)
        except (gzip.BadGzipFile, msgspec.DecodeError, UnicodeDecodeError):
            raise BadInput("", "is not a backup made by `fluffhammer backup`") from None
        except (EOFError, zlib.error):
            raise BadInput("", "is cut off or damaged") from None
        if heading.format != FORMAT:
            raise BadInput("", f"is a backup of release {heading.release}, which is later than this one")
        try:
            yield heading, lines
        except _DAMAGE:
            raise BadInput("", "is cut off or damaged") from None


def restore(path: Path) -> None:
    """Fills an install that has no data. It is left at the backup's migrations, or empty after an error."""
    with _opened(path) as (heading, lines):
        executor = MigrationExecutor(connection)
        if not set(heading.migrations) <= executor.loader.graph.nodes.keys():
            raise BadInput("", f"is a backup of release {heading.release}, which is later than this one")
        executor.migrate(heading.migrations)
        tables = _tables(executor.loader.project_state(heading.migrations).apps)
        with transaction.atomic():
            while isinstance(table := msgspec.json.decode(next(lines, b""), type=_Table | _End), _Table):
                if table.name not in tables:
                    raise BadInput("", f"has a table, {table.name[:60]}, that its migrations do not make")
                _fill(tables[table.name], table, islice(lines, table.rows))
            if next(lines, None) is not None:  # Reading to the end also checks gzip's own checksum.
                raise BadInput("", "has more after its end")
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                    cursor.execute(statement)


def _fill(model: type[models.Model], table: _Table, lines: Iterator[bytes]) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    if set(table.columns) != fields.keys():
        raise BadInput(table.name, "does not have the columns that its migrations make")

    def row(line: bytes) -> models.Model:
        try:
            values = zip(table.columns, msgspec.json.decode(line, type=list[Any]), strict=True)
            return model(**{name: fields[name].to_python(value) for name, value in values})
        except (TypeError, ValueError):
            raise ValidationError("The row does not fit its columns.") from None

    for first in lines:
        model._base_manager.bulk_create(map(row, chain([first], islice(lines, _batch(model) - 1))))
