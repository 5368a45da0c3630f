"""Writing, changing and deleting the chronicle's posts."""

from collections.abc import Mapping, Sequence
from typing import IO, Annotated, NamedTuple

from django.db.models import Count, Prefetch, Q, QuerySet
from django.utils import timezone
from msgspec import Meta, Struct

from campaigns import store
from campaigns.models.post import MAX_CAPTION, MAX_TITLE, Photograph, Post
from rules.core.shapes import read
from rules.errors import BadInput

from ...errors import Forbidden, NotFound, TooMany
from .. import pictures
from ..access import Seen

MAX_TEXT = 10_000
MAX_PHOTOGRAPHS = 8
MAX_FOR_A_MEMBER = 200
MAX_FOR_A_CAMPAIGN = 1000

Title = Annotated[str, Meta(max_length=MAX_TITLE)]
Text = Annotated[str, Meta(max_length=MAX_TEXT, description="Markdown.")]
Caption = Annotated[str, Meta(max_length=MAX_CAPTION)]


class PostDraft(Struct, forbid_unknown_fields=True):
    title: Title
    text: Text = ""
    game: Annotated[int | None, Meta(description="The game that it is about.")] = None


class Upload(NamedTuple):
    file: IO[bytes]
    caption: str = ""


class _Ready(NamedTuple):
    picture: pictures.Prepared
    caption: str


def of(seen: Seen) -> QuerySet[Post]:
    """Returns the posts, newest first, with their photographs."""
    photographs = Prefetch("photographs", Photograph.objects.select_related("picture"))
    return Post.objects.filter(campaign=seen.id).prefetch_related(photographs)


def get(seen: Seen, post_id: str) -> Post:
    if (post := of(seen).filter(pk=post_id).first()) is None:
        raise NotFound("There is no such post. It may have been deleted.")
    return post


def may_write(seen: Seen) -> bool:
    return seen.plays or seen.organizes


def must_write(seen: Seen) -> None:
    if not may_write(seen):
        raise Forbidden("Only this campaign's players and organizers can write in its chronicle.")


def may_edit(seen: Seen, post: Post) -> bool:
    return may_write(seen) and seen.made(post.author_id, post.member_id)


def may_delete(seen: Seen, post: Post) -> bool:
    return seen.organizes or seen.made(post.author_id, post.member_id)


def editable(seen: Seen, post_id: str) -> Post:
    if not may_edit(seen, post := get(seen, post_id)):
        raise Forbidden("Only its author can change a post.")
    return post


def author_of(seen: Seen, post: Post) -> str:
    return seen.name(post.member_id) if post.member_id else "A former member"


def _checked(seen: Seen, data: object) -> PostDraft:
    draft = read(data, PostDraft)
    if not (title := " ".join(draft.title.split())):
        raise BadInput("title", "cannot be blank")
    if draft.game is not None and draft.game not in seen.campaign.games:
        raise BadInput("game", "is not one of this campaign's games")
    return PostDraft(title, draft.text.strip("\n").rstrip(), draft.game)


def _caption(typed: str) -> str:
    if len(caption := " ".join(read(typed, str).split())) > MAX_CAPTION:
        raise BadInput("caption", f"must be at most {MAX_CAPTION} characters")
    return caption


def _check_photographs(count: int) -> None:
    if count > MAX_PHOTOGRAPHS:
        raise BadInput("photographs", f"are limited to {MAX_PHOTOGRAPHS} in a post, and that makes {count}")


def _prepared(seen: Seen, uploads: Sequence[Upload], held: int) -> list[_Ready]:
    _check_photographs(held + len(uploads))
    ready = []
    for file, caption in uploads:
        caption = _caption(caption)
        try:
            ready.append(_Ready(pictures.prepare(seen, file, "post"), caption))
        except BadInput as error:
            name = str(getattr(file, "name", "") or f"Number {len(ready) + 1}")[:80]
            raise BadInput("file", f"“{name}” {error.message}") from None
    return ready


def _attach(seen: Seen, post: Post, ready: Sequence[_Ready]) -> None:
    held = list(Photograph.objects.filter(post=post).values_list("position", flat=True))
    _check_photographs(len(held) + len(ready))
    for position, (picture, caption) in enumerate(ready, max(held, default=-1) + 1):
        Photograph.objects.create(
            post=post, picture=pictures.keep(seen, picture), caption=caption, position=position
        )


def write(seen: Seen, data: object, uploads: Sequence[Upload] = ()) -> Post:
    """Returns a new post of this `PostDraft`. All of it is kept, or none."""
    must_write(seen)
    assert seen.me
    draft, ready = _checked(seen, data), _prepared(seen, uploads, 0)
    with store.locking(seen.id):
        held = seen.row.posts.aggregate(all=Count("pk"), own=Count("pk", filter=Q(member=seen.me)))
        if held["own"] >= MAX_FOR_A_MEMBER:
            raise TooMany(f"You can keep {MAX_FOR_A_MEMBER} posts in a campaign. Delete one first.")
        if held["all"] >= MAX_FOR_A_CAMPAIGN:
            raise TooMany(f"A campaign holds {MAX_FOR_A_CAMPAIGN:,} posts. Delete one first.")
        post = seen.row.posts.create(
            member=seen.me,
            author_id=seen.me.user_id,
            title=draft.title,
            text=draft.text,
            game=draft.game,
            round=seen.campaign.round,
            seq=seen.campaign.seq,
        )
        _attach(seen, post, ready)
    return get(seen, post.pk)


def edit(
    seen: Seen,
    post_id: str,
    changes: Mapping[str, object],
    uploads: Sequence[Upload] = (),
    captions: Mapping[str, str | None] | None = None,
) -> Post:
    """Returns the post with these fields changed. `captions` are by picture, and None takes one out."""
    post, captions = editable(seen, post_id), captions or {}
    draft = _checked(seen, {"title": post.title, "text": post.text, "game": post.game, **changes})
    held = {one.picture_id: one.caption for one in post.photographs.all()}
    kept = {key: _caption(text) for key in held if (text := captions.get(key, held[key])) is not None}
    ready = _prepared(seen, uploads, len(kept))
    with store.locking(seen.id):
        post = get(seen, post_id)
        if (draft.title, draft.text) != (post.title, post.text):
            post.edited_at = timezone.now()
        post.title, post.text, post.game = draft.title, draft.text, draft.game
        post.save(update_fields=["title", "text", "game", "edited_at"])
        pictures.discard(*(held.keys() - kept.keys()))
        for key, caption in kept.items() - held.items():
            Photograph.objects.filter(pk=key).update(caption=caption)
        _attach(seen, post, ready)
    return get(seen, post_id)


def delete(seen: Seen, post_id: str) -> None:
    """Deletes a post and its photographs."""
    with store.locking(seen.id):
        if not may_delete(seen, post := get(seen, post_id)):
            raise Forbidden("Only its author or an organizer can delete a post.")
        pictures.discard(*(one.picture_id for one in post.photographs.all()))
        post.delete()
