"""A campaign's own costs, and suggestions for them. The actions `adopt_costs` and `edit_costs` set them."""

from django.urls import path, reverse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.callers import account_of
from campaigns.services.campaigns import cost_suggestions, costs
from campaigns.services.errors import Conflict

from ..lab.job_shapes import JobSummary, summary_of
from ..schema import documented
from .base import CampaignView

STUDY = OpenApiParameter("study", str, description="Add the suggestions of this study of yours")


class Costs(CampaignView):
    @documented(
        "Read what each unit and army costs in the campaign",
        responses={200: costs.CampaignCosts},
        parameters=[STUDY],
        refusals=[409],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        seen, suggestions = self.seen(campaign_id), None
        if study := request.query_params.get("study"):
            if (user := account_of(request)) is None:
                raise NotAuthenticated
            job = cost_suggestions.get(user, seen, study)
            if (suggestions := cost_suggestions.of(job)) is None:
                raise Conflict(f"That study is {job.status}, so it has no suggested costs.")
        return Response(costs.of(seen, suggestions))


class CostSuggestions(CampaignView):
    @documented(
        "Start a study of costs for the campaign's armies", responses={202: JobSummary}, refusals=[409]
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        job = cost_suggestions.start(self.user, campaign_id)
        return Response(
            summary_of(job), status=202, headers={"Location": reverse("api:study", args=[job.pk])}
        )


_COSTS = "campaigns/<str:campaign_id>/costs/"
urlpatterns = [
    path(_COSTS, Costs.as_view(), name="campaign-costs"),
    path(f"{_COSTS}suggestions/", CostSuggestions.as_view(), name="campaign-cost-suggestions"),
]
