"""The engine's side of special rules. It reads traits, and never a rule's name."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace


class AttackTraits(Struct, frozen=True, kw_only=True):
    """The traits of a shot or a blow."""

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
    snap_fires: bool = False
    # Hitting
    twin_linked: bool = False
    master_crafted: bool = False
    rerolls_ones: bool = False
    hatred: bool = False
    extra_hits_on_six: int = 0
    always_hits: bool = False
    # Wounding
    wounds_on: int = 7
    """Used where it is easier than the table."""
    sniper: bool = False
    graviton: bool = False
    crushes: bool = False
    """It wounds on a roll above the target's Strength, or a 6."""
    entangles: bool = False
    """It wounds against the target's Initiative, in place of Toughness."""
    destroyer: bool = False
    rerolls_wounds: bool = False
    six_wounds: bool = False
    six_pen: int = 0
    instant_death: bool = False
    six_slays: bool = False
    """A wound roll of 6 is Instant Death."""
    wounds_each: int = 0
    """The wounds that each unsaved one takes, where it is more than one."""
    deflagrate: bool = False
    """Each wound lost is one more hit."""
    severing: bool = False
    """Each wound lost is D3 more on a 4+, which are saved by themselves."""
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
    """The traits that a set of special rules gives. Where two rules set a number, the better one stands."""

    # Surviving
    stealth: bool = False
    shrouded: bool = False
    jink: bool = False
    iv: int = 0
    feel_no_pain: int = 7
    shrug: int = 7
    """Like Feel No Pain, and in its place where it is better, but only 1 worse against Instant Death."""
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
    fear: bool = False
    rampage: bool = False
    """D3 more Attacks."""
    supporting_fire: bool = False
    # Shooting
    weapons_fired: int = 0
    """Used where it is more than its unit type fires."""
    snap_bs: int = 0
    """The BS of its snap shots, where that is more than 1."""
    split_fire: bool = False
    own_target: bool = False
    # Forming up
    combat_squads: bool = False
    combines: bool = False
    court: bool = False
    # Seeing
    night_vision: bool = False
    illuminated: bool = False
    # Moving
    relentless: bool = False
    fleet: bool = False
    rerolls_charge_die: bool = False
    """The lower die of a failed charge is rolled again."""
    move_through_cover: bool = False
    skyborne: bool = False
    slow: bool = False
    """It neither runs, fires Overwatch nor pursues."""
    never_pursues: bool = False
    runs_after_shooting: bool = False
    shoots_after_running: bool = False
    seats: int = 0
    """The room that it takes in a transport, where that is more than one."""
    # Arriving
    deep_strike: bool = False
    deep_strike_only: bool = False
    scatters_less: bool = False
    """Its Deep Strike scatters one die."""
    never_scatters: bool = False
    stops_short: bool = False
    """Its scatter ends before any model or impassable terrain."""
    drop_pod: bool = False
    outflank: bool = False
    rerolls_outflank: bool = False
    # Morale
    fearless: bool = False
    stubborn: bool = False
    knows_no_fear: bool = False
    ignores_losses: bool = False
    """It takes no Morale test for losing a quarter."""
    ignores_fear: bool = False
    never_pinned: bool = False
    regroups_when_few: bool = False
    """It needs no double 1 under a quarter of its strength."""
    combat_bonus: int = 0
    """Added to its side's score in a round of combat."""
    # Vehicles
    tank: bool = False
    ram_bonus: int = 0
    """Added to its front armour when it rams."""
    open_topped: bool = False
    fast: bool = False
    heavy: bool = False
    immobile: bool = False
    transport: bool = False
    hover: bool = False
    assault_vehicle: bool = False
    fire_points: int = 0
    machine_spirit: bool = False
    extra_armour: bool = False
    """Drive Damaged counts as Weapon Damaged."""
    unshaken: bool = False
    """Weapon Damaged has no effect."""
    steady_on: int = 7
    """What it needs to ignore Weapon Damaged or Drive Damaged."""
    super_heavy: bool = False
    # Psykers
    mastery_level: int = 0
    brotherhood: bool = False
    """The models of a unit that have it are one psyker."""
    psychic_hood: bool = False
    warp_charge: int = 0
    """On a weapon, it makes a witchfire of this cost."""


NO_TRAITS = Traits()
LOWER_IS_BETTER = frozenset(name for name in Traits.__struct_fields__ if getattr(NO_TRAITS, name) == 7)
"""The traits that are a number for a D6 to reach."""
