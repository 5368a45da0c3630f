"""A campaign's battle: the game that it is played for, and how that game stands."""

from typing import NamedTuple

from campaigns.services.errors import NotFound
from campaigns.services.leagues import access
from campaigns.services.seats import Listed, Viewer, Visitor
from rules.league.state import Game


class Fixture(NamedTuple):
    seen: access.Seen
    game: Game
    finished: bool

    @property
    def reporter(self) -> str:
        return self.seen.name(self.game.report.by) if self.game.report else ""

    @property
    def awaited(self) -> list[str]:
        """Players who can still confirm. Someone with no account cannot, whoever ran their side."""
        members = (self.seen.member(seat) for seat in self.game.seats)
        report = self.game.report
        return [str(member) for member in members if report and member.pk != report.by and member.user_id]

    @property
    def may_confirm(self) -> bool:
        me, report = self.seen.me, self.game.report
        return bool(me and report and me.pk != report.by and (me.organizer or me.pk in self.game.seats))


def fixture_of(viewer: Viewer, listed: Listed) -> Fixture | None:
    """A spectators' link opens the battle, and not the private campaign behind it."""
    row = listed.row
    if row.campaign_id is None or row.game is None:
        return None
    try:
        seen = access.get(viewer.user if isinstance(viewer, Visitor) else viewer, row.campaign_id)
    except NotFound:
        return None
    return Fixture(seen, seen.game(row.game), row.status == "finished")
