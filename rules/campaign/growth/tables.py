"""The organizer's options for units that grow, and the editing of the tables."""

from msgspec.structs import replace

from ...core.profiles import MAX_NAME
from ...core.rule_shapes import SpecialRule
from ...errors import BadInput, Impossible
from ...special.built_in import library_of
from ...special.checks import check_taught
from ...special.spelling import key_of
from .. import commands as c
from ..decision import Decision, check_room
from ..given import granting
from ..state import Campaign, Enrolled
from .shapes import MAX_ENTRIES, MAX_RETIRED, Growth, GrowthEntry

OPTIONS = ("on", "honours", "scars", "avoid_on", "removal_cost")


def set_growth(decision: Decision, command: c.SetGrowth) -> None:
    decision.organizer_only()
    campaign = decision.campaign
    given = {name: value for name in OPTIONS if (value := getattr(command, name)) is not None}
    growth = replace(campaign.growth or Growth(on=True), **given)
    if growth.on and not campaign.grows:
        growth = replace(growth, spared=_spared(campaign, growth))
    elif campaign.grows and not growth.on:
        growth = replace(growth, off_since=decision.seq)
    decision.write(growth=growth)
    if command.entries is not None:
        _replace_tables(decision, command.entries)
    if decision.campaign.growth == campaign.growth:
        raise Impossible("no_change", "Honours and scars are set that way already.")
    for player in campaign.players.values() if campaign.growth is None else ():
        army, proposed = (_with_suits(one, command) for one in (player.army, player.proposed))
        decision.write(players=(replace(player, army=army, proposed=proposed),))


def _spared(campaign: Campaign, growth: Growth) -> tuple[int, ...]:
    """Returns the games that were settled while it was off. Switching it off and on spares no others."""
    return tuple(
        game.id
        for game in campaign.games.values()
        if game.settled and (game.id in growth.spared or game.settled.seq > growth.off_since)
    )


def _with_suits(army: Enrolled | None, command: c.SetGrowth) -> Enrolled | None:
    if army is None:
        return None
    listed = next((one.units for one in command.armies if one.army == army.seq), ())
    if len(listed) != len(army.cards):
        raise BadInput("armies", f"must say what each unit of the list in event {army.seq} is")
    cards = tuple(replace(card, suits=suits) for card, suits in zip(army.cards, listed, strict=True))
    return replace(army, cards=cards)


def _growth(decision: Decision) -> Growth:
    decision.organizer_only()
    if decision.campaign.growth is None:
        raise Impossible("growth_off", "Turn on honours and scars first.")
    return decision.campaign.growth


def _replace_tables(decision: Decision, entries: tuple[c.ListedEntry, ...]) -> None:
    growth = _growth(decision)
    names = {(one.table, key_of(one.name)): one.id for one in growth.entries if not one.retired}
    wanted = [(one.table, key_of(_name_of(one))) for one in entries]
    for key, number in names.items():
        if key not in wanted:
            decision.write(growth=_without(decision.campaign, _growth(decision), number))
    for place, (key, listed) in enumerate(zip(wanted, entries, strict=True)):
        try:
            _put(decision, listed, names.pop(key, None))
        except BadInput as error:
            raise error.inside(f"entries[{place}]") from None


def set_entry(decision: Decision, command: c.SetGrowthEntry) -> None:
    growth = _growth(decision)
    old = _listed(growth, command.entry) if command.entry else None
    fields = {name: getattr(old, name) for name in ("table", "rule", "suits", "worth", "cost")} if old else {}
    given = {name: getattr(command, name) for name in c.ListedEntry.__struct_fields__}
    fields |= {name: value for name, value in given.items() if value is not None}
    for name in ("table", "rule"):
        if name not in fields:
            raise BadInput(name, "is required for a new entry")
    _put(decision, c.ListedEntry(**fields), command.entry)


