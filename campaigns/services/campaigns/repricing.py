"""A campaign's logged attacks under a draft ruleset. A job holds seats: names are looked up when shown."""

from collections import Counter, defaultdict
from typing import Annotated, Any

from msgspec import Meta, Struct

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models import User
from campaigns.models.battle import Seat
from rules.analysis.repricing import repriced
from rules.battle.events import BattleEvent
from rules.battle.evolve import evolve
from rules.campaign.unit_keys import listed_keys
from rules.core.armour_overrides import Wearer, wearers_in
from rules.core.shapes import read
from rules.errors import BadInput
from rules.lab.figures import figure
from rules.lab.inputs import ruleset_in
from rules.system.baseline import ruleset_notes

from . import access

MAX_BATTLES = 5000
CAVEAT = (
    "Each attack is priced from the position in which it was really made. Under other rules the players "
    "would have made other moves, so this does not say that any game would have had another winner."
)
MEASURE = "Damage is expected wounds and hull points, whatever the dice really did."
UNPRICED = "Attacks not priced"
CAMPAIGN, PLAYER, UNIT, WEAPON = "Campaign", "Player", "Unit", "Weapon"
NET = "Net change"

Key = tuple[str, str, str]
"""What it is, its seat, and its name. A player has no name here, and a weapon no seat."""


def measures(way: str) -> tuple[str, str, str, str]:
    """Returns the names of the four figures for damage "Dealt" or "Suffered"."""
    return f"{way} as played", f"{way} under the draft", f"{way}: change", f"{way}: attacks"


class BattleSoFar(Struct, forbid_unknown_fields=True):
    battle: str
    last_event: int
    seats: tuple[str, ...]
    """One for each army, side 0's first."""


class RepriceInputs(Struct, forbid_unknown_fields=True, tag_field="kind", tag="reprice"):
    campaign: Annotated[str, Meta(min_length=1, max_length=40)]
    ruleset: Annotated[
        dict[str, Any] | str | None, Meta(description="The draft: options, or a saved one.")
    ] = None
    battles: Annotated[list[BattleSoFar], Meta(description="Set by the server, whatever is sent.")] = []


def frozen(user: User | None, inputs: dict[str, Any]) -> dict[str, Any]:
    """Returns the inputs with the campaign's battles so far.

    A request cannot name them, or it could read any log.
    """
    seen = access.get(user, read(inputs | {"battles": []}, RepriceInputs).campaign)
    seats = Seat.objects.filter(battle__campaign=seen.row, battle__stream__isnull=False)
    logs: dict[str, dict[str, Any]] = {}
    for battle, last, member in seats.order_by("battle__game", "battle_id", "side", "place").values_list(
        "battle", "battle__stream__seq", "member"
    ):
        logs.setdefault(battle, {"battle": battle, "last_event": last, "seats": []})["seats"].append(member)
    return inputs | {"battles": list(logs.values())}


