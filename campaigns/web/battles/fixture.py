"""A campaign's battle: the game that it is played for, and how that game stands."""

from typing import NamedTuple

from campaigns.services.battles.seats import BattleListing, Viewer, Visitor
from campaigns.services.campaigns import access
from campaigns.services.errors import NotFound
from rules.campaign.state import Game

from ..army_colours import sheet_for_game


class Fixture(NamedTuple):
    seen: access.Seen
    game: Game
    finished: bool
    replaced: bool
    """This battle was abandoned, and the game has another."""

    @property
    def colour_sheet(self) -> str:
        return "" if self.replaced else sheet_for_game(self.seen, self.game)

    @property
    def reporter(self) -> str:
        return self.seen.name(self.game.report.by) if self.game.report else ""

    @property
    def awaited(self) -> list[str]:
        """Players who can still confirm. Someone with no account cannot, whoever ran their side."""
        opponents = self.game.opponents_of(self.game.report.by) if self.game.report else ()
        return [str(member) for member in map(self.seen.member, opponents) if member.user_id]

    @property
    def may_confirm(self) -> bool:
        me, report = self.seen.me, self.game.report
        if not (me and report) or self.game.on_one_side(me.pk, report.by):
            return False
        return me.organizer or me.pk in self.game.players


def fixture_of(viewer: Viewer, listing: BattleListing) -> Fixture | None:
    """Returns the battle's game, or None if it has none or the viewer may not see its campaign."""
    row = listing.row
    if row.campaign_id is None or row.game is None:
        return None
    try:
        seen = access.get(viewer.user if isinstance(viewer, Visitor) else viewer, row.campaign_id)
    except NotFound:
        return None
    game = seen.game(row.game)
    return Fixture(seen, game, row.status == "finished", replaced=game.battle != row.pk)
