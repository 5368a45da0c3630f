"""What the sender of a command last saw of the campaign. The command does nothing if that has changed."""

from typing import NamedTuple

from rules.campaign.state import Campaign

from ..errors import Conflict


class Expected(NamedTuple):
    """The event or round that the sender saw.

    A page gives only `round`, so another table's result does not stop it.
    """

    seq: int | None = None
    round: int | None = None
    """The latest round."""

    def check(self, campaign: Campaign) -> None:
        """Raises Conflict if the campaign has moved on. Only a check under the lock is final."""
        if self.seq not in (None, campaign.seq):
            raise Conflict(
                f"The campaign is at event {campaign.seq}, not {self.seq}. "
                "Nothing was done. Reload it and try again."
            )
        if self.round not in (None, campaign.round):
            raise Conflict(f"Round {campaign.round} has been opened already, so nothing more was changed.")


ANYTHING = Expected()
