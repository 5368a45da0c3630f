"""A campaign's chapters: each round's plan from the log, with the words that its organizers wrote."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from campaigns.models import User
from campaigns.models.chapter import ChapterText
from rules.campaign import commands as c
from rules.campaign.chapters import deadline_of
from rules.campaign.events import ChapterChanged
from rules.campaign.limits import fit
from rules.campaign.state import Campaign, Chapter, PinnedMission
from rules.core.missions import MAX_BRIEFING, Mission, Slug
from rules.core.profiles import MAX_NAME, MAX_POINTS
from rules.errors import BadInput, Impossible

from ..errors import NotFound
from ..missions import in_campaigns
from . import acts, deadlines
from .access import Seen

Title = Annotated[str, Meta(max_length=MAX_NAME)]
Briefing = Annotated[str, Meta(max_length=MAX_BRIEFING)]
_WORDS = ("title", "briefing", "held_back")


class ChapterChanges(Struct, forbid_unknown_fields=True):
    """Only what is given changes. A time with no offset is read on the campaign's clock."""

    title: Title | UnsetType = UNSET
    briefing: Briefing | UnsetType = UNSET
    held_back: bool | UnsetType = UNSET
    starts: deadlines.Typed | UnsetType | None = UNSET
    deadline: deadlines.Typed | UnsetType | None = UNSET
    points_limit: Annotated[int, Meta(ge=1, le=MAX_POINTS)] | UnsetType | None = UNSET
    mission: Slug | UnsetType | None = UNSET


class ChapterMission(Struct):
    slug: str
    name: str


class ShownChapter(Struct, kw_only=True):
    round: int
    status: Literal["coming", "open", "closed"]
    title: str
    briefing: str | None
    """Markdown. Null while it is held back from you."""
    held_back: bool
    starts: datetime | None
    deadline: datetime | None
    points_limit: int | None
    """The chapter's own limit, if it has one."""
    limit_in_force: int | None
    """The chapter's own limit, or else the campaign's."""
    mission: ChapterMission | None

    @property
    def heading(self) -> str:
        return f"Chapter {self.round}{f': {self.title}' if self.title else ''}"


def _is_held_back(campaign: Campaign, text: ChapterText) -> bool:
    """Whether only organizers may read its briefing yet."""
    return text.held_back and text.round not in campaign.rounds


def _shown(seen: Seen, chapter: Chapter, text: ChapterText) -> ShownChapter:
    campaign, opened = seen.campaign, seen.campaign.rounds.get(chapter.round)
    return ShownChapter(
        round=chapter.round,
        status="coming" if opened is None else "closed" if opened.closed else "open",
        title=text.title,
        briefing=None if _is_held_back(campaign, text) and not seen.organizes else text.briefing,
        held_back=_is_held_back(campaign, text),
        starts=deadlines.moment_of(chapter.starts or ""),
        deadline=deadlines.moment_of(deadline_of(campaign, chapter.round) or ""),
        points_limit=chapter.points_limit,
        limit_in_force=fit(campaign, None, chapter.round).limit,
        mission=ChapterMission(chapter.mission.slug, chapter.mission.name) if chapter.mission else None,
    )


def of(seen: Seen, *rounds: int) -> list[ShownChapter]:
    """Returns the chapters of these rounds, or else all, in order. It costs one query, or none."""
    plans = [one for number, one in sorted(seen.campaign.chapters.items()) if number in rounds or not rounds]
    rows = ChapterText.objects.filter(campaign=seen.row, round__in=[one.round for one in plans])
    texts = {row.round: row for row in rows}
    return [_shown(seen, one, texts.get(one.round, ChapterText())) for one in plans]


def get(seen: Seen, number: int) -> ShownChapter:
    if found := of(seen, number):
        return found[0]
    raise NotFound("There is no such chapter in this campaign.")


def mission_in(seen: Seen, number: int) -> Mission:
    chapter = seen.campaign.chapters.get(number)
    if chapter is None or chapter.mission is None:
        raise NotFound("There is no such chapter, or it has no mission.")
    return whole_mission(seen, chapter.mission)


def whole_mission(seen: Seen, pinned: PinnedMission) -> Mission:
    """Returns the mission as it was when its chapter was planned."""
    event = store.event_at(CAMPAIGN, seen.id, pinned.seq)
    if (
        isinstance(event, ChapterChanged)
        and isinstance(event.command, c.PlanChapter)
        and event.command.mission
    ):
        return event.command.mission
    raise NotFound("The log does not hold that mission.")


class BadChapter(BadInput):
    """Bad input, with the round of the chapter that it is in."""

    def __init__(self, round: int, error: BadInput) -> None:
        super().__init__(error.field, error.message)
        self.round = round


def plan(user: User, campaign_id: str, changes: Mapping[int, ChapterChanges | None]) -> Seen:
    """Makes or changes the chapters of these rounds, all or none. None removes one."""
    with acts.session(user, campaign_id) as opened:
        _plan(opened, changes)
    return opened.seen


def add(user: User, campaign_id: str, further: Sequence[ChapterChanges]) -> list[ShownChapter]:
    """Plans chapters for the rounds after the last that is planned or opened, and returns them."""
    with acts.session(user, campaign_id) as opened:
        campaign = opened.seen.campaign
        first = max([campaign.round, *campaign.chapters]) + 1
        planned = dict(enumerate(further, first))
        try:
            _plan(opened, planned)
        except BadChapter as error:
            raise BadInput(f"chapters[{error.round - first}].{error.field}", error.message) from None
    return of(opened.seen, *planned)


def _plan(opened: acts.Session, changes: Mapping[int, ChapterChanges | None]) -> None:
    opened.seen.must_organize()
    for number, wanted in sorted(changes.items()):
        try:
            if wanted is None:
                _remove(opened, number)
            else:
                _change(opened, number, {k: v for k, v in asdict(wanted).items() if v is not UNSET})
        except BadInput as error:
            raise BadChapter(number, error) from None


def _remove(opened: acts.Session, number: int) -> None:
    get(opened.seen, number)
    opened.send(c.RemoveChapter(round=number))
    ChapterText.objects.filter(campaign=opened.seen.row, round=number).delete()


def _change(opened: acts.Session, number: int, given: dict[str, Any]) -> None:
    seen, was = opened.seen, opened.seen.campaign.chapters.get(number)
    if not 1 <= number <= c.MAX_ROUNDS:
        raise Impossible("limit", f"A chapter is for one of the rounds 1 to {c.MAX_ROUNDS}.")
    now = c.PlanChapter(
        round=number,
        starts=was.starts if was else None,
        deadline=deadline_of(seen.campaign, number),
        points_limit=was.points_limit if was else None,
        keep_mission=bool(was and was.mission),
    )
    wanted = replace(now, points_limit=given.get("points_limit", now.points_limit))
    for field in ("starts", "deadline"):
        if field in given:
            instant = deadlines.instant_for(field, given[field], seen.row.time_zone, late=field == "deadline")
            wanted = replace(wanted, **{field: instant})
    if "mission" in given:
        mission = in_campaigns.chosen(opened.user, seen, given["mission"])
        if mission != (whole_mission(seen, was.mission) if was and was.mission else None):
            wanted = replace(wanted, mission=mission, keep_mission=False)
    if was is None or wanted != now:
        opened.send(wanted)
    if words := {field: given[field] for field in _WORDS if field in given}:
        if "title" in words:
            words["title"] = " ".join(words["title"].split())
        ChapterText.objects.update_or_create(campaign=seen.row, round=number, defaults=words)
