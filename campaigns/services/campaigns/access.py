"""Who may see a campaign, and as whom they act in it."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import QuerySet

from campaigns import store
from campaigns.ledger.chain import Receipt
from campaigns.ledger.replay import CAMPAIGN
from campaigns.models import User
from campaigns.models import campaign as rows
from campaigns.models.campaign import Member
from campaigns.narration.campaign import side_names
from rules.battle.state import Seat
from rules.campaign.state import Campaign, Game, Player
from rules.errors import BadInput

from ..errors import Forbidden, NotFound

Role = Literal["organizer", "player", "spectator", "visitor"]


@dataclass(frozen=True)
class Seen:
    """A campaign as one person sees it."""

    row: rows.Campaign
    campaign: Campaign
    members: dict[str, Member]
    me: Member | None

    @property
    def id(self) -> str:
        return self.row.pk

    @property
    def receipt(self) -> str:
        return str(Receipt(self.id, self.row.stream.seq, self.row.stream.head))

    @property
    def organizes(self) -> bool:
        return self.me is not None and self.me.organizer

    @property
    def plays(self) -> bool:
        return self.me is not None and self.me.pk in self.campaign.players

    @property
    def role(self) -> Role:
        return self.role_of(self.me) if self.me else "visitor"

    def role_of(self, member: Member) -> Literal["organizer", "player", "spectator"]:
        return (
            "organizer"
            if member.organizer
            else "player"
            if member.pk in self.campaign.players
            else "spectator"
        )

    @property
    def seat(self) -> Seat:
        """The seat that the viewer acts as. Raises Forbidden for someone who only watches."""
        if self.me is None or not (self.organizes or self.plays):
            raise Forbidden("Only this campaign's players and organizers can do that.")
        return Seat(id=self.me.pk, organizer=self.me.organizer)

    @property
    def people(self) -> list[Member]:
        """The members whom the viewer may know of.

        Someone outside the campaign is not shown its spectators.
        """
        return [one for one in self.members.values() if self.me or self.role_of(one) != "spectator"]

    def name(self, seat: str | None) -> str:
        return str(self.members.get(seat) or Member(id=seat)) if seat else "Nobody"

    def sides(self, game: Game) -> list[str]:
        return side_names(game, self.name)

    def title(self, game: Game) -> str:
        """Returns who plays, as a heading: "Ann v Ben"."""
        return " v ".join(self.sides(game))

    def member(self, seat: str) -> Member:
        if seat not in self.members:
            raise NotFound("There is no such seat in this campaign.")
        return self.members[seat]

    def player(self, seat: str) -> Player:
        if seat not in self.campaign.players:
            raise NotFound("There is no such player in this campaign.")
        return self.campaign.players[seat]

    def game(self, number: int) -> Game:
        if number not in self.campaign.games:
            raise NotFound("There is no such game in this campaign.")
        return self.campaign.games[number]

    def check_round(self, as_of: int | None) -> None:
        """Raises BadInput for a round that has not been opened. Round 0 is the start."""
        if as_of is not None and not 0 <= as_of <= self.campaign.round:
            raise BadInput("as_of", f"there is no round {as_of}; the latest is {self.campaign.round}")

    def acts_for(self, seat: str) -> bool:
        """Whether the viewer holds this seat, or is an organizer."""
        return self.me is not None and (self.me.organizer or self.me.pk == seat)

    def made(self, user_id: str | None, seat: str | None) -> bool:
        """Whether the viewer made a post or a picture that has this account and seat.

        Someone who takes over a seat gets only what came in an import, which has no account.
        """
        if self.me is None:
            return False
        return user_id == self.me.user_id if user_id else seat == self.me.pk

    def must_organize(self) -> None:
        if not self.organizes:
            raise Forbidden("Only an organizer can do that.")


def _rows() -> QuerySet[rows.Campaign]:
    return rows.Campaign.objects.select_related("stream").defer("stream__secret")


def of(user: User) -> QuerySet[rows.Campaign]:
    return rows.Campaign.objects.filter(members__user=user)


def public() -> QuerySet[rows.Campaign]:
    return rows.Campaign.objects.filter(public=True)


def get(user: User | None, campaign_id: str) -> Seen:
    """Returns the campaign as this user sees it. Raises NotFound for an outsider if it is private."""
    row = _rows().filter(pk=campaign_id).first() if campaign_id.isalnum() else None
    seen = row and seen_by(user, row)
    if not seen or not (seen.me or seen.row.public):
        raise NotFound("There is no such campaign, or it is private.")
    return seen


def seen_by(user: User | None, row: rows.Campaign, campaign: Campaign | None = None) -> Seen:
    """Returns the campaign as this user sees it, without checking that they may."""
    members = {member.pk: member for member in row.members.all()}
    me = next((member for member in members.values() if user and member.user_id == user.pk), None)
    return Seen(row, campaign or store.state_of(CAMPAIGN, row.stream), members, me)
