"""What every page promises: legible colours, and a fit on a phone."""

import re

import pytest
from django.conf import settings

TEXT_ON_BACKGROUND = [
    *((text, back) for text in ("ink", "muted", "accent", "brass") for back in ("page", "paper", "sunken")),
    *(
        (tone, back)
        for tone in ("good", "warn", "bad", "side-0", "side-1")
        for back in ("page", f"{tone}-soft")
    ),
    *((f"ally-{side}-{place}", "page") for side in (0, 1) for place in (1, 2)),
    ("on-accent", "accent"),
    *(("on-side", side) for side in ("accent", "side-0", "side-1")),
    ("on-bar", "bar"),
    ("bar-brass", "bar"),
]
SMALL_TARGETS = """[...document.querySelectorAll(".button, .nav a, summary, input:not([type=hidden])")]
    .filter((node) => node.checkVisibility() && node.offsetHeight < 44).map((node) => node.outerHTML)"""


def luminance(colour):
    digits = colour if len(colour) == 6 else "".join(digit * 2 for digit in colour)
    red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(digits))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("blocks", [1, 2], ids=["light", "dark"])
def test_text_has_aa_contrast(blocks):
    roots = re.findall(r":root \{(.*?)\}", (settings.PACKAGE_DIR / "static/css/theme.css").read_text(), re.S)
    colours = dict(re.findall(r"--([\w-]+): #(\w+);", "".join(roots[:blocks])))
    for pair in TEXT_ON_BACKGROUND:
        darker, lighter = sorted(luminance(colours[name]) for name in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_a_newcomer_on_a_phone_reaches_an_army_with_no_sideways_scrolling(live_server, page, password):
    def fits():
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url
        assert page.evaluate(SMALL_TARGETS) == []

    page.goto(live_server.url)
    fits()
    page.get_by_role("link", name="Create an account").click()
    fits()
    page.get_by_label("Name").fill("W" * 40)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_label("Password again").fill(password)
    page.get_by_role("button", name="Create my account").click()
    fits()
    page.get_by_role("link", name="Add an army").click()
    fits()
    page.get_by_role("button", name="Take").first.click()
    page.locator(".unit").first.wait_for()
    fits()
    page.get_by_text("Rename, set points or delete").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete this army").click()
    page.get_by_text("No armies yet").wait_for()
    page.get_by_role("link", name="Account").click()
    fits()
