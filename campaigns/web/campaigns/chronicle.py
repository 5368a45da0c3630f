"""A campaign's chronicle, and its posts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.models.post import MAX_CAPTION, MAX_TITLE, Post
from campaigns.services.campaigns import pictures
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.chronicle import entries, posts
from campaigns.sizes import size_in_words

from ..access import signed_in, uploads_up_to, watching
from ..fields import whole_number
from ..forms import with_plain_line_ends
from ..repeats import saves_by_htmx
from .frame import REFUSALS, Refused, page, reads_and_posts, seen_of

MAX_UPLOAD = 2 * pictures.MAX_BYTES
"""For all the photographs that are sent at once."""

_TAB = {"tab": "campaign-chronicle"}
_LIMITS = {
    "title": MAX_TITLE,
    "text": posts.MAX_TEXT,
    "caption": MAX_CAPTION,
    "photographs": posts.MAX_PHOTOGRAPHS,
    "bytes": MAX_UPLOAD,
    "size": size_in_words(MAX_UPLOAD),
}


@watching
@require_safe
def chronicle_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    context = {
        "chronicle": entries.page(seen, whole_number(request.GET, "page")),
        "may_write": posts.may_write(seen),
    }
    return page(request, seen, "campaigns/chronicle/page.html", context)


@watching
@require_safe
def post_page(request: HttpRequest, campaign_id: str, post_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    return page(
        request, seen, "campaigns/chronicle/post_page.html", _TAB | {"post": posts.get(seen, post_id)}
    )


def _text_of(request: HttpRequest) -> str:
    return with_plain_line_ends(request.POST.get("text", ""))


def _captions(request: HttpRequest, post: Post | None) -> dict[str, str | None]:
    removed = request.POST.getlist("remove")
    return {
        one.pk: None if one.pk in removed else request.POST.get(f"caption.{one.pk}", one.caption)
        for one in (post.photographs.all() if post else ())
    }


def _save(request: HttpRequest, seen: Seen, post: Post | None) -> Post:
    typed, files = request.POST, request.FILES.getlist("file")
    draft = {"title": typed.get("title", ""), "text": _text_of(request), "game": whole_number(typed, "game")}
    captions = typed.getlist("caption") + [""] * len(files)
    uploads = [posts.Upload(file, caption) for file, caption in zip(files, captions, strict=False)]
    if post is None:
        return posts.write(seen, draft, uploads)
    return posts.edit(seen, post.pk, draft, uploads, _captions(request, post))


def _games(seen: Seen) -> list[tuple[str, str]]:
    """Returns the games that a post can be about, the writer's own first."""
    games = (one for one in seen.campaign.games.values() if not one.is_bye)
    return [
        (str(one.id), f"Round {one.round}: {seen.title(one)}")
        for one in sorted(games, key=lambda one: (seen.seat.id not in one.players, -one.id))
    ]


def _form_context(request: HttpRequest, seen: Seen, post: Post | None) -> dict[str, Any]:
    draft: Any = {"game": request.GET.get("game", "")}
    if request.method == "POST":
        draft = request.POST
    elif post:
        draft = {"title": post.title, "text": post.text, "game": str(post.game or "")}
    captions = _captions(request, post)
    return _TAB | {
        "post": post,
        "draft": draft,
        "photographs": [(one, captions[one.pk]) for one in post.photographs.all()] if post else [],
        "unsent": request.FILES.getlist("file"),
        "unsent_captions": list(filter(None, request.POST.getlist("caption"))),
        "games": _games(seen),
        "limits": _LIMITS,
        "accept": pictures.ACCEPT,
    }


@signed_in
@saves_by_htmx
@reads_and_posts
@uploads_up_to(MAX_UPLOAD)
def post_form(request: HttpRequest, campaign_id: str, post_id: str | None = None) -> HttpResponse:
    """It is sent by htmx, so that a refusal or a lost connection leaves the chosen photographs in place."""
    seen, refused, by_htmx = seen_of(request, campaign_id), None, "HX-Request" in request.headers
    posts.must_write(seen)
    post = posts.editable(seen, post_id) if post_id else None
    if request.method == "POST":
        try:
            saved = _save(request, seen, post).get_absolute_url()
            return HttpResponseClientRedirect(saved) if by_htmx else redirect(saved)
        except REFUSALS as error:
            refused = Refused.by(error)
        if by_htmx:
            return render(request, "campaigns/chronicle/refusal.html", {"refused": refused}, status=400)
    return page(request, seen, "campaigns/chronicle/form.html", _form_context(request, seen, post), refused)


@signed_in
@require_POST
def preview(request: HttpRequest, campaign_id: str) -> HttpResponse:
    posts.must_write(seen_of(request, campaign_id))
    return render(request, "campaigns/chronicle/preview.html", {"text": _text_of(request)[: posts.MAX_TEXT]})


@signed_in
@require_POST
def delete_post(request: HttpRequest, campaign_id: str, post_id: str) -> HttpResponse:
    posts.delete(seen_of(request, campaign_id), post_id)
    messages.success(request, "The post was deleted.")
    return redirect("campaign-chronicle", campaign_id)


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}chronicle/", chronicle_page, name="campaign-chronicle"),
    path(f"{_CAMPAIGN}posts/new/", post_form, name="campaign-post-new"),
    path(f"{_CAMPAIGN}posts/preview/", preview, name="campaign-post-preview"),
    path(f"{_CAMPAIGN}posts/<str:post_id>/", post_page, name="campaign-post"),
    path(f"{_CAMPAIGN}posts/<str:post_id>/edit/", post_form, name="campaign-post-edit"),
    path(f"{_CAMPAIGN}posts/<str:post_id>/delete/", delete_post, name="campaign-post-delete"),
]
