from typing import Any

from django.db import migrations


def copy_waiting_armies(apps: Any, schema_editor: Any) -> None:
    seats = apps.get_model("campaigns", "Seat").objects.using(schema_editor.connection.alias)
    for seat in seats.filter(battle__status="waiting").exclude(army=None).select_related("army"):
        units = list(seat.army.units.order_by("position").values_list("data", flat=True))
        seats.filter(pk=seat.pk).update(army_copy={"points": seat.army.points, "units": units})


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_missions_and_wars")]

    operations = [migrations.RunPython(copy_waiting_armies, migrations.RunPython.noop)]
