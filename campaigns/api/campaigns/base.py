"""What a campaign's routes share."""

from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from campaigns.models import User
from campaigns.services.campaigns import access
from campaigns.services.campaigns.access import Seen
from campaigns.services.errors import NotFound
from campaigns.sizes import MEGABYTE

from ..base import ApiView


class CampaignView(ApiView):
    """A route that needs a login, unless it only reads a public campaign."""

    access = "watching"
    open_reads = True
    max_body = MEGABYTE

    def check_permissions(self, request: Request) -> None:
        is_open = self.open_reads and request.method in SAFE_METHODS
        if not is_open and not isinstance(request.user, User):
            raise NotAuthenticated

    def seen(self, campaign_id: str) -> Seen:
        if isinstance(self.request.user, User):
            return access.get(self.request.user, campaign_id)
        try:
            return access.get(None, campaign_id)
        except NotFound:
            raise NotAuthenticated from None
