"""Signing up, logging in and out, and the account page."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from campaigns.http.callers import address_of
from campaigns.http.statuses import status_of
from campaigns.models.account import MAX_LABEL_LENGTH, MAX_NAME_LENGTH
from campaigns.services.accounts import erasure, invitations, logins, resets, tokens
from campaigns.services.errors import Conflict

from ..access import next_page, public, signed_in, user_of
from ..forms import Form, post_of

PASSWORD_HELP = "At least 8 characters, and not a common one."


def _name_field() -> forms.CharField:
    attrs = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True, "spellcheck": "false"}
    return forms.CharField(label="Name", max_length=MAX_NAME_LENGTH, widget=forms.TextInput(attrs))


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


class LoginForm(Form):
    username = _name_field()
    password = _password_field("Password", "current-password")


class RepeatedPassword(Form):
    """Asks for a new password twice, because no e-mail can reset one that was mistyped."""

    repeats: str

    def clean_again(self) -> Any:
        if self.cleaned_data["again"] != self.data.get(self.repeats):
            raise forms.ValidationError("The two passwords differ.")
        return self.cleaned_data["again"]


class SignUpForm(RepeatedPassword):
    repeats = "password"
    username = _name_field()
    password = _password_field("Password", "new-password", PASSWORD_HELP)
    again = _password_field("Password again", "new-password")


class ResetForm(RepeatedPassword):
    repeats = "new_password"
    new_password = _password_field("New password", "new-password", PASSWORD_HELP)
    again = _password_field("New password again", "new-password")


class PasswordForm(ResetForm):
    old_password = _password_field("Old password", "current-password")
    field_order = ("old_password",)


class DeletionForm(Form):
    password = _password_field("Your password", "current-password")


class TokenForm(Form):
    label = forms.CharField(label="Name for a new token", max_length=MAX_LABEL_LENGTH, required=False)


def _log_in_or_sign_up(request: HttpRequest, form: Form, template: str, *, new: bool) -> HttpResponse:
    wanted = next_page(request)
    invite = request.GET.get("invite") or wanted
    invited = invitations.admits(invite)
    if new and not invited:
        status = 403 if form.is_bound else 200
        return render(request, "accounts/uninvited.html", {"next": wanted}, status=status)
    if form.is_valid():
        enter = partial(logins.sign_up, invite=invite) if new else logins.log_in
        with form.showing_refusals():
            typed = form.cleaned_data
            auth.login(request, enter(typed["username"], typed["password"], address_of(request)))
            return HttpResponseRedirect(wanted or reverse("home"))
    return render(request, template, {"form": form, "next": wanted, "invited": invited}, status=form.status)


@public
@never_cache
@sensitive_post_parameters()
def log_in(request: HttpRequest) -> HttpResponse:
    return _log_in_or_sign_up(request, LoginForm(post_of(request)), "accounts/login.html", new=False)


@public
@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    return _log_in_or_sign_up(request, SignUpForm(post_of(request)), "accounts/signup.html", new=True)


@public
@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, "You are logged out.")
    return redirect("home")


@signed_in
@never_cache
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), PasswordForm(post_of(request))
    if form.is_valid():
        with form.showing_refusals():
            old, new = form.cleaned_data["old_password"], form.cleaned_data["new_password"]
            logins.change_password(user, old, new, address_of(request))
            auth.update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed.")
            return redirect("account")
    return render(request, "accounts/password.html", {"form": form}, status=form.status)


@signed_in
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, form, secret = user_of(request), TokenForm(post_of(request)), ""
    if form.is_valid():
        with form.showing_refusals():
            # Shown in this very answer: a redirect would have to store the secret somewhere.
            _, secret = tokens.issue(user, form.cleaned_data["label"])
            form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": tokens.tokens_of(user)}
    return render(request, "accounts/account.html", context, status=form.status)


@signed_in
@require_POST
def revoke_token(request: HttpRequest, token_id: str) -> HttpResponse:
    tokens.revoke(user_of(request), token_id)
    messages.success(request, "The token is revoked.")
    return redirect("account")


@public
@never_cache
@sensitive_post_parameters()
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    owner, form = resets.owner_of(token), ResetForm(post_of(request))
    if form.is_valid():
        with form.showing_refusals():
            auth.login(request, resets.use(token, form.cleaned_data["new_password"]))
            messages.success(request, "Your password is changed, and your other devices are logged out.")
            return redirect("home")
    return render(request, "accounts/reset.html", {"form": form, "owner": owner}, status=form.status)


@signed_in
@never_cache
@sensitive_post_parameters()
def delete_account(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), DeletionForm(post_of(request))
    status = None
    if form.is_valid():
        with form.showing_refusals():
            try:
                erasure.delete_account(user, form.cleaned_data["password"], address_of(request))
            except Conflict as error:
                status = status_of(error)  # The page names the campaigns that are in the way.
            else:
                auth.logout(request)
                messages.success(request, "Your account is deleted.")
                return redirect("home")
    context = {"form": form, "alone": erasure.organized_alone(user)}
    return render(request, "accounts/delete.html", context, status=status or form.status)


urlpatterns = [
    path("reset/<str:token>/", reset_password, name="password-reset"),
    path("account/delete/", delete_account, name="account-delete"),
    path("login/", log_in, name="login"),
    path("signup/", sign_up, name="signup"),
    path("logout/", log_out, name="logout"),
    path("account/", account, name="account"),
    path("account/password/", change_password, name="password"),
    path("account/tokens/<str:token_id>/revoke/", revoke_token, name="token-revoke"),
]
