"""Work that 1.0.0 did on a job was under other rules, so it cannot be added to this release's."""

from typing import Any

from django.db import migrations


def restart_running_jobs(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    jobs = apps.get_model("campaigns", "Job").objects.using(database).filter(status__in=("queued", "running"))
    apps.get_model("campaigns", "Chunk").objects.using(database).filter(job__in=jobs).delete()
    jobs.update(status="queued", handed_out=0, merged=0, chunk_seconds=None, tally="", result="")


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_copy_waiting_armies")]

    operations = [migrations.RunPython(restart_running_jobs, migrations.RunPython.noop)]
