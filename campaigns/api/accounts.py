"""Accounts and their tokens."""

from datetime import datetime

from django.urls import path
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models import User
from campaigns.services import accounts, tokens

from .base import ApiView
from .schema import documented

SMALL_BODY = 64 * 1024


class Credentials(Struct, forbid_unknown_fields=True):
    username: str
    password: str


class Account(Struct):
    id: str
    username: str
    is_admin: bool


class PasswordChange(Struct, forbid_unknown_fields=True):
    new_password: str
    old_password: str = ""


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

    @documented("Create an account, and its first token", request=Credentials, responses={201: NewToken})
    def post(self, request: Request) -> Response:
        given = self.body(Credentials)
        user = accounts.sign_up(given.username, given.password, accounts.address_of(request))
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
    path("account/tokens/", Tokens.as_view(), name="tokens"),
    path("account/tokens/<str:token_id>/", OneToken.as_view(), name="token"),
]
