"""What the service records say that a unit has earned and risked."""

from typing import NamedTuple

from ..records import RANKS, service_records
from ..state import Campaign


class Earned(NamedTuple):
    rank: int = 0
    """How many ranks it has risen."""
    wiped_out_in: tuple[int, ...] = ()


def earned_by(campaign: Campaign, seat: str) -> dict[str, Earned]:
    """Returns each of a seat's units' earnings, by its key."""
    return {
        record.unit: Earned(
            sum(record.experience >= least for least, _ in RANKS[1:]),
            tuple(dict.fromkeys(deeds.game for deeds in record.history if deeds.wiped_out)),
        )
        for record in service_records(campaign, seat)
    }
