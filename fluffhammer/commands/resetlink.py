import argparse

from fluffhammer.console import CommandError, one_line

HELP = "print a one-use link that sets an account's password"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name of the account")


def run(args: argparse.Namespace) -> int:
    from fluffhammer import boot

    boot.migrate()

    from django.conf import settings
    from django.utils import timezone

    from campaigns.http.account_links import path_of
    from campaigns.models import User
    from campaigns.services.accounts import resets

    owner = User.objects.named(args.name).first()
    if owner is None:
        raise CommandError(one_line(f'There is no account named "{args.name}".'))
    link = resets.link_for(owner)
    print(
        f"This link works once for {owner}, until {timezone.localtime(link.expires_at):%d %b %Y, %H:%M %Z}."
    )
    if not settings.PUBLIC_URL:
        print("If the server is not at 127.0.0.1:8000, change that part of the link.")
    print((settings.PUBLIC_URL or "http://127.0.0.1:8000") + path_of(link))
    return 0
