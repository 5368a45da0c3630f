"""The special rules that the engine plays, in one registry. Any other stays visible as "not automated".

A rule is one entry: its names, a line for players, and the traits that it sets. The engine reads traits only.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace


class AttackTraits(Struct, frozen=True, kw_only=True):
    """The traits that travel with a shot or a blow."""

    # Firing
    blast: bool = False
    barrage: bool = False
    template: bool = False
    ignores_cover: bool = False
    skyfire: bool = False
    one_use: bool = False
    gets_hot: bool = False
    pinning: bool = False
    grenade: bool = False
    # Hitting
    twin_linked: bool = False
    master_crafted: bool = False
    rerolls_ones: bool = False
    hatred: bool = False
    extra_hits_on_six: int = 0
    # Wounding
    wounds_on: int = 7
    """Used where it is easier than the table."""
    sniper: bool = False
    graviton: bool = False
    destroyer: bool = False
    rerolls_wounds: bool = False
    six_wounds: bool = False
    six_pen: int = 0
    instant_death: bool = False
    concussive: bool = False
    no_armour_save: bool = False
    no_invulnerable_save: bool = False
    # Penetrating
    melta: bool = False
    armourbane: bool = False
    lance: bool = False
    haywire: bool = False
    six_adds_d3: bool = False
    six_glances: bool = False
    rerolls_penetration: bool = False

    def with_(self, **changes: bool) -> Self:
        return replace(self, **changes)


class Traits(AttackTraits, frozen=True, kw_only=True):
    """What a set of special rules comes to. Where two rules set a number, the better one stands."""

    # Surviving
    stealth: bool = False
    jink: bool = False
    iv: int = 0
    feel_no_pain: int = 7
    eternal_warrior: bool = False
    look_out_on: int = 7
    """Only characters have one."""
    independent: bool = False
    gun: bool = False
    # Melee
    hammer_of_wrath: bool = False
    furious_charge: bool = False
    rage: bool = False
    counter_attack: bool = False
    smash: bool = False
    sweep: bool = False
    unwieldy: bool = False
    specialist: bool = False
    two_handed: bool = False
    assault_grenades: bool = False
    hit_and_run: bool = False
    momentum: bool = False
    # Moving
    relentless: bool = False
    fleet: bool = False
    move_through_cover: bool = False
    skyborne: bool = False
    # Nerve
    fearless: bool = False
    stubborn: bool = False
    knows_no_fear: bool = False
    # Vehicles
    tank: bool = False
    open_topped: bool = False
    fast: bool = False
    heavy: bool = False
    immobile: bool = False
    transport: bool = False
    hover: bool = False
    assault_vehicle: bool = False


class SpecialRule(NamedTuple):
    name: str
    summary: str
    sets: dict[str, Any]
    also: tuple[str, ...] = ()
    melee_only_on_model: bool = False
    """On a model or unit, as against a weapon, it counts for blows and not for shots."""
    number_sets: str = ""
    """The trait that a number in the name replaces, as in "Poisoned (2+)"."""


def _rule(
    name: str, summary: str, *also: str, blows: bool = False, number: str = "", **sets: Any
) -> SpecialRule:
    return SpecialRule(name, summary, sets, also, blows, number)


_MARKERS = ("Large Blast", "Small Blast", "Massive Blast", "Apocalyptic Blast", "Apocalyptic Mega-blast")

# fmt: off
REGISTRY: tuple[SpecialRule, ...] = (
    _rule("And They Shall Know No Fear", "Stays locked when caught, and regroups at once.", "ATSKNF",
          "They Shall Know No Fear", knows_no_fear=True),
    _rule("Armourbane", "Penetrates with 2D6.", "Armorbane", blows=True, armourbane=True),
    _rule("Assault Grenades", "Charges through difficult terrain at its own Initiative.", "Frag Grenades",
          "Frag and Krak Grenades", "Plasma Grenades", "Stikkbombs", assault_grenades=True),
    _rule("Assault Vehicle", "Passengers may charge on getting out.", assault_vehicle=True),
    _rule("Barrage", "A Blast that strikes side armour.", "Apocalyptic Barrage", blast=True, barrage=True),
    _rule("Blast", "No hit roll: one hit for each model under the marker.", *_MARKERS, blast=True),
    _rule("Character", "May duel, and pass a wound on at 4+ (Look Out, Sir).", "Look Out, Sir",
          look_out_on=4),
    _rule("Concussive", "Whoever it wounds has Initiative 1 through the next Assault phase.", blows=True,
          concussive=True),
    _rule("Counter-attack", "+1 Attack when charged.", counter_attack=True),
    _rule("Daemon", "IV 2.", "Demon", iv=2),
    _rule("Destroyer", "A D6 a hit: 2-5 is D3 wounds with one save, 6 is D6+6 with none.", destroyer=True),
    _rule("Eternal Warrior", "Instant Death costs one wound only.", eternal_warrior=True),
    _rule("Fast", "Movement 18; fires everything up to 6\", and two weapons beyond.", fast=True),
    _rule("Fearless", "Passes Morale and Pinning tests, and cannot go to ground.", fearless=True),
    _rule("Feel No Pain", "Shrugs off a wound on 5+, or as listed; not Instant Death or Destroyer.",
          "FNP", number="feel_no_pain", feel_no_pain=5),
    _rule("Fleet", "Re-rolls a failed charge.", fleet=True),
    _rule("Fleshbane", "Wounds on 2+.", blows=True, wounds_on=2),
    _rule("Furious Charge", "+1 Strength on the charge, after any doubling.", furious_charge=True),
    _rule("Gauss", "A 6 always wounds, and at least glances.", six_wounds=True, six_glances=True),
    _rule("Gets Hot", "A shot that ends on a 1 burns its firer; a vehicle takes a glance half the time.",
          gets_hot=True),
    _rule("Graviton", "Wounds on 7 - majority AV; against vehicles a 6 destroys the drive.", graviton=True),
    _rule("Grenade", "Only one model of a unit throws one in an attack.", grenade=True),
    _rule("Gun", "An artillery piece, fired by one of the crew.", gun=True),
    _rule("Hammer of Wrath", "One automatic hit on the charge, before any blows.", hammer_of_wrath=True),
    _rule("Hatred", "Misses are rolled again in a combat's opening round.", hatred=True),
    _rule("Haywire", "Against vehicles: 2-5 glances, 6 penetrates with no modifiers.", haywire=True),
    _rule("Heavy", "A vehicle with Movement 6 that fires as if still.", heavy=True),
    _rule("Hit & Run", "May leave a combat by 3D6\" on an Initiative test.", hit_and_run=True),
    _rule("Hover", "A flyer that may hover in place of zooming.", hover=True),
    _rule("Ignores Cover", "Cancels both kinds of cover, and Jink.", "Ignore Cover", ignores_cover=True),
    _rule("Immobile", "A vehicle with Movement 0.", immobile=True),
    _rule("Independent Character", "May join a unit, duel, and pass a wound on at 2+.", independent=True,
          look_out_on=2),
    _rule("Instant Death", "Every wound slays outright.", blows=True, instant_death=True),
    _rule("Jink", "Trades aimed fire, through its next turn, for a save of rating 3.", "Skimmer", jink=True),
    _rule("Lance", "Counts armour above 12 as 12.", lance=True),
    _rule("Master-crafted", "One miss each turn is rolled again.", master_crafted=True),
    _rule("Melta", "Penetrates with 2D6 at half range or less.", melta=True),
    _rule("Momentum", "Does what the ruleset's momentum option says.", momentum=True),
    _rule("Move Through Cover", "Charges through difficult terrain at no loss.", move_through_cover=True),
    _rule("No Armour Save", "Armour and cover count for nothing.", "No Armor Save", no_armour_save=True),
    _rule("No Invulnerable Save", "Zeroes IV and evasion.", no_invulnerable_save=True),
    _rule("One Use Only", "Fires once a battle.", "One Use", "One Shot", "One Shot Only", one_use=True),
    _rule("Open-topped", "Passengers suffer less in a Detonation, and may charge on getting out.",
          open_topped=True),
    _rule("Pinning", "An unsaved wound forces a Leadership test, or the unit goes to ground.", pinning=True),
    _rule("Poisoned", "Wounds on 4+, or as listed, unless the table is easier.", "Poison", blows=True,
          number="wounds_on", wounds_on=4),
    _rule("Preferred Enemy", "Any 1 in a hit or wound roll is rolled again.", rerolls_ones=True),
    _rule("Rage", "+2 Attacks on the charge, in place of +1.", rage=True),
    _rule("Relentless", "Fires as if still, and may charge afterwards.", relentless=True),
    _rule("Rending", "A 6 always wounds, at Pen 5 or better; against vehicles it adds D3.", blows=True,
          six_wounds=True, six_pen=5, six_adds_d3=True),
    _rule("Shred", "Re-rolls failed wounds.", blows=True, rerolls_wounds=True),
    _rule("Shrouded", "+1 visual cover, in the open too. Does not stack with Stealth.", stealth=True),
    _rule("Skyborne", "Moves over models and terrain.", skyborne=True),
    _rule("Skyfire", "Fires at a zooming flyer at full BS.", skyfire=True),
    _rule("Smash", "Melee Pen of full Strength, and may Sweep.", smash=True, sweep=True),
    _rule("Sniper", "Needs 4+ to wound, a 6 giving at least Pen 5; vehicles meet Strength 4.", sniper=True,
          six_pen=5),
    _rule("Specialist Weapon", "Gives the two-weapon Attack only with another.", "Specialist",
          specialist=True),
    _rule("Stealth", "+1 visual cover, in the open too.", stealth=True),
    _rule("Stubborn", "Tests Morale without the penalty for a lost combat.", stubborn=True),
    _rule("Sunder", "Re-rolls failed penetration.", rerolls_penetration=True),
    _rule("Sweep", "May trade three Attacks for one hit on every model in base contact.", sweep=True),
    _rule("Tank", "Rams at 2 more Strength.", tank=True),
    _rule("Tank Hunters", "Re-rolls failed penetration.", "Tank Hunter", rerolls_penetration=True),
    _rule("Template", "No hit roll: one hit for each model covered, D3 in Overwatch. Ignores cover.",
          template=True),
    _rule("Tesla", "An aimed shot that ends on a 6 is three hits.", extra_hits_on_six=2),
    _rule("Transport", "Carries other units.", transport=True),
    _rule("Twin-linked", "Re-rolls misses; a Blast its scatter, a Template its wounds.", twin_linked=True),
    _rule("Two-handed", "Never gives the two-weapon Attack.", two_handed=True),
    _rule("Unwieldy", "Strikes last, unless a monster or a walker swings it.", unwieldy=True),
)
# fmt: on

_LOWER_IS_BETTER = ("wounds_on", "feel_no_pain", "look_out_on")
_NUMBER = re.compile(r"\(?\s*([2-6])\s*\+\s*\)?\s*$")
_MARKER_SIZE = re.compile(r"\(?\s*[\d/\"\u201d ]+\)?\s*$")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold().replace("&", "and"))


_BY_KEY = {_key(name): rule for rule in REGISTRY for name in (rule.name, *rule.also)}


@lru_cache(maxsize=4096)
def find_rule(spelling: str) -> SpecialRule | None:
    """The rule as a player spells it. One with a condition, "Hatred (Orks)", is the table's to judge."""
    if rule := _BY_KEY.get(_key(spelling)):
        return rule
    if (number := _NUMBER.search(spelling)) and (rule := _BY_KEY.get(_key(spelling[: number.start()]))):
        return rule._replace(sets={rule.number_sets: int(number[1])}) if rule.number_sets else None
    rule = _BY_KEY.get(_key(_MARKER_SIZE.sub("", spelling)))
    return rule if rule and rule.sets.get("blast") else None


def not_automated(spellings: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(spelling for spelling in spellings if find_rule(spelling) is None))


@lru_cache(maxsize=4096)
def traits_of(spellings: tuple[str, ...]) -> Traits:
    values: dict[str, Any] = {}
    for rule in filter(None, map(find_rule, spellings)):
        for trait, value in rule.sets.items():
            better = min if trait in _LOWER_IS_BETTER else max
            values[trait] = better(value, values.get(trait, value))
    return Traits(**values)


@lru_cache(maxsize=4096)
def for_shots(spellings: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a model's rules that carry over to its guns."""
    return tuple(s for s in spellings if (rule := find_rule(s)) and not rule.melee_only_on_model)


@lru_cache(maxsize=4096)
def attack_traits_of(spellings: tuple[str, ...]) -> AttackTraits:
    traits = traits_of(spellings)
    return AttackTraits(**{name: getattr(traits, name) for name in AttackTraits.__struct_fields__})
