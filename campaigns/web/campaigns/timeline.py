"""A campaign's events, one by one."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.services.campaigns import timeline

from ..access import watching
from ..fields import whole_number
from .frame import page, seen_of


@watching
@require_safe
def timeline_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    story = timeline.page(seen, whole_number(request.GET, "page"))
    return page(request, seen, "campaigns/timeline.html", {"story": story, "tab": "campaign-chronicle"})


urlpatterns = [path("campaigns/<str:campaign_id>/timeline/", timeline_page, name="campaign-timeline")]
