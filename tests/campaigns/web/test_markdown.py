import re

import pytest

from campaigns.templatetags.markdown import MAX_LENGTH, markdown


def test_emphasis_lists_tables_and_line_breaks_are_drawn():
    html = markdown("**Hold**\nfast\n\n- one\n\n| a | b |\n|--:|---|\n| 1 | 2 |")
    for part in ("<strong>Hold</strong><br />", "<li>one</li>", '<td class="align-right">1</td>'):
        assert part in html


def test_headings_sit_below_the_pages_own():
    assert re.findall(r"<h\d", markdown("# a\n## b\n###### c")) == ["<h3", "<h4", "<h6"]
    assert "<h4>" in markdown("# a", 3)


@pytest.mark.parametrize(
    "to", ["https://example.org/a", "HTTP://example.org", "mailto:a@example.org", "/rules/"]
)
def test_web_mail_and_site_links_work(to):
    assert f'<a href="{to}" rel="nofollow noopener">go</a>' in markdown(f"[go]({to})")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src=x onerror="alert(1)">',
        "[a](javascript:alert(1))",
        "[a](JaVa&#83;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a](data:text/html,x)",
        "![a](data:image/png;base64,AAAA)",
        "[a](//example.org)",
        "[a](file:///x)",
        "[a]\n\n[a]: javascript:alert(1)",
    ],
)
def test_other_markup_stays_text(text):
    assert set(re.findall(r"<(\w+)", markdown(text))) == {"div", "p"}


def test_a_backslash_does_not_turn_a_site_link_into_an_outside_one():
    assert 'href="/%5Cexample.org"' in markdown(r"[a](/\example.org)")


def test_an_image_is_a_link_and_is_not_loaded():
    assert '<a href="https://example.org/a.png" rel="nofollow noopener">&lt;b&gt;</a>' in markdown(
        "![<b>](https://example.org/a.png)"
    )
    assert markdown("[![a](/a.png)](/b)").count("<a ") == 1


@pytest.mark.parametrize(
    "text", ["<b>" + "[" * 5000, "<b>" * MAX_LENGTH, "<b>" + "|a" * 500 + "\n" + "|-" * 500 + "\na" * 500]
)
def test_a_costly_text_is_shown_as_typed(text):
    html = markdown("*a*" + text)
    assert "*a*&lt;b&gt;" in html
    assert len(html) < 5 * len(text)
