"""Accounts and their tokens."""

from datetime import datetime

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.account_links import path_of
from campaigns.http.callers import address_of, public_address
from campaigns.models import User
from campaigns.services.accounts import admins, erasure, invitations, logins, resets, tokens

from ..base import ApiView
from ..links import Link, secret
from ..paging import BY_OFFSET, by_offset
from ..schema import documented

SMALL_BODY = 64 * 1024


class Credentials(Struct, forbid_unknown_fields=True):
    username: str
    password: str


class NewAccount(Credentials, forbid_unknown_fields=True):
    """An invite-only site needs `invite`: a link to a campaign, a seat or a battle, or a site admin's."""

    invite: str = ""


class Account(Struct):
    id: str
    username: str
    is_admin: bool


class PasswordChange(Struct, forbid_unknown_fields=True):
    new_password: str
    old_password: str = ""


class Deletion(Struct, forbid_unknown_fields=True):
    password: str = ""


class Reset(Struct, forbid_unknown_fields=True):
    token: str
    new_password: str


class AdminLink(Struct, forbid_unknown_fields=True):
    """`token` is the last part of the link that `serve` prints while the site has no admin."""

    token: str


class TokenLabel(Struct, forbid_unknown_fields=True):
    label: str = ""


class Token(Struct):
    id: str
    label: str
    created_at: datetime


class NewToken(Token):
    """`token` is the secret, which is never shown again."""

    token: str


def _issued(request: Request, user: User, label: str) -> Response:
    token, text = tokens.issue(user, label)
    return secret(request, NewToken(token.pk, token.label, token.created_at, text))


def _account(user: User) -> Account:
    return Account(user.pk, user.username, user.is_admin)


class SignUp(ApiView):
    access = "public"
    max_body = SMALL_BODY

    @documented("Create an account, and its first token", request=NewAccount, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        given = self.body(NewAccount)
        user = logins.sign_up(given.username, given.password, address_of(request), given.invite)
        return _issued(request, user, "API sign-up")


class LogIn(ApiView):
    access = "public"
    max_body = SMALL_BODY

    @documented("Get a token for a name and password", request=Credentials, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        given = self.body(Credentials)
        user = logins.log_in(given.username, given.password, address_of(request))
        return _issued(request, user, "API login")


class OwnAccount(ApiView):
    @documented("Read your account", responses={200: Account})
    def get(self, request: Request) -> Response:
        return Response(_account(self.user))


class Password(ApiView):
    max_body = SMALL_BODY

    @documented(
        "Change your password, logging out every browser", request=PasswordChange, responses={204: None}
    )
    def post(self, request: Request) -> Response:
        given = self.body(PasswordChange)
        logins.change_password(self.user, given.old_password, given.new_password, address_of(request))
        return Response(status=204)


class DeleteAccount(ApiView):
    max_body = SMALL_BODY

    @documented(
        "Delete your account, with your name and notes",
        request=Deletion,
        responses={204: None},
        refusals=[409],
    )
    def post(self, request: Request) -> Response:
        erasure.delete_account(self.user, self.body(Deletion).password, address_of(request))
        return Response(status=204)


class Accounts(ApiView):
    access = "site_admin"

    @documented(
        "List every account, as a site admin",
        responses={200: list[Account]},
        parameters=[OpenApiParameter("q", str, description="Text that the name must hold"), *BY_OFFSET],
    )
    def get(self, request: Request) -> Response:
        return by_offset(request, resets.accounts_for(self.user, request.query_params.get("q", "")), _account)


class ResetLinks(ApiView):
    access = "site_admin"

    @documented("Make a password reset link, as a site admin", responses={201: Link})
    def post(self, request: Request, account_id: str) -> Response:
        link = resets.make(self.user, account_id)
        return secret(request, Link(public_address(request, path_of(link)), link.token, link.expires_at))


class SignUpLinks(ApiView):
    access = "site_admin"

    @documented("Make a sign-up link, as a site admin", responses={201: Link})
    def post(self, request: Request) -> Response:
        link = invitations.make(self.user)
        return secret(request, Link(public_address(request, path_of(link)), link.token, link.expires_at))


class FirstAdmin(ApiView):
    max_body = SMALL_BODY

    @documented("Become the first site admin", request=AdminLink, responses={200: Account}, refusals=[404])
    def post(self, request: Request) -> Response:
        return Response(_account(admins.claim(self.user, self.body(AdminLink).token)))


class Admin(ApiView):
    access = "site_admin"

    @documented("Appoint a site admin, as a site admin", responses={200: Account})
    def put(self, request: Request, account_id: str) -> Response:
        return Response(_account(admins.set_admin(self.user, account_id, True)))

    @documented("Dismiss a site admin, as a site admin", responses={204: None}, refusals=[409])
    def delete(self, request: Request, account_id: str) -> Response:
        admins.set_admin(self.user, account_id, False)
        return Response(status=204)


class ResetPassword(ApiView):
    access = "public"
    max_body = SMALL_BODY

    @documented(
        "Set a password with a reset link's token", request=Reset, responses={204: None}, refusals=[404]
    )
    def post(self, request: Request) -> Response:
        given = self.body(Reset)
        resets.use(given.token, given.new_password)
        return Response(status=204)


class Tokens(ApiView):
    @documented("List your tokens", responses={200: list[Token]}, parameters=BY_OFFSET)
    def get(self, request: Request) -> Response:
        mine = tokens.tokens_of(self.user)
        return by_offset(request, mine, lambda token: Token(token.pk, token.label, token.created_at))

    @documented("Make a token", request=TokenLabel, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        return _issued(request, self.user, self.body(TokenLabel).label)


class OneToken(ApiView):
    @documented("Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: str) -> Response:
        tokens.revoke(self.user, token_id)
        return Response(status=204)


urlpatterns = [
    path("signup/", SignUp.as_view(), name="signup"),
    path("login/", LogIn.as_view(), name="login"),
    path("account/", OwnAccount.as_view(), name="account"),
    path("account/password/", Password.as_view(), name="password"),
    path("account/delete/", DeleteAccount.as_view(), name="account-delete"),
    path("accounts/", Accounts.as_view(), name="accounts"),
    path("accounts/<str:account_id>/reset-link/", ResetLinks.as_view(), name="reset-link"),
    path("accounts/<str:account_id>/admin/", Admin.as_view(), name="account-admin"),
    path("accounts/first-admin/", FirstAdmin.as_view(), name="first-admin"),
    path("accounts/signup-link/", SignUpLinks.as_view(), name="signup-link"),
    path("password-reset/", ResetPassword.as_view(), name="password-reset"),
    path("account/tokens/", Tokens.as_view(), name="tokens"),
    path("account/tokens/<str:token_id>/", OneToken.as_view(), name="token"),
]
