import re

import pytest

from rules.special import REGISTRY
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
    assert all(rule.name.replace("&", "&amp;") in page for rule in REGISTRY)
    anchors = set(re.findall(r'<a [^>]*href="#([^"]+)"', page))
    assert "rulings" in anchors
    assert anchors <= set(re.findall(r'id="([^"]+)"', page))
    assert not re.search(r'style=|generated:|\.md["#]', page)
