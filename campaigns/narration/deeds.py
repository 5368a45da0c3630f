"""What each kind of action did, in the past tense, which suits "Rhino" and "Rough Riders" alike."""

from typing import assert_never

from rules.battle import commands as c

from .names import Names, counted


def deed(action: c.AnyAction, names: Names) -> str:
    """A sentence with no full stop."""
    match action:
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
            path = [part.unit for part in action.path] or [action.target or ""]
            return f"{names.unit(action.attacker)} rammed {names.units(path) or 'ahead'}"
        case c.NextPhase():
            return "The phase ended"
        case c.NextTurn():
            return "The turn ended"
        case c.CatchUp():
            if not action.turns:
                return "Losses were entered that nobody had logged"
            return f"Play moved on by {counted(action.turns, 'player turn')} that nobody logged"
        case c.AddPoints():
            verb = "scored" if action.points >= 0 else "lost"
            return f"{names.sides[action.side]} {verb} {counted(abs(action.points), 'victory point')}"
        case c.NightFighting():
            return "Night fell" if action.on else "Night Fighting ended"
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
    | c.Deploy
    | c.Arrive
    | c.GoToGround
    | c.Jink
    | c.HitAndRun
    | c.TakeTest
    | c.TakeCover,
    names: Names,
) -> str:
    match action:
        case c.Fight():
            return "fought a round of combat"
        case c.Move() if not action.distance:
            return "turned on the spot" if action.turned else "hovered" if action.hover else "stood still"
        case c.Move():
            return f'moved {action.distance}"{" by pack" * action.pack}{", hovering" * action.hover}'
        case c.Run():
            return "went Flat Out" if names.pinned[action.unit].unit.is_vehicle else "ran"
        case c.Embark():
            return f"boarded {names.unit(action.transport)}"
        case c.Disembark():
            return "disembarked"
        case c.Join():
            return f"joined {names.unit(action.host)}"
        case c.Leave():
            return "went on alone"
        case c.Deploy():
            places = ["in reserve"] * action.reserve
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
            return f"took a {action.test.title()} test"
        case c.TakeCover():
            cover = action.terrain or cover_words(action.visual_cover, action.protective_cover)
            return f"took cover ({cover})" if cover else "left cover"
    assert_never(action)


def cover_words(visual: int, protective: int) -> str:
    kinds = (("visual", visual), ("protective", protective))
    return ", ".join(f"{kind} {value}" for kind, value in kinds if value)
