from typing import Any

from django.core.management import BaseCommand, CommandError

from campaigns.services import rebuilding


class Command(BaseCommand):
    help = "Work out all stored state again from the event logs. It is safe while the server runs."

    def handle(self, *args: Any, **options: Any) -> None:
        rebuilt, broken = {"Battle": 0, "Campaign": 0}, 0
        for kind, key, fault in rebuilding.rebuild():
            if fault:
                self.stderr.write(f"{kind} {key} was left as it is: {fault}.")
            rebuilt[kind] += not fault
            broken += bool(fault)
        for kind, count in rebuilt.items():
            self.stdout.write(f"{kind}s rebuilt: {count:,}")
        if broken:
            raise CommandError(f"Logs that cannot be replayed: {broken:,}. Restore them from a backup.")
