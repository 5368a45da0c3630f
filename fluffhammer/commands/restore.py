import argparse
from pathlib import Path

from fluffhammer.console import CommandError

HELP = "restore a backup into an empty install, on SQLite or PostgreSQL"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file made by `fluffhammer backup`")


def run(args: argparse.Namespace) -> int:
    from fluffhammer import boot

    boot.setup()

    from django.db import connection

    from fluffhammer import backups

    path = Path(args.file)
    with boot.backup_errors(path, "read"), boot.migration_lock():
        if backups.has_data():
            database = connection.settings_dict["NAME"]
            raise CommandError(
                f"The database {database} is not empty. Restore into a new data folder or database."
            )
        backups.restore(path)
    boot.migrate(keep_copy=False)
    print(f"Restored {path}. Passwords and API tokens work as before; browsers must log in again.")
    return 0
