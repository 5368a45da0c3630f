"""The odds calculator, from which odds are also kept, compared or simulated."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import replace_url

from campaigns.http.callers import account_of
from campaigns.http.downloads import attachment
from campaigns.services.lab import lab_files, simulations, studies
from rules.core.shapes import plain
from rules.errors import BadInput
from rules.odds import scenario_odds
from rules.odds.simulation import MAX_TRIALS
from rules.scenario import Scenario, scenario_data

from ..access import public, to_login, user_of
from ..forms import Form
from . import outcomes
from .scenario_form import ScenarioForm, place_error
from .studies.asking import AgainstForm
from .studies.frame import seed_field


class TrialsForm(Form):
    trials = forms.IntegerField(
        initial=simulations.DEFAULT_TRIALS,
        min_value=1,
        max_value=MAX_TRIALS,
        help_text=f"How many times to play it, up to {MAX_TRIALS:,}.",
    )
    seed = seed_field()


@public
@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Target")
def calculator(request: HttpRequest, format: str = "") -> HttpResponse:
    """Anyone may work out odds between starters. Whatever is someone's own, or is kept, takes a login."""
    user, posted = account_of(request), request.method == "POST"
    given = request.POST if posted else request.GET
    form = ScenarioForm(user, given)
    # What was typed beside the question, which is no part of the permanent link.
    beside = {name: given[name] for name in (*TrialsForm.base_fields, "against") if given.get(name)}
    if beside.get("trials") == str(simulations.DEFAULT_TRIALS):
        del beside["trials"]
    trials = TrialsForm(request.POST if posted and "simulate" in request.POST else None, initial=beside)
    link = f"{reverse('lab')}?{form.query()}"
    keeping = posted and bool({"keep", "compare"} & request.POST.keys())
    as_typed = f"{link}&{urlencode(beside)}".removesuffix("&")
    if posted and not trials.is_bound and not keeping:
        return redirect(as_typed)
    if user is None and posted:
        return redirect_to_login(as_typed)
    if user is None and form.names_the_unknown():
        return to_login(request)
    scenario = form.scenario()
    rules = AgainstForm(user, given)
    if scenario and format:
        return attachment(*lab_files.of_scenario(scenario, format))
    if scenario and keeping and rules.is_valid():
        with rules.showing_refusals():
            return _keep(request, form, scenario, rules)
    if scenario and trials.is_valid():
        with trials.showing_refusals():
            job = simulations.start(user_of(request), scenario, **trials.cleaned_data)
            return redirect("simulation", job.pk)
    context: dict[str, Any] = {
        "form": form,
        "trials": trials,
        "scenario": scenario,
        "link": link,
        "query": form.query(),
        "rules": rules,
    }
    if scenario and not scenario.attack.is_fight:
        try:
            odds = scenario_odds(scenario)
            context |= {"odds": odds, "outcome": outcomes.exact(scenario.target, plain(odds))}
        except BadInput as error:
            place_error(form, error)
    status = max(form.status, trials.status, rules.status if posted else 200)
    if request.headers.get("HX-Target") == "odds":
        # Fields are only redrawn when the set of them changes, or typing would be interrupted.
        context["redraw"] = request.GET.get("layout") != form.layout()
        return replace_url(render(request, "lab/update.html", context, status=status), link)
    form.list_units()
    return render(request, "lab/calculator.html", context, status=status)


def _keep(request: HttpRequest, form: ScenarioForm, scenario: Scenario, rules: AgainstForm) -> HttpResponse:
    inputs = {"kind": "attack", **scenario_data(scenario)}
    options, query = inputs.pop("ruleset"), form.query()
    if "keep" in request.POST:
        rules.cleaned_data["against"] = ""
    elif against := rules.cleaned_data["against"]:
        query += f"&against={against}"
    else:
        raise BadInput("against", "Pick the ruleset to compare with")
    job = studies.start(user_of(request), rules.asking(inputs, form["ruleset"].value() or options), query)
    return redirect("study", job.pk)


urlpatterns = [
    path("lab/", calculator, name="lab"),
    path("lab/export/<slug:format>/", calculator, name="lab-file"),
]