def remove_entry(decision: Decision, command: c.RemoveGrowthEntry) -> None:
    growth = _growth(decision)
    decision.write(growth=_without(decision.campaign, growth, _listed(growth, command.entry).id))


def _listed(growth: Growth, number: int) -> GrowthEntry:
    entry = growth.entry(number)
    if entry is None or entry.retired:
        raise Impossible("unknown_entry", f"Entry {number} is not in the tables any more.")
    return entry


def _without(campaign: Campaign, growth: Growth, number: int) -> Growth:
    """Returns the tables without an entry. It is kept, retired, if a unit has gained it."""
    gained = {gain.entry for player in campaign.players.values() for gain in player.gains}
    entries = tuple(
        replace(one, retired=True) if one.id == number else one
        for one in growth.entries
        if one.id != number or number in gained
    )
    check_room(sum(one.retired for one in entries), MAX_RETIRED, "old entries that units still have")
    return replace(growth, entries=entries)


def _put(decision: Decision, listed: c.ListedEntry, number: int | None) -> None:
    growth = _growth(decision)
    old = None if number is None else _listed(growth, number)
    if listed.cost and listed.table != "item":
        raise BadInput("cost", "is only for items")
    if listed.worth < 0 and listed.table != "scar":
        raise BadInput("worth", "can be below 0 only for a scar")
    entry = GrowthEntry(
        id=growth.last_entry + 1,
        table=listed.table,
        rule=_rule_of(decision.campaign, listed),
        suits=listed.suits,
        worth=-abs(listed.worth) if listed.table == "scar" else listed.worth,
        cost=listed.cost,
    )
    others = [one for one in growth.table(entry.table) if one is not old]
    if any(key_of(one.name) == key_of(entry.name) for one in others):
        raise BadInput("name", f'the {entry.table}s already have "{entry.name}"')
    check_room(len(others) + 1, MAX_ENTRIES, f"{entry.table}s in its table")
    if old and (old.table, old.rule) == (entry.table, entry.rule):
        entries = tuple(replace(entry, id=old.id) if one is old else one for one in growth.entries)
        decision.write(growth=replace(growth, entries=entries))
        return
    # A rule that is rewritten gets a new number, so that units keep the one that they earned.
    place = growth.entries.index(old) if old else len(growth.entries)
    entries = (*growth.entries[:place], entry, *growth.entries[place:])
    growth = replace(growth, entries=entries, last_entry=entry.id)
    decision.write(growth=_without(decision.campaign, growth, old.id) if old else growth)


def _name_of(listed: c.ListedEntry) -> str:
    return listed.name or (listed.rule if isinstance(listed.rule, str) else listed.rule.name)


def _rule_of(campaign: Campaign, listed: c.ListedEntry) -> SpecialRule:
    """Returns the entry's rule. A taught one is copied, so that it stays as it is today."""
    taught, rule = campaign.terms.ruleset.special_rules, listed.rule
    if not isinstance(rule, str) and rule.same_as:
        rule = rule.same_as
    if isinstance(rule, str):
        found = campaign.library.find(rule)
        if found is None:
            raise BadInput("rule", f'no rule called "{rule}" is built in or taught in this campaign')
        rule = found if found.name in (one.name for one in taught) else granting(rule)
    if not any(map(str.isalnum, name := _name_of(listed))):
        raise BadInput("name", "needs a letter or a digit")
    rule = replace(rule, name=name, also=())
    tried = replace(rule, name=f"{name[: MAX_NAME // 2]} ({listed.table})")
    library = library_of(campaign.library_revision, (*taught, tried))
    try:
        check_taught((tried,), library)
    except BadInput as error:
        raise BadInput("rule", error.message) from None
    if unknown := library.not_automated((tried.name,)):
        raise BadInput("rule", f'no rule called "{unknown[0]}" is built in or taught in this campaign')
    if library.status_of(tried.name) == "no_effect":
        raise BadInput("rule", f'"{name}" would do nothing in a battle')
    return rule
