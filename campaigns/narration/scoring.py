"""Victory points, objectives and the end of a mission, in words."""

from rules.battle import commands as c
from rules.battle import events as e
from rules.battle.board.scoring import Award, Source

from .names import Names, listed

SOURCES: dict[Source, str] = {
    "objective": "Objectives",
    "kill": "Units destroyed",
    "first_blood": "First Blood",
    "slay_the_warlord": "Slay the Warlord",
    "linebreaker": "Linebreaker",
    "other": "Other",
}


def award_words(award: Award, names: Names) -> str:
    """Returns what it is for, such as "Rhino destroyed"."""
    if award.objective is not None:
        return names.objectives[award.objective]
    return f"{names.unit(award.unit)} destroyed" if award.source == "kill" else SOURCES[award.source]


def ticked(action: c.TickObjectives, names: Names) -> str:
    parts = [_claim(claim, names) for claim in action.held]
    parts += [
        f"{names.sides[one.side]} {'claimed' if one.on else 'lost'} Linebreaker" for one in action.linebreaker
    ]
    return "; ".join(parts) or "No objective changed hands"


def _claim(claim: c.Claim, names: Names) -> str:
    objective = names.objectives[claim.objective]
    if claim.unit:
        return f"{names.unit(claim.unit)} took {objective}"
    if claim.side is None:
        return f"{objective} was held by neither side"
    return f"{names.sides[claim.side]} held {objective}"


def scored(event: e.Resolved, names: Names) -> list[str]:
    """Returns a sentence for what each side gained or lost by the event, and for each relic dropped."""
    said = [f"{names.unit(one.unit)} dropped {names.objectives[one.objective]}." for one in event.dropped]
    awards = () if isinstance(event.action, c.AddPoints) else event.scored
    for side, name in enumerate(names.sides):
        for verb, sign in (("lost", -1), ("scored", 1)):
            ours = [one for one in awards if one.side == side and one.points * sign > 0]
            parts = [f"{award_words(one, names)} ({abs(one.points)})" for one in ours]
            if ours:
                total = abs(sum(one.points for one in ours))
                why = listed(parts) if ours[1:] else award_words(ours[0], names)
                said.append(f"{name} {verb} {total} VP: {why}.")
    return said


def game_length(event: e.Resolved) -> list[str]:
    """Returns a sentence for the end-of-game roll, or for the mission running out without one."""
    for step in event.working:
        if step.step == "end_of_game":
            result = "the game goes on" if step.passed else f"turn {step.value} was the last"
            return [f"The end-of-game roll was {step.faces[0]}, needing {step.need}+: {result}."]
    return ["That was the mission's last turn."] * event.ran_out
