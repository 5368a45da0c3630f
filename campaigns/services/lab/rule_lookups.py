"""The special rules of an army or a battle: what each means here, and what its own list says of it."""

from collections.abc import Mapping

from msgspec import Struct

from campaigns.models.army import Army
from campaigns.narration.rule_words import rule_in_words
from rules.core import profiles
from rules.core.ruleset import Ruleset
from rules.rulebook import Rulebook
from rules.special.army_rules import rules_of
from rules.special.library import Library, Status
from rules.special.spelling import key_of

from ..armies import armies
from ..battles.play import BattleView


class ListedRule(Struct, kw_only=True):
    name: str
    status: Status
    units: int
    """How many carry it."""
    meaning: str
    """How it is played, or empty if nobody has said."""
    text: str
    """From the imported list. It is its owner's, and only they and their opponents read it."""
    side: int | None = None
    """In a battle, whose it is."""


def meaning_of(name: str, library: Library) -> str:
    rule = library.find(name)
    return (rule.summary or rule_in_words(rule)) if rule else ""


def _listed(
    army: profiles.Army, library: Library, texts: Mapping[str, str], side: int | None = None
) -> list[ListedRule]:
    by_key = {key_of(name): text for name, text in texts.items()}
    return [
        ListedRule(
            name=rule.name,
            status=rule.status,
            units=rule.units,
            meaning=meaning_of(rule.name, library),
            text=by_key.get(key_of(rule.name), ""),
            side=side,
        )
        for rule in rules_of(army, library)
    ]


def of_army(army: Army, ruleset: Ruleset) -> list[ListedRule]:
    """Returns an army's rules under a ruleset, the most used first."""
    return _listed(army.profile(), Rulebook.of(ruleset).special, army.rule_texts)


def of_battle(view: BattleView) -> list[ListedRule]:
    """Returns each side's rules as they are played now, the most used first. A spectator gets no texts."""
    found, fielded = [], list(view.row.seats.values_list("side", "army_id")) if view.plays else []
    for side in (0, 1):
        units = tuple(pin.unit for pin in view.battle.setup.units if pin.side == side)
        lists = (armies.rule_texts(army_id) for n, army_id in reversed(fielded) if n == side)
        texts = {name: text for one in lists for name, text in one.items()}
        found += _listed(profiles.Army(name="Army", units=units), view.battle.rulebook.special, texts, side)
    return found


def texts_for(name: str, listed: list[ListedRule]) -> list[str]:
    """Returns what the lists say of one rule. Two armies may word it differently."""
    return list(dict.fromkeys(one.text for one in listed if one.text and key_of(one.name) == key_of(name)))
