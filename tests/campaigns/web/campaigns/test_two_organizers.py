"""Two organizers at one campaign, each with a page or a program that may be out of date."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from campaigns.services.campaigns import acts, chapters, founding, members
from campaigns.services.lab import rulesets
from rules.core.ruleset import STANDARD
from rules.reading import read_ruleset
from tests.support.battles import client_of
from tests.support.campaigns import club

GRIT = {"name": "Grit", "effects": [{"stat": "t", "add": 1}]}
TERRITORY = {"kind": "add_territory", "name": "Gate"}


@pytest.fixture
def campaign(make_user, alice, bob):
    """Alice organizes too."""
    made = club(make_user("olga"), alice, bob, description=" Bring dice.\nAnd tape. ")
    members.change_member(made.organizer, made.id, made.seats[0], organizer=True)
    return made


@pytest.fixture
def together(transactional_db, monkeypatch):
    """Sends two requests at once. Each has read the campaign before either may take its lock."""

    def send(*requests):
        both, locked, waited = Barrier(2, timeout=30), acts.locked, []

        def after_the_other(user, campaign_id):
            if user not in waited:
                waited.append(user)
                both.wait()
            return locked(user, campaign_id)

        def run(request):
            try:
                return request()
            finally:
                connection.close()

        with monkeypatch.context() as patch, ThreadPoolExecutor(2) as pool:
            patch.setattr(acts, "locked", after_the_other)
            return sorted(pool.map(run, requests), key=lambda answer: answer.status_code)

    return send


def test_chapters_that_two_organizers_add_at_once_are_both_kept(together, campaign, alice, api):
    def adding(user, title):
        client, body = api(user), {"chapters": [{"title": title}]}
        return lambda: client.post(f"/api/v1/campaigns/{campaign.id}/chapters/", body)

    together(adding(campaign.organizer, "Dawn"), adding(alice, "Dusk"))
    assert sorted(one.title for one in chapters.of(campaign.seen)) == ["Dawn", "Dusk"]


class Settings:
    """One person's Settings page, which stays as it was drawn until they save it."""

    def __init__(self, user, campaign):
        self.client, self.address = client_of(user), f"/campaigns/{campaign.id}/settings/"
        self.read(self.client.get(self.address))

    def read(self, answer):
        self.text, self.form = answer.text, answer.context["form"]
        self.shown = {field.name: field.value() for field in self.form}

    def post(self, **typed):
        fields = (self.shown | typed).items()
        sent = {k: str(v).replace("\n", "\r\n") for k, v in fields if v is not None and v is not False}
        return self.client.post(self.address, sent)

    def save(self, **typed):
        if (answer := self.post(**typed)).status_code != 302:
            self.read(answer)
        return answer.status_code


def act(client, campaign, command, **headers):
    address = f"/api/v1/campaigns/{campaign.id}/actions/"
    return client.post(address, command, content_type="application/json", headers=headers)


def accept(campaign, rule):
    campaign.do("answer_proposal", proposal=campaign.do("propose_rule", rule=rule).seq, accept=True)


def saved_key(user, **options):
    rulesets.create(user, "Tough", read_ruleset({"hull_points": "every_hit", **options}))
    return rulesets.menu(user)[1][0]


def taught(campaign):
    return [rule.name for rule in campaign.seen.campaign.terms.ruleset.special_rules]


@pytest.mark.parametrize("where", ["games", "pair"])
def test_two_organizers_opening_a_round_together_open_one(together, campaign, alice, where):
    posted = {"kind": "open_round", "_latest": 1, "_anyway": 1} | {f"_table.{s}": 1 for s in campaign.seats}
    clients = map(client_of, (campaign.organizer, alice))
    first, second = together(
        *(lambda c=c: c.post(f"/campaigns/{campaign.id}/{where}/", posted) for c in clients)
    )
    assert (first.status_code, second.status_code, campaign.seen.campaign.round) == (302, 409, 2)
    assert "Round 2 has been opened already" in second.text
    assert 'name="_latest" value="2"' in second.text


