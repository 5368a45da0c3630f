"""The colour and the mark by which a player or a team is known."""

from typing import NamedTuple

from campaigns import colours
from rules.campaign.state import Game, Team
from rules.campaign.teams import COLOURS

from .access import Seen

MARKS = "●▲■◆★✚▼✖◐✱◢☾"
"""One for each team that there can be, for those who cannot tell colours apart."""


class Livery(NamedTuple):
    colour: str
    """Always #rrggbb."""
    mark: str
    team: Team | None = None

    @property
    def ink(self) -> str:
        """Black or white, whichever reads better on the colour."""
        return "#000000" if colours.luminance(self.colour) > 0.26 else "#ffffff"


def team_livery(team: Team) -> Livery:
    return Livery(team.colour, MARKS[team.mark % len(MARKS)], team)


def livery_of(seen: Seen, seat: str, game: Game | None = None) -> Livery:
    """Returns the livery of the seat's team (in that game), else its army's, else one from the palette.

    It makes no query.
    """
    campaign = seen.campaign
    if team := campaign.team_of(seat, game):
        return team_livery(team)
    seats = list(campaign.players)
    place = len(campaign.teams) + (seats.index(seat) if seat in seats else 0)
    # The marks slip by one with each round of the palette, so that pairs do not repeat.
    lap, colour = divmod(place, len(COLOURS))
    own = seen.members[seat].colour if seat in seen.members else ""
    return Livery(
        colours.toned(own, colours.ON_BOTH) if own else COLOURS[colour], MARKS[(colour + lap) % len(MARKS)]
    )
