"""Answers a request whose account was deleted while it ran."""

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from campaigns.api.errors import error_response
from campaigns.http.callers import account_of
from campaigns.models import User
from campaigns.web.access import to_login


class AnswerAsLoggedOut(MiddlewareMixin):
    """Looks at every kind of error, as such a request can fail on any row that went with the account."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        try:
            user = account_of(request)
            if user is None or User.objects.filter(pk=user.pk).exists():
                return None
        except Error:
            return None
        if request.path.startswith("/api/"):
            return error_response(401, "This account has been deleted.")
        return to_login(request)
