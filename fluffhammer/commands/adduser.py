import argparse
import getpass
import sys

from fluffhammer import shell
from fluffhammer.console import CommandError
from rules.errors import BadInput

HELP = "make an account"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name to log in with")
    parser.add_argument("--admin", action="store_true", help="make it a site admin")
    parser.add_argument(
        "--token", action="store_true", help="print an API token instead of asking for a password"
    )


def run(args: argparse.Namespace) -> int:
    from fluffhammer import boot

    boot.migrate()

    from django.db import DatabaseError, transaction

    from campaigns.models.account import User
    from campaigns.services.accounts import tokens

    try:
        name = User.objects.free_name(args.name)  # Before anyone types a password for nothing.
        password = None if args.token else _password()
        with transaction.atomic():
            user = User.objects.create_user(name, password, is_admin=args.admin)
            secret = tokens.issue(user, "adduser")[1] if args.token else None
    except BadInput as error:
        raise CommandError(f"The name {error.message}.") from None
    except DatabaseError as error:
        raise boot.database_error(error) from None
    print(f"Added {user.username}{', a site admin' if user.is_admin else ''}.")
    if secret:
        print(f"It has no password until `{shell.command()} resetlink NAME` gives it one. Its API token is:")
        print(secret)
    return 0


def _password() -> str:
    from campaigns.services.accounts.logins import MAX_PASSWORD_LENGTH, check_new_password

    try:
        if sys.stdin.isatty():
            password = getpass.getpass("Password: ")
            if getpass.getpass("Again: ") != password:
                raise CommandError("The two passwords differ.")
        else:
            password = sys.stdin.readline(MAX_PASSWORD_LENGTH + 2).rstrip("\r\n")
        password.encode()
    except EOFError:
        password = ""
    except UnicodeError:
        raise CommandError("The password is not valid text.") from None
    if not password:
        raise CommandError("No password was given. Type one, pipe one in, or use --token.")
    try:
        check_new_password("password", password)
    except BadInput as error:
        raise CommandError(str(error)) from None
    return password
