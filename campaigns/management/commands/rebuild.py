from typing import Any

from django.core.management import BaseCommand, CommandError

from campaigns.services import audits


class Command(BaseCommand):
    help = "Work out all stored state again from the event logs. It is safe while the server runs."

    def handle(self, *args: Any, **options: Any) -> None:
        rebuilt = broken = 0
        for battle_id, fault in audits.rebuild():
            if fault:
                self.stderr.write(f"Battle {battle_id} was left as it is: {fault}.")
            rebuilt, broken = rebuilt + (not fault), broken + bool(fault)
        self.stdout.write(f"Battles rebuilt: {rebuilt:,}")
        if broken:
            raise CommandError(f"Logs that cannot be replayed: {broken:,}. Restore them from a backup.")
