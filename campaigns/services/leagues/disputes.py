"""A dispute laid out for whoever may see the campaign: the complaint, the evidence and the ruling."""

from datetime import datetime

import msgspec

from campaigns.ledger.replay import CAMPAIGN
from campaigns.models.event import Event
from campaigns.narration import Line, Names
from rules.attack.questions import Entry
from rules.battle import events as e
from rules.battle.commands import Reply
from rules.effects import BOOKKEEPING, LABELS
from rules.league.commands import Rule
from rules.league.corrections import Hindsight
from rules.league.events import RulingMade
from rules.league.state import Dispute, Game, Result

from .. import play
from ..battle_logs import texts_of
from ..battle_story import Story
from ..errors import NotFound
from ..seats import Visitor
from .access import Seen
from .rulings import BeforeAndAfter, hindsight, result_of


class Hand(msgspec.Struct, kw_only=True):
    """One person's part in entering an attack: its declaration, or an answer."""

    seq: int
    name: str
    organizer: bool
    both_sides: bool
    """They were running both armies, so their opponent had no say."""
    question: str = ""
    answer: str = ""


class Involved(BeforeAndAfter, kw_only=True):
    """A unit in the attack, just before it and just after."""

    effects_before: list[str]


class Evidence(msgspec.Struct, kw_only=True):
    battle: str
    line: Line
    hands: list[Hand]
    units: list[Involved]
    target: str
    target_models: int
    target_lost: int
    """With its joined characters, and after any corrections."""
    in_progress: bool
    """Another action waits for an answer, so the battle cannot take a correction yet."""


class Ruled(msgspec.Struct, kw_only=True):
    seq: int
    at: datetime
    by: str
    name: str
    own_game: bool
    verdict: str
    reason: str
    dispute: int | None
    attack: int | None
    casualties: int | None
    points: tuple[int, int] | None
    winner: int | None
    no_result: bool


class Case(msgspec.Struct, kw_only=True):
    game: int
    dispute: int
    by: str
    name: str
    reason: str
    attack: Evidence | None
    result: Result | None
    """As it stands now, confirmed or not."""
    ruling: Ruled | None


def find(game: Game, seq: int) -> Dispute:
    found = next((dispute for dispute in game.disputes if dispute.seq == seq), None)
    if found is None:
        raise NotFound(f"Game {game.id} has no such dispute.")
    return found


def case(seen: Seen, number: int, seq: int) -> Case:
    game = seen.game(number)
    dispute = find(game, seq)
    ruled = rulings_on(seen, game) if dispute.ruling else []
    return Case(
        game=game.id,
        dispute=dispute.seq,
        by=dispute.by,
        name=seen.name(dispute.by),
        reason=texts_of(seen.id, [dispute.reason])[dispute.reason],
        attack=evidence(seen, game, dispute.attack) if dispute.attack else None,
        result=result_of(game),
        ruling=next((one for one in ruled if one.dispute == dispute.seq), None),
    )


def rulings_on(seen: Seen, game: Game) -> list[Ruled]:
    """From the log, as the state does not keep a ruling that answered no dispute."""
    rows = Event.objects.filter(stream_id=seen.id, type="ruling_made").order_by("seq")
    made = [
        (event, event.command)
        for event in map(CAMPAIGN.codec.decode, rows.values_list("line", flat=True))
        if isinstance(event, RulingMade) and isinstance(event.command, Rule) and event.command.game == game.id
    ]
    texts = texts_of(seen.id, (command.reason or "" for _, command in made))
    attacks = {dispute.seq: dispute.attack for dispute in game.disputes}
    return [
        Ruled(
            seq=event.seq,
            at=datetime.fromisoformat(event.at),
            by=event.seat.id,
            name=seen.name(event.seat.id),
            own_game=event.own_game,
            verdict=command.verdict,
            reason=texts[command.reason or ""],
            dispute=command.dispute,
            attack=attacks.get(command.dispute or 0),
            casualties=command.casualties,
            points=command.points,
            winner=command.winner,
            no_result=command.no_result
            or (command.verdict == "void" and not attacks.get(command.dispute or 0)),
        )
        for event, command in made
    ]


def evidence(seen: Seen, game: Game, seq: int) -> Evidence:
    if game.battle is None:
        raise NotFound(f"Game {game.id} has no logged battle.")
    attack = hindsight(game.battle, seq)
    story = Story(play.get(Visitor(seen.me.user if seen.me else None), game.battle))
    return Evidence(
        battle=game.battle,
        line=story.line(seq),
        hands=_hands(seen, attack, story.names),
        units=[_involved(attack, key, story.names) for key in attack.involved],
        target=story.names.units(attack.targets),
        target_models=sum(attack.before.board.units[key].models_left for key in attack.targets),
        target_lost=len(attack.fallen),
        in_progress=attack.now.progress.pending is not None,
    )


def _hands(seen: Seen, attack: Hindsight, names: Names) -> list[Hand]:
    hands, question = [], ""
    for event in attack.steps:
        seat, command = event.seat, event.command
        hands.append(
            Hand(
                seq=event.seq,
                name=seen.name(seat.id) if seat.organizer else names.seat(seat),
                organizer=seat.organizer,
                both_sides=len(seat.sides) > 1,
                question=question,
                answer=_answer(command.entries[0], names) if isinstance(command, Reply) else "",
            )
        )
        question = event.pending.question.text if isinstance(event, e.ActionPaused) else ""
    return hands


def _answer(entry: Entry, names: Names) -> str:
    if entry.faces:
        return f"Typed the dice {' '.join(map(str, entry.faces))}"
    if entry.count is not None:
        return f"Gave a count of {entry.count}"
    if entry.pick is not None:
        return f"Chose {names.units(dict.fromkeys(entry.pick)) or 'none'}"
    return "Left it to the server"


def _involved(attack: Hindsight, key: str, names: Names) -> Involved:
    before, after = attack.before.board.units[key], attack.after.board.units[key]
    effects = (LABELS[effect.name] for effect in before.effects if effect.name not in BOOKKEEPING)
    return Involved(
        unit=key,
        name=names.unit(key),
        models_before=before.models_left,
        models_after=after.models_left,
        wounds_before=sum(before.wounds),
        wounds_after=sum(after.wounds),
        effects_before=list(dict.fromkeys(effects)),
    )
