import re

import pytest
from django.utils.html import escape

from rules.rulebook import STANDARD_RULEBOOK
from scripts.rules_tables import REFERENCE, refreshed, tables


def test_the_reference_holds_every_table_as_the_engine_has_it():
    text = REFERENCE.read_text(encoding="utf-8")
    assert sorted(re.findall(r"<!-- generated: (\S+)", text)) == sorted(tables())
    assert text == refreshed(text), "Run: python -m scripts.rules_tables"


def test_the_save_grid_gives_a_terminator_a_four_up_against_plasma():
    row = next(line for line in tables()["save-grid"].splitlines() if line.startswith("| 8 |"))
    by_pen = row.strip("| ").split(" | ")[1:]
    assert (by_pen[0], by_pen[5], by_pen[6], by_pen[8]) == ("2+/4+", "4+", "5+", "-")


@pytest.mark.django_db
def test_a_visitor_reads_the_reference_and_every_link_in_it_leads_somewhere(client):
    page = client.get("/rules/").text
    assert all(escape(rule.name) in page for rule in STANDARD_RULEBOOK.special.rules)
    assert ".md" not in "".join(re.findall(r'href="([^"]+)"', page))
    anchors = set(re.findall(r'<a [^>]*href="#([^"]+)"', page))
    assert "rulings" in anchors
    assert anchors <= set(re.findall(r'id="([^"]+)"', page))
    assert not re.search(r'style=|generated:|\.md["#]', page)


def shown(page):
    return [text for tag, text in re.findall(r"<\w+ data-entry([^>]*)>(.*)", page) if "hidden" not in tag]


@pytest.mark.django_db
def test_the_sections_are_folded_until_a_search_opens_those_that_match(client):
    whole, found = client.get("/rules/").text, client.get("/rules/", {"q": "TERMINATOR plas"}).text
    assert ("data-group open" in whole, "data-group open" in found) == (False, True)
    assert any("A Terminator saves plasma on 4+" in text for text in shown(found))
    assert len(shown(found)) < 5 < 500 < len(shown(whole))
    ids = re.findall(r' id="([^"]+)"', whole)
    assert "rule-rending" in ids
    assert len(ids) == len(set(ids))


@pytest.mark.django_db
def test_a_search_that_finds_nothing_says_so_and_stays_text(client):
    page = client.get("/rules/", {"q": '"><b>zzz\x00' + "z" * 500}).text
    assert ("No matches." in page, shown(page), "<b>zzz" in page) == (True, [], False)


def test_typing_finds_what_the_server_does_and_a_link_opens_its_section(live_server, page, client):
    page.goto(f"{live_server.url}/rules/#the-save-grid")
    grid = page.locator("#saves .scroll").first
    assert grid.is_visible()
    assert grid.evaluate("one => one.scrollWidth <= one.clientWidth + 1")
    for query in ("go to ground", "calgar's", "pen 2+", "ram"):
        page.get_by_label("Search the rules").fill(query)
        assert (
            page.locator("[data-entry]:visible").count()
            == len(shown(client.get("/rules/", {"q": query}).text))
            > 0
        )
    page.get_by_label("Search the rules").fill("")
    assert page.locator("details[open] h2").all_inner_texts() == ["Saves"]
    page.get_by_label("Search the rules").fill("rend")
    page.get_by_role("link", name="Rending", exact=True).click()
    assert 0 <= page.locator("#rule-rending").bounding_box()["y"] < 200
