"""Accounts and their tokens."""

from datetime import datetime

from django.conf import settings
from django.urls import path
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models import User
from campaigns.services import accounts, erasure, invitations, resets, tokens

from .base import ApiView
from .schema import documented

SMALL_BODY = 64 * 1024


class Credentials(Struct, forbid_unknown_fields=True):
    username: str
    password: str


class NewAccount(Credentials, forbid_unknown_fields=True):
    """An invite-only site needs `invite`: a link to a campaign, a seat or a battle, or a site admin's."""

    invite: str = ""


class SignUpLink(Struct):
    """`url` is the page to send to newcomers. `token` is the `invite` of a sign-up through the API."""

    url: str
    token: str
    expires_at: datetime


class Account(Struct):
    id: str
    username: str
    is_admin: bool


class PasswordChange(Struct, forbid_unknown_fields=True):
    new_password: str
    old_password: str = ""


class Deletion(Struct, forbid_unknown_fields=True):
    password: str = ""


class ResetLink(Struct):
    """`url` is the page to send to the account's owner. `token` does the same through the API."""

    url: str
    token: str
    expires_at: datetime


class Reset(Struct, forbid_unknown_fields=True):
    token: str
    new_password: str


class TokenLabel(Struct, forbid_unknown_fields=True):
    label: str = ""


class Token(Struct):
    id: str
    label: str
    created_at: datetime


class NewToken(Token):
    """`token` is the secret, which is never shown again."""

    token: str


def _issued(user: User, label: str) -> Response:
    token, secret = tokens.issue(user, label)
    made = NewToken(token.pk, token.label, token.created_at, secret)
    return Response(made, status=201, headers={"Cache-Control": "no-store"})


class SignUp(ApiView):
    access = "public"
    max_body = SMALL_BODY

    @documented("Create an account, and its first token", request=NewAccount, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        given = self.body(NewAccount)
        user = accounts.sign_up(given.username, given.password, accounts.address_of(request), given.invite)
        return _issued(user, "API sign-up")


class LogIn(ApiView):
    access = "public"
    max_body = SMALL_BODY

    @documented("Get a token for a name and password", request=Credentials, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        given = self.body(Credentials)
        user = accounts.log_in(given.username, given.password, accounts.address_of(request))
        return _issued(user, "API login")


class OwnAccount(ApiView):
    @documented("Read your account", responses={200: Account})
    def get(self, request: Request) -> Response:
        return Response(Account(self.user.pk, self.user.username, self.user.is_admin))


class Password(ApiView):
    max_body = SMALL_BODY

    @documented(
        "Change your password, logging out every browser", request=PasswordChange, responses={204: None}
    )
    def post(self, request: Request) -> Response:
        given = self.body(PasswordChange)
        accounts.change_password(
            self.user, given.old_password, given.new_password, accounts.address_of(request)
        )
        return Response(status=204)


class DeleteAccount(ApiView):
    max_body = SMALL_BODY

    @documented("Delete your account, with your name and notes", request=Deletion, responses={204: None})
    def post(self, request: Request) -> Response:
        erasure.delete_account(self.user, self.body(Deletion).password, accounts.address_of(request))
        return Response(status=204)


class Accounts(ApiView):
    access = "site_admin"

    @documented("List every account, as a site admin", responses={200: list[Account]})
    def get(self, request: Request) -> Response:
        return Response(
            [Account(one.pk, one.username, one.is_admin) for one in resets.accounts_for(self.user)]
        )


class ResetLinks(ApiView):
    access = "site_admin"

    @documented("Make a password reset link, as a site admin", responses={201: ResetLink})
    def post(self, request: Request, account_id: str) -> Response:
        link = resets.make(self.user, account_id)
        url = link.at(settings.PUBLIC_URL or request.build_absolute_uri("/"))
        made = ResetLink(url, link.token, link.expires_at)
        return Response(made, status=201, headers={"Cache-Control": "no-store"})


class SignUpLinks(ApiView):
    access = "site_admin"

    @documented("Make a link to sign up by, as a site admin", responses={201: SignUpLink})
    def post(self, request: Request) -> Response:
        link = invitations.make(self.user)
        url = link.at(settings.PUBLIC_URL or request.build_absolute_uri("/"))
        made = SignUpLink(url, link.token, link.expires_at)
        return Response(made, status=201, headers={"Cache-Control": "no-store"})


class ResetPassword(ApiView):
    access = "public"
    max_body = SMALL_BODY

    @documented("Set a password with a reset link's token", request=Reset, responses={204: None})
    def post(self, request: Request) -> Response:
        given = self.body(Reset)
        resets.use(given.token, given.new_password)
        return Response(status=204)


class Tokens(ApiView):
    @documented("List your tokens", responses={200: list[Token]})
    def get(self, request: Request) -> Response:
        return Response(
            [Token(token.pk, token.label, token.created_at) for token in tokens.tokens_of(self.user)]
        )

    @documented("Make a token", request=TokenLabel, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        return _issued(self.user, self.body(TokenLabel).label)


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
    path("accounts/signup-link/", SignUpLinks.as_view(), name="signup-link"),
    path("password-reset/", ResetPassword.as_view(), name="password-reset"),
    path("account/tokens/", Tokens.as_view(), name="tokens"),
    path("account/tokens/<str:token_id>/", OneToken.as_view(), name="token"),
]
