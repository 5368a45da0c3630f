"""The list of battles, starting one, and joining a friend's."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from campaigns.models import User
from campaigns.rosters.starters import STARTERS
from campaigns.rosters.words import points_text
from campaigns.services.armies import armies
from campaigns.services.battles import battles, standing_results
from campaigns.services.errors import Conflict
from campaigns.services.lab import house_rules, rulesets, teaching
from campaigns.services.missions import in_battles, missions
from rules.core.ruleset import STANDARD
from rules.errors import Refusal

from ..access import signed_in, user_of
from ..armies.builder.review import with_link_to_fix
from ..fields import whole_number
from ..forms import Form, post_of
from ..lab.ruleset_form import RulesetPick
from ..qr_codes import link_with_qr_code
from .allies import AlliesForm

BATTLES_A_PAGE = 50
FRIEND, STARTER = "friend", "starter:"


class JoinForm(Form):
    army = forms.ChoiceField(label="Your army")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(post_of(request), initial=request.GET.dict())
        # A starter that was only taken as an opponent should not become the default army.
        rank = {army.name: place for place, army in enumerate(STARTERS.values(), 1)}
        owned = sorted(
            armies.owned_by(user_of(request)).defer("warnings"), key=lambda army: rank.get(army.name, 0)
        )
        own = [(army.pk, f"{army.name} ({points_text(army.total_points)} pts)") for army in owned]
        starters = [
            (STARTER + slug, f"{army.name} ({points_text(army.total_points)} pts)")
            for slug, army in STARTERS.items()
        ]
        self.groups = [group for group in (("Your armies", own), ("Starters", starters)) if group[1]]
        self.offer("army", self.groups)

    def offer(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


class SeatForm(JoinForm):
    """It asks for a side only where both have an open seat."""

    def __init__(self, request: HttpRequest, listing: battles.BattleListing) -> None:
        super().__init__(request)
        if len({seat.side for seat in listing.open_seats}) > 1:
            self.fields["side"] = forms.TypedChoiceField(
                label="Your side",
                choices=[(side, _side_in_words(listing, side)) for side in (0, 1)],
                coerce=int,
                widget=forms.RadioSelect,
            )


def _side_in_words(listing: battles.BattleListing, side: int) -> str:
    known = sorted((seat for seat in listing.seats if seat.accepted), key=lambda seat: seat.side != side)
    return (
        f"{'With' if known[0].side == side else 'Against'} {known[0].army}" if known else f"Side {side + 1}"
    )


class NewBattleForm(JoinForm):
    against = forms.ChoiceField(
        label="Against", help_text="If you pick a starter or one of your own armies, you run both sides."
    )
    first_army = forms.TypedChoiceField(
        label="First turn",
        choices=[(0, "Yours"), (1, "Theirs")],
        coerce=int,
        initial=0,
        required=False,
        widget=forms.RadioSelect,
    )
    dice = forms.ChoiceField(
        choices=[("server", "The server's"), ("typed", "Real dice")],
        initial="server",
        widget=forms.RadioSelect,
        help_text="You can change this for any attack.",
    )
    mission = forms.ChoiceField(required=False)
    ruleset = RulesetPick()

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        others = [(FRIEND, "A friend, by link or QR code"), *reversed(self.groups)]
        self.offer("against", others)
        self.allies = AlliesForm(request, others)
        self.initial.setdefault("against", STARTER + list(STARTERS)[-1])
        self.initial.setdefault("ruleset", teaching.for_next_battle(user_of(request)))
        RulesetPick.offer(self, user_of(request))
        self.offer("mission", [("", "No mission"), *missions.menu(user_of(request))])


def army_id_for(user: User, choice: str) -> str:
    """Returns the chosen army's id. A starter is added to the player's armies, unless they have it."""
    if not choice.startswith(STARTER):
        return choice
    slug = choice.removeprefix(STARTER)
    namesakes = armies.owned_by(user).filter(name=STARTERS[slug].name)
    same = next((army for army in namesakes if army.profile() == STARTERS[slug]), None)
    return (same or armies.from_starter(user, slug)).pk


@signed_in
@require_safe
def battle_list(request: HttpRequest) -> HttpResponse:
    page = max(1, whole_number(request.GET, "page") or 1)
    found = battles.of(user_of(request), offset=(page - 1) * BATTLES_A_PAGE, limit=BATTLES_A_PAGE + 1)
    results = standing_results.of([listing.row for listing in found[:BATTLES_A_PAGE]])
    offered = in_battles.of_battles([listing for listing in found if listing.can_accept])
    shown = [(one, results.get(one.id), offered.get(one.id)) for one in found[:BATTLES_A_PAGE]]
    context = {"battles": shown, "page": page, "more": len(found) > BATTLES_A_PAGE}
    return render(request, "battles/list.html", context)


@signed_in
def new_battle(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), NewBattleForm(request)
    if form.is_valid() and form.allies.is_valid():
        beside = form.allies.chosen()
        chosen = [form.cleaned_data[side] for side in ("army", "against")]
        try:
            with form.showing_refusals():
                ids = [army_id_for(user, choice) for choice in chosen if choice != FRIEND]
                allies = [
                    [None if one == FRIEND else army_id_for(user, one) for one in side] for side in beside
                ]
                saved = form.cleaned_data["ruleset"]
                ruleset, label = (saved.ruleset, saved.label) if saved else (STANDARD, "")
                mission = missions.chosen(user, form.cleaned_data["mission"])
                dice, first = form.cleaned_data["dice"], form.cleaned_data["first_army"] or 0
                return redirect(
                    battles.start(
                        user, ids, dice, ruleset, label, first_army=first, allies=allies, mission=mission
                    ).row
                )
        except Refusal as refusal:
            form.add_error(None, with_link_to_fix(refusal, user, [*chosen, *beside[0], *beside[1]]))
    return render(request, "battles/new.html", {"form": form}, status=form.status)


@signed_in
def join(request: HttpRequest, token: str) -> HttpResponse:
    user = user_of(request)
    listing = battles.invitation(user, token)
    if not listing.join_token:
        return redirect(listing.row)
    form = SeatForm(request, listing)
    if form.is_valid():
        try:
            with form.showing_refusals():
                army = army_id_for(user, form.cleaned_data["army"])
                return redirect(battles.join(user, token, army, form.cleaned_data.get("side")).row)
        except (Refusal, Conflict) as refusal:
            form.add_error(None, with_link_to_fix(refusal, user, [form.cleaned_data["army"]]))
    context = _challenge("battles/join.html", listing, "battle-join", token)
    return render(request, "lab/rulesets/challenge.html", context | {"form": form}, status=form.status)


def _challenge(page: str, listing: battles.BattleListing, route: str, key: str) -> dict[str, Any]:
    """Returns a challenge's context. Its rules and mission are at addresses under `route` with `key`."""
    ruleset, label = rulesets.of_battle(listing)
    return {
        "page": page,
        "listing": listing,
        "host": next((side for side in listing.seats if side.accepted), None),
        "mission": in_battles.of_battle(listing),
        "mission_url": reverse(f"{route}-mission", args=[key]),
        "rules_url": reverse(f"{route}-rules", args=[key]),
        "rules_label": label,
        "differences": len(house_rules.changes(STANDARD, ruleset)),
    }


