"""The evidence about a disputed attack: what was rolled, who entered each part, and what it did."""

import msgspec

from campaigns.narration import Line, Names
from rules.attack.questions import Entry
from rules.battle import events as e
from rules.battle.commands import Reply
from rules.campaign.corrections import DisputedAttack
from rules.campaign.state import Game
from rules.core.effects import BOOKKEEPING, LABELS

from ..battles import play
from ..battles.battle_story import Story
from ..battles.seats import Visitor
from ..errors import NotFound
from .access import Seen
from .rulings import BeforeAndAfter, disputed_attack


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


def of(seen: Seen, game: Game, seq: int, battle_id: str | None = None) -> Evidence:
    """Returns the evidence about an attack in the game's battle, or in the replaced battle that is named."""
    battle_id = battle_id or game.battle
    if battle_id is None:
        raise NotFound(f"Game {game.id} has no logged battle.")
    attack = disputed_attack(battle_id, seq)
    story = Story(play.get(Visitor(seen.me.user if seen.me else None), battle_id))
    return Evidence(
        battle=battle_id,
        line=story.line(seq),
        hands=_hands(seen, attack, story.names),
        units=[_involved(attack, key, story.names) for key in attack.involved],
        target=story.names.units(attack.targets),
        target_models=sum(attack.before.board.units[key].models_left for key in attack.targets),
        target_lost=len(attack.fallen),
        in_progress=attack.now.progress.pending is not None,
    )


def _hands(seen: Seen, attack: DisputedAttack, names: Names) -> list[Hand]:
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


def _involved(attack: DisputedAttack, key: str, names: Names) -> Involved:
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
