import re
from html.parser import HTMLParser

import pytest
from django.http import QueryDict
from django.urls import reverse

from campaigns import store
from campaigns.narration.rule_words import rule_in_words
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.campaigns import acts, games, members
from campaigns.services.lab import house_rules, rulesets, teaching
from campaigns.web.lab.teaching.rule_form import RuleForm
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import STANDARD
from rules.core.shapes import plain, read
from rules.errors import Impossible, NotYours
from rules.reading import read_army
from rules.rulebook import BUILT_IN_RULES
from tests.support.battles import army_of, client_of, log_in
from tests.support.campaigns import club
from tests.support.game import marines

pytestmark = pytest.mark.django_db

NAME, TEXT = "Range Drill", "Years on the firing step steady the aim."
DRILL = {"name": NAME, "effects": [{"stat": "bs", "add": 1}]}
TYPED = {"name": NAME, "kind": "played", "0-what": "stat:bs", "0-how": "add", "0-amount": "1"}


def drilled(user):
    units = [marines(10, rules=["Old Songs", NAME]), marines(5, rules=[NAME, "Fearless"])]
    return armies.create(user, read_army({"name": "Drilled", "units": units, "rule_texts": {NAME: TEXT}}))


def address(route, *args):
    return f"{reverse(route, args=args)}?name=Range+Drill"


def log_of(stream_id):
    return "".join(map(str, store.lines(stream_id, 1, 1000)))


@pytest.fixture
def battle(alice, bob):
    started = battles.start(alice, [drilled(alice).pk, army_of(bob, "Blue").pk], "server")
    return battles.accept(bob, started.id).id


class Untouched(HTMLParser):
    """What a browser would send of a form that nobody has changed."""

    def __init__(self, form):
        super().__init__()
        self.sent, self.open = QueryDict(mutable=True), ""
        self.feed("".join(map(str, form)))

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "select":
            self.select = given["name"]
        elif tag == "option" and ("selected" in given or self.select not in self.sent):
            self.sent[self.select] = given["value"]
        elif tag == "textarea":
            self.open = given["name"]
        elif tag == "input" and (given["type"] not in ("radio", "checkbox") or "checked" in given):
            self.sent.appendlist(given["name"], given.get("value", "on" * (given["type"] == "checkbox")))

    def handle_data(self, data):
        if self.open:
            self.sent[self.open], self.open = data, ""


def test_a_rule_comes_back_from_its_form_as_it_went_in():
    def fields(rule):
        effects = [
            key for one in rule.effects for key in (*plain(one), *(plain(one.when) if one.when else ()))
        ]
        return {*plain(rule), *effects, *(plain(rule.ability) if rule.ability else ())}

    def words_of(rule):
        return sorted(re.findall(r"[\w+-]+", rule_in_words(rule)))

    seen = set()
    for rule in BUILT_IN_RULES.rules:
        if not fields(rule) <= seen:
            seen |= fields(rule)
            form = RuleForm(Untouched(RuleForm(None, start=rule)).sent)
            assert form.is_valid(), (rule.name, form.errors)
            # Ticked boxes come back in the order of the page.
            assert words_of(form.rule) == words_of(rule)
    assert {"ability", "timed", "aura", "question", "reminder", "when", "trait", "grant"} <= seen


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ({}, DRILL),
        ({"kind": "no_effect"}, {"name": NAME}),
        ({"kind": "same_as", "same_as": "Stealth"}, {"name": NAME, "same_as": "Stealth"}),
        ({"kind": "reminder", "reminder": "Measure."}, {"name": NAME, "reminder": "Measure."}),
        ({"use": "question", "question": "Still?"}, DRILL | {"question": "Still?"}),
        ({"use": "ability", "ability-test": "order"}, DRILL | {"ability": {"test": "order"}}),
    ],
)
def test_a_first_lesson_makes_a_ruleset_of_only_what_was_chosen(alice, typed, rule):
    client_of(alice).post(address("army-rule", drilled(alice).pk), TYPED | typed | {"keep_in": "new"})
    assert teaching.usual(alice).ruleset.special_rules == (read(rule, SpecialRule),)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"0-what": ""}, "Pick what the rule changes"),
        ({"0-amount": ""}, "Give a number"),
        ({"0-what": "roll:save"}, "Pick one of these: Re-roll failures"),
        ({"kind": "same_as", "same_as": "Stelth"}, "no rule called"),
        ({"0-what": "grant", "0-rule": NAME}, "in a circle"),
    ],
)
def test_a_wrong_lesson_says_why_and_saves_nothing(alice, typed, words):
    answer = client_of(alice).post(
        address("army-rule", drilled(alice).pk), TYPED | typed | {"keep_in": "new"}
    )
    assert (answer.status_code, words in answer.text) == (400, True)
    assert not rulesets.owned_by(alice)