def named(user: User | None, inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    """Returns the result with today's names for its seats.

    Raises NotFound if the user cannot see the campaign.
    """
    seen = access.get(user, inputs["campaign"])
    names = {seat: seen.name(seat) for log in inputs["battles"] for seat in log["seats"]}
    bearers = Counter(names.values())
    names = {seat: name if bearers[name] == 1 else f"{name} ({seat[:4]})" for seat, name in names.items()}
    figures = [
        one | {"labels": [what, names.get(seat, seat), name]}
        for one in result["figures"]
        for what, seat, name in [one["labels"]]
    ]
    return result | {"figures": figures, "campaign": {"id": seen.id, "name": seen.row.name}}


class Repricing:
    """A chunk is one battle. A tally's rows are [what, seat, name, way, as played, draft, attacks]."""

    Inputs = RepriceInputs
    is_exact = True

    def __init__(self, inputs: dict[str, Any]) -> None:
        given = read(inputs, RepriceInputs)
        self.logs = given.battles
        if not self.logs:
            raise BadInput("campaign", "has no logged battles yet, so there is nothing to re-price")
        if len(self.logs) > MAX_BATTLES:
            raise BadInput("campaign", f"has more battles than the limit of {MAX_BATTLES:,}")
        self.draft = ruleset_in(inputs)
        self.title = f"Re-pricing of {len(self.logs):,} battle{'s' * (len(self.logs) > 1)}"

    def chunk_count(self) -> int:
        return len(self.logs)

    def run(self, index: int) -> Any:
        return self.priced(index, self.events(index))

    def events(self, index: int) -> list[BattleEvent]:
        return list(store.events(BATTLE, self.logs[index].battle, self.logs[index].last_event))

    def priced(self, index: int, events: list[BattleEvent]) -> dict[str, Any]:
        log = self.logs[index]
        setup = evolve(None, events[0]).setup
        seats = dict(zip(dict.fromkeys((pin.side, pin.army) for pin in setup.units), log.seats, strict=True))
        keys = listed_keys(setup.units)
        units: dict[str, Key] = {
            pin.id: (UNIT, seats[pin.side, pin.army], keys[pin.id]) for pin in setup.units
        }
        sums: dict[tuple[str, ...], list[float]] = defaultdict(lambda: [0.0, 0.0, 0])
        counts: Counter[str] = Counter()
        reasons: Counter[str] = Counter()
        parts: Counter[str] = Counter()
        for attack in repriced(events, self.draft):
            priced = bool(attack.played or attack.draft)
            counts[UNPRICED] += not priced
            (parts if priced else reasons).update(attack.left_out)
            touched = set()
            for column, weapons in enumerate((attack.played, attack.draft)):
                for one in weapons:
                    attacker, target = units[one.attacker], units[one.target]
                    for key in (
                        (CAMPAIGN, "", "", "Dealt"),
                        (PLAYER, attacker[1], "", "Dealt"),
                        (PLAYER, target[1], "", "Suffered"),
                        (*attacker, "Dealt"),
                        (*target, "Suffered"),
                        (WEAPON, "", one.weapon, "Dealt"),
                    ):
                        sums[key][column] += one.wounds
                        touched.add(key)
            for key in touched:
                sums[key][2] += 1
        played = setup.ruleset
        counts["battles"] = 1
        counts["chris_save"] = self.draft.chris_save > played.chris_save
        counts["explosion_hits"] = self.draft.explosion_hits != played.explosion_hits
        counts["distances"] = self.draft.distances != played.distances or (
            self.draft.momentum == "fleet" != played.momentum
        )
        rows = [[*key, *values] for key, values in sums.items()]
        counted = {"counts": dict(counts), "reasons": dict(reasons), "parts": dict(parts)}
        wearers = wearers_in(pin.unit for pin in setup.units) if self.draft.av_overrides else []
        return {"rows": rows, "wearers": [list(wearer) for wearer in wearers], **counted}

    def merge(self, tally: Any, output: Any) -> Any:
        sums = {tuple(row[:4]): row[4:] for row in tally["rows"]}
        for row in output["rows"]:
            key = tuple(row[:4])
            sums[key] = [a + b for a, b in zip(sums.get(key, (0, 0, 0)), row[4:], strict=True)]
        counted = {k: dict(Counter(tally[k]) + Counter(output[k])) for k in ("counts", "reasons", "parts")}
        wearers = dict.fromkeys(tuple(each) for part in (tally, output) for each in part.get("wearers", ()))
        rows = [[*key, *values] for key, values in sums.items()]
        return {"rows": rows, "wearers": [list(wearer) for wearer in wearers], **counted}

    def summarise(self, tally: Any) -> dict[str, Any]:
        counts = Counter(tally["counts"])
        found: dict[Key, dict[str, list[float]]] = {(CAMPAIGN, "", ""): {}}
        for what, seat, name, way, *values in tally["rows"]:
            found.setdefault((what, seat, name), {})[way] = values
        measured = {key: _measured(key[0], ways) for key, ways in found.items()}
        measured[CAMPAIGN, "", ""] |= {"Battles": counts["battles"], UNPRICED: counts[UNPRICED]}

        def largest_first(key: Key) -> tuple[int, list[float], Key]:
            sizes = [-abs(value) for name, value in measured[key].items() if name.endswith("change")]
            return (CAMPAIGN, PLAYER, UNIT, WEAPON).index(key[0]), sizes, key

        return {
            "headings": ["What", "Player", "Name"],
            "figures": [
                figure(key, measure, value)
                for key in sorted(measured, key=largest_first)
                for measure, value in measured[key].items()
            ],
            "notes": [
                CAVEAT,
                MEASURE,
                *(note for option, note in _OUT_OF_REACH.items() if counts[option]),
                *ruleset_notes(self.draft, (Wearer(*each) for each in tally.get("wearers", ()))),
                *_counted("Not priced", tally["reasons"]),
                *_counted("Left out of attacks that are otherwise priced", tally["parts"]),
            ],
            "not_automated": [],
        }


_OUT_OF_REACH = {
    "chris_save": "The draft allows the Chris Save, but nobody named one, so that changes nothing here.",
    "explosion_hits": "The draft changes the hits from explosions, which are not priced.",
    "distances": "The draft changes how far units move. Every move and range is taken as it was played.",
}


def _measured(what: str, ways: dict[str, list[float]]) -> dict[str, float]:
    two_way = what in (PLAYER, UNIT)
    values: dict[str, float] = {}
    changes = []
    for way in ("Dealt", "Suffered")[: 1 + two_way]:
        played, draft, attacks = ways.get(way, (0.0, 0.0, 0))
        changes.append(_tidy(draft - played))
        values |= zip(measures(way), (_tidy(played), _tidy(draft), changes[-1], attacks), strict=True)
    return {NET: _tidy(changes[0] - changes[1])} | values if two_way else values


def _tidy(value: float) -> float:
    """Returns the value rounded, so that neither a rounding error nor a minus zero shows as a change."""
    return round(value, 9) + 0.0


def _counted(heading: str, counts: dict[str, int]) -> list[str]:
    listed = [
        f"{reason.rstrip('.')} ({count:,} attack{'s' * (count > 1)})"
        for reason, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ]
    return [f"{heading}: {'; '.join(listed)}."] if listed else []