def waiting_room(request: HttpRequest, listing: battles.BattleListing) -> HttpResponse:
    context = _challenge("battles/waiting.html", listing, "battle", listing.id)
    if listing.join_token:
        context |= link_with_qr_code(request, reverse("battle-join", args=[listing.join_token]))
    return render(request, "lab/rulesets/challenge.html", context)


@signed_in
@require_safe
def started(request: HttpRequest, battle_id: str) -> HttpResponse:
    listing = battles.listing_of(user_of(request), battle_id)
    waiting = listing.row.status == "waiting" and request.GET.get("awaited") in (None, listing.awaited)
    return HttpResponse(status=204) if waiting else HttpResponseClientRefresh()


@signed_in
@require_POST
def accept(request: HttpRequest, battle_id: str) -> HttpResponse:
    return redirect(battles.accept(user_of(request), battle_id).row)


@signed_in
@require_POST
def decline(request: HttpRequest, battle_id: str) -> HttpResponse:
    battles.decline(user_of(request), battle_id)
    return redirect("battles")


urlpatterns = [
    path("battles/", battle_list, name="battles"),
    path("battles/new/", new_battle, name="battle-new"),
    path("join/<str:token>/", join, name="battle-join"),
    path("battles/<str:battle_id>/started/", started, name="battle-started"),
    path("battles/<str:battle_id>/accept/", accept, name="battle-accept"),
    path("battles/<str:battle_id>/decline/", decline, name="battle-decline"),
]
