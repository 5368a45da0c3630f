"""The forms of the page that plans chapters: one for each round, and one that adds a run of them."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict
from django.utils import timezone

from campaigns.services.campaigns import deadlines
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.chapters import ChapterChanges, ShownChapter
from campaigns.services.missions.missions import Menu
from rules.campaign.chapters import deadline_of
from rules.campaign.commands import MAX_AHEAD
from rules.campaign.limits import fit
from rules.core.missions import MAX_BRIEFING
from rules.core.profiles import MAX_NAME, MAX_POINTS
from rules.missions.built_in import BUILT_IN_MISSIONS

from ..forms import Form, ParagraphsField

PINNED = "="
"""Stands for the mission as it is pinned already. No slug is spelt so."""


def _time_field(label: str) -> forms.CharField:
    widget = forms.TextInput({"type": "datetime-local"})
    return forms.CharField(label=label, required=False, max_length=64, widget=widget)


def _on_the_clock(seen: Seen, moment: datetime | None) -> str:
    return f"{moment.astimezone(ZoneInfo(seen.row.time_zone)):%Y-%m-%dT%H:%M}" if moment else ""


class ChapterForm(Form):
    """Only the fields that were changed are saved, so two organizers do not undo each other's work."""

    title = forms.CharField(required=False, max_length=MAX_NAME)
    starts = _time_field("Starts")
    deadline = _time_field("Deadline")
    points_limit = forms.IntegerField(required=False, min_value=1, max_value=MAX_POINTS)
    mission = forms.CharField(required=False, max_length=MAX_NAME)
    briefing = ParagraphsField(
        required=False,
        max_length=MAX_BRIEFING,
        error_messages={"max_length": f"Briefing is past the limit of {MAX_BRIEFING:,} characters."},
        widget=forms.Textarea({"rows": 5}),
        help_text=f"Markdown, up to {MAX_BRIEFING:,} characters.",
    )
    held_back = forms.BooleanField(
        required=False, label="Hide the briefing from players until the chapter opens"
    )
    remove = forms.BooleanField(required=False, label="Remove this chapter")

    def __init__(
        self, seen: Seen, number: int, chapter: ShownChapter | None, menu: Menu, posted: QueryDict | None
    ) -> None:
        due = deadlines.moment_of(deadline_of(seen.campaign, number) or "")
        initial: dict[str, Any] = {"deadline": _on_the_clock(seen, due)}
        choices: list[tuple[str, Any]] = [("", "Any mission"), *menu]
        if chapter:
            initial |= {name: getattr(chapter, name) for name in ("title", "briefing", "held_back")}
            initial |= {"starts": _on_the_clock(seen, chapter.starts), "points_limit": chapter.points_limit}
        if chapter and chapter.mission:
            initial["mission"] = PINNED
            choices.insert(0, (PINNED, chapter.mission.name))
        super().__init__(posted, prefix=str(number), initial=initial)
        self.number, self.chapter, self.opened = number, chapter, seen.campaign.rounds.get(number)
        self.fields["mission"].widget = forms.Select(choices=choices)
        usual = seen.campaign.terms.points_limit
        self.fields["points_limit"].widget.attrs["placeholder"] = usual or "No limit"
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[int, ChapterChanges | None]:
        if self.cleaned_data["remove"]:
            return {self.number: None} if self.chapter else {}
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name != "remove"}
        if changed.get("mission") == PINNED:
            del changed["mission"]
        return {self.number: ChapterChanges(**changed)} if changed else {}


class RunForm(Form):
    """Chapters of one length, back to back, whose limit rises by the same step."""

    first = forms.IntegerField(min_value=1, widget=forms.HiddenInput)
    count = forms.IntegerField(label="How many", min_value=1, max_value=MAX_AHEAD)
    starts = forms.DateField(
        label="First day", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    days = forms.IntegerField(label="Days in each", min_value=1, max_value=366)
    points_limit = forms.IntegerField(
        label="First points limit", required=False, min_value=1, max_value=MAX_POINTS
    )
    rise = forms.IntegerField(label="Limit rises by", required=False, min_value=0, max_value=MAX_POINTS)
    missions = forms.BooleanField(label="Give them the built-in missions in turn", required=False)

    def __init__(self, seen: Seen, posted: QueryDict | None) -> None:
        campaign, zone = seen.campaign, ZoneInfo(seen.row.time_zone)
        last = max([campaign.round, *campaign.chapters])
        due, starts = deadlines.moment_of(deadline_of(campaign, last) or ""), timezone.localdate(None, zone)
        initial = {
            "first": last + 1,
            "count": 1 if campaign.chapters else 6,
            "starts": max(starts, due.astimezone(zone).date() + timedelta(1)) if due else starts,
            "days": 7,
            "points_limit": fit(campaign, None, last).limit,
        }
        super().__init__(posted, prefix="run", initial=initial, use_required_attribute=False)
        self.fields["points_limit"].widget.attrs["placeholder"] = "No limit"
        self.fields["rise"].widget.attrs["placeholder"] = "0"

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("first") != self.initial["first"]:
            self.add_error(
                None, "The plan has changed since you opened this page. Open it again to add more."
            )
        if given.get("starts") and not 2000 <= given["starts"].year <= 2900:
            self.add_error("starts", "First day must be in a year from 2000 to 2900.")
        limit, rise = given.get("points_limit"), given.get("rise") or 0
        if rise and not limit and "points_limit" not in self.errors:
            self.add_error("points_limit", "Give the first limit too.")
        elif (limit or 0) + rise * (given.get("count", 1) - 1) > MAX_POINTS:
            self.add_error("rise", f"The last limit would be over {MAX_POINTS:,}.")

    def changes(self) -> dict[int, ChapterChanges | None]:
        given, slugs = self.cleaned_data, list(BUILT_IN_MISSIONS)
        first_day: date | None = given["starts"]

        def day(after: int) -> str | None:
            return str(first_day + timedelta(after)) if first_day else None

        return {
            given["first"] + place: ChapterChanges(
                starts=day(place * given["days"]),
                deadline=day((place + 1) * given["days"] - 1),
                points_limit=given["points_limit"] and given["points_limit"] + place * (given["rise"] or 0),
                mission=slugs[(given["first"] + place - 1) % len(slugs)] if given["missions"] else None,
            )
            for place in range(given["count"])
        }
