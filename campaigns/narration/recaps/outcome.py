"""A recap's sentences on the result: who won, which territories changed hands, and how it is known."""

from itertools import takewhile

from rules.campaign.state import Game

from ..names import listed
from ..verdicts import Verdict
from .record import GameRecord, Sentence, number, several

LANDS_NAMED = 3
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

_VOID = ("The game between {won} and {lost}{mission} was declared void.",)
_BOTH_FORFEITED = ("{won} and {lost} both forfeited their game{mission}.",)
_SCORELESS = (
    "{won} met {lost}{mission}, and neither side scored a point.",
    "Not a point was scored when {won} faced {lost}{mission}.",
)
_DRAWN = (
    "{won} fought {lost} to a {score} draw{mission}.",
    "Nothing could separate {won} from {lost}{mission}, and it ended {score}.",
    "{won} met {lost}{mission}, and the day ended level at {score}.",
)
_DRAWN_OFF_THE_SCORE = ("{won} drew with {lost}{mission}, though the victory points stood at {score}.",)
_FORFEITED = (
    "{lost} forfeited to {won}{mission}{stood}.",
    "{won} took the game{mission} when {lost} forfeited{stood}.",
)
_CONCEDED = (
    "{lost} conceded to {won}{mission}{stood}.",
    "{won} carried the day{mission} when {lost} conceded{stood}.",
)
_OUTRIGHT = ("{won} beat {lost} outright{mission}{stood}.",)
_NARROW = (
    "{won} edged past {lost}{mission}, {score}.",
    "Only {margin} separated the two sides{mission}, as {won} beat {lost} {score}.",
    "It was a close thing{mission}, but {won} beat {lost} {score}.",
)
_CLEAR = (
    "{won} beat {lost} {score}{mission}.",
    "The day went to {won}, {score} against {lost}{mission}.",
    "{won} got the better of {lost}{mission}, winning {score}.",
    "{won} finished {margin} clear of {lost}{mission}, at {score}.",
)
_CRUSHING = (
    "{won} routed {lost} {score}{mission}.",
    "{won} swept {lost} aside{mission}, {score}.",
    "It was a hard day for {lost}, beaten {score} by {won}{mission}.",
)


def _wordings(verdict: Verdict) -> tuple[str, ...]:
    most, least = max(verdict.points), min(verdict.points)
    if verdict.how == "void":
        return _VOID
    if verdict.how == "forfeit":
        return _BOTH_FORFEITED if verdict.winner is None else _FORFEITED
    if verdict.winner is None:
        return _DRAWN_OFF_THE_SCORE if most != least else _DRAWN if most else _SCORELESS
    if verdict.how == "concession" or not verdict.by_the_score:
        return _CONCEDED if verdict.how == "concession" else _OUTRIGHT
    if most - least == 1 or 5 * (most - least) <= most:
        return _NARROW
    return _CRUSHING if most - least >= 5 and most > 2 * least else _CLEAR


def result(record: GameRecord) -> Sentence:
    verdict, mission = Verdict.of(record.result), record.highlights.mission
    first = verdict.winner or 0
    won, lost = record.side(first), record.side(1 - first)
    if verdict.winner is None and verdict.how != "played" and len(record.game.players) > 2:
        won, lost = (" & ".join(map(record.name, seats)) for seats in record.game.sides)
    ours, theirs = verdict.points[first], verdict.points[1 - first]
    lead = "level" if ours == theirs else f"in {won if ours > theirs else lost}'s favour"
    stood = f", with the score {max(ours, theirs)}\N{EN DASH}{min(ours, theirs)} {lead}"
    return record.say(
        *_wordings(verdict),
        won=won,
        lost=lost,
        score=verdict.score,
        margin=several(abs(ours - theirs), "point"),
        mission=f" in {mission}" if mission else "",
        stood=(stood if ours != theirs else f", with the score level at {ours}") if ours or theirs else "",
    )


def _lands(names: list[str]) -> str:
    if len(names) > LANDS_NAMED + 1:
        names = [*names[:LANDS_NAMED], f"{number(len(names) - LANDS_NAMED)} more territories"]
    return listed(names)


