"""Chapters' titles and briefings. A briefing that is held back is exported only for an organizer."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from campaigns.models.chapter import ChapterText
from rules.campaign.commands import MAX_ROUNDS, Number

from .. import chapters
from ..access import Seen
from ..extras import Arrival, Kind


class ExportedText(Struct):
    round: Number
    title: chapters.Title = ""
    briefing: chapters.Briefing = ""
    held_back: bool = False


def _export(seen: Seen) -> Iterator[ExportedText]:
    for one in chapters.of(seen):
        if one.title or one.briefing or one.held_back:
            yield ExportedText(one.round, one.title, one.briefing or "", one.held_back)


def _arrive(arrival: Arrival, texts: list[ExportedText]) -> list[ChapterText]:
    planned = {one.round: one for one in texts if one.round in arrival.campaign.chapters}
    return [ChapterText(campaign_id=arrival.id, **asdict(one)) for one in planned.values()]


KIND = Kind(
    name="chapter_texts",
    shape=ExportedText,
    limit=MAX_ROUNDS,
    export=_export,
    arrive=_arrive,
    of_campaign=lambda campaign_id: [ChapterText.objects.filter(campaign=campaign_id)],
)
