"""Before the first die: the list of battles, starting one, and joining a friend's."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from campaigns.models import User
from campaigns.rosters.starters import STARTERS
from campaigns.services import armies, battles, house_rules, rulesets
from campaigns.services.errors import Conflict
from campaigns.templatetags.units import points
from rules.errors import Refusal
from rules.ruleset import STANDARD

from ..access import signed_in, user_of
from ..builder.review import with_link_to_fix
from ..forms import Form
from ..ruleset_form import RulesetPick
from .fields import whole_number
from .sharing import link_to

BATTLES_A_PAGE = 50
FRIEND, STARTER = "friend", "starter:"


class JoinForm(Form):
    army = forms.ChoiceField(label="Your army")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None, initial=request.GET.dict())
        # A starter that was only taken as an opponent should not become the default army.
        rank = {army.name: place for place, army in enumerate(STARTERS.values(), 1)}
        owned = sorted(
            armies.owned_by(user_of(request)).defer("warnings"), key=lambda army: rank.get(army.name, 0)
        )
        own = [(army.pk, f"{army.name} ({points(army.total_points)} pts)") for army in owned]
        starters = [
            (STARTER + slug, f"{army.name} ({points(army.total_points)} pts)")
            for slug, army in STARTERS.items()
        ]
        self.groups = [group for group in (("Your armies", own), ("Starters", starters)) if group[1]]
        self.offer("army", self.groups)

    def offer(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


class NewBattleForm(JoinForm):
    against = forms.ChoiceField(
        label="Against", help_text="With a starter or an army of yours, this account runs both sides."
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
        help_text="Any one attack can still go the other way.",
    )
    ruleset = RulesetPick()

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.offer("against", [(FRIEND, "A friend, by link or QR code"), *reversed(self.groups)])
        self.initial.setdefault("against", STARTER + list(STARTERS)[-1])
        RulesetPick.offer(self, user_of(request))


def army_id_for(user: User, choice: str) -> str:
    """A starter is added to the player's armies once, and used again while it is unchanged."""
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
    context = {"battles": found[:BATTLES_A_PAGE], "page": page, "more": len(found) > BATTLES_A_PAGE}
    return render(request, "battles/list.html", context)


@signed_in
def new_battle(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), NewBattleForm(request)
    if form.is_valid():
        chosen = [form.cleaned_data[side] for side in ("army", "against")]
        try:
            with form.showing_refusals():
                ids = [army_id_for(user, choice) for choice in chosen if choice != FRIEND]
                saved = form.cleaned_data["ruleset"]
                ruleset, label = (saved.ruleset, saved.label) if saved else (STANDARD, "")
                dice, first = form.cleaned_data["dice"], form.cleaned_data["first_army"] or 0
                return redirect(battles.start(user, ids, dice, ruleset, label, first_army=first).row)
        except Refusal as refusal:
            form.add_error(None, with_link_to_fix(refusal, user, chosen))
    return render(request, "battles/new.html", {"form": form}, status=form.status)


@signed_in
def join(request: HttpRequest, token: str) -> HttpResponse:
    user, form = user_of(request), JoinForm(request)
    listed = battles.invitation(user, token)
    if listed.started:
        return redirect(listed.row)
    if form.is_valid():
        try:
            with form.showing_refusals():
                return redirect(battles.join(user, token, army_id_for(user, form.cleaned_data["army"])).row)
        except (Refusal, Conflict) as refusal:
            form.add_error(None, with_link_to_fix(refusal, user, [form.cleaned_data["army"]]))
    context = _challenge("battles/join.html", listed, reverse("battle-join-rules", args=[token]))
    return render(request, "rulesets/challenge.html", context | {"form": form}, status=form.status)


def _challenge(page: str, listed: battles.Listed, rules_url: str) -> dict[str, Any]:
    ruleset, label = rulesets.of_battle(listed)
    return {
        "page": page,
        "listed": listed,
        "host": next((side for side in listed.sides if side.accepted), None),
        "rules_url": rules_url,
        "rules_label": label,
        "differences": len(house_rules.changes(STANDARD, ruleset)),
    }


def waiting_room(request: HttpRequest, listed: battles.Listed) -> HttpResponse:
    context = _challenge("battles/waiting.html", listed, reverse("battle-rules", args=[listed.id]))
    if listed.join_token:
        context |= link_to(request, reverse("battle-join", args=[listed.join_token]))
    return render(request, "rulesets/challenge.html", context)


@signed_in
@require_safe
def started(request: HttpRequest, battle_id: str) -> HttpResponse:
    waiting = battles.listing(user_of(request), battle_id).row.status == "waiting"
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
