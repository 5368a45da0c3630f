"""The shape of a special rule. It is a closed vocabulary, so that the odds stay exact and the audit safe."""

from typing import Annotated, Literal

from msgspec import Meta

from .clock import Phase
from .dice import parse_amount
from .profiles import Facing, Inches, Name, Record, Short, Stat, UnitType, Weapon
from .traits import NO_TRAITS
from .weapons import Kind, parse_strength, parse_type

MAX_SPECIAL_RULES = 500
MAX_EFFECTS = 20
MAX_NAMES = 40
MAX_SENTENCE = 500
MAX_WARP_CHARGE = 10

Names = Annotated[tuple[Name, ...], Meta(max_length=MAX_NAMES)]
UnitTypes = Annotated[tuple[UnitType, ...], Meta(max_length=MAX_NAMES)]
Sentence = Annotated[str, Meta(max_length=MAX_SENTENCE)]
Number = Annotated[int, Meta(ge=-100, le=100)]
Face = Annotated[int, Meta(ge=1, le=6)]
Uses = Annotated[int, Meta(ge=1, le=20)]
WarpCharge = Annotated[int, Meta(ge=1, le=MAX_WARP_CHARGE)]

StatName = Literal[
    "ws", "bs", "s", "t", "i", "a", "ld", "av", "iv", "front", "side", "rear", "move",
    "weapon_s", "weapon_pen", "weapon_range", "weapon_shots", "visual_cover", "protective_cover",
]  # fmt: skip
RollName = Literal[
    "hit", "wound", "save", "feel_no_pain", "penetrate", "damage",
    "leadership", "morale", "pinning", "regroup", "fear", "order",
    "charge", "run", "pursuit", "fall_back", "reserves", "return", "regain",
    "manifest", "deny_the_witch",
]  # fmt: skip
"""`leadership` is every Leadership test. `return` and `regain` are the rolls of timed rules."""
UnitIs = Literal["moved", "charged", "was_charged", "gone_to_ground", "falling_back", "jinking", "arrived"]
Lasts = Literal["phase", "turn", "until_next_turn", "through_next_turn", "battle"]
Moment = Literal["deployment", "movement", "shooting", "shot_at", "charge", "charged", "fight", "scoring"]

TimedAt = Literal["phase_end", "turn_start", "turn_end", "each_turn_end"]

_TWO_DICE = ("leadership", "morale", "pinning", "regroup", "fear", "order", "charge")
_TOTALS = ("damage", "run", "pursuit", "fall_back")


class When(Record, frozen=True, kw_only=True, cache_hash=True):
    """All that is given must hold. "Enemy" is the other unit, seen from the effect's bearer."""

    attack: Literal["shoot", "strike"] | None = None
    weapon: Names | Name = ()
    weapon_includes: Names | Name = ()
    """Words, any of which is part of the name of the weapon in use."""
    weapon_type: Annotated[tuple[Kind, ...], Meta(max_length=MAX_NAMES)] = ()
    weapon_has: Name | None = None
    weapon_lacks: Name | None = None
    unit_type: UnitTypes = ()
    unit_is: UnitIs | None = None
    unit_is_not: UnitIs | None = None
    enemy_type: UnitTypes | UnitType = ()
    enemy_has: Name | None = None
    enemy_lacks: Name | None = None
    enemy_is: UnitIs | None = None
    within: Inches | None = None
    beyond: Inches | None = None
    charged: bool | None = None
    moved: bool | None = None
    overwatch: bool | None = None
    first_round: bool | None = None
    duel: bool | None = None
    night: bool | None = None
    facing: Facing | None = None


