"""The site admin's pages: becoming the first one, the list of accounts, and appointing others."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.http.account_links import path_of
from campaigns.http.callers import account_of, public_address
from campaigns.services.accounts import admins, invitations, resets

from ..access import public, site_admin, user_of

ACCOUNTS_A_PAGE = 50


@public
@never_cache
def first_admin(request: HttpRequest) -> HttpResponse:
    user, token = account_of(request), request.GET.get("invite", "")
    if user and request.method == "POST":
        admins.claim(user, token)
        messages.success(request, "You are a site admin.")
    if user and user.is_admin:
        return redirect("accounts")
    admins.check_offer(token)
    return render(request, "accounts/first_admin.html")


@site_admin
@never_cache
def all_accounts(request: HttpRequest) -> HttpResponse:
    admin, search = user_of(request), request.GET.get("name", "")
    found = Paginator(resets.accounts_for(admin, search), ACCOUNTS_A_PAGE)
    context: dict[str, Any] = {"accounts": found.get_page(request.GET.get("page")), "search": search}
    if request.method == "POST":
        account_id = request.POST.get("account", "")
        link = invitations.make(admin) if "invite" in request.POST else resets.make(admin, account_id)
        context |= {"link": link, "address": public_address(request, path_of(link))}
    return render(request, "accounts/all.html", context)


@site_admin
@require_POST
def set_admin(request: HttpRequest, account_id: str) -> HttpResponse:
    account = admins.set_admin(user_of(request), account_id, "appoint" in request.POST)
    messages.success(request, f"{account} is {'now' if account.is_admin else 'no longer'} a site admin.")
    if account == request.user:
        return redirect("account")
    place = urlencode({name: request.GET[name] for name in ("name", "page") if name in request.GET})
    return redirect(f"{reverse('accounts')}?{place}".rstrip("?"))


urlpatterns = [
    path("accounts/", all_accounts, name="accounts"),
    path("accounts/first-admin/", first_admin, name="first-admin"),
    path("accounts/<str:account_id>/admin/", set_admin, name="account-admin"),
]
