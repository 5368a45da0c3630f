"""The checklist before turn 1: the attacker, deployment, Warlords, night, and who goes first."""

from typing import Any

from msgspec.structs import replace

from ...core.dice import Need
from ...core.missions import Deployment
from ...errors import BadInput, Impossible
from ...system.table_units import TableUnit
from .. import checklist, restrictions, warlords
from ..board.pregame import ROLLED_DEPLOYMENTS, TRAIT_PREFIX, PregameStep
from ..commands import NameWarlord, SettleStep
from ..commands.pregame import STATED_BY
from ..play import Play
from ..table import model_id

NIGHT_ON = 4
SEIZE_ON = 6
MOST_TIES = 20
"""So that a roll-off ends whatever is typed. After so many, side 0 wins."""
_SET_BY_THE_MISSION = {
    "deployment": "This mission decides the deployment.",
    "night_fighting": "This mission decides whether the battle begins at night.",
    "seize": "This mission does not let anyone Seize the Initiative.",
}


def settle_step(play: Play, action: SettleStep) -> None:
    step, own = action.step, STATED_BY[action.step]
    for field in dict.fromkeys(STATED_BY.values()):
        if field != own and getattr(action, field) is not None:
            raise BadInput(field, f'is not part of the step "{step}", which takes {own}')
    if step not in checklist.steps_of(play.battle):
        if step == "attacker":
            raise Impossible("no_attacker", "This battle has no attacker and defender.")
        play.forbid(True, "mission", _SET_BY_THE_MISSION[step])
    _must_be_in_time(play)
    if step == "seize":
        play.forbid(
            step in play.pregame.settled,
            "already_seized",
            "A side may try to Seize the Initiative only once.",
        )
    result = _rolled(play, step) if action.is_rolled else getattr(action, own)
    _take_effect(play, step, result)
    mark_settled(play, step, rolled=action.is_rolled)


def mark_settled(play: Play, step: PregameStep, *, rolled: bool = False) -> None:
    was = play.pregame
    # A new first turn brings a new chance to seize it.
    void = (step, "seize") if step == "first_turn" else (step,)
    implied: tuple[PregameStep, ...] = ("first_turn",) if step == "seize" else ()
    settled = {*was.settled, *implied}.difference(void) | {step}
    by_dice = set(was.rolled).difference(void) | ({step} if rolled else set())
    play.pregame = replace(was, settled=tuple(sorted(settled)), rolled=tuple(sorted(by_dice)))


def _must_be_in_time(play: Play) -> None:
    begun = restrictions.deployment_is_over(play)
    play.forbid(begun, "play_has_begun", "That must be settled before turn 1, and play has begun.")


def _roller(play: Play, side: int) -> TableUnit:
    """Returns the side's first unit, which a side's own rolls are logged under."""
    return play.unit(next(key for key, pin in play.pins.items() if pin.side == side))


def _rolled(play: Play, step: PregameStep) -> int | Deployment:
    """Returns what the dice give, which the working's last line holds as a number."""
    referee = play.referee
    side = checklist.seizing_side(play) if step == "seize" else next(iter(play.seat.sides), 0)
    unit = _roller(play, side)
    if step == "deployment":
        text = "1 or 2 is long edges, 3 or 4 short edges, and 5 or 6 diagonal"
        value = (referee.faces(step, unit, 1, text)[0] - 1) // 2
        referee.note(unit, f"That is {ROLLED_DEPLOYMENTS[value].replace('_', ' ')}", step, value=value)
        return ROLLED_DEPLOYMENTS[value]
    if step in ("attacker", "first_turn"):
        winner = _roll_off(play, "attacks" if step == "attacker" else "goes first")
        referee.note(_roller(play, winner), "Wins the roll-off", "roll_off", value=winner)
        return winner
    need, why = (SEIZE_ON, "The Initiative is seized") if step == "seize" else (NIGHT_ON, "It is night")
    return referee.test(step, unit, 1, Need(need), why).passed


def _roll_off(play: Play, prize: str) -> int:
    for tie in range(MOST_TIES):
        text = f"{'After a tie, the' if tie else 'The'} higher roll {prize}"
        first, second = (play.referee.faces("roll_off", _roller(play, side), 1, text) for side in (0, 1))
        if first != second:
            return int(second > first)
    return 0


def _take_effect(play: Play, step: PregameStep, result: Any) -> None:
    if step == "night_fighting":
        play.night = bool(result)
    elif step == "first_turn":
        play.pregame = replace(play.pregame, first=result, seized=False)
    elif step == "seize":
        side = checklist.seizing_side(play)
        play.pregame = replace(play.pregame, first=side if result else 1 - side, seized=bool(result))
    else:
        play.pregame = replace(play.pregame, **{step: result})


def end_first_night(play: Play) -> None:
    """Ends Night Fighting as game turn 2 begins, if a mission or the checklist turned it on."""
    dawn = play.clock.tick == play.clock.moved_to(0).end_of_game_turn + 1
    if dawn and (play.battle.setup.mission or "night_fighting" in play.pregame.settled):
        play.night = False


def name_warlord(play: Play, action: NameWarlord) -> None:
    if action.roll and action.trait is not None:
        raise BadInput("trait", "give trait or roll, not both")
    play.must_not_be_an_allys(action.unit.partition(".")[0])
    if "." in action.unit:
        figure = play.living_figure(action.unit)
    else:
        play.living(action.unit)
        figure = warlords.candidates([play.unit(action.unit)])[0]
    if play.seat.runs(figure.unit.side):
        # An opponent may enter it, flagged. Nothing would show an ally that it had been done for them.
        play.own(figure.unit.id)
    was = play.pregame
    earlier = warlords.warlord_of(play, play.army_of(figure.unit.id))
    trait = was.trait_of(earlier or "") if action.trait is None else _known(play, action.trait)
    if action.roll and play.rulebook.special.find(warlords.TRAIT_TABLE[0]) is None:
        raise Impossible(
            "no_trait_table", "This battle began under rules with no table of traits. Pick a trait."
        )
    _must_be_in_time(play)
    if action.roll:
        (face,) = play.referee.faces("warlord_trait", figure.unit, 1, f"The trait of {figure.name}")
        trait = warlords.TRAIT_TABLE[face - 1]
        play.referee.note(figure.unit, trait, "warlord_trait", value=face)
    named = {model: was.trait_of(model) for model in was.warlords if model != earlier}
    named[model_id(figure)] = trait
    play.pregame = replace(was, warlords=tuple(named), traits=tuple(named.values()))


def _known(play: Play, spelling: str) -> str:
    """Returns the rule's own name, unless the spelling gives it a number."""
    special = play.rulebook.special
    rule = special.find(spelling) or special.find(TRAIT_PREFIX + spelling)
    if rule is None:
        raise BadInput("trait", f'this battle knows no special rule called "{spelling}". Teach it first')
    return rule.name if special.find(rule.name) == rule else spelling
