"""A battle's sheets, filled in and posted as a browser would."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.battles import battles

TACTICAL, CAPTAIN, JUMPERS, BIKES, RHINO, FLYER = "a1", "a2", "a5", "a6", "a10", "a11"
GUARD, STEALTH, CHIMERA, SQUADRON = "b1", "b5", "b11", "b12"


def starter_battle(first, second, **options):
    ids = [armies.from_starter(user, slug).pk for user, slug in zip((first, second), STARTERS, strict=True)]
    started = battles.start(first, ids, **options)
    return started.id if first == second else battles.accept(second, started.id).id


class Form(HTMLParser):
    """The first form of a page. Only what it offers can be entered."""

    def __init__(self, html):
        super().__init__()
        self.controls, self.text_of = [], None
        self.feed(html.partition("</form>")[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "option" and "list" not in self.controls[-1]:
            select = self.controls[-1]
            select["options"][given["value"]] = given.get("data-fill", "")
            if "selected" in given or len(select["options"]) == 1:
                select["value"] = given["value"]
        elif tag in ("input", "select", "textarea"):
            ticks = given.get("type") in ("radio", "checkbox")
            value = given.get("value", "on" if ticks else "")
            on = "checked" in given or not ticks
            self.controls.append(given | {"value": value, "ticks": ticks, "on": on, "options": {}})
            self.text_of = self.controls[-1] if tag == "textarea" else None

    def handle_data(self, data):
        if self.text_of:
            self.text_of["value"] += data

    def handle_endtag(self, tag):
        self.text_of = None

    def enter(self, name, value, filled=False):
        """A boolean ticks or clears a box, and `_way` takes a position."""
        named = [control for control in self.controls if control.get("name") == name]
        assert named, f"the form has no {name}"
        control = named[0]
        if isinstance(value, bool):
            control["on"] = value
        elif control["ticks"]:
            control = named[value] if name == "_way" else {one["value"]: one for one in named}[str(value)]
            for one in named:
                one["on"] = one is control
        else:
            assert filled or control.get("type") != "hidden"
            control["value"] = str(value)
        fill = control["options"][str(value)] if control["options"] else control.get("data-fill", "")
        for other, text in parse_qsl(fill, keep_blank_values=True):
            self.enter(other, text, filled=True)

    def fields(self):
        posted = {}
        for control in self.controls:
            if control["on"] and "name" in control:
                posted.setdefault(control["name"], []).append(control["value"])
        return posted