def test_two_programs_that_expect_the_same_event_open_one_round(together, campaign, alice):
    command = {"kind": "open_round", "expected_seq": campaign.seen.campaign.seq}
    clients = map(client_of, (campaign.organizer, alice))
    first, second = together(*(lambda c=c: act(c, campaign, command) for c in clients))
    assert (first.status_code, second.status_code, second.json()["code"]) == (201, 409, "conflict")
    assert (campaign.seen.campaign.round, campaign.seen.campaign.seq) == (2, first.json()["campaign"]["seq"])


def test_a_result_that_comes_in_meanwhile_does_not_stop_the_next_round(campaign, bob):
    campaign.do("report", bob, game=1, points=[3, 1])
    posted = {"kind": "open_round", "_latest": 1, "_anyway": 1}
    assert client_of(campaign.organizer).post(f"/campaigns/{campaign.id}/games/", posted).status_code == 302


def test_a_repeated_key_gets_its_first_answer_and_a_stale_action_uses_none_up(campaign):
    client, command = client_of(campaign.organizer), TERRITORY | {"expected_seq": campaign.seen.campaign.seq}
    first, again = (act(client, campaign, command, idempotency_key="one") for _ in "12")
    assert (again.status_code, again.json()) == (201, first.json())
    command["name"] = "Bridge"
    assert act(client, campaign, command, idempotency_key="two").status_code == 409
    command["expected_seq"] = first.json()["campaign"]["seq"]
    assert act(client, campaign, command, idempotency_key="two").status_code == 201
    assert len(campaign.seen.campaign.territories) == 2


@pytest.mark.parametrize("wrong", ["3", -1, 1.5, True, []])
def test_an_expected_seq_that_is_no_events_number_is_named(campaign, wrong):
    answer = act(client_of(campaign.organizer), campaign, TERRITORY | {"expected_seq": wrong})
    assert (answer.status_code, answer.json()["field"]) == (400, "expected_seq")


def test_a_stale_settings_page_undoes_nothing(campaign, alice):
    stale = Settings(alice, campaign)
    newer = {
        "name": "Spring", "description": "New\nwords ", "time_zone": "Europe/London", "public": True,
        "pairing": "free", "points_limit": 1500, "dice": "typed", "attrition": True, "recovers_on": 5,
        "supply_per_game": 10, "supply_per_win": 20, "ruleset": {"hull_points": "both"},
        "scoring": {"win": 5, "draw": 2, "loss": 1, "bye": 4, "forfeit": -1, "tie_breaks": ["wins"]},
    }  # fmt: skip
    before = founding.change(campaign.organizer, campaign.id, newer)
    assert stale.save() == 302
    assert campaign.seen.campaign == before.campaign
    assert all(getattr(campaign.seen.row, name) == newer[name] for name in founding.DETAILS)


def test_changes_to_different_settings_both_stand_as_does_the_same_change_twice(campaign, alice):
    founding.change(alice, campaign.id, {"ruleset": {"hull_points": "both"}})
    hers, olgas = Settings(alice, campaign), Settings(campaign.organizer, campaign)
    assert olgas.save(win=5, public=True, points_limit=1000, ruleset="") == 302
    assert hers.save(draw=2, name="Spring", points_limit=1000, ruleset="") == 302
    row, terms = campaign.seen.row, campaign.seen.campaign.terms
    assert (terms.scoring.win, terms.scoring.draw, terms.points_limit) == (5, 2, 1000)
    assert (row.name, row.public) == ("Spring", True)


