"""A campaign's people: the invitation, seats and their armies, and each unit's service record."""

from typing import Annotated

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Meta, Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import access, members
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.rejections import rejection
from campaigns.services.errors import NotFound
from rules.campaign.records import ServiceRecord, service_records
from rules.campaign.state import EnrolledUnit
from rules.core.profiles import Army

from ..links import Link, link_to
from ..queries import flag_in
from ..schema import documented
from . import shapes
from .base import CampaignView
from .shapes import CampaignMember, CampaignState

Key = Annotated[str, Meta(max_length=64)]


class SeatClaim(Struct, forbid_unknown_fields=True):
    token: Key


class CampaignJoining(SeatClaim):
    play: bool = True
    """False joins as a spectator."""


class NewSeat(Struct, forbid_unknown_fields=True):
    name: str


class MemberChanges(Struct, forbid_unknown_fields=True):
    name: str | None = None
    organizer: bool | None = None
    play: bool = False
    """True seats a spectator, or brings back a player who dropped."""


class MemberDetails(CampaignMember, kw_only=True):
    """A member, with why their last list was rejected. `rejection` is null unless it was, and may be empty.

    Only that player and the organizers can read it.
    """

    rejection: str | None


class Enrolment(Struct, forbid_unknown_fields=True):
    army: Key


class PlayerRecords(Struct):
    records: list[ServiceRecord]
    strength: tuple[EnrolledUnit, ...]
    """The army as it would start its next battle. `reinforce` takes a position in this list."""


def _invitation(request: Request, seen: Seen) -> Response:
    seen.must_organize()
    return link_to(request, "campaign-join", seen.row.live_invite, seen.row.invite_expires_at)


class Invite(CampaignView):
    open_reads = False

    @documented("Read the invitation, as an organizer", responses={200: Link}, refusals=[403])
    def get(self, request: Request, campaign_id: str) -> Response:
        return _invitation(request, access.get(self.user, campaign_id))

    @documented("Make an invitation, in place of any earlier one", responses={201: Link})
    def post(self, request: Request, campaign_id: str) -> Response:
        return _invitation(request, members.renew_invite(self.user, campaign_id))

    @documented("Revoke the invitation", responses={204: None})
    def delete(self, request: Request, campaign_id: str) -> Response:
        members.renew_invite(self.user, campaign_id, working=False)
        return Response(status=204)


class Join(CampaignView):
    @documented(
        "Join a campaign by its invitation",
        request=CampaignJoining,
        responses={200: CampaignState},
        refusals=[404, 409, 422],
    )
    def post(self, request: Request) -> Response:
        joining = self.body(CampaignJoining)
        return Response(shapes.state(members.join(self.user, joining.token, play=joining.play)))


class Claim(CampaignView):
    @documented(
        "Take a seat that an organizer offered",
        request=SeatClaim,
        responses={200: CampaignState},
        refusals=[404, 409],
    )
    def post(self, request: Request) -> Response:
        return Response(shapes.state(members.claim_seat(self.user, self.body(SeatClaim).token)))


class Members(CampaignView):
    @documented(
        "Add a player who has no account",
        request=NewSeat,
        responses={201: CampaignMember},
        refusals=[409, 422],
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        member = members.fill_seat(self.user, campaign_id, self.body(NewSeat).name)
        return Response(shapes.member(self.seen(campaign_id), member), status=201)


class OneMember(CampaignView):
    @documented("Read a member, and why their last list was rejected", responses={200: MemberDetails})
    def get(self, request: Request, campaign_id: str, seat: str) -> Response:
        seen = self.seen(campaign_id)
        member = seen.member(seat)
        why = rejection(seen, seat) if seen.organizes or member == seen.me else None
        return Response(MemberDetails(**asdict(shapes.member(seen, member)), rejection=why))

    @documented(
        "Change a member's name or role",
        request=MemberChanges,
        responses={200: CampaignMember},
        refusals=[409, 422],
    )
    def patch(self, request: Request, campaign_id: str, seat: str) -> Response:
        new = self.body(MemberChanges)
        member = members.change_member(
            self.user, campaign_id, seat, name=new.name, organizer=new.organizer, play=new.play
        )
        return Response(shapes.member(self.seen(campaign_id), member))

    @documented(
        "Remove a spectator, or take a player's seat from their account",
        responses={204: None},
        refusals=[409],
    )
    def delete(self, request: Request, campaign_id: str, seat: str) -> Response:
        members.remove_member(self.user, campaign_id, seat)
        return Response(status=204)


class Offer(CampaignView):
    @documented(
        "Make the link by which someone takes a seat that has no account",
        responses={201: Link},
        refusals=[409],
    )
    def post(self, request: Request, campaign_id: str, seat: str) -> Response:
        member = members.offer_seat(self.user, campaign_id, seat)
        return link_to(request, "campaign-claim", member.live_claim, member.claim_expires_at)


class EnrolledArmy(CampaignView):
    @documented(
        "Read a seat's army as it was enrolled",
        responses={200: Army},
        parameters=[OpenApiParameter("proposed", bool, description="The list that waits for approval")],
        refusals=[403],
    )
    def get(self, request: Request, campaign_id: str, seat: str) -> Response:
        seen = self.seen(campaign_id)
        player, member = seen.player(seat), seen.member(seat)
        enrolled, name = player.army, member.army_name
        if flag_in(request, "proposed"):
            if member != seen.me:
                seen.must_organize()
            enrolled, name = player.proposed, member.proposed_army_name
        if enrolled is None:
            raise NotFound(f"{member} has no such army yet.")
        return Response(members.frozen(seen, enrolled, name))

    @documented(
        "Enrol a copy of one of your armies",
        request=Enrolment,
        responses={200: CampaignMember},
        refusals=[422],
    )
    def put(self, request: Request, campaign_id: str, seat: str) -> Response:
        seen = members.enrol(self.user, campaign_id, self.body(Enrolment).army, seat)
        return Response(shapes.member(seen, seen.member(seat)))


class Records(CampaignView):
    @documented("Read a player's service records, and the army's strength", responses={200: PlayerRecords})
    def get(self, request: Request, campaign_id: str, seat: str) -> Response:
        seen = self.seen(campaign_id)
        army = seen.player(seat).army
        return Response(PlayerRecords(service_records(seen.campaign, seat), army.cards if army else ()))


_MEMBER = "campaigns/<str:campaign_id>/members/<str:seat>/"
urlpatterns = [
    path("campaigns/join/", Join.as_view(), name="campaign-join"),
    path("campaigns/claim/", Claim.as_view(), name="campaign-claim"),
    path("campaigns/<str:campaign_id>/invite/", Invite.as_view(), name="campaign-invite"),
    path("campaigns/<str:campaign_id>/members/", Members.as_view(), name="campaign-members"),
    path(_MEMBER, OneMember.as_view(), name="campaign-member"),
    path(f"{_MEMBER}offer/", Offer.as_view(), name="campaign-offer"),
    path(f"{_MEMBER}army/", EnrolledArmy.as_view(), name="campaign-army"),
    path(f"{_MEMBER}records/", Records.as_view(), name="campaign-records"),
]
