"""The question that an action in progress has asked, whatever it is about."""

from typing import Any

from campaigns.narration import Line, counted, step_name
from rules.attack.questions import Entry, NeedChoice, NeedRoll
from rules.battle.state import Pending

from .scene import Scene

LAST_ON_THE_PAD = 41
LAST_ON_A_CHOICE_PAD = 11
MOST_PLACES_IN_ORDER = 20
COUNTS = {
    "hit": "hit",
    "wound": "wounded",
    "save": "saves failed",
    "dodge": "dodged",
    "penetrate": "glanced or penetrated",
    "penetrate_again": "glanced or penetrated",
}


def prompt_of(scene: Scene, pending: Pending, asking: Line | None) -> dict[str, Any]:
    question, names = pending.question, scene.names
    shown: dict[str, Any] = {
        "about": about(scene, question),
        "side": names.sides[question.side],
        "mendable": any(answer.by in ("faces", "counts") for answer in pending.answers),
        "rolls": asking.rolls if asking else [],
        # Either player may enter dice, or let a choice take its default: silence never blocks the game.
        "answers": scene.seat.runs(question.side) or (isinstance(question, NeedRoll) and scene.plays),
    }
    if isinstance(question, NeedRoll):
        last = question.dice if question.also else min(question.dice, LAST_ON_THE_PAD)
        is_test = question.counted == "test"
        return shown | {
            "title": _title(question),
            "dice": question.dice,
            "faces": range(question.lowest, 7),
            "counts": bool(question.counted),
            "pad": [(1, "Passed"), (0, "Failed")] if is_test else _pad(last),
            "worded": is_test,
            "most": question.dice,
            "past_the_pad": question.dice > last,
            "automatic": "Roll for me" if question.lowest == 1 else "",
        }
    last = min(question.most, LAST_ON_A_CHOICE_PAD)
    return shown | {
        "title": question.text + (" What does it do?" if question.step == "ram" else ""),
        "options": _options(scene, question),
        "order": _order(question) if question.step == "order" else None,
        "counts": not question.options,
        "pad": _pad(last),
        "most": question.most,
        "past_the_pad": question.most > last,
        "automatic": "" if shown["answers"] else "Go on without them",
    }


def about(scene: Scene, question: NeedRoll | NeedChoice) -> str:
    parts = (scene.names.unit(question.unit), question.weapon, step_name(question.step))
    return " · ".join(filter(None, parts))


def answer_in_words(question: NeedRoll | NeedChoice, entry: Entry) -> str:
    """Of a roll, such as "9 of 16 hit"."""
    if entry.faces or isinstance(question, NeedChoice):
        return " ".join(map(str, entry.faces or ()))
    if question.counted == "test":
        return "Passed" if entry.count else "Failed"
    return f"{entry.count} of {question.dice} {COUNTS.get(question.step, question.counted)}"


def _options(scene: Scene, question: NeedChoice) -> list[tuple[str, str]]:
    """Units go by the page's names, which tell two of a kind apart, and models say whose they are."""
    names, options = scene.names, []
    for option in question.options:
        label, (unit_id, _, model) = option.label, option.value.partition(".")
        if unit_id in names.pinned:
            unit = names.unit(unit_id)
            label = f"{label} ({unit})" if model else unit
        options.append((option.value, label))
    return options


def _order(question: NeedChoice) -> dict[str, Any]:
    """Boxes to tick would lose the order: a button puts one kind first, and menus name each in turn."""
    kinds: dict[str, list[str]] = {}
    numbered = []
    for option in question.options:
        alike = kinds.setdefault(option.label, [])
        alike.append(option.value)
        numbered.append((option.value, option.label + (f" #{len(alike)}" if alike[1:] else "")))
    places = range(min(len(numbered) - 1, MOST_PLACES_IN_ORDER))
    return {"kinds": list(kinds.items()), "models": numbered, "places": places}


def _pad(last: int) -> list[tuple[int, str]]:
    return [(number, str(number)) for number in range(last + 1)]


def _title(question: NeedRoll) -> str:
    dice = f"{'up to ' * (question.at_most and not question.counted)}{counted(question.dice, 'die', 'dice')}"
    if question.step == "margin":
        return f"What did {'it' if question.dice == 1 else f'those {dice}'} show?"
    # Where some models have no save, only the question's own text can say who needs what.
    roll = (
        f"Roll {dice} for {question.need}."
        if question.need and "none" not in question.need
        else f"Roll {dice}."
    )
    if question.counted == "test":
        return f"{roll} Was the test passed?"
    return f"{roll} How many {COUNTS.get(question.step, question.counted)}?" if question.counted else roll