def test_an_army_lists_what_is_unknown_most_used_first_under_a_ruleset(alice, api):
    army, one = drilled(alice), teaching.teach(alice, None, read(DRILL, SpecialRule))

    def unknown(key):
        listed = api(alice).get(f"/api/v1/armies/{army.pk}/special-rules/?ruleset={key}").json()["rules"]
        return [(rule["name"], rule["units"], rule["text"]) for rule in listed if rule["status"] == "unknown"]

    assert unknown("") == [(NAME, 2, TEXT), ("Old Songs", 1, "")]
    assert unknown(one.key) == [("Old Songs", 1, "")]
    client, page = client_of(alice), reverse("army", args=[army.pk])
    assert "1 rule is not automated" in client.get(page).text
    assert "2 rules are not automated" in client.get(page, {"ruleset": ""}).text
    assert f'value="{one.key}" selected' in client.get(reverse("battle-new")).text


def test_taught_rules_survive_every_way_of_editing_and_sharing_a_ruleset(alice, bob, api):
    made = api(alice).post("/api/v1/special-rules/", {"rule": DRILL}).json()
    assert made["changes"][0]["after"] == "The bearer: +1 BS."
    client, key = client_of(alice), made["id"]
    form = client.get(reverse("ruleset-edit", args=[key])).context["form"]
    client.post(reverse("ruleset-edit", args=[key]), Untouched(form).sent.dict() | {"ram_recoil": "on"})
    api(alice).patch(f"/api/v1/rulesets/{key}/", {"ruleset": {"chris_save": True}})
    shared = rulesets.upload(bob, "club.json", rulesets.as_file(rulesets.copy(alice, key))).ruleset
    changed = [change.field for change in house_rules.changes(STANDARD, shared)]
    assert changed == ["ram_recoil", "chris_save", "special_rules"]


def test_a_taught_rule_is_renamed_and_removed_in_new_versions(alice, api):
    key, client = teaching.teach(alice, None, read(DRILL, SpecialRule)).saved_id, client_of(alice)
    client.post(address("ruleset-rule", key), TYPED | {"name": "Long Drill", "keep_in": key})
    assert "Remove Long Drill" in client.get(reverse("ruleset", args=[key])).text
    assert client.post(address("ruleset-rule-remove", key)).status_code == 404
    assert api(alice).delete(f"/api/v1/rulesets/{key}/special-rules/?name=long+drill").json()["version"] == 3
    kept = [[rule.name for rule in rulesets.version(alice, key, n).ruleset.special_rules] for n in (1, 2, 3)]
    assert kept == [[NAME], ["Long Drill"], []]


@pytest.mark.parametrize(
    ("rule", "changed"),
    [
        (DRILL, ['Shooting at 12"']),
        (DRILL | {"ability": {"target": "friend"}}, ['Shooting at 12"']),
        (DRILL | {"aura": "enemies"}, ['Shot at from 12"']),
        (
            {"name": NAME, "timed": {"at": "phase_end", "does": "return_models", "on": 5}},
            ['Shot at from 12"', "Charged"],
        ),
    ],
)
def test_a_preview_changes_the_attacks_that_the_rule_bears_on(alice, api, rule, changed):
    odds = api(alice).post("/api/v1/special-rules/preview/", {"rule": rule}).json()["odds"]
    assert [one["attack"] for one in odds if one["after"] != pytest.approx(one["before"])] == changed


def test_an_opponent_reads_the_text_and_proposes_a_rule_that_holds_once_agreed(alice, bob, battle, api):
    page = client_of(bob).get(address("battle-rule", battle))
    assert page.text.count(TEXT) == 1
    client_of(bob).post(address("battle-rule", battle), TYPED | {"keep_in": "new"})

    def status():
        return api(alice).get(f"/api/v1/battles/{battle}/special-rules/").json()["rules"][0]["status"]

    assert status() == "unknown"
    assert "+1 BS" in client_of(alice).get(reverse("battle", args=[battle])).text
    battles.act(alice, battle, {"kind": "consent", "request": battles.get(alice, battle).seq, "agree": True})
    assert status() == "played"
    assert "+1 BS" in client_of(bob).get(reverse("battle-rules", args=[battle])).text
    assert api(bob).get(f"/api/v1/battles/{battle}/ruleset/").json()["agreed"] == [DRILL]
    assert teaching.usual(bob).ruleset.special_rules == (read(DRILL, SpecialRule),)
    assert TEXT not in log_of(battle)


def test_a_card_and_an_attack_link_each_rule_to_its_text(alice, bob, battle):
    link = f'href="{address("battle-rule", battle)}"'
    shot = battles.act(alice, battle, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12})
    assert link in client_of(bob).get(reverse("battle-event", args=[battle, shot.event.seq])).text
    assert (
        link
        in client_of(bob).get(reverse("battle-sheet", args=[battle]), {"_sheet": "card", "unit": "a1"}).text
    )
    army = drilled(alice).pk
    assert f'href="{address("army-rule", army)}"' in client_of(alice).get(reverse("army", args=[army])).text


