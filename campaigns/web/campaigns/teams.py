"""A campaign's teams: who is in which, picking one, and an organizer's tools for them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.http.downloads import attachment
from campaigns.services.campaigns import standings_tables, teams
from campaigns.services.campaigns.access import Seen
from rules.campaign.commands import MAX_TEAMS
from rules.campaign.teams import spare_colour
from rules.core.profiles import MAX_NAME

from ..access import user_of, watching
from ..fields import whole_number
from .fixtures import by_name
from .frame import REFUSALS, Refused, carry_out, page, reads_and_posts, seen_of

_DONE = {
    "add_team": "The team is added.",
    "remove_team": "The team is removed.",
    "set_team": "You have joined the team.",
}


def _assign(request: HttpRequest, seen: Seen) -> Refused | None:
    """Only what was changed on the page is sent, so that it undoes nobody's choice since it was drawn."""
    posted = request.POST
    try:
        moves = {
            seat: whole_number(posted, f"_team.{seat}")
            for seat in seen.campaign.players
            if f"_team.{seat}" in posted and posted[f"_team.{seat}"] != posted.get(f"_was.{seat}")
        }
        warnings = teams.assign(user_of(request), seen.id, moves, evenly=posted["_assign"] == "evenly")
    except REFUSALS as error:
        return Refused.by(error)
    for warning in warnings:
        messages.warning(request, warning)
    return None


@watching
@reads_and_posts
def teams_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST":
        refused = _assign(request, seen) if "_assign" in request.POST else carry_out(request, campaign_id)
        if not refused:
            messages.success(request, _DONE.get(request.POST.get("kind", ""), "The teams are saved."))
            return redirect("campaign-teams", campaign_id)
    campaign, me = seen.campaign, seen.me.pk if seen.me else None
    players = [(seat, name, campaign.players[seat].team) for seat, name in by_name(seen, campaign.active)]
    context = {
        "tab": "campaign-players",
        "teams": [(team, [one for one in players if one[2] == team.id]) for team in campaign.teams.values()],
        "players": [
            (seat, name, str(team or ""), request.POST.get(f"_team.{seat}", str(team or "")))
            for seat, name, team in players
        ],
        "unplaced": [name for _, name, team in players if team is None],
        "may_pick": me in campaign.active and not campaign.team_of(me) and not campaign.ended,
        "may_arrange": seen.organizes and not campaign.ended,
        "has_room": len(campaign.teams) < MAX_TEAMS,
        "spare_colour": spare_colour(campaign),
        "longest": MAX_NAME,
    }
    return page(request, seen, "campaigns/teams/page.html", context, refused)


@watching
@require_safe
def download(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, as_of = seen_of(request, campaign_id), whole_number(request.GET, "as_of")
    name = f"team standings round {seen.campaign.round if as_of is None else as_of} {seen.row.name}"
    return attachment(
        standings_tables.team_standings_csv(seen, as_of), "text/csv; charset=utf-8", name, "csv"
    )


urlpatterns = [
    path("campaigns/<str:campaign_id>/teams/", teams_page, name="campaign-teams"),
    path("campaigns/<str:campaign_id>/standings/teams/export/csv/", download, name="campaign-teams-csv"),
]
