"""The chronicle's posts, with the captions of their photographs."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

from django.db.models import Model
from msgspec import Meta, Struct

from campaigns.models.post import Photograph, Post
from rules.errors import BadInput

from .. import extras
from ..access import Seen
from ..chronicle import posts

_Time = Annotated[datetime, Meta(tz=True)]
_Count = Annotated[int, Meta(ge=0)]
_EARLIEST, _LATEST = datetime(2000, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class ExportedPhotograph(Struct):
    picture: str
    caption: posts.Caption = ""


class ExportedPost(Struct, kw_only=True):
    member: str | None = None
    title: Annotated[posts.Title, Meta(min_length=1)]
    text: posts.Text = ""
    game: int | None = None
    round: _Count
    seq: _Count
    created_at: _Time
    edited_at: _Time | None = None
    photographs: Annotated[list[ExportedPhotograph], Meta(max_length=posts.MAX_PHOTOGRAPHS)] = []


def _export(seen: Seen) -> Iterator[ExportedPost]:
    for post in posts.of(seen).reverse():
        yield ExportedPost(
            member=post.member_id,
            title=post.title,
            text=post.text,
            game=post.game,
            round=post.round,
            seq=post.seq,
            created_at=post.created_at,
            edited_at=post.edited_at,
            photographs=[ExportedPhotograph(one.picture_id, one.caption) for one in post.photographs.all()],
        )


def _arrive(arrival: extras.Arrival, given: list[ExportedPost]) -> list[Model]:
    campaign, rows, photographs = arrival.campaign, list[Model](), list[Model]()
    for index, one in enumerate(given):
        for field in ("created_at", "edited_at"):
            if (at := getattr(one, field)) and not _EARLIEST < at < _LATEST:
                raise BadInput(f"[{index}].{field}", "is not a time at which a post can have been written")
        post = Post(
            campaign_id=arrival.id,
            member_id=arrival.member(one.member),
            title=one.title,
            text=one.text,
            game=one.game if one.game in campaign.games else None,
            round=min(one.round, campaign.round),
            seq=min(one.seq, campaign.seq),
            created_at=one.created_at,
            edited_at=one.edited_at,
        )
        rows.append(post)
        photographs += [
            Photograph(post=post, picture_id=picture, caption=photograph.caption, position=position)
            for position, photograph in enumerate(one.photographs)
            if (picture := arrival.picture(photograph.picture))
        ]
    return rows + photographs


KIND = extras.Kind(
    name="posts",
    shape=ExportedPost,
    limit=posts.MAX_FOR_A_CAMPAIGN,
    export=_export,
    arrive=_arrive,
    of_campaign=lambda campaign_id: [Post.objects.filter(campaign=campaign_id)],
    # Those written here go with their author's account.
    of_member=lambda member: [Post.objects.filter(member=member, author=None)],
)
