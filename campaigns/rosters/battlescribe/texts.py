"""What a roster says about its rules, wargear and orders, under the names that its units list."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rules.core.profiles import MAX_RULE_TEXT, MAX_RULE_TEXTS, Unit

from ..names import plain, tidy
from ..stat_lines import is_stat_line
from ..weapon_lines import rule_name
from .tree import read_profile

_ORDER = re.compile(r"(?i)^orders? ?[:-] ")


def rule_texts(root: Element, units: tuple[Unit, ...]) -> dict[str, str]:
    """Returns each listed rule's text, and then those that no unit lists, such as a detachment's rules."""
    written: dict[str, tuple[str, str]] = {}
    for element in root.iter():
        for name, text in _texts_on(element):
            written.setdefault(_key(name), (name, text))
    # A unit lists wargear by its selection's name, which its profiles need not share.
    selections: dict[str, str] = {}
    for element in root.iter("selection"):
        if parts := dict(_texts_on(element)):
            joined = "\n\n".join(
                f"{name}: {text}" if len(parts) > 1 else text for name, text in parts.items()
            )
            selections.setdefault(_key(element.get("name", "")), joined[:MAX_RULE_TEXT])
    known = selections | {key: text for key, (_, text) in written.items()}
    texts = {}
    for name in (name for unit in units for name in unit.rule_names()):
        if found := known.get(_key(name)) or known.get(_key(name.partition("(")[0])):
            texts[name] = found
    for name, text in list(written.values()):
        if (order := _ORDER.sub("", name)) not in ("", name):
            written.setdefault(_key(order), (order, text))
    listed = set(map(_key, texts))
    texts |= {name: text for key, (name, text) in written.items() if key not in listed}
    return dict(list(texts.items())[:MAX_RULE_TEXTS])


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", plain(rule_name(tidy(name))))


def _texts_on(element: Element) -> Iterator[tuple[str, str]]:
    found = [(rule, rule.findtext("description", "")) for rule in element.findall("rules/rule")]
    for each in element.findall("profiles/profile"):
        profile = read_profile(each)
        if not (profile.is_weapon or is_stat_line(profile.cells)):
            cells = {name: text for name, text in profile.written if text.strip()}
            lines = (f"{name}: {text}" if len(profile.written) > 1 else text for name, text in cells.items())
            found.append((each, "\n".join(lines)))
    for each, text in found:
        lines = (tidy(line, MAX_RULE_TEXT) for line in text[:MAX_RULE_TEXT].splitlines())
        if (name := tidy(each.get("name", ""))) and (kept := "\n".join(filter(None, lines))):
            yield name, kept
