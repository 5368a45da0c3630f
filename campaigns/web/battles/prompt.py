"""The question that an action in progress has asked, whatever it is about."""

from typing import Any

from campaigns.narration import Line, counted, modifier_lines, step_name
from campaigns.narration.working import roller_of
from rules.attack.questions import Entry, NeedChoice, NeedRoll
from rules.attack.scatter import without_landings
from rules.battle.state import Pending
from rules.battle.their_choice import chooses

from .endings import buttons_for
from .page import BattlePage

LAST_ON_THE_PAD = 41
LAST_ON_A_CHOICE_PAD = 11
MOST_PLACES_IN_ORDER = 20
COUNTS = {
    "hit": "hit",
    "wound": "wounded",
    "save": "saves failed",
    "unsaved": "went unsaved",
    "dodge": "dodged",
    "manifest": "succeeded",
    "deny_the_witch": "succeeded",
    "return": "got up",
    "regain": "regained a wound",
    "penetrate": "glanced or penetrated",
    "penetrate_again": "glanced or penetrated",
}
YES_OR_NO = {
    "seize": "Is the Initiative seized?",
    "night_fighting": "Is it night?",
    "reserves": "Does it arrive?",
}
"""For steps in which one die settles one thing."""


def prompt_of(page: BattlePage, pending: Pending, asking: Line | None) -> dict[str, Any]:
    question, names = pending.question, page.names
    shown: dict[str, Any] = {
        "about": about(page, question),
        "side": names.army_of(question.unit)
        if page.view.allies and question.unit
        else names.sides[question.side],
        "mendable": any(answer.by in ("faces", "counts") for answer in pending.answers),
        "flags": asking.flags if asking else [],
        "modifiers": modifier_lines(pending.action, names),
        "rolls": asking.rolls if asking else [],
        "arrows": asking.latest_arrows if asking and isinstance(question, NeedChoice) else [],
        # Either player may enter dice, or let a choice take its default: silence never blocks the game.
        "answers": page.plays
        if isinstance(question, NeedRoll)
        else chooses(page.battle, page.seat, question),
    }
    if isinstance(question, NeedRoll):
        most = question.possible_counts[-1]
        last = most if question.also else min(most, question.fewest + LAST_ON_THE_PAD)
        words = _in_words(question)
        return shown | {
            "title": _title(question),
            "dice": 0 if question.count_only else question.dice,
            "faces": range(question.lowest, 7),
            "counts": bool(question.counted),
            "pad": words or _pad(last, question.fewest),
            "worded": bool(words),
            "endings": buttons_for(page.endings) if page.plays and _opens_a_weapon(question, asking) else {},
            "most": most,
            "past_the_pad": most > last,
            "automatic": "Roll for me" if question.lowest == 1 and not question.count_only else "",
        }
    text = without_landings(question.text) if shown["arrows"] else question.text
    last = min(question.most, LAST_ON_A_CHOICE_PAD)
    return shown | {
        "title": text + (" What does it do?" if question.step == "ram" else ""),
        "options": _options(page, question),
        "order": _order(question) if question.step == "order" else None,
        "counts": not question.options,
        "pad": _pad(last),
        "most": question.most,
        "past_the_pad": question.most > last,
        "automatic": "" if shown["answers"] else "Go on without them",
    }


def _is_yes_or_no(question: NeedRoll) -> bool:
    return question.step in YES_OR_NO and question.dice == 1 and question.counted == "passed"


def _in_words(question: NeedRoll) -> list[tuple[int, str]]:
    """Returns the buttons of a roll that either works or does not, and none for any other."""
    if _is_yes_or_no(question):
        return [(1, "Yes"), (0, "No")]
    return [(1, "Passed"), (0, "Failed")] if question.counted == "test" else []


def _opens_a_weapon(question: NeedRoll, asking: Line | None) -> bool:
    """Returns whether this is a weapon's first roll. One that began on the pad is finished there."""
    last = asking.rolls[-1] if asking and asking.rolls else None
    return question.step == "hit" or not (last and last.dice and last.name == step_name("hit"))


def about(page: BattlePage, question: NeedRoll | NeedChoice) -> str:
    parts = (
        roller_of(question.step, question.unit, page.names),
        question.weapon,
        step_name(question.step, rolled=isinstance(question, NeedRoll)),
    )
    return " · ".join(filter(None, parts))


def answer_in_words(question: NeedRoll | NeedChoice, entry: Entry) -> str:
    """Returns what was entered for a roll, such as "9 of 16 hit"."""
    if entry.faces or isinstance(question, NeedChoice):
        return " ".join(map(str, entry.faces or ()))
    if question.counted == "test":
        return "Passed" if entry.count else "Failed"
    return f"{entry.count} of {question.dice} {COUNTS.get(question.step, question.counted)}"


def _options(page: BattlePage, question: NeedChoice) -> list[tuple[str, str]]:
    """Returns each option with its label. A unit is named as on its button, and a model with its unit."""
    names, options = page.names, []
    for option in question.options:
        label, (unit_id, _, model) = option.label, option.value.partition(".")
        if unit_id in names.pinned:
            unit = page.unit(unit_id).label
            label = f"{label} ({unit})" if model else unit
        options.append((option.value, label))
    return options


def _order(question: NeedChoice) -> dict[str, Any]:
    """Returns the controls for who dies first: a button for each kind, and a menu for each place."""
    kinds: dict[str, list[str]] = {}
    numbered = []
    for option in question.options:
        alike = kinds.setdefault(option.label, [])
        alike.append(option.value)
        numbered.append((option.value, option.label + (f" #{len(alike)}" if alike[1:] else "")))
    places = range(min(len(numbered) - 1, MOST_PLACES_IN_ORDER))
    return {"kinds": list(kinds.items()), "models": numbered, "places": places}


def _pad(last: int, first: int = 0) -> list[tuple[int, str]]:
    return [(number, str(number)) for number in range(first, last + 1)]


def _title(question: NeedRoll) -> str:
    if question.count_only:
        return question.text
    singly = question.at_most and question.dice > 1
    dice = f"{'up to ' * singly}{counted(question.dice, 'die', 'dice')}"
    if question.step == "margin":
        return f"What did {'it' if question.dice == 1 else f'those {dice}'} show?"
    # A battle of revision 1 lists "none" among the numbers, and then only its text can say who needs what.
    need = f" for {question.need}" if question.need and "none" not in question.need else ""
    roll = f"Roll {dice}{need}{', one at a time' * singly}."
    if question.step == "return":
        return f"{question.dice} fell: roll {question.weapon}{need}. How many got up?"
    if singly and question.counted == "failed" and need:
        return f"{roll} How many of those dice failed?"
    if _is_yes_or_no(question):
        return f"{roll} {YES_OR_NO[question.step]}"
    if question.counted == "test":
        return f"{roll} Was the test passed?"
    return f"{roll} How many {COUNTS.get(question.step, question.counted)}?" if question.counted else roll