def territories(record: GameRecord) -> Sentence:
    game, winner = record.game, record.result.winner
    winners = () if winner is None else game.sides[winner]
    stakes = [(one, land) for one in game.stakes if (land := record.campaign.territories.get(one.territory))]
    if not stakes:
        return []
    named = _lands([land.name for _, land in stakes])
    if game.settled and game.settled.ruled_by and any(land.decided_by != game.id for _, land in stakes):
        # A ruling leaves alone what has been fought over since, so who took it that day is not known.
        return [f"They had {named} at stake."]
    moves: dict[tuple[str | None, str | None], list[str]] = {}
    for stake, land in stakes:
        moves.setdefault((stake.won_by(winners), stake.holder), []).append(land.name)
    if not winners or all(now == was and now not in winners for now, was in moves):
        return [f"With {named} at stake, no territory changed hands."]
    deeds: dict[str, list[str]] = {}
    for (now, was), names in moves.items():
        if now in winners:
            taken = f"took {_lands(names)} from {record.name(was)}" if was else f"claimed {_lands(names)}"
            deeds.setdefault(record.name(now), []).append(f"held {_lands(names)}" if now == was else taken)
    return record.say(
        "With the win, {deeds}.",
        "{deeds}.",
        "As a result, {deeds}.",
        deeds=", while ".join(f"{who} {listed(done)}" for who, done in deeds.items()),
    )


def _won(game: Game, seat: str) -> bool:
    return game.settled is not None and game.settled.result.winner == game.side_of(seat)


def winning_run(record: GameRecord) -> Sentence:
    """Returns how the win sits among the winner's games up to this one."""
    game, winner = record.game, record.result.winner
    if winner is None or len(game.sides[winner]) > 1:
        return []
    seat = game.seats[winner]
    games = sorted(record.campaign.games_of(seat), key=lambda one: (one.round, one.id))
    counted = (one for one in games[: games.index(game) + 1] if one.settled and not one.is_bye)
    wins = [_won(one, seat) for one in counted if one.settled and one.settled.result.how != "void"]
    run, who = len(list(takewhile(bool, reversed(wins)))), record.name(seat)
    if run > 1:
        wordings = ("That made it {run} wins in a row for {who}.", "{who} had now won {run} games running.")
        return record.say(*wordings, run=number(run), who=who)
    if len(wins) == 1:
        return record.say(
            "It was a winning start for {who}.", "So {who} opened the campaign with a win.", who=who
        )
    if sum(wins) > len(_ORDINALS):
        return []
    return [f"It was {who}'s {_ORDINALS[sum(wins) - 1]} win in {number(len(wins))} games."]


def campaign_points(record: GameRecord) -> Sentence:
    """Returns what the result counts for in the standings."""
    scoring, result = record.campaign.terms.scoring, record.result
    if result.how == "void":
        return ["It counts for nobody in the standings."]
    if result.winner is not None:
        return [f"The win is worth {several(scoring.win, 'campaign point')}."]
    points = scoring.forfeit if result.how == "forfeit" else scoring.draw
    return [f"Each player takes {several(points, 'campaign point')} from it."]


def source(record: GameRecord) -> Sentence:
    """Returns how the result is known."""
    game, how = record.game, record.result.how
    by = record.name(game.settled.ruled_by) if game.settled and game.settled.ruled_by else ""
    if game.open_disputes:
        return ["A dispute is open, so all this is provisional until an organizer rules."]
    if how == "score_only":
        word = f"{by}'s ruling" if by else "both sides"
        if record.feats:
            return [f"The score is attested by {word}, and the rest comes from the players' debriefs."]
        return [f"No dice were logged, so the score is attested by {word}."]
    if by:
        return [f"The result comes from a ruling by {by}."]
    if how == "forfeit":
        return [
            "What had been logged of the battle still counts."
            if record.result.facts
            else "No battle was logged."
        ]
    return ["The battle was logged, and both sides confirmed the result."]
