"""A campaign's first page: the table as of any round, its chart, and bonuses and penalties."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.services.battle_logs import texts_of
from campaigns.services.downloads import attachment
from campaigns.services.leagues import tables
from campaigns.services.leagues.access import Seen
from rules.league.standings import TIE_BREAKS, Row, standings

from ..access import watching
from ..battles.fields import whole_number
from ..charts import LineChart, Series, Table, line_chart
from .fixtures import by_name, owed
from .frame import carry_out, page, reads_and_posts, seen_of

LINES = 4


def _chart(seen: Seen, rows: list[Row], last: int, followed: str) -> LineChart:
    """More lines than the leaders' and one other would be a tangle, so only its table has everyone."""
    points: dict[str, list[int]] = {row.seat: [] for row in rows}
    for number in range(last + 1):
        for row in standings(seen.league, number):
            points[row.seat].append(row.points)
    drawn = list(points)[:LINES]
    if followed in points and followed not in drawn:
        drawn[-1] = followed
    table = Table(
        ["Player", *(f"Round {number}" for number in range(1, last + 1))],
        [[seen.name(seat), *map(str, values[1:])] for seat, values in points.items()],
    )
    # Lines are drawn from 0 up, and a penalty can take a player below that.
    floor = min(0, *(value for seat in drawn for value in points[seat]))
    series = [Series(seen.name(seat), [value - floor for value in points[seat]]) for seat in drawn]
    chart = line_chart("Points by round", "Round", ["Start", *map(str, range(1, last + 1))], series, table)
    ticks = [(float(tick.label.replace(",", "")) + floor, tick) for tick in chart.ticks]
    return chart._replace(ticks=[tick._replace(label=f"{at:,g}") for at, tick in ticks if at.is_integer()])


@watching
@reads_and_posts
def standings_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST" and not (refused := carry_out(request, campaign_id)):
        messages.success(request, "Entered in the standings.")
        return redirect("campaign", campaign_id)
    league, as_of = seen.league, whole_number(request.GET, "as_of")
    rows, last = tables.rows_as_of(seen, as_of), league.round if as_of is None else as_of
    awards = [award for award in reversed(league.awards) if award.round <= last]
    reasons = texts_of(seen.id, (award.reason for award in awards))
    followed = request.GET.get("follow") or (seen.me.pk if seen.me else "")
    waiting, begun = owed(seen), any(row.played or row.byes or row.awarded for row in rows)
    context = {
        "rows": [(row, seen.members.get(row.seat), tables.placing(row)) for row in rows],
        "last": last,
        "begun": begun,
        "provisional": any(row.provisional for row in rows),
        "chart": _chart(seen, rows, last, followed) if begun and last else None,
        "followed": followed,
        "can_follow": len(rows) > LINES,
        "players": by_name(seen, list(league.players)),
        "awards": [(award, seen.name(award.seat), reasons[award.reason]) for award in awards],
        "tie_breaks": [TIE_BREAKS[name].lower() for name in league.terms.scoring.tie_breaks],
        "mine": [one for one in waiting if one.mine],
        "waiting": len(waiting),
    }
    return page(request, seen, "leagues/standings.html", context, refused)


@watching
@require_safe
def download(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, as_of = seen_of(request, campaign_id), whole_number(request.GET, "as_of")
    name = f"standings round {seen.league.round if as_of is None else as_of} {seen.row.name}"
    return attachment(tables.standings_csv(seen, as_of), "text/csv; charset=utf-8", name, "csv")


urlpatterns = [
    path("campaigns/<str:campaign_id>/", standings_page, name="campaign"),
    path("campaigns/<str:campaign_id>/standings/export/csv/", download, name="campaign-standings-csv"),
]
