"""The forms that change how an army or a unit looks."""

from typing import Any

from django import forms
from django.http import HttpRequest

from campaigns.models.unit_look import MAX_NICKNAME
from campaigns.services.campaigns import looks, pictures
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.liveries import livery_of
from campaigns.services.campaigns.unit_histories import ServingUnit
from campaigns.sizes import size_in_words

from ..forms import Form


def _picture_field(label: str) -> forms.FileField:
    return forms.FileField(
        label=label,
        required=False,
        widget=forms.FileInput({"accept": pictures.ACCEPT}),
        help_text=f"JPEG, PNG, WebP or GIF, up to {size_in_words(pictures.MAX_BYTES)}.",
    )


def _sent(request: HttpRequest) -> dict[str, Any]:
    return {"data": request.POST, "files": request.FILES} if "look" in request.POST else {}


class ArmyLookForm(Form):
    # A colour input is never empty, so only a colour that differs from the one shown was chosen.
    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    colour = forms.CharField(widget=forms.ColorInput, required=False)
    no_colour = forms.BooleanField(label="Remove the colour", required=False)
    badge = _picture_field("Badge")
    no_badge = forms.BooleanField(label="Remove the badge", required=False)

    def __init__(self, request: HttpRequest, seen: Seen, seat: str) -> None:
        self.seen, self.seat, member = seen, seat, seen.member(seat)
        colour = member.colour or livery_of(seen, seat).colour
        super().__init__(**_sent(request), initial={"shown": colour, "colour": colour})
        for name, held in (("no_colour", member.colour), ("no_badge", member.badge_id)):
            if not held:
                del self.fields[name]
        if seen.campaign.team_of(seat):
            self.fields["colour"].help_text = "For this page and your battles. Others use your team's."

    def save(self) -> bool:
        """Returns whether it went through. If not, the form has its errors."""
        looks.must_own(self.seen, self.seat)
        if self.is_valid():
            data = self.cleaned_data
            with self.showing_refusals():
                colour = "" if data.get("no_colour") else looks.read_colour(data["colour"])
                if data["badge"] or data.get("no_badge"):
                    looks.set_badge(self.seen, self.seat, data["badge"], "badge")
                if colour != data["shown"]:
                    looks.set_colour(self.seen, self.seat, colour)
        return self.is_valid()


class UnitLookForm(Form):
    key = forms.CharField(widget=forms.HiddenInput, strip=False)
    nickname = forms.CharField(max_length=MAX_NICKNAME, required=False)
    picture = _picture_field("Picture")
    no_picture = forms.BooleanField(label="Remove the picture", required=False)

    def __init__(self, request: HttpRequest, seen: Seen, seat: str, unit: ServingUnit) -> None:
        self.seen, self.seat, self.unit = seen, seat, unit
        super().__init__(**_sent(request), initial={"key": unit.key, "nickname": unit.nickname})
        if unit.picture is None:
            del self.fields["no_picture"]

    def clean(self) -> None:
        if self.cleaned_data.get("key", self.unit.key) != self.unit.key:
            raise forms.ValidationError(
                "The army's list has changed. Open the unit again from its player's page."
            )

    def save(self) -> bool:
        """Returns whether it went through. If not, the form has its errors."""
        looks.must_own(self.seen, self.seat)
        if self.is_valid():
            data = self.cleaned_data
            with self.showing_refusals():
                if data["picture"] or data.get("no_picture"):
                    looks.set_unit_picture(self.seen, self.seat, self.unit.key, data["picture"], "picture")
                looks.set_nickname(self.seen, self.seat, self.unit.key, data["nickname"])
        return self.is_valid()