class RuleEffect(Record, frozen=True, kw_only=True, cache_hash=True):
    """One change: to a `stat` or a `roll`, a rule to `grant` or `deny`, or one of the engine's traits."""

    stat: StatName | None = None
    roll: RollName | None = None
    grant: Name | None = None
    deny: Name | None = None
    trait: Short | None = None
    add: Number | None = None
    set: Number | None = None
    at_least: Number | None = None
    reroll: Literal["ones", "fails"] | None = None
    extra_dice: Annotated[int, Meta(ge=1, le=3)] | None = None
    """So many more are rolled, and the best are kept."""
    numbered: bool = False
    """A number in the rule's name, as in "Poisoned (2+)", takes the place of the one given here."""
    enemy: bool = False
    unit_wide: bool = False
    """One model gives it to its whole unit, and to any characters who have joined."""
    when: When | None = None

    def __post_init__(self) -> None:
        kinds = [key for key in ("stat", "roll", "grant", "deny", "trait") if getattr(self, key) is not None]
        if len(kinds) != 1:
            raise ValueError("needs exactly one of stat, roll, grant, deny and trait")
        given = [
            key
            for key in ("add", "set", "at_least", "reroll", "extra_dice")
            if getattr(self, key) is not None
        ]
        allowed = self._allowed()
        subject = (
            f"{kinds[0]} {getattr(self, kinds[0])}" if self.stat or self.roll or self.trait else kinds[0]
        )
        if stray := [key for key in given if key not in allowed]:
            raise ValueError(f"{subject} takes {' or '.join(allowed) or 'no number'}, not {stray[0]}")
        if allowed and not given:
            raise ValueError(f"{subject} needs {' or '.join(allowed)}")
        if self.reroll == "ones" and self.roll in (*_TWO_DICE, "penetrate"):
            raise ValueError(f'{subject} re-rolls only "fails"')
        if self.reroll == "fails" and self.roll == "pursuit":
            raise ValueError(f'{subject} re-rolls only "ones"')
        if self.trait and self.set is not None and not 0 <= self.set <= 20:
            raise ValueError(f"{subject} takes a number from 0 to 20")

    def _allowed(self) -> tuple[str, ...]:
        if self.trait is not None:
            if self.trait not in NO_TRAITS.__struct_fields__:
                raise ValueError(f'"{self.trait}" is not a trait that the engine has')
            return () if isinstance(getattr(NO_TRAITS, self.trait), bool) else ("set",)
        if self.roll in (*_TWO_DICE, "pursuit"):
            return ("add", "extra_dice", "reroll")
        if self.roll == "run":
            return ("add", "extra_dice")
        if self.roll is not None:
            return (
                ("add",)
                if self.roll in _TOTALS
                else ("add", "reroll")
                if self.roll != "save"
                else ("reroll",)
            )
        return ("add", "set", "at_least") if self.stat else ()


RuleEffects = Annotated[tuple[RuleEffect, ...], Meta(max_length=MAX_EFFECTS)]


class Modifiers(Record, frozen=True, kw_only=True):
    """Effects for one attack, each borne by the unit on that side."""

    attacker: RuleEffects = ()
    target: RuleEffects = ()


class Ability(Record, frozen=True, kw_only=True):
    """Makes a rule an action. Its effects then hold on the target, from its use for as long as it lasts."""

    phase: Phase | None = None
    turn: Literal["own", "enemy", "either"] = "own"
    target: Literal["self", "friend", "enemy"] = "self"
    target_type: UnitTypes = ()
    test: Literal["order", "leadership"] | None = None
    """An order tests the target's Leadership, and "leadership" the user's own."""
    on: Face = 1
    """What a D6 must show."""
    uses: Uses = 1
    per: Literal["turn", "battle"] = "turn"
    pool: Name | None = None
    """Abilities of one pool share their uses, and a unit receives one of them a turn."""
    lasts: Lasts = "turn"
    at_night: bool = False
    """It is used only under Night Fighting."""
    in_place_of_shooting: bool = False
    then: Literal["regroup", "go_to_ground", "regain_wound", "repair", "repair_drive"] | None = None
    """What happens to the target at once."""
    not_shared: bool = False
    """Used on itself, it does not reach the units that have joined it, or that it has joined."""
    warp_charge: WarpCharge | None = None
    """Makes it a psychic power of this cost, which is cast whatever `phase` and `turn` say."""


