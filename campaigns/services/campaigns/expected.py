"""What the sender of a command takes the campaign to be, so that a command made stale does nothing."""

from typing import NamedTuple

from rules.campaign.state import Campaign

from ..errors import Conflict


class Expected(NamedTuple):
    """Either may be left out. A page gives only `round`, so that another table's result does not stop it."""

    seq: int | None = None
    round: int | None = None
    """The latest round."""

    def check(self, campaign: Campaign) -> None:
        """Raises Conflict if the campaign has moved on. Only a check under the lock is final."""
        if self.seq not in (None, campaign.seq):
            raise Conflict(
                f"The campaign is at event {campaign.seq}, not {self.seq}. Nothing was done: look again."
            )
        if self.round not in (None, campaign.round):
            raise Conflict(f"Round {campaign.round} has been opened already, so nothing more was changed.")


ANYTHING = Expected()
