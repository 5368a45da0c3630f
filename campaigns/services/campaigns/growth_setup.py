"""What the server adds to an organizer's command for honours and scars, before it is logged."""

from msgspec.structs import replace

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from rules.campaign import commands as c
from rules.campaign.events import ArmyChanged
from rules.campaign.growth.defaults import default_entries
from rules.campaign.growth.suits import suits_of

from .access import Seen


def completed(seen: Seen, command: c.SetGrowth) -> c.SetGrowth:
    """Returns the command to log.

    The first one gains the default tables, and the kinds of each enrolled unit.
    """
    seen.must_organize()
    if seen.campaign.growth:
        return replace(command, armies=())
    lists = (army for one in seen.campaign.players.values() for army in (one.army, one.proposed) if army)
    entries = default_entries() if command.entries is None else command.entries
    return replace(command, entries=entries, armies=tuple(_suits(seen, army.seq) for army in lists))


def _suits(seen: Seen, seq: int) -> c.ArmySuits:
    event = store.event_at(CAMPAIGN, seen.id, seq)
    assert isinstance(event, ArmyChanged)
    assert isinstance(event.command, c.Enrol)
    return c.ArmySuits(army=seq, units=tuple(map(suits_of, event.command.units)))
