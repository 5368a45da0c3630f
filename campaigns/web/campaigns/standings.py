"""The tables as of any round, their chart, and bonuses and penalties. A plain league's first page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.http.downloads import attachment
from campaigns.services.battles.battle_logs import texts_of
from campaigns.services.campaigns import standings_tables
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.liveries import Livery, team_livery
from rules.campaign.standings import TIE_BREAKS, Row, standings
from rules.campaign.team_standings import TeamRow

from ..access import watching
from ..charts.plots import DataTable, LineChart, Series, line_chart
from ..fields import whole_number
from .fixtures import by_name, owed
from .frame import carry_out, page, reads_and_posts, seen_of

LINES = 4
LEADERS = 12


def _chart(seen: Seen, rows: list[Row], last: int, followed: str) -> LineChart:
    """More lines than the leaders' and one other would be a tangle, so only its table has everyone."""
    points: dict[str, list[int]] = {row.seat: [] for row in rows}
    for number in range(last + 1):
        for row in standings(seen.campaign, number):
            points[row.seat].append(row.points)
    drawn = list(points)[:LINES]
    if followed in points and followed not in drawn:
        drawn[-1] = followed
    table = DataTable(
        ["Player", *(f"Round {number}" for number in range(1, last + 1))],
        [[seen.name(seat), *map(str, values[1:])] for seat, values in points.items()],
    )
    # Lines are drawn from 0 up, and a penalty can take a player below that.
    floor = min(0, *(value for seat in drawn for value in points[seat]))
    series = [Series(seen.name(seat), [value - floor for value in points[seat]]) for seat in drawn]
    chart = line_chart("Points by round", "Round", ["Start", *map(str, range(1, last + 1))], series, table)
    ticks = [(float(tick.label.replace(",", "")) + floor, tick) for tick in chart.ticks]
    return chart._replace(ticks=[tick._replace(label=f"{at:,g}") for at, tick in ticks if at.is_integer()])


def _teams(seen: Seen, as_of: int | None) -> list[tuple[TeamRow, Livery, int]]:
    """Each team, with its points as a percentage of the leader's."""
    rows = standings_tables.team_rows_as_of(seen, as_of)
    most = max([1, *(row.points for row in rows)])
    return [(row, team_livery(seen.campaign.teams[row.id]), max(0, row.points) * 100 // most) for row in rows]


def _war_page(request: HttpRequest, seen: Seen) -> HttpResponse:
    """The leaders and the reader stand for the whole table."""
    rows, waiting = standings(seen.campaign), owed(seen)
    people = [(row, seen.members.get(row.seat), "") for row in rows]
    context = {
        "rows": people[:LEADERS] + [one for one in people[LEADERS:] if seen.me and one[1] == seen.me],
        "entered": len(rows),
        "team_rows": _teams(seen, None),
        "last": seen.campaign.round,
        "begun": _has_begun(rows),
        "mine": [one for one in waiting if one.mine],
        "waiting": len(waiting),
    }
    return page(request, seen, "campaigns/home/war.html", context)


def _has_begun(rows: list[Row]) -> bool:
    return any(row.played or row.byes or row.awarded for row in rows)


@watching
@reads_and_posts
def standings_page(request: HttpRequest, campaign_id: str, *, home: bool = False) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if home and seen.campaign.is_war and request.method != "POST" and "as_of" not in request.GET:
        return _war_page(request, seen)
    if request.method == "POST" and not (refused := carry_out(request, campaign_id)):
        messages.success(request, "Entered in the standings.")
        return redirect(request.path)
    campaign, as_of = seen.campaign, whole_number(request.GET, "as_of")
    rows, last = standings_tables.rows_as_of(seen, as_of), campaign.round if as_of is None else as_of
    awards = [
        award for award in reversed(campaign.awards) if award.round <= last and (award.points or award.supply)
    ]
    reasons = texts_of(seen.id, (award.reason for award in awards))
    followed = request.GET.get("follow") or (seen.me.pk if seen.me else "")
    waiting, begun = owed(seen), _has_begun(rows)
    context = {
        "rows": [(row, seen.members.get(row.seat), standings_tables.placing(row)) for row in rows],
        "team_rows": _teams(seen, as_of),
        "tab": "campaign",
        "last": last,
        "begun": begun,
        "provisional": any(row.provisional for row in rows),
        "chart": _chart(seen, rows, last, followed) if begun and last else None,
        "followed": followed,
        "can_follow": len(rows) > LINES,
        "players": by_name(seen, list(campaign.players)),
        "awards": [(award, seen.name(award.seat), reasons[award.reason]) for award in awards],
        "tie_breaks": [TIE_BREAKS[name].lower() for name in campaign.terms.scoring.tie_breaks],
        "mine": [one for one in waiting if one.mine],
        "waiting": len(waiting),
    }
    return page(request, seen, "campaigns/standings.html", context, refused)


@watching
@require_safe
def download(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, as_of = seen_of(request, campaign_id), whole_number(request.GET, "as_of")
    name = f"standings round {seen.campaign.round if as_of is None else as_of} {seen.row.name}"
    return attachment(standings_tables.standings_csv(seen, as_of), "text/csv; charset=utf-8", name, "csv")


urlpatterns = [
    path("campaigns/<str:campaign_id>/", standings_page, {"home": True}, name="campaign"),
    path("campaigns/<str:campaign_id>/standings/", standings_page, name="campaign-standings"),
    path("campaigns/<str:campaign_id>/standings/export/csv/", download, name="campaign-standings-csv"),
]