def test_a_campaign_plays_an_accepted_rule_in_the_battles_begun_afterwards(
    alice, bob, make_user, api, cli, tmp_path
):
    olga, others = make_user("Olga"), (make_user("Cy"), make_user("Di"))
    campaign = club(olga, alice, bob, *others)
    army = members.enrol(alice, campaign.id, drilled(alice).pk).campaign.seq
    campaign.do("approve", seat=campaign.seats[0], army=army)
    early = games.begin(others[0], campaign.id, 2).id
    client_of(alice).post(address("campaign-rule", campaign.id), TYPED | {"campaign": campaign.id})
    (proposal,) = api(bob).get(f"/api/v1/campaigns/{campaign.id}/").json()["proposals"]
    for user, accept in ((alice, True), (bob, False)):
        with pytest.raises(NotYours):
            campaign.do("answer_proposal", user, proposal=proposal["seq"], accept=accept)
    assert "Answer a proposed rule" in client_of(olga).get(campaign.seen.row.get_absolute_url()).text
    answer = {"proposal": proposal["seq"], "accept": ""}
    page = client_of(olga).post(reverse("campaign-proposals", args=[campaign.id]), answer, follow=True)
    assert "Taught rule: Range Drill" in page.text
    late = games.begin(bob, campaign.id, 1).id
    statuses = [battles.get(olga, one).battle.rulebook.special.status_of(NAME) for one in (early, late)]
    assert statuses == ["unknown", "played"]
    assert TEXT in client_of(bob).get(address("battle-rule", late)).text
    watching = client_of(others[0])
    assert TEXT not in watching.get(address("battle-rule", late)).text
    assert watching.post(address("battle-rule", late), TYPED).status_code == 403
    assert TEXT not in log_of(campaign.id) + log_of(late)
    export = tmp_path / "campaign.jsonl"
    export.write_bytes(api(olga).get(f"/api/v1/campaigns/{campaign.id}/log/").getvalue())
    assert cli("verify", str(export)).returncode == 0


def test_a_lesson_that_one_place_refuses_is_kept_nowhere(alice, battle):
    battles.act(alice, battle, {"kind": "teach", "rule": DRILL})
    answer = client_of(alice).post(address("battle-rule", battle), TYPED | {"keep_in": "new"})
    assert (answer.status_code, "already waiting" in answer.text) == (422, True)
    assert not rulesets.owned_by(alice)


def test_a_declined_proposal_leaves_the_terms_and_cannot_be_accepted_later(alice, bob, make_user):
    campaign = club(make_user("Olga"), alice, bob)
    seq = acts.act(bob, campaign.id, {"kind": "propose_rule", "rule": DRILL})[1].seq
    campaign.do("answer_proposal", proposal=seq, accept=False)
    with pytest.raises(Impossible, match="not a proposal"):
        campaign.do("answer_proposal", proposal=seq, accept=True)
    assert campaign.seen.campaign.terms.ruleset == STANDARD


def test_on_a_phone_a_rule_is_taught_in_a_few_taps_and_the_odds_change(live_server, page, alice):
    log_in(page, alice, live_server.url)
    page.goto(live_server.url + reverse("army", args=[drilled(alice).pk]))
    page.locator("#special-rules").get_by_role("link", name=NAME).click()
    page.get_by_text(TEXT).wait_for()
    page.get_by_label("What changes").select_option(label="Rolls to hit")
    page.get_by_text("Re-roll failures").click()
    page.locator("#preview").get_by_text("re-rolls failed rolls to hit").wait_for()
    now, with_it = map(float, page.locator("#preview tbody tr").first.locator("td").all_inner_texts())
    assert with_it == pytest.approx(now * 4 / 3, abs=0.1)
    page.get_by_role("button", name="Save the rule").click()
    page.get_by_text("1 rule is not automated").wait_for()
    page.get_by_role("link", name="Start a battle").click()
    assert page.locator("[name=ruleset] :checked").inner_text() == "My taught rules v1"


@pytest.mark.parametrize(("name", "warns"), [("Gauss", True), (NAME, False)])
def test_the_preview_says_when_a_lesson_replaces_a_rule_that_is_already_played(alice, name, warns):
    page = reverse("ruleset-rule", args=[rulesets.create(alice, "Club").saved_id])
    typed = {"name": name, "0-what": "roll:hit", "0-how": "add", "0-amount": 1}
    preview = client_of(alice).post(page, typed, headers={"HX-Target": "preview"}).text
    assert ("With it" in preview, f"This replaces all that {name} does now" in preview) == (True, warns)
