"""A campaign's chronicle: recaps of its games, and posts."""

from datetime import datetime
from typing import Annotated

from django.urls import path
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.post import Post
from campaigns.narration.recaps.record import Mention
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.chronicle import entries, posts, recaps
from campaigns.services.errors import NotFound
from campaigns.templatetags.markdown import markdown
from rules.errors import BadInput

from ..paging import BY_OFFSET, by_offset, by_stretch
from ..schema import documented
from ..uploads import Upload, uploaded
from .base import CampaignView
from .pictures import PictureUploadView, ShownPicture


class ShownPhotograph(Struct):
    picture: ShownPicture
    caption: str


class ShownPost(Struct, kw_only=True):
    id: str
    by: Annotated[str | None, Meta(description="The seat that wrote it, or null for a former member.")]
    author: Annotated[str, Meta(description="The writer's name.")]
    title: str
    text: posts.Text
    html: Annotated[str, Meta(description="The text as a page shows it.")]
    game: int | None
    round: int
    created_at: datetime
    edited_at: datetime | None
    photographs: list[ShownPhotograph]

    @classmethod
    def of(cls, seen: Seen, post: Post) -> "ShownPost":
        return cls(
            id=post.pk,
            by=post.member_id,
            author=posts.author_of(seen, post),
            title=post.title,
            text=post.text,
            html=str.__str__(markdown(post.text)),
            game=post.game,
            round=post.round,
            created_at=post.created_at,
            edited_at=post.edited_at,
            photographs=[
                ShownPhotograph(ShownPicture.of(one.picture), one.caption) for one in post.photographs.all()
            ],
        )


class PostChanges(Struct, forbid_unknown_fields=True):
    title: posts.Title | UnsetType = UNSET
    text: posts.Text | UnsetType = UNSET
    game: int | UnsetType | None = UNSET
    captions: Annotated[
        dict[str, posts.Caption | None],
        Meta(description="New captions by picture id. Null removes that photograph."),
    ] = {}


class PhotographUpload(Upload):
    caption: posts.Caption = ""


class GameRecap(Struct):
    game: int
    text: str
    attested: Annotated[
        bool, Meta(description="True if the players only reported the game, and logged no battle.")
    ]
    battle: str | None
    units: Annotated[list[Mention], Meta(description="The units that the text names.")]

    @classmethod
    def of(cls, recap: recaps.Recap) -> "GameRecap":
        return cls(recap.game.id, recap.text, recap.attested, recap.game.battle, recap.units)


class ChronicleEntry(Struct):
    kind: entries.Kind
    round: Annotated[int, Meta(description="0 for an entry from before round 1.")]
    title: str
    text: Annotated[str, Meta(description="Markdown for a post or a chapter, and otherwise plain text.")]
    at: datetime | None
    recap: GameRecap | None
    post: ShownPost | None

    @classmethod
    def of(cls, seen: Seen, entry: entries.Entry) -> "ChronicleEntry":
        recap = GameRecap.of(entry.recap) if entry.recap else None
        post = ShownPost.of(seen, entry.post) if entry.post else None
        return cls(entry.kind, entry.round, entry.title, entry.text, entry.at, recap, post)


class Chronicle(CampaignView):
    @documented(
        "Read the chronicle, newest first", responses={200: list[ChronicleEntry]}, parameters=BY_OFFSET
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)

        def read(start: int, stop: int) -> list[ChronicleEntry]:
            return [
                ChronicleEntry.of(seen, one)
                for one in entries.at_places(seen, entries.places(seen)[start:stop])
            ]

        return by_stretch(request, read)


class OneRecap(CampaignView):
    @documented("Read a settled game's recap", responses={200: GameRecap})
    def get(self, request: Request, campaign_id: str, game: int) -> Response:
        seen = self.seen(campaign_id)
        if (recap := recaps.of(seen, seen.game(game))) is None:
            raise NotFound("A game has a recap once it is settled.")
        return Response(GameRecap.of(recap))


class Posts(CampaignView):
    @documented("List the posts, newest first", responses={200: list[ShownPost]}, parameters=BY_OFFSET)
    def get(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        return by_offset(request, posts.of(seen), lambda post: ShownPost.of(seen, post))

    @documented("Write a post", request=posts.PostDraft, responses={201: ShownPost})
    def post(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        return Response(ShownPost.of(seen, posts.write(seen, request.data)), status=201)


class OnePost(CampaignView):
    @documented("Read a post", responses={200: ShownPost})
    def get(self, request: Request, campaign_id: str, post_id: str) -> Response:
        seen = self.seen(campaign_id)
        return Response(ShownPost.of(seen, posts.get(seen, post_id)))

    @documented("Change your post", request=PostChanges, responses={200: ShownPost})
    def patch(self, request: Request, campaign_id: str, post_id: str) -> Response:
        seen = self.seen(campaign_id)
        held = {one.pk for one in posts.editable(seen, post_id).photographs.all()}
        changes = {
            name: value for name, value in asdict(self.body(PostChanges)).items() if value is not UNSET
        }
        captions = changes.pop("captions")
        if not captions.keys() <= held:
            raise BadInput("captions", "must name only this post's pictures")
        return Response(ShownPost.of(seen, posts.edit(seen, post_id, changes, captions=captions)))

    @documented("Delete a post, as its author or an organizer", responses={204: None})
    def delete(self, request: Request, campaign_id: str, post_id: str) -> Response:
        posts.delete(self.seen(campaign_id), post_id)
        return Response(status=204)


class Photographs(PictureUploadView):
    @documented(
        "Add a photograph to your post",
        request={"multipart/form-data": PhotographUpload},
        responses={201: ShownPost},
    )
    def post(self, request: Request, campaign_id: str, post_id: str) -> Response:
        seen = self.seen(campaign_id)
        posts.editable(seen, post_id)
        upload = posts.Upload(uploaded(request), request.POST.get("caption", ""))
        return Response(ShownPost.of(seen, posts.edit(seen, post_id, {}, [upload])), status=201)


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}chronicle/", Chronicle.as_view(), name="campaign-chronicle"),
    path(f"{_CAMPAIGN}games/<int:game>/recap/", OneRecap.as_view(), name="campaign-recap"),
    path(f"{_CAMPAIGN}posts/", Posts.as_view(), name="campaign-posts"),
    path(f"{_CAMPAIGN}posts/<str:post_id>/", OnePost.as_view(), name="campaign-post"),
    path(
        f"{_CAMPAIGN}posts/<str:post_id>/photographs/",
        Photographs.as_view(),
        name="campaign-post-photographs",
    ),
]
