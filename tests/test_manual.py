"""The manual's examples run, and its links lead somewhere."""

import doctest
import json
import re
import tomllib

import pytest

from campaigns.rosters import read_army_input
from rules.missions.reading import read_mission
from rules.odds import scenario_odds
from rules.reading import read_ruleset
from rules.scenario import read_scenario
from tests.support.campaigns import club
from tests.support.manual import EXAMPLES, PAGES, examples

TESTED, ONLY_SHOWN = {"sh", "python", "json", "toml", "csv"}, {"text", "caddyfile"}


def cases(*languages):
    return [pytest.param(one.language, one.text, id=one.page) for one in examples(*languages)]


def links(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)|src=\"([^\"]+)\"", page.read_text())
    return {(page.parent / (link or image)).resolve() for link, image in targets}


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    assert [link for page in PAGES for link in links(page) if not link.exists()] == []
    assert set(PAGES[1:]) - links(PAGES[0]) == set()


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_every_link_to_a_section_finds_its_heading():
    sections = [
        (page.parent / file if file else page, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\(([^)#:]*)#([^)]*)\)", page.read_text())
    ]
    assert sections
    assert [(page.name, anchor) for page, anchor in sections if anchor not in anchors(page)] == []


def test_every_example_says_what_it_is_written_in():
    assert [one for one in EXAMPLES if one.language not in TESTED | ONLY_SHOWN] == []


@pytest.mark.parametrize(("language", "text"), cases("python"))
def test_a_python_example_prints_what_it_says(language, text):
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0))
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize(("language", "text"), cases("toml", "csv"))
def test_an_example_army_or_set_of_rules_is_read_whole(language, text):
    if text.startswith("[[special_rules]]"):
        assert len(read_ruleset(tomllib.loads(text)).special_rules) == text.count("[[special_rules]]")
        return
    if "\nbriefing = " in text:
        assert read_mission(tomllib.loads(text), "example").objectives
        return
    army = read_army_input(f"army.{language}", text.encode()).army
    assert army.units
    assert not any(unit.missing_stats() for unit in army.units)


@pytest.mark.parametrize(("language", "text"), cases("json"))
def test_an_example_scenario_study_or_ruleset_is_accepted(language, text, api, alice, bob):
    campaign = club(alice, alice, bob)
    campaign.fight()
    data = json.loads(text.replace("CAMPAIGN_ID", campaign.id))
    if "kind" in data or "name" in data:
        answer = api(alice).post(
            f"/api/v1/{'studies' if 'kind' in data else 'rulesets'}/", data, format="json"
        )
        assert answer.status_code in (201, 202), answer.content
    else:
        assert scenario_odds(read_scenario(data)).mean_casualties > 0
