"""The built-in missions and an account's own: reading, writing and sharing them."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify

from campaigns.models import User
from campaigns.models.base import ID_LENGTH, new_id
from campaigns.models.mission import SavedMission
from campaigns.rosters.documents import read_document
from campaigns.sizes import MEGABYTE, check_size, size_in_words
from rules.core.missions import MAX_SLUG, Mission
from rules.core.shapes import name_in
from rules.errors import BadInput
from rules.missions.built_in import BUILT_IN_MISSIONS
from rules.missions.reading import mission_data, read_mission

from ..errors import Forbidden, NotFound, TooMany
from ..files import File

MAX_MISSIONS = 100
MAX_FILE_BYTES = MEGABYTE // 4

Menu = list[tuple[str, list[tuple[str, str]]]]
"""Groups of (slug, name), each under a heading."""


def owned_by(user: User) -> QuerySet[SavedMission]:
    """Returns the account's missions, the last saved first."""
    return SavedMission.objects.filter(owner=user)


def of(user: User) -> list[Mission]:
    """Returns the built-in missions, then the account's own."""
    return [*BUILT_IN_MISSIONS.values(), *(saved.mission for saved in owned_by(user))]


def get(user: User, slug: str) -> Mission:
    """Returns a built-in mission, or one of the account's own."""
    return BUILT_IN_MISSIONS.get(slug) or _own(user, slug).mission


def editable(user: User, slug: str) -> Mission:
    """Returns one of the account's own."""
    return _own(user, slug).mission


def menu(user: User, lenders: Iterable[str] = ()) -> Menu:
    """Returns all that `chosen` accepts."""
    lent = SavedMission.objects.filter(owner__in=lenders).exclude(owner=user)
    groups = {
        "The organizers'": list(lent.values_list("slug", "name")),
        "Yours": list(owned_by(user).values_list("slug", "name")),
        "Built in": [(one.slug, one.name) for one in BUILT_IN_MISSIONS.values()],
    }
    return [(heading, listed) for heading, listed in groups.items() if listed]


def chosen(user: User, slug: str | None, lenders: Iterable[str] = ()) -> Mission | None:
    """Returns a request's `mission`, which may also belong to one of the accounts in `lenders`."""
    if not slug:
        return None
    if slug in BUILT_IN_MISSIONS:
        return BUILT_IN_MISSIONS[slug]
    if saved := _with_slug(SavedMission.objects.filter(owner__in=[user.pk, *lenders]), slug):
        return saved.mission
    raise BadInput("mission", f'there is no mission with the slug "{slug[:MAX_SLUG]}" for you to play')


def create(user: User, data: Any) -> Mission:
    """Saves and returns a new mission. Its slug is made here, with a random ending that nobody can guess."""
    words = slugify(name_in(data)).replace("_", "-")[: MAX_SLUG - ID_LENGTH - 1].split("-")
    mission = _checked(data, "-".join([*filter(None, words), new_id()]))
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # Two at once count one another.
        if owned_by(user).count() >= MAX_MISSIONS:
            raise TooMany(f"An account holds at most {MAX_MISSIONS} missions. Delete one first.")
        SavedMission.objects.create(owner=user, slug=mission.slug, name=mission.name, data=as_text(mission))
    return mission


def save(user: User, slug: str, data: Any) -> Mission:
    """Replaces the whole mission, which keeps its slug."""
    row, mission = _own(user, slug), _checked(data, slug)
    owned_by(user).filter(pk=row.pk).update(name=mission.name, data=as_text(mission), saved_at=timezone.now())
    return mission


def delete(user: User, slug: str) -> None:
    _own(user, slug).delete()


def upload(user: User, data: bytes) -> Mission:
    """Adds the mission in a JSON or TOML file."""
    check_size(data, MAX_FILE_BYTES)
    return create(user, read_document(data))


def as_file(mission: Mission) -> File:
    content = msgspec.json.format(msgspec.json.encode(mission_data(mission))) + b"\n"
    return File(content, "application/json", mission.name, "json")


def as_text(mission: Mission | None) -> str:
    """Returns the mission as the JSON that a row holds, or "" for none."""
    return msgspec.json.encode(mission).decode() if mission else ""


def from_text(text: str) -> Mission | None:
    return msgspec.json.decode(text, type=Mission) if text else None


def _own(user: User, slug: str) -> SavedMission:
    if slug in BUILT_IN_MISSIONS:
        raise Forbidden("A built-in mission cannot be changed. Make a copy of it instead.")
    if saved := _with_slug(owned_by(user), slug):
        return saved
    raise NotFound("You have no such mission.")


def _with_slug(among: QuerySet[SavedMission], slug: str) -> SavedMission | None:
    return among.filter(slug=slug).first() if slug.replace("-", "").isalnum() else None


def _checked(data: Any, slug: str) -> Mission:
    mission = read_mission(data, slug)
    # Whatever is saved must come back from its own file.
    if len(as_file(mission).content) > MAX_FILE_BYTES:
        raise BadInput(
            "special_rules", f"make the file larger than the limit of {size_in_words(MAX_FILE_BYTES)}"
        )
    return mission
