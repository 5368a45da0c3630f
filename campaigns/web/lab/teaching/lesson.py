"""The page that shows one special rule beside the form that teaches it, wherever it was tapped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from msgspec.structs import replace

from campaigns.http.statuses import status_of
from campaigns.models import User
from campaigns.narration.faults import fault_in_words
from campaigns.narration.rule_words import rule_in_words
from campaigns.services.campaigns import access
from campaigns.services.errors import NotFound
from campaigns.services.lab import rule_lookups, rule_preview, rulesets, teaching, unit_picks
from campaigns.services.lab.lessons import NEW, Destinations, deliver
from rules.core.profiles import MAX_NAME, Unit
from rules.core.rule_shapes import SpecialRule
from rules.errors import BadInput
from rules.rulebook import Rulebook
from rules.special.spelling import key_of

from ...access import user_of
from ...campaigns.frame import REFUSALS
from ...forms import Form, post_of
from ..long_select import LongSelect
from .rule_form import RuleForm


@dataclass
class Origin:
    """Where a rule was tapped: the rules in force there, and where a lesson goes."""

    back: str
    back_label: str
    rulebook: Rulebook
    units: Sequence[Unit] = ()
    listed: list[rule_lookups.ListedRule] = field(default_factory=list)
    ruleset_id: str = ""
    """The player's ruleset that the rulebook is of."""
    battle_id: str = ""
    campaign_id: str = ""
    keep: Callable[[SpecialRule, str], list[str]] | None = None
    """Saves a rule in place of the one named, and says so, where a lesson has only one place to go."""
    may_teach: bool = True
    button: str = "Save the rule"

    @property
    def offers_destinations(self) -> bool:
        return self.keep is None


def name_in(request: HttpRequest) -> str:
    return " ".join(request.GET.get("name", "").replace("\x00", "").split())[:MAX_NAME]


class WhereForm(Form):
    keep_in = forms.ChoiceField(label="Save it in", required=False)
    campaign = forms.ChoiceField(label="Propose it to a campaign", required=False)
    enemy = forms.ChoiceField(label="Against", required=False, widget=LongSelect)

    def __init__(self, request: HttpRequest, origin: Origin) -> None:
        user = user_of(request)
        usual = teaching.usual(user)
        initial = {
            "keep_in": origin.ruleset_id or (usual.saved_id if usual else NEW),
            "campaign": origin.campaign_id,
            "enemy": unit_picks.FIRST_PICKS[-1],
        }
        super().__init__(post_of(request), initial=initial)
        own = [*rulesets.owned_by(user).values_list("pk", "name"), (NEW, "A new ruleset")]
        menus: dict[str, list[Any]] = {
            "keep_in": own + [("", "None of my rulesets")] * bool(origin.battle_id or origin.campaign_id),
            "campaign": [("", "No"), *access.of(user).values_list("pk", "name")],
            "enemy": unit_picks.menu(user),
        }
        for name, choices in menus.items():
            menu = self.fields[name]
            assert isinstance(menu, forms.ChoiceField)
            menu.choices = choices
        self.has_campaigns = len(menus["campaign"]) > 1


def _preview(user: User, origin: Origin, form: RuleForm, enemy_key: str) -> dict[str, Any]:
    if not form.is_valid():
        return {"waiting": " ".join(str(error) for errors in form.errors.values() for error in errors)}
    rule = form.rule
    try:
        enemy = unit_picks.get(user, enemy_key) if enemy_key else rule_preview.USUAL_ENEMY
        bearer = rule_preview.bearer_among(origin.units, rule.name)
        shown = rule_preview.preview(origin.rulebook.ruleset, rule, bearer, enemy)
    except (BadInput, NotFound) as error:
        return {"waiting": error.message}
    moves = any(one.differs for one in shown.odds)
    words, known = rule_in_words(rule), origin.rulebook.special.find(rule.name)
    differs = known is not None and rule_in_words(known) != words
    replaced = rule_lookups.meaning_of(rule.name, origin.rulebook.special) if differs else ""
    return {
        "words": words,
        "preview": shown,
        "moves": moves,
        "rule": rule,
        "replaced": replaced,
    }


def _about(origin: Origin, name: str) -> dict[str, Any]:
    special = origin.rulebook.special
    return {
        "origin": origin,
        "name": name,
        "status": special.status_of(name) if name else "",
        "meaning": rule_lookups.meaning_of(name, special),
        "texts": rule_lookups.texts_for(name, origin.listed),
    }


def lesson_page(request: HttpRequest, origin: Origin) -> HttpResponse:
    """Draws the page, answers its form's previews, and carries out its post."""
    name, posted = name_in(request), post_of(request)
    if not origin.may_teach:
        return render(request, "lab/teaching/rule.html", _about(origin, name))
    user, special = user_of(request), origin.rulebook.special
    own = next(
        (one for one in origin.rulebook.ruleset.special_rules if key_of(one.name) == key_of(name)), None
    )
    known = special.find(name) if name else None
    form = RuleForm(posted, name, own or (known and replace(known, name=name, also=(), summary="")))
    if request.headers.get("HX-Target") == "preview":
        shown = _preview(user, origin, form, request.POST.get("enemy", ""))
        return render(request, "lab/teaching/preview.html", shown)
    where, refused, status = WhereForm(request, origin), "", 200
    saving = posted is not None and not posted.keys() & {"more", "look"}
    if saving and form.is_valid() and where.is_valid():
        to = Destinations(where.cleaned_data["keep_in"], where.cleaned_data["campaign"], origin.battle_id)
        try:
            replaces = own.name if own and to.ruleset_id == origin.ruleset_id else ""
            told = origin.keep(form.rule, replaces) if origin.keep else deliver(user, form.rule, to, replaces)
        except REFUSALS as error:
            refused, status = fault_in_words(error) if origin.keep else error.message, status_of(error)
        else:
            messages.success(request, " ".join(told))
            return redirect(origin.back)
    context = _about(origin, name) | {
        "form": form,
        "where": where,
        "own": own,
        "saving": saving,
        "refused": refused,
        "rule_names": sorted(rule.name for rule in special.rules),
    }
    if posted is not None:
        context |= _preview(user, origin, form, posted.get("enemy", ""))
    status = max(status, form.status, where.status) if saving else 200
    return render(request, "lab/teaching/rule.html", context, status=status)
