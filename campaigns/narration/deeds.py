"""What each kind of action did, in the past tense, which suits "Rhino" and "Rough Riders" alike."""

from typing import assert_never

from rules.battle import commands as c
from rules.battle import events as e
from rules.battle.arrivals import WAYS
from rules.battle.parts import listed_id

from .involved import combatants, in_path, reached
from .names import Names, counted, listed
from .pregame import pregame_deed
from .rolls import dice_words
from .rule_words import with_its_name
from .scoring import ticked


def done(event: e.Resolved, names: Names) -> str:
    """Returns the deed of an action that was played to its end, naming only the units that it met."""
    action = event.action
    if isinstance(action, c.SettleStep | c.NameWarlord):
        return pregame_deed(action, names, event.working)
    if isinstance(action, c.Ram) and (met := reached(event, action)):
        return f"{names.unit(action.attacker)} rammed {names.units(met)}"
    if isinstance(action, c.Fight) and isinstance(event, e.AttackResolved):
        side, fighting = names.pinned[event.attacker].side, combatants(event)
        enemies = [
            key
            for pin in names.pinned.values()
            for key in sorted(fighting)
            if listed_id(key) == pin.id and pin.side != side
        ]
        return f"{deed(action, names)} against {names.units(enemies)}"
    return deed(action, names)


def deed(action: c.AnyAction, names: Names) -> str:
    """Returns an action as it was declared, in a sentence with no full stop."""
    match action:
        case c.Shoot(split_fire=str(model)):
            who = f"{names.unit(action.attacker)} split its fire: {names.model(model)}"
            return f'{who} fired at {names.unit(action.target)} within {action.range}"'
        case c.Shoot():
            return (
                f'{names.unit(action.attacker)} fired at {names.unit(action.target)} within {action.range}"'
            )
        case c.Strike():
            return f"{names.unit(action.attacker)} struck at {names.unit(action.target)}"
        case c.Charge():
            targets = names.units((action.target, *action.also))
            return f'{names.unit(action.attacker)} declared a charge on {targets} from {action.distance}"'
        case c.Ram():
            return f"{names.unit(action.attacker)} set out to ram {names.units(in_path(action)) or 'ahead'}"
        case c.NextPhase():
            return "The phase ended"
        case c.NextTurn():
            return "The turn ended"
        case c.CatchUp():
            if not action.turns:
                return "Losses that nobody had logged were entered"
            return f"Play moved on by {counted(action.turns, 'player turn')} that nobody logged"
        case c.AddPoints():
            verb = "scored" if action.points >= 0 else "lost"
            return f"{names.sides[action.side]} {verb} {counted(abs(action.points), 'victory point')}"
        case c.RollReserves():
            return "Reserves were rolled for"
        case c.RollDice():
            return f"A roll of {dice_words(action)}"
        case c.TickObjectives():
            return ticked(action, names)
        case c.EndRoll():
            return "The players rolled for the end of the game"
        case c.NightFighting():
            return "Night fell" if action.on else "Night Fighting ended"
        case c.RollWarpCharge():
            return "The Warp Charge was rolled"
        case c.SettleStep() | c.NameWarlord():
            return pregame_deed(action, names)
        case c.Teach():
            return f"From here on, the battle plays {with_its_name(action.rule)}"
        case c.Finish():
            side = action.conceded_by
            return "The battle ended" if side is None else f"{names.sides[side]} conceded"
        case c.Abandon():
            return "The battle was abandoned, with no result"
        case c.Adjust():
            if action.corrects:
                return f"Event {action.corrects} was corrected for {names.unit(action.unit)}"
            return f"The record of {names.unit(action.unit)} was adjusted"
        case _:
            return f"{names.unit(action.unit)} {_unit_deed(action, names)}"


def _unit_deed(
    action: c.Fight
    | c.Move
    | c.Run
    | c.Embark
    | c.Disembark
    | c.Join
    | c.Leave
    | c.Split
    | c.Merge
    | c.Assign
    | c.Deploy
    | c.Arrive
    | c.GoToGround
    | c.Jink
    | c.HitAndRun
    | c.TakeTest
    | c.TakeCover
    | c.UseAbility
    | c.Cast
    | c.GivePowers
    | c.SetSwitches,
    names: Names,
) -> str:
    match action:
        case c.Fight():
            return "fought a round of combat"
        case c.Move() if not action.distance:
            return "turned on the spot" if action.turned else "hovered" if action.hover else "stood still"
        case c.Move():
            return f'moved {action.distance}"{" with its packs" * action.pack}{", hovering" * action.hover}'
        case c.Run():
            return "went Flat Out" if names.pinned[action.unit].unit.is_vehicle else "ran"
        case c.Embark():
            return f"boarded {names.unit(action.transport)}"
        case c.Disembark():
            return "disembarked"
        case c.Join():
            return f"joined {names.unit(action.host)}"
        case c.Leave():
            return "left its squad"
        case c.Split():
            return f"split off {counted(len(action.models), 'model')}"
        case c.Merge():
            return f"merged with {names.units(action.others)}"
        case c.Assign():
            sent = (f"{names.model(one.model)} to {names.unit(one.host)}" for one in action.leaders)
            return f"sent {listed(sent)}"
        case c.Deploy():
            way = f" to {WAYS[action.arrival]}" if action.arrival and action.arrival != "walk" else ""
            places = [f"in reserve{way}"] * bool(action.reserve or action.arrival)
            places += [f"aboard {names.unit(action.transport)}"] if action.transport else []
            places += [f"with {names.unit(action.host)}"] if action.host else []
            return f"deployed {', '.join(places) or 'on the table'}"
        case c.Arrive():
            return "rolled to arrive from reserve"
        case c.GoToGround():
            return "went to ground"
        case c.Jink():
            return "jinked"
        case c.HitAndRun():
            return "tried to Hit & Run"
        case c.TakeTest():
            return f"took {a_test(action)}"
        case c.UseAbility():
            on = f" on {names.unit(action.target)}" if action.target and action.target != action.unit else ""
            return f"used {action.ability}{on}"
        case c.Cast():
            on = f" on {names.unit(action.target)}" if action.target and action.target != action.unit else ""
            return f"tried to cast {action.power}{on}"
        case c.GivePowers():
            level = "" if action.mastery_level is None else f", at Mastery Level {action.mastery_level}"
            return f"was given {listed(action.powers) or 'no powers'}{level}"
        case c.SetSwitches():
            return "had its auras and conditions set"
        case c.TakeCover():
            cover = action.terrain or cover_words(action.visual_cover, action.protective_cover)
            return f"took cover ({cover})" if cover else "left cover"
    assert_never(action)


def a_test(action: c.TakeTest) -> str:
    """Such as "an Initiative test at -1"."""
    article = "an" if action.title[0] in "AI" else "a"
    return f"{article} {action.title} test{f' at {action.modifier:+}' * bool(action.modifier)}"


def cover_words(visual: int, protective: int) -> str:
    kinds = (("visual", visual), ("protective", protective))
    return ", ".join(f"{kind} {value}" for kind, value in kinds if value)
