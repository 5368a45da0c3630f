"""One seat: its army, the approval of it, and who holds the seat."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.cache import never_cache

from campaigns.models import User
from campaigns.models.campaign import Member
from campaigns.services.campaigns import acts, cautions, members
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.growth import scars_left_behind
from campaigns.services.campaigns.rejections import rejection
from campaigns.services.errors import Forbidden
from rules.campaign.enrolment import written_off
from rules.errors import BadInput, Refusal

from ..access import user_of, watching
from ..armies.builder.review import with_link_to_fix
from ..battles.lobby import JoinForm, army_id_for
from ..fields import whole_number
from ..qr_codes import link_with_qr_code
from .frame import FIELDS_MARKED, REFUSALS, Refused, page, reads_and_posts, seen_of
from .roster import NameForm
from .terms_form import MAX_REASON

CHANGES: dict[str, tuple[dict[str, Any], str]] = {
    "play": ({"play": True}, "{} is playing."),
    "promote": ({"organizer": True}, "{} is now an organizer."),
    "demote": ({"organizer": False}, "{} is no longer an organizer."),
}


def _enrol(user: User, seen: Seen, member: Member, form: JoinForm) -> str | None:
    if not form.is_valid():
        return None
    army_id = army_id_for(user, form.cleaned_data["army"])
    try:
        waiting = members.enrol(user, seen.id, army_id, member.pk).campaign.players[member.pk].proposed
    except Refusal as refusal:
        form.add_error("army", with_link_to_fix(refusal, user, [army_id]))
        return None
    if waiting and waiting.for_round:
        return f"That list is over today's limit, so it is kept for chapter {waiting.for_round}."
    if member != seen.me:
        return "The army is enrolled."
    return f"Your army is enrolled{'. Now approve it' if seen.organizes else ', and waits for approval'}."


def _rename(user: User, seen: Seen, member: Member, form: NameForm) -> str | None:
    if form.is_valid():
        with form.showing_refusals():
            renamed = members.change_member(user, seen.id, member.pk, name=form.cleaned_data["name"])
            return f"The name is now {renamed}."
    return None


def _press(request: HttpRequest, seen: Seen, member: Member, do: str) -> str:
    """Carries out a button that needs no form, and says what it did."""
    user, reason = user_of(request), request.POST.get("reason", "").strip() or None
    if do in CHANGES:
        change, done = CHANGES[do]
        return done.format(members.change_member(user, seen.id, member.pk, **change))
    if do in ("approve", "reject"):
        verdict = {"army": whole_number(request.POST, "list"), "approved": do == "approve", "reason": reason}
        after, event = acts.act(user, seen.id, {"kind": "approve", "seat": member.pk} | verdict)
        for warning in cautions.about(after, event):
            messages.warning(request, warning)
        return f"{member}'s army is {'approved' if do == 'approve' else 'rejected'}."
    if do == "drop":
        acts.act(user, seen.id, {"kind": "drop", "seat": member.pk})
        return f"{member} has dropped out."
    if do == "offer":
        members.offer_seat(user, seen.id, member.pk)
        return f"Send {member} the link below."
    if do == "remove":
        members.remove_member(user, seen.id, member.pk)
        return "You have left the campaign." if member == seen.me else f"{member} is removed."
    raise BadInput("do", "is not something that can be done to a seat")


def _after(seen: Seen, member: Member, do: str) -> HttpResponse:
    if do == "remove" and member == seen.me:
        return redirect("campaigns")
    if do in ("approve", "reject", "remove"):
        return redirect("campaign-players", seen.id)
    return redirect("campaign-seat", seen.id, member.pk)


def _armies(seen: Seen, member: Member, manages: bool) -> dict[str, Any]:
    """A list that waits for approval is no secret, but only its player and the organizers need it here."""
    player = seen.campaign.players.get(member.pk)
    shown: dict[str, Any] = {"player": player}
    if player and player.army:
        shown["army"] = members.frozen(seen, player.army, member.army_name)
        shown["army_warnings"] = cautions.about_army(seen, player.army)
    if player and player.proposed and manages:
        shown["proposed"] = members.frozen(seen, player.proposed, member.proposed_army_name)
        shown["proposed_warnings"] = cautions.about_new_list(seen, player.proposed)
        shown["scars_left"] = scars_left_behind(seen, member.pk)
        if seen.campaign.terms.attrition:
            shown["written_off"] = [card.key for card in written_off(player)]
    elif player and manages:
        shown["rejection"] = rejection(seen, member.pk)
    return shown


@watching
@never_cache
@reads_and_posts
def seat_page(request: HttpRequest, campaign_id: str, seat: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    member, do, refused = seen.member(seat), request.POST.get("do", ""), None
    manages = seen.organizes or member == seen.me
    context = {"tab": "campaign-players", "member": member, "manages": manages, "max_reason": MAX_REASON}
    if request.method == "POST" and not manages:
        raise Forbidden("Only the player concerned, or an organizer, can do that.")
    if manages:
        user, picker = user_of(request), JoinForm(request)
        picker.is_bound, picker.fields["army"].label = do == "enrol", "Army"
        naming = NameForm(request.POST if do == "rename" else None, initial={"name": member.name})
        context |= {"picker": picker, "naming": naming}
        if request.method == "POST":
            try:
                if do == "enrol":
                    done = _enrol(user, seen, member, picker)
                elif do == "rename":
                    done = _rename(user, seen, member, naming)
                else:
                    done = _press(request, seen, member, do)
                if done:
                    messages.success(request, done)
                    return _after(seen, member, do)
                refused = FIELDS_MARKED
            except REFUSALS as error:
                refused = Refused.by(error)
    if seen.organizes and member.user_id is None and member.live_claim:
        context["claim"] = link_with_qr_code(request, reverse("campaign-claim", args=[member.live_claim]))
    return page(request, seen, "campaigns/setup/seat.html", context | _armies(seen, member, manages), refused)


urlpatterns = [path("campaigns/<str:campaign_id>/seats/<str:seat>/", seat_page, name="campaign-seat")]