class Witchfire(Record, frozen=True, kw_only=True):
    """The shooting profile of a psychic power."""

    type: Short
    range: Inches | Literal["Template"]
    s: Stat | Short
    pen: Stat = 0
    rules: Names = ()
    less_leadership: bool = False
    """Its shots, less the target's Leadership, are hits."""

    def __post_init__(self) -> None:
        parse_strength(self.s)
        if parse_type(self.type).kind == "Melee":
            raise ValueError("a witchfire is a shooting attack, so its type cannot be Melee")

    def weapon(self, name: str) -> Weapon:
        return Weapon(name=name, type=self.type, range=self.range, s=self.s, pen=self.pen, rules=self.rules)


class Allowance(Record, frozen=True, kw_only=True):
    """Raises the uses that the bearer has of a pool of abilities."""

    pool: Name
    uses: Uses


class Timed(Record, frozen=True, kw_only=True):
    """A roll that falls due by itself. The turn is the bearer's own."""

    at: TimedAt
    does: Literal["return_models", "regain_wounds", "take_hits"]
    on: Face = 1
    alone: bool = False
    """The fallen return even if nothing is left of their unit."""
    until_failed: bool = False
    """An inflicted rule ends the first time that this roll fails."""
    hits: Annotated[int, Meta(ge=1, le=20)] | Short = 1
    s: Stat = 3
    pen: Stat = 0

    def __post_init__(self) -> None:
        parse_amount(self.hits)
        if self.does == "return_models" and self.at != "phase_end":
            raise ValueError('the fallen return only at "phase_end"')


class Inflicts(Record, frozen=True, kw_only=True):
    """A rule that is put on a unit that the bearer hits or wounds, once the attack is over."""

    rule: Name
    after: Literal["hit", "wound"] = "wound"
    lasts: Lasts = "through_next_turn"
    initiative_test: bool = False
    """The unit escapes it by passing one. A model with no Initiative always does."""


class SpecialRule(Record, frozen=True, kw_only=True, cache_hash=True):
    name: Name
    """One that ends in "(X)" stands for any words in brackets, which fill in "{X}" in its texts."""
    also: Names = ()
    """Other spellings."""
    summary: Sentence = ""
    same_as: Name | None = None
    effects: RuleEffects = ()
    melee_only: bool = False
    """On a model or a unit, as against a weapon, it counts for blows and not for shots."""
    question: Sentence = ""
    """Makes it a switch: its effects hold while the players' answer is yes."""
    aura: Literal["friends", "enemies"] | None = None
    """Its effects hold on each unit that the players say is in reach. Friends include the bearer's own."""
    ability: Ability | None = None
    witchfire: Witchfire | None = None
    allowance: Allowance | None = None
    timed: Timed | None = None
    inflicts: Inflicts | None = None
    reminder: Sentence = ""
    at: Annotated[tuple[Moment, ...], Meta(max_length=MAX_NAMES)] = ()
    """When the reminder is shown. With none, it is on the unit's card alone."""

    def __post_init__(self) -> None:
        if not any(map(str.isalnum, self.name)):
            raise ValueError("a rule's name needs a letter or a digit")
        if self.ability and (self.question or self.aura):
            raise ValueError("an ability cannot also be a question or an aura")
        if self.witchfire and not (
            self.ability and self.ability.warp_charge and self.ability.target == "enemy"
        ):
            raise ValueError("a witchfire needs an ability that has a Warp Charge, and is used on the enemy")
        if self.same_as and self.status != "no_effect":
            raise ValueError("a rule that is the same as another has nothing of its own but a name")

    @property
    def status(self) -> Literal["played", "reminder", "no_effect"]:
        if self.effects or self.ability or self.allowance or self.timed or self.inflicts:
            return "played"
        return "reminder" if self.reminder else "no_effect"

    @property
    def is_switch(self) -> bool:
        return bool(self.question or self.aura)


SpecialRules = Annotated[tuple[SpecialRule, ...], Meta(max_length=MAX_SPECIAL_RULES)]
