"""Mostly sensible fields for the commands of honours and scars. Nothing in them costs supply."""

import msgspec

from rules.campaign.growth.defaults import default_entries
from rules.campaign.growth.standing import units_of


def _set_growth(campaign, rng):
    fields = {
        "on": rng.random() < 0.9,
        "scars": rng.choice(["pick", "roll"]),
        "avoid_on": 6,
        "removal_cost": 0,
    }
    if campaign.growth:
        return fields
    lists = [army for one in campaign.players.values() for army in (one.army, one.proposed) if army]
    return fields | {
        "entries": [entry | {"cost": 0} for entry in msgspec.to_builtins(default_entries())],
        "armies": [{"army": army.seq, "units": [["troops", "fighters"], ["vehicles"]]} for army in lists],
    }


def growth_fields(kind, campaign, seat, rng):
    entry = rng.randint(1, 25)
    if kind == "set_growth":
        return _set_growth(campaign, rng)
    if kind == "set_growth_entry":
        return rng.choice([{"entry": entry, "worth": 5}, {"table": "item", "rule": "Stealth"}])
    if kind == "remove_growth_entry":
        return {"entry": entry}
    ready = [
        (player, unit, numbers)
        for player in campaign.active
        for unit in units_of(campaign, player)
        if (numbers := _entries(kind, unit))
    ]
    if not ready:
        return {"seat": seat} | ({} if kind == "roll_scars" else {"unit": 0, "entry": entry})
    seat, unit, numbers = rng.choice(ready)
    return {"seat": seat} | (
        {} if kind == "roll_scars" else {"unit": unit.position, "entry": rng.choice(numbers)}
    )


def _entries(kind, unit):
    """Returns what the unit could name in this command. None is a roll."""
    if kind == "remove_scar":
        return [one.id for one in unit.held if one.table == "scar"]
    if kind == "buy_item":
        return [one.id for one in unit.choices("item")]
    if kind == "take_honour":
        return [None, unit.choices("honour")[0].id] if unit.ranks_owed else []
    return [None] if unit.scars_owed else []
