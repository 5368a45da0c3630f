import argparse
from pathlib import Path

from fluffhammer.console import CommandError

HELP = "back up everything to one file, even while the server is running"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="an existing file is replaced only when the backup is complete"
    )


def run(args: argparse.Namespace) -> int:
    from fluffhammer import boot

    boot.setup()

    from django.db import connection

    from fluffhammer import backups

    path = Path(args.file)
    with boot.backup_errors(path, "written"):
        database = str(connection.settings_dict["NAME"])
        if connection.vendor == "sqlite" and str(path.resolve()).startswith(str(Path(database).resolve())):
            raise CommandError(f"{path}: is the database itself, or one of its files")
        with backups.even_if_read_only():
            # Or a nightly job with the wrong settings would replace a good backup with an empty one.
            if not backups.has_data():
                raise CommandError(
                    f"There is nothing to back up in {database}. Check FLUFFHAMMER_DATA_DIR and DATABASE_URL."
                )
            backups.write(path)
    print(f"Backed up to {path}. Keep it private: it holds password hashes and unrevealed dice seeds.")
    return 0
