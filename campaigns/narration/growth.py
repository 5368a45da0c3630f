"""Honours, scars and items as sentences."""

from collections.abc import Iterator

from rules.campaign import commands as c
from rules.campaign.growth.shapes import Gain, Growth, GrowthEntry, Suits
from rules.campaign.records import RANKS
from rules.campaign.state import Campaign

from .names import Namer
from .rule_words import rule_in_words

SUITS: dict[Suits, str] = {
    "all": "Every unit",
    "troops": "Units that are not vehicles",
    "vehicles": "Vehicles",
    "shooters": "Units with a gun that rolls to hit",
    "fighters": "Units that fight in melee",
}
_HOW = {"pick": "picked", "roll": "rolled"}


def entry_in_words(entry: GrowthEntry) -> str:
    """Returns what an entry does: its own summary, or else its effects."""
    return entry.rule.summary or rule_in_words(entry.rule)


def options_in_words(growth: Growth) -> str:
    return (
        f"honours are {_HOW[growth.honours]}; a scar is avoided on a {growth.avoid_on}+, is "
        f"{_HOW[growth.scars]}, and costs {growth.removal_cost:,} supply to remove"
    )


def growth_deed(command: c.GrowthCommand, seat: str, before: Campaign, after: Campaign, name: Namer) -> str:
    by, was, now = name(seat), before.growth or Growth(), after.growth or Growth()
    match command:
        case c.SetGrowth() if not now.on:
            return f"{by} {'turned off' if was.on else 'edited'} honours and scars."
        case c.SetGrowth():
            tables = ", with new tables" if was.entries and was.entries != now.entries else ""
            verb = "changed" if was.on else "turned on"
            return f"{by} {verb} honours and scars{tables}: {options_in_words(now)}."
        case c.SetGrowthEntry():
            entry = now.entry(now.last_entry if now.last_entry > was.last_entry else command.entry)
            assert entry
            price = f" and costing {entry.cost:,} supply" if entry.table == "item" else ""
            told = f"the {entry.table} {entry.name}, worth {entry.worth:,} points{price}"
            does = rule_in_words(entry.rule).rstrip(".")
            return f"{by} {'changed' if command.entry else 'added'} {told}. {does}."
        case c.RemoveGrowthEntry():
            entry = was.entry(command.entry)
            assert entry
            return f"{by} took {entry.name} out of the {entry.table}s."
    whose = "" if command.seat == seat else f" for {name(command.seat)}"
    match command:
        case c.TakeHonour() | c.TakeScar():
            what = "an honour" if isinstance(command, c.TakeHonour) else "a scar"
            return f"{by} {'picked' if command.entry else 'rolled for'} {what}{whose}."
        case c.RollScars():
            return f"{by} rolled the scars that were owed{whose}."
    return f"{by} spent supply{whose}."


def gains_in_words(before: Campaign, after: Campaign, name: Namer) -> Iterator[str]:
    """Returns a sentence for each thing that a unit has gained between these two states."""
    for seat, player in after.players.items() if after.growth else ():
        was = before.players.get(seat)
        if after.growth and was and was.gains != player.gains and was.renamings == player.renamings:
            for gain in (gain for gain in player.gains if gain not in was.gains):
                yield f"{name(seat)}: {gain.unit} {_gained(gain, after.growth)}."


def _gained(gain: Gain, growth: Growth) -> str:
    entry = growth.entry(gain.entry)
    if entry is None:
        return "avoided a scar" if gain.status == "avoided" else "did not avoid a scar, and has one to pick"
    if gain.status == "removed":
        return f"had the scar {entry.name} removed, for {gain.paid:,} supply"
    if gain.table == "item":
        return f"was given {entry.name}, for {gain.paid:,} supply"
    if gain.table == "scar":
        return f"bears the scar {entry.name}, from game {gain.cause}"
    return f"earned the honour {entry.name}, for the rank of {RANKS[gain.cause][1]}"
