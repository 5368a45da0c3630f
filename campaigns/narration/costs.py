"""A campaign's own costs as sentences."""

from collections.abc import Iterator

from rules.campaign import commands as c
from rules.campaign.costs import plain_name, price, total_of
from rules.campaign.limits import fit
from rules.campaign.state import Campaign

from .names import Namer, counted, listed

NAMED = 8
"""How many edits or armies one sentence names."""


def some(items: list[str]) -> str:
    more = len(items) - NAMED
    return listed([*items[:NAMED], f"{more:,} more"] if more > 1 else items)


def costs_deed(
    command: c.AdoptCosts | c.EditCosts,
    seat: str,
    before: Campaign,
    after: Campaign,
    name: Namer,
) -> str:
    by = name(seat)
    if not after.costs:
        deed = f"{by} went back to published costs."
    elif isinstance(command, c.AdoptCosts):
        count = sum(len(one.costs) for one in after.costs.values())
        deed = f"{by} adopted {'new ' * bool(before.costs)}costs for {counted(count, 'unit')}."
    else:
        deed = f"{by} set the cost of {some([_edit(one, before, after) for one in command.costs])}."
    return " ".join([deed, *_consequences(seat, before, after, name)])


def _edit(entry: c.UnitCost, before: Campaign, after: Campaign) -> str:
    was, now = (price(campaign, entry.name, entry.published).cost for campaign in (before, after))
    return f"{plain_name(entry.name)} from {was:,} to {now:,}"


def _consequences(seat: str, before: Campaign, after: Campaign, name: Namer) -> Iterator[str]:
    own = before.players[seat].army if seat in before.players else None
    if own and (was := total_of(before, own)) != (now := total_of(after, own)):
        yield f"Their own army goes from {was:,} to {now:,} points."
    over = [
        name(one)
        for one in after.active
        if fit(after, after.players[one].army).over and not fit(before, before.players[one].army).over
    ]
    if over:
        yield f"That puts {some(over)} over the limit."
