"""Every choice in a battle and whose it is, and every act that one side takes for both.

Commands, prompts and sheets all read these two tables. Their keys are the codes in an event's `flags`, and a
choice's key is also the `step` of its question, so none may ever change.
"""

from typing import NamedTuple

from .commands import Choices
from .state import Battle

ASK = "ask"
_REACTION = {"no": "No", "yes": "Yes", ASK: "Ask"}


class Choice(NamedTuple):
    """A choice in a battle. It belongs to the player of the unit that it is about."""

    about: str
    """Words to follow "decided", with a place for that unit's name."""
    standing: str = ""
    """The standing choice that answers it ahead, or that asks to be asked."""


class StandingChoice(NamedTuple):
    label: str
    options: dict[str, str]
    asked: str
    """Words to follow "wants to be asked"."""


class Act(NamedTuple):
    """Something that one side does alone, at the other's cost."""

    did: str
    """Words to follow the player's name, with a place for a unit's."""
    contestable: bool = True
    """The other side may undo it alone, unless it showed dice."""
    lasting: bool = False
    """They may also undo later actions that rolled no dice, in order to get back to it."""


CHOICES = {
    "go_to_ground": Choice("whether {unit} goes to ground", "go_to_ground"),
    "jink": Choice("whether {unit} jinks", "jink"),
    "overwatch": Choice("whether {unit} fires Overwatch", "overwatch"),
    "support": Choice("who gives Supporting Fire to {unit}"),
    "look_out": Choice("whether {unit} tries Look Out, Sir", "look_out"),
    "order": Choice("who in {unit} dies first", "order"),
    "chris_save": Choice("the Chris Save of {unit}"),
    "ram": Choice("how {unit} reacts to a ram", "ram"),
    "glory_weapon": Choice("the weapon with which {unit} tries Death or Glory", "ram"),
    "challenge": Choice("who in {unit} calls for a duel", "duel"),
    "duel": Choice("how {unit} answers a duel", "duel"),
    "shirker": Choice("which character may not strike at {unit}"),
    "fight_target": Choice("which enemy {unit} strikes at"),
    "fight_weapons": Choice("the weapons with which {unit} fights"),
    "fighters": Choice("how many of {unit} strike"),
    "touching": Choice("how many of {unit} are touching for Hammer of Wrath"),
    "sweeps": Choice("the Sweeps of {unit}"),
    "under_marker": Choice("how many models are under the markers of {unit}"),
    "deep_strike": Choice("how many dice {unit} scatters"),
    "landing": Choice("how {unit} landed"),
    "outflank_reroll": Choice("whether {unit} rolls again for its table edge"),
    "explosion": Choice("who is caught as {unit} blows up"),
    "explosion_outer": Choice("who else is caught as {unit} blows up"),
    "caught": Choice("that {unit} is caught in an explosion"),
    "models_in_blast": Choice("how many of {unit} are caught in an explosion"),
    "facing": Choice("which side of {unit} faces an explosion"),
    "cover": Choice("that {unit} has less cover than it had"),
    "switch": Choice("which auras and conditions apply to {unit}"),
    "deny": Choice("how many dice {unit} spends to Deny the Witch", "deny"),
    "psychic_hood": Choice("whether a Psychic Hood guards {unit}"),
}

STANDING_CHOICES = {
    "go_to_ground": StandingChoice("Go to ground when shot at", _REACTION, "whether to go to ground"),
    "jink": StandingChoice("Jink when shot at", _REACTION, "whether to Jink"),
    "overwatch": StandingChoice("Fire Overwatch", _REACTION, "whether to fire Overwatch"),
    "look_out": StandingChoice("Look Out, Sir", _REACTION, "about Look Out, Sir"),
    "order": StandingChoice("Who dies first", {"listed": "As listed", ASK: "Ask"}, "who dies first"),
    "ram": StandingChoice(
        "When rammed",
        {"dodge": "Dodge", "death_or_glory": "Death or Glory", "neither": "Neither", ASK: "Ask"},
        "how to react to a ram",
    ),
    "duel": StandingChoice(
        "When challenged", {"accept": "Accept", "refuse": "Refuse", ASK: "Ask"}, "about a duel"
    ),
    "deny": StandingChoice("Deny the Witch", _REACTION, "whether to Deny the Witch"),
}

ACTS = {
    "finish": Act("ended the battle"),
    "abandon": Act("abandoned the battle"),
    "score": Act("changed the score"),
    "objectives": Act("ticked objectives in their own favour", lasting=True),
    "night_fighting": Act("changed Night Fighting"),
    "attacker": Act("entered who attacks, without rolling here"),
    "deployment": Act("entered the deployment, without rolling here"),
    "first_night": Act("entered whether it is night, without rolling here"),
    "first_turn": Act("entered who goes first, without rolling here"),
    "seize": Act("settled whether the Initiative was seized"),
    "warlord": Act("named the other side's Warlord, in {unit}"),
    "warlord_trait": Act("picked the Warlord's trait for {unit}"),
    "skipped_turn": Act("skipped play in the other side's turn", lasting=True),
    "skipped_fight": Act("skipped the combat of {unit}", lasting=True),
    "skipped_regroup": Act("skipped the test for {unit} to regroup", lasting=True),
    "skipped_reserves": Act("skipped the roll for {unit} to arrive", lasting=True),
    "skipped_ending": Act("skipped the end of a game turn while they had nothing on the table", lasting=True),
    "hit_and_run": Act("ended the turn before {unit} could Hit & Run, which it may do as its turn begins"),
    "early_fight": Act("fought before the other side had finished charging, which it may still do", False),
    "test_in_combat": Act("called for a test that could take their {unit} out of its combat", False),
    "split": Act("split {unit} in a way that its rules do not allow"),
    "left_combat": Act("removed their own {unit} from a combat"),
    "wrecked_transport": Act("wrecked their own {unit} with its passengers aboard", lasting=True),
    "powers": Act("changed the powers of {unit} after play had begun"),
    "mastery_level": Act("raised the Mastery Level of {unit}"),
    "undo": Act("undid the other side's action without asking", False),
    "ally_agreed": Act("agreed to the request of an ally who plays on both sides", False),
    "shared_choices": Act(
        "plays on both sides, and changed standing choices that they share with an ally", False
    ),
}


def standing_choice(battle: Battle, side: int, code: str) -> str:
    """That side's standing answer to a choice. One that cannot be answered ahead is always asked."""
    field = CHOICES[code].standing if code in CHOICES else ""
    return str(getattr(battle.progress.choices[side], field)) if field else ASK


def chose_to_be_asked(battle: Battle, side: int, code: str) -> bool:
    """Whether that side set "ask" itself, and does not merely have it by default."""
    field = CHOICES[code].standing if code in CHOICES else ""
    if not field or standing_choice(battle, side, code) != ASK:
        return False
    return getattr(Choices(), field) != ASK or field in battle.progress.insists[side]


def wants_asking(code: str) -> str:
    """The refusal for answering in the place of a player who wants to be asked."""
    words = "about the Chris Save" if code == "chris_save" else STANDING_CHOICES[CHOICES[code].standing].asked
    return f"Your opponent wants to be asked {words}. Leave that to them."