@pytest.mark.parametrize(
    ("theirs", "mine", "field", "told"),
    [
        ({"name": "<b>Spring"}, {"name": "Summer"}, "name", "“&lt;b&gt;Spring”"),
        ({"description": ""}, {"description": "Mine"}, "description", "to a blank"),
        ({"pairing": "free"}, {"pairing": "round_robin"}, "pairing", "“Challenges”"),
        ({"win": 0}, {"win": 4}, "win", "“0”"),
        ({"tie_break_5": "wins"}, {"tie_break_1": "wins"}, "tie_break_1", "the tie-breaks to"),
    ],
)
def test_a_clash_is_told_and_loses_nothing_typed(campaign, alice, theirs, mine, field, told):
    page = Settings(alice, campaign)
    Settings(campaign.organizer, campaign).save(public=True, **theirs)
    assert page.save(points_limit=750, reason="Smaller games", **mine) == 409
    assert (list(page.form.errors), campaign.seen.campaign.terms.points_limit) == ([field], None)
    assert told in page.text
    assert (page.shown["reason"], page.shown["public"]) == ("Smaller games", True)
    assert page.save() == 302
    shown = Settings(alice, campaign).shown
    assert (shown[field], shown["points_limit"], shown["public"]) == (mine[field], 750, True)


def test_a_page_that_came_back_for_a_mistake_still_undoes_nothing(campaign, alice):
    page = Settings(alice, campaign)
    founding.change(campaign.organizer, campaign.id, {"name": "Spring"})
    assert page.save(win="many", draw=2) == 400
    founding.change(campaign.organizer, campaign.id, {"name": "Summer"})
    assert page.save(win=4) == 302
    assert (campaign.seen.row.name, campaign.seen.campaign.terms.scoring.draw) == ("Summer", 2)


def test_of_two_names_saved_together_one_is_told_of_the_other(together, campaign, alice):
    hers, olgas = Settings(alice, campaign), Settings(campaign.organizer, campaign)
    first, second = together(lambda: hers.post(name="Spring"), lambda: olgas.post(name="Summer"))
    assert (first.status_code, second.status_code) == (302, 409)
    assert f"changed this to “{campaign.seen.row.name}”" in second.text


def test_a_rule_accepted_since_the_page_was_drawn_stays_and_a_new_ruleset_asks_first(campaign, alice):
    key = saved_key(alice)
    renaming, picking = Settings(alice, campaign), Settings(alice, campaign)
    accept(campaign, GRIT)
    assert (renaming.save(name="Spring"), taught(campaign)) == (302, ["Grit"])
    assert (picking.save(ruleset=key), list(picking.form.errors)) == (409, ["ruleset"])
    assert "same name: Grit." in picking.text
    assert (picking.save(), taught(campaign)) == (302, ["Grit"])
    assert campaign.seen.campaign.terms.ruleset.hull_points == "every_hit"
    assert campaign.seen.row.ruleset_name.endswith(", amended")


def test_accepted_rules_outlast_the_old_rulesets_own_until_they_are_dropped(campaign, alice):
    founding.change(alice, campaign.id, {"ruleset": saved_key(alice, special_rules=[{"name": "Old"}])})
    accept(campaign, GRIT)
    campaign.do(
        "answer_proposal", proposal=campaign.do("propose_rule", rule={"name": "No"}).seq, accept=False
    )
    assert (Settings(alice, campaign).save(ruleset=""), taught(campaign)) == (302, ["Grit"])
    assert Settings(alice, campaign).save(ruleset="", drop_accepted_rules=True) == 302
    assert campaign.seen.campaign.terms.ruleset == STANDARD


def test_an_accepted_rule_that_needs_the_old_ruleset_is_not_dropped_in_silence(campaign, alice):
    founding.change(alice, campaign.id, {"ruleset": {"special_rules": [GRIT]}})
    accept(campaign, {"name": "Pluck", "same_as": "Grit"})
    page = Settings(alice, campaign)
    assert (page.save(ruleset=""), taught(campaign)) == (400, ["Grit", "Pluck"])
    assert "Grit" in page.form.errors["ruleset"][0]


def test_the_api_keeps_accepted_rules_as_the_page_does(campaign, alice):
    accept(campaign, GRIT)
    for more, left in (({}, ["Grit"]), ({"drop_accepted_rules": True}, [])):
        body = {"ruleset": {"hull_points": "both"}, **more}
        client_of(alice).patch(f"/api/v1/campaigns/{campaign.id}/", body, content_type="application/json")
        assert taught(campaign) == left
